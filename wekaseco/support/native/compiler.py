"""Compiling kernels with Numba, to machine code that runs without it.

Left to itself, Numba optimises each function and makes machine code of it, and does so again within each caller. Here
it only translates, and LLVM optimises a module's kernels once, which takes less than half the time.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import compiler
from numba.core.codegen import CodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin

from wekaseco.support.native import c_library, numba_vectors
from wekaseco.support.native.numba_types import numba_type, type_calls
from wekaseco.support.native.reach import Reach, signature_of


def compile_kernels(reach: Reach, machine: Any) -> bytes:
    """An object file that exports each entry under its name."""
    with global_compiler_lock:
        numba_vectors.register()
        for helper in reach.helpers:
            _register(helper)
        cpu_target.target_context.refresh()
        module = _linked([_exported(entry) for entry in reach.entries])
    exported = {entry.__name__ for entry in reach.entries}
    for value in [*module.functions, *module.global_variables]:
        if not (value.is_declaration or value.name in exported or value.name.startswith("llvm.")):
            value.linkage = "internal"
    # With all else internal, LLVM sees that nothing raises, and drops the error handlers that call Python.
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = {function.name for function in module.functions if function.is_declaration}
    if foreign := {name for name in needed if not name.startswith("llvm.")} - c_library.FUNCTIONS:
        raise TypeError(f"a kernel allocates or raises: it needs {sorted(foreign)}")
    return machine.emit_object(module)


class _Translation(CodeLibrary):
    """One function in LLVM's language, and the libraries of those that it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.text = ""
        self.callees: list[CodeLibrary] = []
        self._reload_init: set[Any] = set()

    def add_ir_module(self, module: ir.Module) -> None:
        self.text = str(module)

    def add_linking_library(self, library: CodeLibrary) -> None:
        self.callees.append(library)

    def finalize(self) -> None:
        pass

    def get_llvm_str(self) -> str:
        return self.text

    def get_function(self, name: str) -> None:
        raise NotImplementedError

    def get_asm_str(self) -> None:
        raise NotImplementedError


@cache
def _translated(function: Callable[..., Any], arguments: tuple[Any, ...], result: Any = None) -> Any:
    flags = compiler.Flags()
    flags.error_model = "numpy"  # x/0 gives inf or NaN, and does not raise
    flags.no_compile = True
    flags.no_cpython_wrapper = True
    flags.no_cfunc_wrapper = True
    flags.no_rewrites = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _Translation(function.__name__)
    return compiler.compile_extra(*contexts, function, arguments, result, flags, {}, library)


@cache
def _register(helper: Callable[..., Any]) -> None:
    """Lets kernels call it."""
    type_calls(helper, lambda *arguments: _translated(helper, arguments).signature)

    @lower_builtin(helper, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _translated(helper, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, arguments)


def _exported(entry: Callable[..., Any]) -> _Translation:
    """A function of its name that C can call."""
    kinds, result_kind = signature_of(entry)
    arguments = tuple(map(numba_type, kinds))
    result = numba_type(result_kind)
    callee = _translated(entry, arguments, result)
    context = callee.target_context
    library = _Translation(entry.__name__)
    module = library.create_ir_module(entry.__name__)
    prototype = ir.FunctionType(context.get_value_type(result), list(map(context.get_value_type, arguments)))
    function = ir.Function(module, prototype, entry.__name__)
    builder = ir.IRBuilder(function.append_basic_block())
    _, value = context.call_internal_no_propagate(builder, callee.fndesc, callee.signature, function.args)
    builder.ret(value)
    library.add_ir_module(module)
    library.add_linking_library(callee.library)
    return library


def _linked(libraries: list[_Translation]) -> Any:
    distinct = dict.fromkeys(own for library in libraries for own in _with_callees(library))
    module, *others = (llvm.parse_assembly(library.get_llvm_str()) for library in distinct)
    for other in others:
        module.link_in(other)
    return module


def _with_callees(library: CodeLibrary) -> Iterator[CodeLibrary]:
    """Numba's own libraries, such as that of `min`, hold theirs already."""
    yield library
    for callee in dict.fromkeys(library.callees) if isinstance(library, _Translation) else ():
        yield from _with_callees(callee)
