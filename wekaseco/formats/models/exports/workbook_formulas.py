"""Spreadsheet formulas that read a row's cells as the model does, and test them.

They hold none of the user's text, which stands on other sheets. Empty text is a missing value.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from wekaseco.data import Attribute
from wekaseco.data.labels import NO_VALUES, number_text
from wekaseco.formats.models.exports.shared import finite_comparison, known_cells
from wekaseco.formats.models.number_notes import LOSS_WORDS
from wekaseco.formats.models.shape_text import Entries, sorted_entries
from wekaseco.formats.tables.text.missing import missing_values
from wekaseco.formats.tables.text.values import to_measurement
from wekaseco.rules import Body, Condition
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.conditions import condensed
from wekaseco.rules.shapes import Slope
from wekaseco.rules.syntax import shortest
from wekaseco.support.errors import DataError

_ROW = 2
_EPOCH_DAY = 25569
_DAY = 86_400_000
_BEYOND = 1e-12  # of a limit such as <15; spreadsheets take numbers that are closer for equal

Row = tuple[str | float | None, ...]


class Operators(NamedTuple):
    """What joins the worth of lines, takes one out again, repeats one, and joins a range of cells."""

    join: str
    undo: str
    repeat: str
    function: str


_OPERATORS = {"squared": Operators("+", "-", "*", "SUM"), "poisson": Operators("*", "/", "^", "PRODUCT")}


class Formulas:
    """The sheet begins with the inputs. `columns` has the name and the formula of each that was added, `labels`
    the rows of that sheet, and `tables` those of each lookup's. With an `arithmetic`, points are shown as the amounts
    or factors that they stand for, and `word` says which."""

    def __init__(self, attributes: Sequence[Attribute], arithmetic: Arithmetic | None) -> None:
        self.operators = _OPERATORS["squared" if arithmetic is None else arithmetic.loss]
        self.word = "points" if arithmetic is None else LOSS_WORDS[arithmetic.loss].effect
        self._arithmetic = arithmetic
        self.names = [attribute.name for attribute in attributes]
        self.columns: list[tuple[str, str]] = []
        self.labels: list[Row] = []
        self.tables: dict[str, list[Row]] = {}
        self._attributes = {attribute.name: attribute for attribute in attributes}
        self._width = len(attributes)
        self._values: dict[str, str] = {}

    def worth(self, points: int) -> float:
        return points if self._arithmetic is None else self._arithmetic.value(points)

    def constant(self, points: int) -> str:
        return _literal(self.worth(points))

    def reserve(self) -> str:
        self._width += 1
        return f"{get_column_letter(self._width)}{_ROW}"

    def add(self, name: str, formula: str) -> str:
        self.columns.append((name, formula))
        return self.reserve()

    def text(self, text: str) -> str:
        return self._listed([(text,)]).partition(":")[0]

    def _listed(self, rows: Iterable[Row]) -> str:
        first = len(self.labels) + 1
        self.labels += rows
        return f"labels!$A${first}:$A${len(self.labels)}"

    def read_inputs(self) -> None:
        for place, attribute in enumerate(self._attributes.values(), 1):
            cell = f"{get_column_letter(place)}{_ROW}"
            formula = self._number(attribute, cell) if attribute.is_ordered else self._label(attribute, cell)
            self._values[attribute.name] = self.add(f"{attribute.name} as read", formula)

    def times_exposure(self, rate: str, column: str) -> str:
        value = self._values[column]
        return f'IF({value}="","",IF({value}<0,NA(),{rate}*{value}))'

    def _number(self, attribute: Attribute, cell: str) -> str:
        """Other text is an error, since its decimal mark cannot be known."""
        words = {word.lower(): None for word in (*sorted(NO_VALUES), *attribute.notation.missing) if word}
        limits = {limit: _beyond(limit, attribute) for limit in attribute.notation.limits}
        known = self._listed((words | limits).items())
        row = _row_of(f"LOWER({_trimmed(cell)})", known)
        meaning = f"INDEX(labels!$B:$B,{row})"
        of_text = f'IF({_trimmed(cell)}="","",IF({row}=0,NA(),IF(ISNUMBER({meaning}),{meaning},"")))'
        value = f"ROUND(({cell}-{_EPOCH_DAY})*{_DAY},0)" if attribute.kind == "date" else cell
        codes = [f"{value}={_literal(code)}" for code in missing_values(attribute) if math.isfinite(code)]
        of_number = f'IF(OR({",".join(codes)}),"",{value})' if codes else value
        return f"IF(ISNUMBER({cell}),{of_number},{of_text})"

    def _label(self, attribute: Attribute, cell: str) -> str:
        if "" in attribute.labels:
            raise DataError(
                f"a spreadsheet cannot tell the empty label of {attribute.name!r} from a blank; export to sql"
            )
        known = self._listed((text, label) for text, label in known_cells(attribute).items() if text)
        text = f'IF(ISLOGICAL({cell}),IF({cell},"true","false"),{cell}&"")'
        cleaned = f"LOWER({_trimmed(text)})" if attribute.notation.ignores_case else _trimmed(text)
        exact = _row_of(text, known)
        row = self.add(f"{attribute.name} found at", f"IF({exact}>0,{exact},{_row_of(cleaned, known)})")
        return f'IF({row}>0,INDEX(labels!$B:$B,{row})&"",IF({_trimmed(text)}="","",{text}))'

    def body(self, body: Body) -> str:
        tests = list(map(self._condition, condensed(body)))
        return tests[0] if len(tests) == 1 else f"AND({','.join(tests) or 'TRUE'})"

    def slope(self, column: str, slope: Slope, each: str, blank: int) -> str:
        """It counts the edges that are reached, since dividing by a unit such as 0.1 would miss some."""
        value = self._values[column]
        edges = self._listed((edge,) for edge in slope.edges)
        units = f"SUMPRODUCT(--({edges}<={value}))"
        points = each + self.operators.repeat + (f"({units}-{slope.centre})" if slope.centre else units)
        if codes := [f"{value}={_literal(code)}" for code in self._attributes[column].usage.special]:
            points = f"IF(OR({','.join(codes)}),{self.constant(0)},{points})"
        return f'IF({value}="",{self.constant(blank)},{points})'

    def lookup(self, column: str, entries: Entries) -> str:
        """It adds a sheet, on which a blank's label is an empty cell."""
        sheet = f"lookup {len(self.tables) + 1}"
        rows = [
            (label, self.worth(points), None if label else "missing")
            for label, points in sorted_entries(entries)
        ]
        self.tables[sheet] = [(column, self.word), *rows, (None, self.worth(0), "any other")]
        labels, points = (f"'{sheet}'!${letter}$2:${letter}${len(rows) + 1}" for letter in "AB")
        is_it = f"EXACT({labels},{self._values[column]})"
        found = f"SUMPRODUCT({is_it}*{points})"
        if self.worth(0):
            found = f"IF(SUMPRODUCT(--{is_it})=0,{self.constant(0)},{found})"
        return found if rows else self.constant(0)

    def _condition(self, condition: Condition) -> str:
        attribute = self._attributes[condition.attribute]
        value = self._values[attribute.name]
        if condition.operator in ("is missing", "is not missing"):
            return f'{value}{"=" if condition.passes_missing else "<>"}""'
        if attribute.is_ordered:
            test = _comparison(condition, attribute, value)
        elif condition.labels:
            row = _row_of(value, self._listed((label,) for label in condition.labels))
            test = f"{row}{'=' if condition.operator == '!=' else '>'}0"
        else:
            test = "FALSE"
        return f'IF({value}="",{str(condition.or_missing).upper()},{test})'


