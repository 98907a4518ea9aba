"""Deciding what a column of text holds: numbers, dates or labels."""

import re
from decimal import Decimal

from wekaseco.data import Attribute, Column
from wekaseco.data.class_numbers import are_class_numbers, warn_of_class_numbers
from wekaseco.formats.tables.text.column import TextColumn
from wekaseco.formats.tables.text.dates import read_dates
from wekaseco.formats.tables.text.labels import read_labels
from wekaseco.formats.tables.text.numbers import read_numbers
from wekaseco.formats.tables.text.values import LEADING_ZERO, RANGE, looks_like_date, may_be_date, to_date
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_IP_ADDRESS = re.compile(rf"{_OCTET}(?:\.{_OCTET}){{3}}")
IN_GROUPS = re.compile(r"[0-9]+(?:[. ][0-9]+){2,}")
_LETTERED_CODE = re.compile("[A-Z]{1,2}[0-9][0-9.]*+")
_LEAST_LETTERED_CODES = 5
_GRADE = re.compile("[0-9]{1,2}[+a-zA-Z]?|[A-Z]")
_LEAST_GRADED_ROWS = 5
_STRAY_SPELLINGS = 10  # values for each other spelling, from which that is a stray
_LONG_WHOLE = re.compile("[-+]?[0-9]{16,300}")


def read_as_trained(column: TextColumn, mark: str | None) -> Column:
    """A column that the model does not know is kept as text."""
    if column.trained is None or column.trained.kind == "string":
        attribute = Attribute(column.name, "string", tuple(column.texts))
        return column.typed(attribute, attribute.codes)
    if column.trained.kind == "date":
        return read_dates(column)
    return read_numbers(column, mark) if column.trained.kind == "numeric" else read_labels(column, mark)


def read_as_detected(column: TextColumn, mark: str | None, is_class: bool, keeps_digits: bool) -> Column:
    """`mark` is the decimal mark that the rest of the file points to. With `keeps_digits`, whole numbers that a
    float would round are labels."""
    pattern = column.options.date_format
    if pattern and _mostly(column, {text for text in column.values if to_date(text, pattern) is not None}):
        return read_dates(column)
    if holds_addresses(column) or _holds_ranges(column, is_class):
        return read_labels(column, mark)
    if column.values and column.possible_marks:
        return _numbers_or_codes(column, mark, is_class, keeps_digits)
    numeric = {text for numbers in column.readings.values() for text in numbers}
    if _holds_lettered_codes(column, numeric) or (is_class and _holds_grades(column)):
        return read_labels(column, mark)
    if _mostly(column, numeric):
        return read_numbers(column, mark)
    if _mostly(column, set(filter(looks_like_date, filter(may_be_date, column.values)))):
        return read_dates(column)
    if numeric and len(numeric) * 2 >= len(column.values) and not is_class:
        word = next(text for text in column.values if text not in numeric)
        warn(str(column.fault(word, "is not a number, so the column is read as labels", column.remedy(word))))
    return read_labels(column, mark)


def holds_addresses(column: TextColumn) -> bool:
    """192.168.100.200 would pass for a number with points between its thousands."""
    return bool(column.values) and all(map(_IP_ADDRESS.fullmatch, column.values))


def _holds_ranges(column: TextColumn, is_class: bool) -> bool:
    """In <25, 25-35 and >35, the ends are labels too, and no laboratory's limits."""
    if not column.limits:
        return False
    plain = {text for numbers in column.readings.values() for text in numbers}.difference(column.limits)
    ranges = sum(map(bool, map(RANGE.fullmatch, column.values)))
    return is_class or len(plain) <= _STRAY_SPELLINGS * ranges


def _holds_lettered_codes(column: TextColumn, numeric: set[str]) -> bool:
    """As V58 and E885 show that 250.01 is a diagnosis."""
    if not numeric or len(column.values) - len(numeric) < _LEAST_LETTERED_CODES:
        return False
    return all(_LETTERED_CODE.fullmatch(text) for text in column.values if text not in numeric)


def _holds_grades(column: TextColumn) -> bool:
    """Classes such as 1, 2, 3+ and U. A slip, such as O for 0, is in fewer rows."""
    if not all(map(_GRADE.fullmatch, column.values)):
        return False
    words = {text for text in column.values if not text.isdigit()}
    return column.row_count(words) >= _LEAST_GRADED_ROWS


def _numbers_or_codes(column: TextColumn, mark: str | None, is_class: bool, keeps_digits: bool) -> Column:
    """Every cell is a number, but they may only name things."""
    name = for_shell(column.name)
    rounded = _rounded_numbers(column)
    reason = None
    if padded := next(filter(LEADING_ZERO.fullmatch, column.values), None):
        reason = f"{padded!r} has a leading zero"
    elif rounded and (keeps_digits or is_class or _any_merge(column)):
        reason = f"{rounded[0][:60]!r} has more digits than a number keeps"
    if reason:
        if not is_class:
            warn(
                f"{column.source}: read {column.name!r} as labels, as {reason}; for numbers, give --numeric {name}"
            )
        return read_labels(column, mark)
    numbers = read_numbers(column, mark)
    if is_class and are_class_numbers(numbers.values):
        warn_of_class_numbers(numbers, column.source, f"--numeric {name}")
        return read_labels(column, mark)
    remedy = f"if these are codes, give --nominal {name}"
    if rounded:
        warn(str(column.fault(rounded[0], "has more digits than a number keeps, so it is rounded", remedy)))
    elif all(map(IN_GROUPS.fullmatch, column.values)) and len(set(map(len, column.values))) == 1:
        warn(str(column.fault(column.values[0], "is read as one number, in groups of thousands", remedy)))
    return numbers


def _rounded_numbers(column: TextColumn) -> list[str]:
    long = filter(_LONG_WHOLE.fullmatch, column.values)
    return [text for text in long if Decimal(repr(float(text))) != Decimal(text)]


def _any_merge(column: TextColumn) -> bool:
    """Whether two long whole numbers are rounded to the same."""
    long = set(map(int, filter(_LONG_WHOLE.fullmatch, column.values)))
    return len(set(map(float, long))) < len(long)


def _mostly(column: TextColumn, texts: set[str]) -> bool:
    """Whether the other cells are strays: few rows, or few spellings beside many values."""
    if not texts:
        return False
    others = set(column.values) - texts
    fitting = column.row_count(texts)
    strays = column.row_count(others)
    return fitting >= 4 * strays or len(texts) >= _STRAY_SPELLINGS * len(others)
