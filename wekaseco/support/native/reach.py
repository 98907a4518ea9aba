"""All that some kernels are made of, found by following the names in their code."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from wekaseco.support.native.structs import Array, Struct, kind_of


def signature_of(function: Callable[..., Any]) -> tuple[list[Any], Any]:
    """The kinds of the arguments, and that of the result."""
    kinds = {name: kind_of(annotation) for name, annotation in function.__annotations__.items()}
    result = kinds.pop("return")
    return list(kinds.values()), result


class Reach:
    """`helpers` are the marked functions that the `entries` call, however indirectly.

    `description` changes whenever their machine code would: it has their code, the constants that they use
    from any module, and the layout of their arguments.
    """

    def __init__(self, entries: Sequence[Any], marked: Collection[Callable[..., Any]]) -> None:
        self.entries = entries
        self.helpers: list[FunctionType] = []
        self._marked = marked
        facts: list[object] = []
        for entry in entries:
            arguments, result = signature_of(entry)
            facts.append([_layout(kind) for kind in (*arguments, result)])
            facts += self._facts_of(entry)
        self.description = repr(facts)

    def _facts_of(self, function: FunctionType) -> Iterator[object]:
        code = function.__code__
        yield function.__name__, code.co_code, code.co_consts, code.co_names, function.__defaults__
        for value in _values_used(function):
            if isinstance(value, int | float | str | bytes | tuple | np.generic):
                yield value
            elif isinstance(value, FunctionType):
                yield value.__module__, value.__name__
                if value in self._marked and value not in self.helpers:
                    self.helpers.append(value)
                    yield from self._facts_of(value)


def _values_used(function: FunctionType) -> Iterator[object]:
    """What its closure holds, and what its names mean in its module and in the modules that it names."""
    names = function.__code__.co_names
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    for value in map(function.__globals__.get, names):
        yield from map(vars(value).get, names) if isinstance(value, ModuleType) else [value]


@cache
def _layout(kind: Any) -> str:
    if isinstance(kind, Array):
        return f"{kind.dtype.descr} {kind.dimensions}"
    if isinstance(kind, type) and issubclass(kind, Struct):
        return "(" + ", ".join(f"{name}: {_layout(field)}" for name, field in kind.kinds.items()) + ")"
    return repr(kind)
