"""Changes that keep a file's syntax, since few changes to its bytes leave a file that loads."""

import json
import math
import random
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import atheris
from target import as_text

from wekaseco.formats.models.imports import java_objects
from wekaseco.support.errors import DataError

ODD_TEXTS = [
    "",
    "\0",
    "\r\n",
    "\ud800",
    "\uffff",
    '"""',
    "'",
    "\\",
    "]]>",
    "-inf",
    "best",
    "mean",
    "sum",
    "<",
]
ODD_VALUES: list[Any] = [
    0,
    -0.0,
    1,
    -1,
    0.5,
    5e-324,
    1e-300,
    2**53,
    2**63,
    -1e18,
    1e100,
    1e308,
    True,
    False,
    None,
    [],
    "inf",
]


ODD_XML_VALUES = (
    b"|0|-1|1.5|1e999|NaN|99999999999|9999999|A1|XFD1|A1048576|yes|sparse|date|string|nominal|s|b|d|e|n|str|"
    b"inlineStr|hidden|0%|[h]:mm|yyyy|'|_xD800_|_x0000_|&amp;|2024-01-31|P1D"
).split(b"|")
ODD_JAVA_VALUES: dict[str, list[float]] = {
    "d": [0, -1, 0.5, 7, 5e-324, 1e18, 1e308, -1e308, math.inf, -math.inf, math.nan],
    "i": [0, 1, 2, 3, 7, -1, -2, 2**31 - 1],
    "?": [False, True],
}
_XML_VALUE = re.compile(rb'(?<==")(?!http)[^"]*(?=")|(?<=>)[^<>\0]+(?=<)')
_XML_ELEMENT = re.compile(rb"(?=(<\w+[^<>]*/>|<(\w+)\b[^<>]*>.*?</\2>| \w+=\"[^\"]*\"))", re.DOTALL)


def mutate_json(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Mostly change one value wherever it stands, and else one part of a list or an object."""
    chance = random.Random(seed)
    with suppress(ValueError, RecursionError):
        document = json.loads(data)
        if chance.random() < 0.8 and (values := list(_leaves(document))):
            if chance.random() < 0.7:
                document = _with_other_value(document, values, chance)
            else:
                _change_part(document, chance)
            return json.dumps(document).encode()[:most_bytes]
    return atheris.Mutate(data, most_bytes)


def _with_other_value(document: Any, values: list[Any], chance: random.Random) -> Any:
    old = chance.choice(values)
    if not isinstance(old, str):
        return _replaced(document, old, chance.choice(ODD_VALUES), lambda: chance.random() < 0.3)
    mutated = as_text(atheris.Mutate(old.encode("utf-8", "replace"), 40))
    new = chance.choice((mutated, old + chance.choice(ODD_TEXTS), *chance.choices(ODD_TEXTS + values)))
    return _replaced(document, old, new, lambda: True)


def _change_part(node: Any, chance: random.Random) -> None:
    if not (isinstance(node, dict | list) and node):
        return
    key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and chance.random() < 0.8:
        _change_part(node[key], chance)
    elif chance.random() < 0.3:
        del node[key]
    elif isinstance(node, list) and chance.random() < 0.3:
        node.append(node[key])
    else:
        node[key] = chance.choice(ODD_VALUES)


def _leaves(node: Any) -> Iterator[Any]:
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _leaves(child)
    else:
        yield node


def _replaced(node: Any, old: Any, new: Any, is_chosen: Callable[[], bool]) -> Any:
    if isinstance(node, dict):
        return {key: _replaced(child, old, new, is_chosen) for key, child in node.items()}
    if isinstance(node, list):
        return [_replaced(child, old, new, is_chosen) for child in node]
    return new if node == old and is_chosen() else node


def mutate_xml(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Mostly change a text or a setting, and else delete, repeat or replace an element."""
    chance = random.Random(seed)
    values = [match.span() for match in _XML_VALUE.finditer(data)]
    elements = [match.span(1) for match in _XML_ELEMENT.finditer(data)]
    if not (values and elements) or chance.random() < 0.1:
        return atheris.Mutate(data, most_bytes)
    if chance.random() < 0.7:
        start, end = chance.choice(values)
        other = data[slice(*chance.choice(values))]
        new = chance.choice((atheris.Mutate(data[start:end], 40), chance.choice(ODD_XML_VALUES), other))
    else:
        start, end = chance.choice(elements)
        new = chance.choice((b"", data[start:end] * 2, data[slice(*chance.choice(elements))]))
    return (data[:start] + new + data[end:])[:most_bytes]


def mutate_in_place(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Mostly keep the length, and with it the offsets in a binary file."""
    chance = random.Random(seed)
    if not data or chance.random() < 0.1:
        return atheris.Mutate(data, most_bytes)
    changed = bytearray(data)
    at = chance.randrange(len(data))
    changed[at] = chance.choice((data[at] ^ 1 << chance.randrange(8), chance.choice(b'\0\xff0123456789"x')))
    return bytes(changed)


class _NotingStream(java_objects._Stream):
    """`places` has the offsets of the numbers that it has read, by their code in `struct`."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data, lambda _: None)
        self.places: dict[str, list[int]] = {}

    def _number(self, code: str) -> Any:
        start = self.position
        number = super()._number(code)
        self.places.setdefault(code, []).append(start)
        return number

    def _array(self, kind: Any) -> Any:
        elements = yield from super()._array(kind)
        if kind.name in ("[D", "[I") and elements:
            code = kind.name[1].lower()
            size = struct.calcsize(code)
            start = self.position - size * len(elements)
            self.places.setdefault(code, []).extend(range(start, self.position, size))
        return elements


def mutate_java(data: bytes, most_bytes: int, seed: int) -> bytes:
    """Mostly change a number, or point a reference at another object."""
    chance = random.Random(seed)
    stream = _NotingStream(data)
    with suppress(DataError):
        while stream.position < len(data):
            stream.whole_value()
    code = chance.choice("ddii?")
    if code not in stream.places or chance.random() < 0.2:
        return mutate_in_place(data, most_bytes, seed)
    at, other = chance.choices(stream.places[code], k=2)
    odd = struct.pack(f">{code}", chance.choice(ODD_JAVA_VALUES[code]))
    new = chance.choice((odd, odd, data[other : other + len(odd)]))
    return data[:at] + new + data[at + len(new) :]
