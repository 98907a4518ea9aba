"""Running a kernel as plain Python, with every index checked and with the arithmetic of compiled code."""

from collections.abc import Callable
from operator import index as whole_number
from typing import Any

import numpy as np

from wekaseco.support.native.structs import Struct


def run_checked(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):
        return function(*map(_as_kernels_see, arguments))


def _as_kernels_see(value: Any) -> Any:
    """Floats become NumPy's, for which x/0 does not raise. Narrow integers become Python's, which do not wrap."""
    if isinstance(value, float):
        return np.float64(value)
    if isinstance(value, np.signedinteger | np.uint8 | np.bool_):
        return value.item()
    if isinstance(value, np.ndarray):
        return _CheckedArray(value)
    if isinstance(value, np.void):
        return _CheckedRecord(value)
    if isinstance(value, Struct):
        return _CheckedStruct(value)
    return value


class _CheckedArray:
    """Unlike NumPy, it refuses a negative index, with which compiled code would reach before the array."""

    __slots__ = ("_array",)

    def __init__(self, array: np.ndarray) -> None:
        self._array = array

    @property
    def dtype(self) -> np.dtype:
        return self._array.dtype

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):  # as only `vectors.py` asks
            return self._array[self._checked(index.start) : self._checked(index.stop - 1) + 1]
        return _as_kernels_see(self._array[self._checked(index)])

    def __setitem__(self, index: int, value: Any) -> None:
        self._array[self._checked(index)] = value.item if isinstance(value, _CheckedRecord) else value

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self._array):
            raise IndexError(f"a kernel used the index {index} in an array of {len(self._array)}")
        return whole_number(index)


class _CheckedRecord:
    item: np.void

    def __init__(self, item: np.void) -> None:
        vars(self)["item"] = item

    def __getattr__(self, name: str) -> Any:
        return _as_kernels_see(self.item[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self.item[name] = value


class _CheckedStruct:
    _struct: Struct

    def __init__(self, struct: Struct) -> None:
        vars(self)["_struct"] = struct

    def __getattr__(self, name: str) -> Any:
        value = _as_kernels_see(getattr(self._struct, name))
        if isinstance(value, _CheckedArray | _CheckedStruct):
            vars(self)[name] = value  # no kernel can replace these
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._struct, name, value)
