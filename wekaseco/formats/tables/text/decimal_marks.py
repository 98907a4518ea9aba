"""Settling the decimal mark for numbers such as 2.500, which do not show it."""

from collections.abc import Mapping

from wekaseco.data import Attribute
from wekaseco.formats.tables.text.column import TextColumn
from wekaseco.formats.tables.text.kinds import holds_addresses
from wekaseco.formats.tables.text.numbers import MARK_NAMES, ambiguous_number
from wekaseco.formats.tables.text.plain import PlainColumn
from wekaseco.support.errors import warn

Columns = Mapping[str, TextColumn | PlainColumn]

_POINT_CURRENCIES = {"$", "£"}  # nobody writes $1,603 for less than two dollars
_UNUSUAL_MARKS: dict[str | None, str] = {",": ",", ";": "."}  # by separator


def detected_mark(columns: Columns, separator: str | None) -> str | None:
    """The mark that unambiguous columns use, or else the one that goes with the separator."""
    texts = [column for column in columns.values() if isinstance(column, TextColumn)]
    addresses = {column.name for column in texts if holds_addresses(column)}
    marks = [column.possible_marks for name, column in columns.items() if name not in addresses]
    if evident := {mark for possible in marks if len(possible) == 1 for mark in possible}:
        return evident.pop() if len(evident) == 1 else None
    cells = (text for column in texts if column.possible_marks for text in column.values)
    has_commas = any("," in text and _POINT_CURRENCIES.isdisjoint(text) for text in cells)
    return "." if separator != ";" and not has_commas else None


def trained_marks(
    columns: Columns, separator: str | None, trained: Mapping[str, Attribute]
) -> dict[str, str | None]:
    """Each column's mark in training, unless the file has numbers that cannot be read so."""
    usual = {name: mark for name in columns if name in trained and (mark := trained[name].notation.decimal)}
    numeric = {name: mark for name, mark in usual.items() if trained[name].kind == "numeric"}
    contrary = {
        name: columns[name]
        for name, mark in numeric.items()
        if columns[name].possible_marks == set(".,") - {mark}
    }
    own = detected_mark(contrary or columns, separator)
    marks = {name: own if contrary else usual.get(name, own) for name in columns}
    for name, mark in numeric.items():
        column = columns[name]
        if isinstance(column, TextColumn) and (contrary or mark == _UNUSUAL_MARKS.get(separator)):
            _warn_if_doubtful(column, mark, marks[name])
    return marks


def _warn_if_doubtful(column: TextColumn, trained: str, taken: str | None) -> None:
    if taken and (text := ambiguous_number(column)):
        reason = "as in training" if taken == trained else "as other columns need, unlike training"
        cause = f"is read as {column.readings[taken][text]:g}, with a decimal {MARK_NAMES[taken]}, {reason}"
        remedy = "convert the column to numbers" if column.origin.lines is None else "give --decimal"
        warn(str(column.fault(text, cause, f"if that is wrong, {remedy}")))
