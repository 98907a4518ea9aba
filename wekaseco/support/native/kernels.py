"""Declaring kernels, and calling them from Python."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, Generic, ParamSpec, TypeVar

from wekaseco.support.errors import warn
from wekaseco.support.native import machine_code
from wekaseco.support.native.checked import run_checked
from wekaseco.support.native.reach import Reach, signature_of
from wekaseco.support.native.structs import SCALARS

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_MARKED: set[Callable[..., Any]] = set()
_LOCK = threading.RLock()


_is_checking = os.environ.get("WEKASECO_CHECKED") == "1"


@contextmanager
def checked_mode() -> Iterator[None]:
    """Run kernels as plain Python with bounds checks, in all threads, as WEKASECO_CHECKED=1 does."""
    global _is_checking
    before = _is_checking
    _is_checking = True
    try:
        yield
    finally:
        _is_checking = before


def kernel(function: Function) -> Function:
    """Mark a function as one that kernels may call."""
    _MARKED.add(function)
    return function


class Kernels:
    """The kernels of one module that Python calls. They are compiled and loaded together, on first use."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.functions: list[Callable[..., Any]] = []

    def entry(self, function: Callable[Arguments, Result]) -> "Entry[Arguments, Result]":
        """Its annotations are its compiled signature: numbers, vectors and structs in, a number or None out."""
        self.functions.append(function)
        return Entry(self, function)

    def load(self) -> bool:
        """Whether they run as machine code. Otherwise they run in the checked mode."""
        with _LOCK:
            return not _is_checking and self.library is not None

    @cached_property
    def library(self) -> machine_code.Library | None:
        if os.environ.get("NUMBA_DISABLE_JIT", "") not in ("", "0"):
            _warn_of_plain_python("NUMBA_DISABLE_JIT is set")
            return None
        try:
            return machine_code.load(self.name, Reach(self.functions, _MARKED))
        except Exception as error:  # Numba and LLVM fail in many ways, and none makes the kernels wrong
            if os.environ.get("WEKASECO_DEBUG"):
                raise
            lines = str(error).strip().splitlines()
            _warn_of_plain_python(f"compiling failed with {type(error).__name__}: {' '.join(lines[:2])}")
            return None


@cache
def _warn_of_plain_python(cause: str) -> None:
    warn(f"{cause}; so the search runs as plain Python, with the same rules but hundreds of times slower")


class Entry(Generic[Arguments, Result]):
    """A kernel as Python calls it. Machine code releases the GIL."""

    def __init__(self, kernels: Kernels, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self._kernels = kernels
        self._kinds, self._result_kind = signature_of(function)
        self._pointers = [(at, kind) for at, kind in enumerate(self._kinds) if kind not in SCALARS]
        self._only_struct = self._kinds[0] if [at for at, _ in self._pointers] == [0] else None

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        first: Any = arguments[0]
        if type(first) is self._only_struct and not _is_checking and self._compiled:  # most calls
            return self._compiled(first.address, *arguments[1:])
        converted = list(arguments)
        for at, kind in self._pointers:
            converted[at] = kind.pointer_to(arguments[at])  # which checks it, in either mode
        if _is_checking or self._compiled is None:
            return run_checked(self.function, arguments)
        return self._compiled(*converted)

    @property
    def address(self) -> int | None:
        """That of its machine code, unless it runs as plain Python."""
        return None if _is_checking else self._address

    @cached_property
    def _address(self) -> int | None:
        with _LOCK:
            library = self._kernels.library
            return None if library is None else library.address_of(self.function.__name__)

    @cached_property
    def _compiled(self) -> Callable[..., Result] | None:
        if self._address is None:
            return None
        argument_types = (SCALARS.get(kind, ctypes.c_void_p) for kind in self._kinds)
        return ctypes.CFUNCTYPE(SCALARS.get(self._result_kind), *argument_types)(self._address)
