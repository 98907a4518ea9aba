"""Java's serialised objects, read as plain data. No class is loaded, so none of a file's code can run.

The grammar is that of the Java Object Serialization Specification, chapter 6.
"""

import struct
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wekaseco.support.errors import DataError
from wekaseco.support.files import JAVA_OBJECT

MOST_DEPTH = 5_000  # a level of a tree takes two

(
    _NULL,
    _REFERENCE,
    _CLASS_DESCRIPTION,
    _OBJECT,
    _STRING,
    _ARRAY,
    _CLASS,
    _BLOCK,
    _END_OF_BLOCKS,
    _RESET,
    _LONG_BLOCK,
    _EXCEPTION,
    _LONG_STRING,
    _PROXY_DESCRIPTION,
    _ENUM,
) = range(0x70, 0x7F)
_FIRST_HANDLE = 0x7E0000
_WRITES_MORE = 0x01 | 0x08  # by its own method, or as an externalisable class
_PRIMITIVES = {"B": "B", "C": "H", "D": "d", "F": "f", "I": "i", "J": "q", "S": "h", "Z": "?"}
_MOST_ANCESTORS = 50
_END = object()

# Yields where it needs the next value of the stream, and is sent that.
_Reading = Generator[None, Any, Any]


class _Class(NamedTuple):
    name: str
    flags: int
    fields: list[tuple[str, str]]  # the code of each one's type, and its name
    ancestors: list["_Class"]  # the topmost first


@dataclass(eq=False, repr=False)
class JavaObject:
    """`classes` has its own class last. `items` are the objects that its classes wrote besides their fields, such
    as the elements of a list."""

    classes: list[str]
    fields: dict[str, Any] = field(default_factory=dict)
    items: list[Any] = field(default_factory=list)

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]


def read_objects(data: bytes, check_class: Callable[[str], None] = lambda _: None) -> Iterator[Any]:
    """Each value of the stream. `check_class` sees every class's name before any object of it is read."""
    stream = _Stream(data, check_class)
    while stream.position < len(data):
        yield stream.whole_value()


class _Stream:
    def __init__(self, data: bytes, check_class: Callable[[str], None]) -> None:
        self._data = data
        self._check_class = check_class
        self._handles: list[Any] = []
        self.position = len(JAVA_OBJECT)

    def whole_value(self) -> Any:
        """With a stack of its own, since a tree may be deeper than Python's allows."""
        stack = [self._value()]
        value = None
        while stack:
            try:
                stack[-1].send(value)
            except StopIteration as done:
                stack.pop()
                value = done.value
            else:
                stack.append(self._value())
                value = None
                if len(stack) > MOST_DEPTH:
                    raise DataError(
                        f"its objects are nested more than {MOST_DEPTH:,} deep, which is the limit"
                    )
        return value

    def _value(self) -> _Reading:
        tag = self._number("B")
        if tag == _NULL:
            return None
        if tag == _REFERENCE:
            handle = self._number("i") - _FIRST_HANDLE
            if not 0 <= handle < len(self._handles):
                raise self._damage()
            return self._handles[handle]
        if tag in (_STRING, _LONG_STRING):
            return self._kept(self._text("H" if tag == _STRING else "Q"))
        if tag in (_BLOCK, _LONG_BLOCK):
            return self._take(self._number("B" if tag == _BLOCK else "I"))
        if tag == _END_OF_BLOCKS:
            return _END
        if tag == _CLASS_DESCRIPTION:
            return (yield from self._class())
        if tag not in (_OBJECT, _ARRAY, _CLASS, _ENUM):
            raise self._damage()
        kind = yield
        if not isinstance(kind, _Class):
            raise self._damage()
        if tag == _ARRAY:
            return (yield from self._array(kind))
        if tag == _OBJECT:
            return (yield from self._object(kind))
        self._kept(kind.name)
        return (yield) if tag == _ENUM else kind.name

    def _class(self) -> _Reading:
        name = self._text("H")
        self._check_class(name)
        self._take(8)  # its version
        kind = self._kept(_Class(name, self._number("B"), [], []))
        for _ in range(self._number("H")):
            code = chr(self._number("B"))
            kind.fields.append((code, self._text("H")))
            if code not in _PRIMITIVES:
                yield  # the name of its type
        yield from self._items([])
        parent = yield
        if isinstance(parent, _Class) and len(parent.ancestors) < _MOST_ANCESTORS:
            kind.ancestors.extend([*parent.ancestors, parent])
        elif parent is not None:
            raise self._damage()
        return kind

    def _object(self, kind: _Class) -> _Reading:
        lineage = [*kind.ancestors, kind]
        read = self._kept(JavaObject([each.name for each in lineage]))
        for each in lineage:
            for code, name in each.fields:
                read.fields[name] = self._number(_PRIMITIVES[code]) if code in _PRIMITIVES else (yield)
            if each.flags & _WRITES_MORE:
                yield from self._items(read.items)
        return read

    def _array(self, kind: _Class) -> _Reading:
        elements = self._kept([])
        count = self._number("I")
        if code := _PRIMITIVES.get(kind.name[1:]):
            elements += struct.unpack(f">{count}{code}", self._take(count * struct.calcsize(f">{code}")))
            return elements
        for _ in range(count):
            elements.append((yield))
        return elements

    def _items(self, items: list[Any]) -> _Reading:
        while (item := (yield)) is not _END:
            if not isinstance(item, bytes):
                items.append(item)

    def _kept(self, value: Any) -> Any:
        self._handles.append(value)
        return value

    def _text(self, length_code: str) -> str:
        """Java writes each unit of UTF-16 by itself, and zero as two bytes."""
        written = self._take(self._number(length_code)).replace(b"\xc0\x80", b"\0")
        try:
            units = written.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            raise self._damage() from None
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")

    def _number(self, code: str) -> Any:
        return struct.unpack(f">{code}", self._take(struct.calcsize(f">{code}")))[0]

    def _take(self, size: int) -> bytes:
        if self.position + size > len(self._data):
            raise DataError("the file is cut short; get a fresh copy")
        self.position += size
        return self._data[self.position - size : self.position]

    def _damage(self) -> DataError:
        return DataError(f"the file is damaged at byte {self.position:,}, or holds what no model does")
