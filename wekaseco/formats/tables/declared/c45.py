"""Quinlan's C4.5 format: declarations in a .names file, and rows in a .data or .test file beside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wekaseco.data import Attribute, Table
from wekaseco.formats.tables.by_name import dataset_name
from wekaseco.formats.tables.declared.builder import TableBuilder
from wekaseco.support.errors import file_error, warn
from wekaseco.support.memory import MemoryLimit

_BEFORE_COMMENT = re.compile(r"(?:[^\\|]++|\\.?)*+")
_DECLARATION = re.compile(r"((?:[^\\:]++|\\.)++):(.*)")
_CELL = re.compile(r"((?:[^\\,]++|\\.?)*+),")
_ESCAPE = re.compile(r"\\([\\,:.|?])")
_DATE_PATTERNS = {"date": "yyyy/MM/dd", "time": "HH:mm:ss", "timestamp": "yyyy/MM/dd HH:mm:ss"}
_WEIGHT = "case weight"
_OPEN_ENDED = re.compile(r"discrete(?: +[0-9]+)?")


class Names(NamedTuple):
    attributes: list[Attribute]
    class_index: int
    open_ended: list[int]
    ignored: list[int]


def parse_names(text: str, source: str, class_name: str) -> Names:
    """The first entry has the classes, or as in C5.0 names their column. `class_name` is for the former."""
    entries = list(_entries(text))
    if len(entries) < 2 or not any(content.endswith(".") for _, content in _lines(text)):
        raise file_error(
            source, None, "C4.5 has a line of classes and then one for each attribute, ending in points"
        )
    names = Names([], 0, [], [])
    for at, (line, entry) in enumerate(entries[1:]):
        declaration = _DECLARATION.fullmatch(entry)
        if not declaration or declaration[2].startswith("=") or not declaration[2].strip():
            raise file_error(
                source, line, "expected 'NAME: continuous.' or 'NAME: label, label.', as C4.5 has it"
            )
        name = _plain(declaration[1])
        kind = declaration[2].strip().removeprefix("[ordered]")
        if name in ("attributes excluded", "attributes included"):
            raise file_error(
                source, line, f"{name!r} is not read; delete that line, and leave columns out with --ignore"
            )
        if kind == "continuous":
            names.attributes.append(Attribute(name))
        elif kind in _DATE_PATTERNS:
            names.attributes.append(Attribute(name, "date", date_pattern=_DATE_PATTERNS[kind]))
        elif kind in ("ignore", "label"):
            names.attributes.append(Attribute(name, "string"))
            names.ignored.append(at)
        elif _OPEN_ENDED.fullmatch(kind):
            names.attributes.append(Attribute(name, "nominal"))
            names.open_ended.append(at)
        else:
            names.attributes.append(Attribute(name, "nominal", _labels(kind)))
    classes = _labels(entries[0][1])
    declared = [attribute.name for attribute in names.attributes]
    if len(classes) == 1 and classes[0] in declared:
        return names._replace(class_index=declared.index(classes[0]))
    while class_name in declared:
        class_name += "_"
    names.attributes.append(Attribute(class_name, "nominal", classes))
    return names._replace(class_index=len(declared))


def parse_data(text: str, source: str, names: Names, limit: MemoryLimit) -> Table:
    builder = TableBuilder(names.attributes, source, limit, names.open_ended)
    last_labels = names.attributes[-1].codes
    weighing = [at for at, attribute in enumerate(names.attributes) if attribute.name == _WEIGHT]
    has_the_label = {at for at, attribute in enumerate(names.attributes) if "?" in attribute.codes}
    if has_the_label:
        name = names.attributes[min(has_the_label)].name
        warn(
            f"{source}: ? is a label where it is declared, as for {name!r}; if it means no value, give --missing '?'"
        )
    for line, content in _lines(text):
        cells = _CELL.findall(f"{content},")
        if _plain(cells[-1]) not in last_labels:
            cells[-1] = cells[-1].removesuffix(".")  # which may end a row
        values = [
            None if cell.strip() == "?" and at not in has_the_label else _plain(cell)
            for at, cell in enumerate(cells)
        ]
        builder.add(line, values, next((values[at] or "" for at in weighing if at < len(values)), None))
    return builder.table(names.class_index, dataset_name(source), names.ignored + weighing)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if content := "".join(_BEFORE_COMMENT.findall(line)[:1]).strip():
            yield number, content


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """An entry ends with its line, unless that ends in a comma or a colon."""
    start = 0
    parts: list[str] = []
    for number, content in _lines(text):
        start = start if parts else number
        parts.append(content)
        if not content.endswith((",", ":")):
            yield start, " ".join(parts).removesuffix(".")
            parts = []
    if parts:
        yield start, " ".join(parts)


def _labels(text: str) -> tuple[str, ...]:
    return tuple(map(_plain, _CELL.findall(f"{text},")))


def _plain(text: str) -> str:
    return _ESCAPE.sub(r"\1", text.strip())
