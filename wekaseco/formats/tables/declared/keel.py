"""KEEL's .dat files: much like ARFF, but with the columns' roles, and with commas alone between values."""

import re

from wekaseco.data import Attribute, Table
from wekaseco.formats.tables.by_name import dataset_name
from wekaseco.formats.tables.declared.builder import TableBuilder, warn_of_several_classes
from wekaseco.support.errors import file_error, suggestion
from wekaseco.support.memory import MemoryLimit

_ATTRIBUTE = re.compile(
    r"(.*?\S)(?:\s*+\{(.*)}|\s++(?:real|integer|numeric)\s*+(?:\[[^]]*])?)", re.IGNORECASE
)
_CELL = re.compile(r"\s*+('[^']*+'(?=\s*+,)|[^,]*+)\s*+,")
_MISSING = ("?", "<null>")
_ROLES = {"@input": "inputs", "@inputs": "inputs", "@output": "outputs", "@outputs": "outputs"}


def parse_keel(text: str, source: str, limit: MemoryLimit) -> Table:
    numbered = ((number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1))
    lines = ((number, line) for number, line in numbered if line and not line.startswith("%"))
    relation = dataset_name(source)
    attributes: list[Attribute] = []
    roles: dict[str, list[int]] = {}
    for number, line in lines:
        word, rest = (*line.split(None, 1), "")[:2]
        keyword = word.lower()
        if keyword == "@data" and attributes:
            break
        if keyword == "@relation":
            relation = _unquoted(rest)
        elif keyword == "@attribute":
            attributes.append(_attribute(rest, source, number))
        elif keyword in _ROLES:
            roles[_ROLES[keyword]] = _positions(rest, attributes, source, number)
        else:
            raise file_error(
                source, number, f"expected @attribute, @inputs, @outputs or @data, not {word[:40]!r}"
            )
    else:
        raise file_error(source, None, "the file ends before any @data line; is it cut short?")
    builder = TableBuilder(attributes, source, limit)
    for number, line in lines:
        builder.add(number, [None if cell in _MISSING else _unquoted(cell) for cell in _cells(line)])
    columns = range(len(attributes))
    no_inputs = sorted(set(columns) - set(roles.get("inputs", columns)))
    outputs = roles.get("outputs") or no_inputs[-1:] or [columns[-1]]
    warn_of_several_classes(source, "outputs", [attributes[at].name for at in outputs])
    unused = [at for at in no_inputs if at not in outputs]
    return builder.table(outputs[-1], relation, unused)


def _attribute(text: str, source: str, line: int) -> Attribute:
    if not (declared := _ATTRIBUTE.fullmatch(text)):
        raise file_error(source, line, "an attribute has a name, and then real, integer or {label, label}")
    name = _unquoted(declared[1])
    if declared[2] is None:
        return Attribute(name)
    return Attribute(name, "nominal", tuple(map(_unquoted, _cells(declared[2]))))


def _positions(text: str, attributes: list[Attribute], source: str, line: int) -> list[int]:
    known = {attribute.name: at for at, attribute in enumerate(attributes)}
    names = list(map(_unquoted, _cells(text)))
    for name in names:
        if name not in known:
            raise file_error(source, line, f"there is no attribute {name[:60]!r}{suggestion(name, known)}")
    return [known[name] for name in names]


def _cells(text: str) -> list[str]:
    return [cell.strip() for cell in _CELL.findall(f"{text},")]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text
