"""Compiling kernels with Numba, to machine code that runs without it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.extending import register_jitable

from wekaseco.support.native import c_library
from wekaseco.support.native.numba_types import OPTIONS, numba_type
from wekaseco.support.native.reach import Reach, signature_of


def compile_kernels(reach: Reach, machine: Any) -> bytes:
    """An object file that exports each entry under its name."""
    for helper in reach.helpers:
        _register(helper)
    module = llvm.parse_assembly("")
    for entry in reach.entries:
        part = _compiled(entry)
        module.triple = part.triple
        module.data_layout = part.data_layout
        module.link_in(part)
    # With all else internal, LLVM sees that nothing raises, and drops the error handlers that call Python.
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = {function.name for function in module.functions if function.is_declaration}
    if foreign := {name for name in needed if not name.startswith("llvm.")} - c_library.FUNCTIONS:
        raise TypeError(f"a kernel allocates or raises: it needs {sorted(foreign)}")
    return machine.emit_object(module)


@cache
def _register(helper: Callable[..., Any]) -> None:
    register_jitable(**OPTIONS)(helper)


def _compiled(entry: Callable[..., Any]) -> Any:
    """An LLVM module in which all but the entry is internal."""
    arguments, result = signature_of(entry)
    signature = numba_type(result)(*map(numba_type, arguments))
    function = numba.cfunc(signature, error_model=OPTIONS["error_model"])(entry)
    module = llvm.parse_assembly(function.inspect_llvm())
    for value in [*module.functions, *module.global_variables]:
        if value.name == function.native_name:
            value.name = entry.__name__
        elif not value.is_declaration and not value.name.startswith("llvm."):
            value.linkage = "internal"
    return module
