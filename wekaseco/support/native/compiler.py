"""Compiling kernels with Numba, to machine code that runs without it. No other module imports Numba."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from wekaseco.support.native import KERNEL_FUNCTIONS, Struct, call_scorer

_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True}
_C_LIBRARY = {"exp", "log", "log1p", "pow", "sqrt", "memcpy", "memmove", "memset"}


def compile_kernels(entries: dict[str, Callable[..., int]], machine: Any) -> bytes:
    """An object file that exports each entry under its name."""
    for function in KERNEL_FUNCTIONS:
        _register(function)
    module = llvm.parse_assembly("")
    for name, entry in entries.items():
        arguments = [_numba_type(kind) for key, kind in entry.__annotations__.items() if key != "return"]
        compiled = numba.cfunc(types.int64(*arguments), error_model="numpy")(entry)
        part = llvm.parse_assembly(compiled.inspect_llvm())
        for value in [*part.functions, *part.global_variables]:
            if value.name == compiled.native_name:
                value.name = name
            elif not value.is_declaration and not value.name.startswith("llvm."):
                value.linkage = "internal"
        module.triple, module.data_layout = part.triple, part.data_layout
        module.link_in(part)
    # With all else internal, LLVM sees that nothing raises, and drops the error handlers that call Python.
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = {function.name for function in module.functions if function.is_declaration}
    if foreign := {name for name in needed if not name.startswith("llvm.")} - _C_LIBRARY:
        raise TypeError(f"a kernel allocates or raises: it needs {sorted(foreign)}")
    return machine.emit_object(module)


@cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(**_OPTIONS)(function)


class _StructType(types.Record):
    """A record that may hold pointers, for which NumPy has no type."""

    @property
    def dtype(self) -> np.dtype:
        return np.dtype((np.void, self.size))


register_model(_StructType)(models.RecordModel)


def _numba_type(kind: Any) -> Any:
    if kind in (int, float):
        return types.int64 if kind is int else types.float64
    if isinstance(kind, type) and issubclass(kind, Struct):
        members = [
            (name, {"type": _numba_type(field), "offset": getattr(kind.layout, name).offset})
            for name, field in kind.fields.items()
        ]
        return _StructType(members, ctypes.sizeof(kind.layout), True)
    return types.CPointer(numba.from_dtype(kind.__metadata__[0]))


@intrinsic
def _call_address(typing: Any, address: Any, p: Any, n: Any, scores: Any, count: Any, context: Any) -> Any:
    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], prototype.as_pointer()), arguments[1:])

    return types.int64(types.int64, p, n, scores, types.int64, context), generate


@overload(call_scorer, strict=False, jit_options=_OPTIONS)
def _call_scorer(address: Any, p: Any, n: Any, scores: Any, count: Any, context: Any) -> Any:
    return lambda address, p, n, scores, count, context: _call_address(address, p, n, scores, count, context)
