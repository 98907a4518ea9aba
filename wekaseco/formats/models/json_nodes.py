"""Decoded JSON that knows its place in the file, so that damage can be named."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from wekaseco.support import strict_json
from wekaseco.support.errors import suggestion

Value = TypeVar("Value")


class Damage(Exception):
    """What is wrong and where, before the file's name is added."""


def decode(text: str) -> Any:
    # Every number is read as a float: an integer of a million digits is then merely infinite.
    try:
        return strict_json.loads(text, parse_int=float)
    except strict_json.RepeatedField as repeat:
        raise Damage(str(repeat)) from None
    except RecursionError:
        raise Damage("its brackets are nested too deeply") from None


@dataclass(frozen=True, slots=True)
class Node:
    """A decoded value and its place in the file. Each method reads it as one type, or refuses."""

    value: Any
    place: str = ""

    def damage(self, cause: str) -> Damage:
        return Damage(f"{self.place or 'the top level'} {cause}")

    def fields(self, *keys: str) -> dict[str, "Node"]:
        nodes = {key: self.field(key) for key in keys}
        for key in self.value:
            if key not in nodes:
                raise self.damage(f"has the unknown field {key[:60]!r}")
        return nodes

    def field(self, key: str) -> "Node":
        if not isinstance(self.value, dict):
            raise self.damage("must be an object")
        if key not in self.value:
            raise self.damage(f"lacks the field {key!r}")
        return Node(self.value[key], f"{self.place}.{key}" if self.place else key)

    def optional(self, read: Callable[["Node"], Value]) -> Value | None:
        return None if self.value is None else read(self)

    def truth(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.damage("must be true or false")
        return self.value

    def items(self, length: int | None = None) -> list["Node"]:
        if not isinstance(self.value, list):
            raise self.damage("must be a list")
        if length is not None and len(self.value) != length:
            raise self.damage(f"must be a list of {length}, not of {len(self.value)}")
        return [Node(item, f"{self.place}[{index}]") for index, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.damage("must be a string")
        return self.value

    def one_of(self, known: Collection[str], what: str) -> Any:
        if (text := self.text()) not in known:
            raise self.damage(f"is {text[:60]!r}, which is not {what}{suggestion(text, known)}")
        return text

    def number(self) -> float:
        if not isinstance(self.value, float) or not math.isfinite(self.value):
            raise self.damage("must be a finite number")
        return self.value

    def within(self, least: float, most: float) -> float:
        if not least <= self.number() <= most:
            raise self.damage(f"must be from {least:g} to {most:g}")
        return self.value

    def bound(self) -> float:
        """A number, or "inf" or "-inf"."""
        return float(self.value) if self.value in ("inf", "-inf") else self.number()

    def whole(self, least: int, most: int) -> int:
        if not (isinstance(self.value, float) and self.value.is_integer() and least <= self.value <= most):
            raise self.damage(f"must be a whole number from {least} to {most}")
        return int(self.value)

    def counts(self, classes: int) -> tuple[float, ...]:
        counts = tuple(item.number() for item in self.items(classes))
        if min(counts) < 0:
            raise self.damage("holds a negative count")
        if not math.isfinite(sum(counts)):
            raise self.damage("holds counts too large to add up")
        return counts
