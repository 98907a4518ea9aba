"""How kernels are declared, cached and called.

A kernel is a plain function of numbers, arrays and a `Struct`. Numba compiles it once (`compiler.py`), and
the machine code is cached. Later runs load that code with llvmlite alone, because importing Numba and
reading its own cache costs about a second. So kernels allocate nothing, raise nothing, and see each array as
a bare pointer, without length or bounds checks. A call releases the GIL.
"""

import contextlib
import ctypes
import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np

from wekaseco.support.errors import WekasecoError
from wekaseco.support.files import cache_folder, write_whole

Bytes = Annotated[Any, np.uint8]
Int32s = Annotated[Any, np.int32]
Int64s = Annotated[Any, np.int64]
UInt64s = Annotated[Any, np.uint64]
Float64s = Annotated[Any, np.float64]

Function = TypeVar("Function", bound=Callable[..., Any])
KERNEL_FUNCTIONS: list[Callable[..., Any]] = []
_SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
_KERNEL_SOURCES = ("**/*.py",)
_LOCK = threading.RLock()


def kernel(function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    KERNEL_FUNCTIONS.append(function)
    return function


def call_scorer(
    address: int, p: Float64s, n: Float64s, scores: Float64s, count: int, context: Float64s
) -> int:
    """Call the machine code at `address`. The compiler supplies this function's body."""
    raise TypeError("only kernels can call this")


class Struct:
    """State that Python and kernels share. Annotate its fields as int, float or one of the array types."""

    fields: ClassVar[dict[str, Any]] = {}
    _dtypes: ClassVar[dict[str, np.dtype]]
    layout: ClassVar[type[ctypes.Structure]]

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | cls.__annotations__
        cls._dtypes = {
            name: np.dtype(kind.__metadata__[0]) for name, kind in cls.fields.items() if kind not in _SCALARS
        }
        members = [(name, _SCALARS.get(kind, ctypes.c_void_p)) for name, kind in cls.fields.items()]
        cls.layout = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})

    def __init__(self, **values: Any) -> None:
        self.__dict__["_memory"] = memory = self.layout()
        self.__dict__["_as_parameter_"] = ctypes.c_void_p(ctypes.addressof(memory))
        self.update(**values)

    def update(self, **values: Any) -> None:
        memory, dtypes, arrays = self._memory, self._dtypes, self.__dict__
        for name, value in values.items():
            if name in dtypes:
                if value.dtype != dtypes[name] or not value.flags.forc:
                    raise TypeError(f"{name} must be a contiguous array of {dtypes[name]}")
                arrays[name], value = value, value.ctypes.data
            elif name not in self.fields:
                raise AttributeError(name)
            setattr(memory, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        self.update(**{name: value})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._memory, name)


class Kernels:
    """Kernels that Python calls, by name. Each returns an int. They are loaded together, on first use."""

    def __init__(self, name: str, *entries: Callable[..., int]) -> None:
        self._name = name
        self._entries = {entry.__name__: entry for entry in entries}
        self._addresses: dict[str, int] = {}

    def load(self) -> None:
        with _LOCK:
            if not self._addresses:
                self._engine = _link(self._machine_code())
                self._addresses = {name: self._engine.get_function_address(name) for name in self._entries}

    def address(self, name: str) -> int:
        if not self._addresses:
            self.load()
        return self._addresses[name]

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("_entries", ()):
            raise AttributeError(name)
        kinds = [kind for key, kind in self._entries[name].__annotations__.items() if key != "return"]
        prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *(_SCALARS.get(kind, ctypes.c_void_p) for kind in kinds))
        self.__dict__[name] = function = prototype(self.address(name))
        return function

    def _machine_code(self) -> bytes:
        path = cache_folder() / "kernels" / f"{self._name}-{_fingerprint()}.bin"
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
        _announce_compiling()
        from wekaseco.support.native.compiler import compile_kernels

        code = compile_kernels(self._entries, target_machine())
        # Where the cache cannot be written, the next run compiles again.
        with contextlib.suppress(OSError, WekasecoError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, hashlib.sha256(code).digest() + code)
        return code


@cache
def _announce_compiling() -> None:
    print("wekaseco: compiling for this machine, which takes some seconds the first time", file=sys.stderr)


@cache
def _host() -> tuple[str, str, str]:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    import llvmlite.binding as llvm

    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=relocation, jit=True)


@cache
def _fingerprint() -> str:
    """Changes with the processor, with LLVM, and with any file that kernels are compiled from."""
    import llvmlite

    digest = hashlib.sha256(repr((_host(), llvmlite.__version__)).encode())
    package = Path(__file__).parents[2]
    for source in [path for pattern in _KERNEL_SOURCES for path in sorted(package.glob(pattern))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _link(code: bytes) -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
