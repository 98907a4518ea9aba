"""Orange's tables: a line of names, one of types and one of roles; or names with flags, such as cD#species."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

from wekaseco.data import Attribute, Kind, Table
from wekaseco.data.java_dates import iso_pattern
from wekaseco.formats.tables.by_name import dataset_name
from wekaseco.formats.tables.csv.records import Records
from wekaseco.formats.tables.declared.builder import TableBuilder, warn_of_several_classes
from wekaseco.formats.tables.text.values import to_date
from wekaseco.support.errors import DataError, file_error
from wekaseco.support.memory import MemoryLimit
from wekaseco.support.options import number_in

_KINDS: dict[str, Kind] = {
    "continuous": "numeric",
    "discrete": "nominal",
    "string": "string",
    "text": "string",
    "time": "date",
    "c": "numeric",
    "d": "nominal",
    "s": "string",
    "t": "date",
}
_ROLES = {"class": "class", "meta": "meta", "ignore": "ignore", "weight": "weight"}
_ROLES |= {role[0]: role for role in _ROLES}
_FLAGGED_NAME = re.compile(r"(?=\w)([cmiw]?)([CDST]?)([cmiw]?)#(.+)")
_FLAGGED_CLASS = re.compile(r"(?:c[CD]|[CD]c)#.+")
_WORD = re.compile(r"(?:\\.|\S)+")
_MISSING = ("", "?", "~", ".", "NA", "nan")
_HEADER_ROWS = 10
_HEADER_CHARACTERS = 2**20


class _Column(NamedTuple):
    """Without a `kind`, it has numbers if all its cells are such, and else labels."""

    name: str
    kind: Kind | None
    labels: tuple[str, ...]
    role: str


def orange_separator(text: str, source: str, is_named_tab: bool) -> str | None:
    """That of a table of Orange's, or None for any other text. Unless the file's name says so, a row of c and d could
    be data, so a type and the class must be spelled out."""
    start = text[:_HEADER_CHARACTERS]
    flagged = _FLAGGED_NAME if is_named_tab else _FLAGGED_CLASS
    for separator in "\t,;":
        records = Records(start, "", separator, may_be_wekas=False)
        first_rows = list(islice(records.read(strict=False), _HEADER_ROWS))
        if is_named_tab:
            _refuse_late_roles(first_rows[3:], source)
        rows = [cells for _, cells in first_rows[:3]]
        if not rows or len(rows[0]) < 2:
            continue
        if any(map(flagged.fullmatch, rows[0])):
            return separator
        if len(rows) == 3 and _are_declarations(rows[1], rows[2]):
            is_spelled_out = "class" in rows[2] and any(len(kind) > 1 for kind in rows[1] if kind in _KINDS)
            if is_named_tab or is_spelled_out:
                return separator
    return None


def _refuse_late_roles(rows: list[tuple[int, list[str]]], source: str) -> None:
    """Under a title or a blank line, the declarations would pass for data."""
    for line, cells in rows:
        if {"", "class"} <= set(cells) <= {"", *_ROLES}:
            raise file_error(
                source,
                line,
                "Orange's roles belong in line 3, under the names and types; delete the lines that push them down",
            )


def _are_declarations(kinds: list[str], roles: list[str]) -> bool:
    has_kinds = all(kind.strip().lower() in ("", *_KINDS) or " " in kind.strip() for kind in kinds)
    has_roles = all(word in _ROLES or "=" in word for cell in roles for word in _WORD.findall(cell))
    return has_kinds and has_roles and any(map(str.strip, kinds + roles))


def parse_orange(text: str, source: str, separator: str, limit: MemoryLimit) -> Table:
    records = Records(text, source, separator, may_be_wekas=False)
    names, kinds, roles = (*(cells for _, cells in islice(records.read(), 3)), [], [])[:3]
    if _are_declarations(kinds, roles):
        declared = zip_longest(names, kinds[: len(names)], roles[: len(names)], fillvalue="")
        columns = [_declared(*cells) for cells in declared]
        records = replace(records, first_line=4)
    else:
        columns = list(map(_flagged, names))
        records = replace(records, first_line=2)
    numeric = _untyped_with_numbers(columns, records)
    attributes = [_attribute(column, at in numeric) for at, column in enumerate(columns)]
    open_ended = [
        at for at, attribute in enumerate(attributes) if attribute.kind == "nominal" and not attribute.labels
    ]
    by_role = {
        role: [at for at, column in enumerate(columns) if column.role == role] for role in ("", *_ROLES)
    }
    builder = TableBuilder(attributes, source, limit, open_ended, _read_time)
    for line, cells in _rows(records, len(names)):
        builder.add(line, cells, next((cells[at] or "" for at in by_role["weight"]), None))
    targets = by_role["class"] or by_role[""][-1:]
    if not targets:
        raise file_error(source, 1, "every column is meta, a weight or ignored; give one the role class")
    warn_of_several_classes(source, "classes", [columns[at].name for at in targets])
    table = builder.table(targets[-1], dataset_name(source), by_role["ignore"] + by_role["weight"])
    return _with_iso_patterns(table)


def _with_iso_patterns(table: Table) -> Table:
    columns = zip(table.attributes, table.values.T, strict=True)
    attributes = (
        replace(own, date_pattern=iso_pattern(values)) if own.kind == "date" else own
        for own, values in columns
    )
    return replace(table, header=replace(table.header, attributes=tuple(attributes)))


def _rows(records: Records, width: int) -> Iterator[tuple[int, list[str | None]]]:
    """Editors drop the separators at the end of a line."""
    for line, cells in records.filled():
        padded = [*cells, *[""] * (width - len(cells))]
        yield line, [None if cell.strip() in _MISSING else cell.strip() for cell in padded]


def _declared(name: str, kind: str, roles: str) -> _Column:
    if not (name + kind + roles).strip():  # a separator at the end of each line
        return _Column("", None, (), "ignore")
    role = next((_ROLES[word] for word in _WORD.findall(roles) if word in _ROLES), "")
    if " " not in kind.strip():
        return _Column(name.strip(), _KINDS.get(kind.strip().lower()), (), role)
    return _Column(
        name.strip(), "nominal", tuple(word.replace("\\ ", " ") for word in _WORD.findall(kind)), role
    )


def _flagged(name: str) -> _Column:
    if not (flags := _FLAGGED_NAME.fullmatch(name)):
        return _Column(name.strip(), None, (), "")
    return _Column(flags[4], _KINDS.get(flags[2].lower()), (), _ROLES.get(flags[1] or flags[3], ""))


def _untyped_with_numbers(columns: list[_Column], records: Records) -> set[int]:
    positions = {at for at, column in enumerate(columns) if column.kind is None and not column.role}
    for _, cells in _rows(records, len(columns)):
        if not positions:
            break
        positions = {at for at in positions if (cell := cells[at]) is None or number_in(cell) is not None}
    return positions


def _attribute(column: _Column, has_numbers: bool) -> Attribute:
    """A meta column stays as strings, which can be shown but are not learned from."""
    if column.role in ("meta", "ignore", "weight"):
        return Attribute(column.name, "string")
    return Attribute(column.name, column.kind or ("numeric" if has_numbers else "nominal"), column.labels)


def _read_time(text: str, _: str) -> float:
    """Orange writes ISO dates, or seconds since 1970."""
    if (moment := to_date(text)) is not None:
        return moment
    if (seconds := number_in(text)) is None or not abs(seconds) < 1e12:
        raise DataError(f"{text[:60]!r} is not a date; write one like 2024-01-31")
    return float(round(1000 * seconds))