def _comparison(condition: Condition, attribute: Attribute, value: str) -> str:
    operator, threshold = finite_comparison(condition, attribute)
    if operator == "never":
        return "FALSE"
    test = "TRUE" if operator == "present" else f"{value}{operator.replace('!=', '<>')}{_literal(threshold)}"
    codes = [f"{value}<>{_literal(code)}" for code in attribute.usage.special if operator not in ("=", "!=")]
    return f"AND({test},{','.join(codes)})" if codes else test


def _literal(value: float) -> str:
    return number_text(max(-9.9e307, min(value, 9.9e307))).upper()


def _beyond(limit: str, attribute: Attribute) -> float:
    value = to_measurement(limit, attribute.notation.decimal or ".") or 0.0
    for operator, side in (("<=", -1), (">=", 1)):
        sign, end = shortest(operator, value)
        if sign != operator:
            return end + side * _BEYOND * max(abs(end), 1)
    return value


def _trimmed(text: str) -> str:
    return f'TRIM(CLEAN(SUBSTITUTE({text},"\xa0"," ")))'


def _row_of(text: str, cells: str) -> str:
    """Or 0. The usual lookups ignore case, and take * and ? for any letters."""
    return f"SUMPRODUCT(EXACT({cells},{text})*ROW({cells}))"
