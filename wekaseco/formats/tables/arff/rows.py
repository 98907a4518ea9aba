"""ARFF rows, read one at a time. This is the definition that the kernel has to agree with."""

import math
from dataclasses import replace
from itertools import islice
from operator import getitem

from wekaseco.data import Attribute, Floats
from wekaseco.data.java_dates import parse_leading_date
from wekaseco.formats.tables.arff.tokens import is_unclosed, parse_number, parse_weight, shown, unquote
from wekaseco.support.errors import DataError, suggestion
from wekaseco.support.messages import counted

# Of the texts that have no other signs, Python and Java take the same for numbers.
DECIMAL_SIGNS = "0123456789+-.eE"


class Column(dict[str, float]):
    """The number that a table stores for each of an attribute's tokens, worked out when it is first asked for."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.strings: dict[str, int] = {}
        self.cut_date: str | None = None  # the first date with text beyond its pattern

    def __missing__(self, token: str) -> float:
        is_decimal = self.attribute.kind == "numeric" and not token.strip(DECIMAL_SIGNS)
        try:
            value = float(token) if is_decimal else self._value(token)
        except ValueError:
            value = self._value(token)  # which gives the cause
        self[token] = value
        return value

    def _value(self, token: str) -> float:
        if token == "?":
            return math.nan
        attribute = self.attribute
        try:
            text = unquote(token)
            if attribute.kind == "date":
                return self._date(text)
        except DataError as error:
            raise DataError(f"in {shown(attribute.name)}, {error}") from None
        if attribute.kind == "string":
            return self.strings.setdefault(text, len(self.strings))
        value = parse_number(text) if attribute.kind == "numeric" else attribute.codes.get(text)
        if value is None:
            raise DataError(self._refusal(text))
        return value

    def _date(self, text: str) -> float:
        milliseconds, rest = parse_leading_date(text, self.attribute.date_pattern)
        if rest.strip() and self.cut_date is None:
            self.cut_date = text
        return milliseconds

    def _refusal(self, text: str) -> str:
        name = shown(self.attribute.name)
        if self.attribute.kind == "numeric":
            return f"in {name}, {shown(text)} is not a number; write one like 1234.5, or ? if it is missing"
        near = suggestion(text, islice(self.attribute.labels, 1000))
        return (
            f"{shown(text)} is not a declared label of {name}{near}; "
            "spell it as declared, in the same case, or add it to the @attribute line"
        )

    def finished(self) -> Attribute:
        """The attribute, with the texts that were met if it is a string one."""
        return replace(self.attribute, labels=tuple(self.strings)) if self.strings else self.attribute


def read_dense_row(tokens: list[str], columns: list[Column], row: Floats) -> tuple[float, str | None]:
    """Fill `row`. Returns its weight, and its surplus value if it has one."""
    count = tokens.index("{") if "{" in tokens else len(tokens)
    width = len(columns)
    last = tokens[-1]
    if is_unclosed(last):
        columns[min(len(tokens), width) - 1][last]  # which raises, naming the column
    if count < width:
        raise DataError(
            f"{counted(count, 'value')} where {width} are declared, so "
            f"{shown(columns[count].attribute.name)} has none; separate values by commas, "
            "and write ? for a missing one"
        )
    if count > width and len(tokens) > width + 1:
        raise DataError(
            f"{count} values where {width} are declared; quote text that has a space or comma, "
            "and write numbers with a decimal point"
        )
    row[:] = list(map(getitem, columns, tokens))
    if count > width:
        return 1.0, unquote(last)
    return parse_weight(tokens[width:]) if len(tokens) > width else 1.0, None


def read_sparse_row(tokens: list[str], columns: list[Column], row: Floats) -> float:
    """Set the listed cells of `row`. Returns its weight."""
    if "}" not in tokens:
        if is_unclosed(tokens[-1]):
            unquote(tokens[-1])
        raise DataError("the sparse row has no closing brace; keep it on one line")
    end = tokens.index("}")
    previous = -1
    if end % 2 == 0:
        raise DataError("a sparse row lists pairs of an index and a value, as in {0 1.5, 3 yes}")
    for position in range(1, end, 2):
        digits = unquote(tokens[position]).removeprefix("+")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
            raise DataError(f"{shown(tokens[position])} is not a sparse index, which is a number from 0")
        index = int(digits)
        if index >= len(columns):
            raise DataError(
                f"sparse index {index} is out of range; "
                f"{len(columns)} attributes are numbered 0 to {len(columns) - 1}"
            )
        if index <= previous:
            raise DataError(f"sparse index {index} follows {previous}; list each once, in rising order")
        row[index] = columns[index][tokens[position + 1]]
        previous = index
    return parse_weight(tokens[end + 1 :]) if len(tokens) > end + 1 else 1.0
