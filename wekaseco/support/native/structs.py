"""The data that Python and kernels share, and how it lies in memory."""

import ctypes
import struct
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import Annotated, Any, ClassVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray

SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}

_address_at = ctypes.c_size_t.from_address


@dataclass(frozen=True)
class Array:
    """The kind of an array: `Annotated[..., Array(dtype)]`. Compiled code gets only its address and row length."""

    dtype: np.dtype
    dimensions: int = 1

    def pointer_to(self, array: Any) -> int | tuple[int, int]:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"a kernel needs an array, not {type(array).__name__}")
        is_of_type = array.dtype is self.dtype or array.dtype == self.dtype
        if not is_of_type or array.ndim != self.dimensions or not array.flags.c_contiguous:
            raise TypeError(f"a kernel needs a contiguous {self.dimensions}-D array of {self.dtype}")
        # As NumPy's C interface reads it. `array.ctypes.data` takes ten times as long.
        address = _address_at(id(array) + object.__basicsize__).value
        return address if self.dimensions == 1 else (address, array.shape[1])


Bools = Annotated[NDArray[np.bool_], Array(np.dtype(np.bool_))]
Bytes = Annotated[NDArray[np.uint8], Array(np.dtype(np.uint8))]
Int32s = Annotated[NDArray[np.int32], Array(np.dtype(np.int32))]
Int64s = Annotated[NDArray[np.int64], Array(np.dtype(np.int64))]
Float64s = Annotated[NDArray[np.float64], Array(np.dtype(np.float64))]
BoolMatrix = Annotated[NDArray[np.bool_], Array(np.dtype(np.bool_), 2)]
ByteMatrix = Annotated[NDArray[np.uint8], Array(np.dtype(np.uint8), 2)]
Int32Matrix = Annotated[NDArray[np.int32], Array(np.dtype(np.int32), 2)]
Int64Matrix = Annotated[NDArray[np.int64], Array(np.dtype(np.int64), 2)]
Float64Matrix = Annotated[NDArray[np.float64], Array(np.dtype(np.float64), 2)]


def kind_of(annotation: Any) -> Any:
    """One of `SCALARS`, an `Array`, or a subclass of `Struct`."""
    return annotation.__metadata__[0] if hasattr(annotation, "__metadata__") else annotation


class Record:
    """Names the numbers in each item of an array. To Python that is a structured array of `dtype`."""

    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        fields = [(name, SCALARS.get(kind, kind)) for name, kind in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def layout(cls) -> struct.Struct:
        """Packs and unpacks an item as a tuple, several times as fast as NumPy."""
        return struct.Struct(
            "".join(cls.dtype[name].char for name in cls.__annotations__).replace("l", "q") + "0q"
        )

    @classmethod
    def getter(cls, *names: str) -> Callable[[tuple[Any, ...]], Any]:
        """Picks these fields from what `array.item(index)` gives."""
        return itemgetter(*map(list(cls.__annotations__).index, names))


@dataclass_transform(kw_only_default=True)
class Struct:
    """Numbers, arrays and other structs, declared as in a dataclass. Kernels can assign only the numbers.

    Every field must be given, so no kernel meets a null pointer. The struct keeps what it points to alive.
    """

    kinds: ClassVar[dict[str, Any]]
    layout: ClassVar[type[ctypes.Structure]]
    _defaults: ClassVar[dict[str, Any]]
    _members: ClassVar[list[tuple[str, Callable[[Any], Any] | None]]]

    def __init_subclass__(cls) -> None:
        cls.kinds = {name: kind_of(annotation) for name, annotation in cls.__annotations__.items()}
        cls._defaults = {name: vars(cls)[name] for name in cls.kinds if name in vars(cls)}
        cls._members = [(name, getattr(kind, "pointer_to", None)) for name, kind in cls.kinds.items()]
        for name, kind in cls.kinds.items():
            setattr(cls, name, _number_field(name) if kind in SCALARS else _PointerField(name, kind))
        members = [(name, c_type_of(kind)) for name, kind in cls.kinds.items()]
        cls.layout = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})

    def __init__(self, **values: Any) -> None:
        values = self._defaults | values
        if values.keys() != self.kinds.keys():
            odd = ", ".join(sorted(values.keys() ^ self.kinds.keys()))
            raise TypeError(f"{type(self).__name__} lacks or does not know: {odd}")
        own = vars(self)
        members = []
        for name, pointer_to in self._members:
            value = values[name]
            if pointer_to is not None:
                own[name] = value
                value = pointer_to(value)
            members.append(value)
        self.memory = self.layout(*members)
        self.address = ctypes.addressof(self.memory)

    @classmethod
    def pointer_to(cls, given: "Struct") -> int:
        if not isinstance(given, cls):
            raise TypeError(f"a kernel needs {cls.__name__}, not {type(given).__name__}")
        return given.address


class _MatrixPointer(ctypes.Structure):
    _fields_ = (("first_row", ctypes.c_void_p), ("row_length", ctypes.c_int64))


def c_type_of(kind: Any) -> Any:
    is_matrix = isinstance(kind, Array) and kind.dimensions == 2
    return _MatrixPointer if is_matrix else SCALARS.get(kind, ctypes.c_void_p)


def _number_field(name: str) -> property:
    return property(attrgetter(f"memory.{name}"), lambda own, value: setattr(own.memory, name, value))


class _PointerField:
    """It has no `__get__`, so reading finds the array or struct in the instance's own dictionary."""

    def __init__(self, name: str, kind: Any) -> None:
        self._name = name
        self._kind = kind

    def __set__(self, own: Struct, value: Any) -> None:
        setattr(own.memory, self._name, self._kind.pointer_to(value))
        vars(own)[self._name] = value
