"""Conditions as SQL. No test is negated, so a NULL fails each unless it is asked for."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from operator import eq, ge, gt, le, lt

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import BOOLEANS, TRUTH_WORDS, number_text
from wekaseco.formats.models.exports.shared import finite_comparison
from wekaseco.formats.models.exports.sql_literals import SQLITE_DIALECTS, number, quoted
from wekaseco.formats.tables.text.missing import missing_values, value_of_code
from wekaseco.rules import Body, Condition, tightest
from wekaseco.rules.syntax import format_value
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.options import number_in

_COMPARISONS = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}
# The same test of the neighbouring double, and the way to that.
_OF_NEIGHBOUR = {"<": ("<=", -math.inf), ">=": (">", -math.inf), "<=": ("<", math.inf), ">": (">=", math.inf)}
# A boolean as text, whether it is stored as one, as a word, or as a number.
_BOOLEAN_TEXTS = {
    name: (*(word for word, truth in TRUTH_WORDS.items() if truth == value), repr(value))
    for name, value in BOOLEANS.items()
}
_NEVER = "1 = 0"


@dataclass(frozen=True)
class ConditionWriter:
    header: Header
    dialect: str
    table: str | None
    dates: str | None

    def body(self, body: Body) -> str:
        return " AND ".join(map(self._condition, tightest(body))) or "1 = 1"

    def _condition(self, condition: Condition) -> str:
        attribute = self.header[condition.attribute]
        if condition.operator == "is missing":
            return _any(self._missing(attribute))
        if condition.operator == "is not missing":
            return " AND ".join(self._present(attribute))
        write = self._comparison if attribute.is_ordered else self._labels
        test, *without_codes = write(condition, attribute)
        if condition.or_missing:
            return _any([test, *self._missing(attribute)])
        return " AND ".join([test, *without_codes])

    def _missing(self, attribute: Attribute) -> list[str]:
        """Tests of which one holds for no value: NULL, or one of the codes that training took for that."""
        return [f"{self._column(attribute)} IS NULL", *self._among_codes(attribute, "=")]

    def _present(self, attribute: Attribute) -> list[str]:
        return self._among_codes(attribute, "<>") or [f"{self._column(attribute)} IS NOT NULL"]

    def _among_codes(self, attribute: Attribute, operator: str) -> list[str]:
        values = self._among_values(attribute, missing_values(attribute), operator)
        return values + self._among_texts(attribute, operator)

    def _labels(self, condition: Condition, attribute: Attribute) -> list[str]:
        if not condition.labels:
            return [_NEVER]
        subject = self._text(attribute) if attribute.notation.padded else self._column(attribute)
        labels = condition.labels
        if attribute.is_boolean:
            subject = f"LOWER({self._text(attribute)})"
            labels = tuple(text for label in labels for text in _BOOLEAN_TEXTS.get(label.lower(), [label]))
        if condition.operator == "!=":
            return [_among(subject, "<>", list(map(quoted, labels))), *self._among_texts(attribute, "<>")]
        return [_among(subject, "=", list(map(quoted, labels)))]

    def _comparison(self, condition: Condition, attribute: Attribute) -> list[str]:
        operator, threshold = finite_comparison(condition)
        if operator == "never":
            return [_NEVER]
        if operator == "present":
            return self._present(attribute)
        if attribute.kind == "numeric" and operator != "=":
            operator, threshold = _shortest(operator, threshold)
        tests = [f"{self._value(attribute)} {operator} {self._literal(threshold, attribute)}"]
        passing_codes = [
            code for code in missing_values(attribute) if _COMPARISONS[operator](code, threshold)
        ]
        tests += self._among_values(attribute, passing_codes, "<>")
        if operator in (">", ">="):  # SQLite sorts text above every number
            tests += self._among_texts(attribute, "<>")
        return tests

    def _among_values(self, attribute: Attribute, values: list[float], operator: str) -> list[str]:
        literals = [self._literal(value, attribute) for value in values if math.isfinite(value)]
        return [_among(self._value(attribute), operator, literals)] if literals else []

    def _among_texts(self, attribute: Attribute, operator: str) -> list[str]:
        """The column is cast, since an engine that holds it as numbers would refuse to compare it with a word."""
        codes = list(attribute.notation.missing)
        if not attribute.is_ordered:
            codes += [
                f"{code}.0" for code in codes if code.lstrip("-").isdecimal() and _are_numbers(attribute)
            ]
        elif self.dialect in SQLITE_DIALECTS:  # only SQLite can hold a word among numbers
            codes = [code for code in codes if value_of_code(code, attribute) is None]
        else:
            codes = []
        return [_among(self._text(attribute), operator, list(map(quoted, codes)))] if codes else []

    def _text(self, attribute: Attribute) -> str:
        text = f"CAST({self._column(attribute)} AS VARCHAR)"
        return f"TRIM({text})" if attribute.notation.padded else text

    def _value(self, attribute: Attribute) -> str:
        """An ordered column, in the terms of `_literal`."""
        column = self._column(attribute)
        if attribute.kind != "date" or self.dates == "milliseconds":
            return column
        if self.dates == "text":
            return f"ROUND((julianday({column}) - 2440587.5) * 86400000)"
        if self.dates == "timestamp":
            # Compared directly, a timestamp with a zone and one without would meet in the connection's zone.
            return f"EXTRACT(EPOCH FROM {column})"
        raise OptionError(
            f"a rule tests the date {attribute.name!r}, and databases store dates in several ways; "
            "say which with --dates (dates= in Python): timestamp, text (ISO 8601 in SQLite) or milliseconds"
        )

    def _literal(self, value: float, attribute: Attribute) -> str:
        if attribute.kind != "date":
            return number(value, self.dialect)
        if self.dates == "timestamp":
            return f"EXTRACT(EPOCH FROM {_timestamp(value, attribute.name)})"
        shown = format_value(value, attribute)
        return number(value, self.dialect) + f" /* {shown} */" * (shown != number_text(value))

    def _column(self, attribute: Attribute) -> str:
        name = attribute.name
        # SQLite takes an unknown "name" for a string, but never an unknown `name`.
        mark = "`" if self.dialect == "sqlite" else '"'
        column = quoted(name, mark)
        if self.dialect != "postgresql":
            for other in self.header.positions:
                if other != name and folded(other) == folded(name):
                    raise DataError(
                        f"SQLite and DuckDB cannot tell the columns {name!r} and {other!r} apart; "
                        "rename one and learn again, or choose the dialect postgresql"
                    )
        return column if self.table is None else f"{quoted(self.table, mark)}.{column}"


def folded(name: str) -> bytes:
    """SQLite and DuckDB ignore the case of ASCII letters only."""
    return name.encode("utf-8", "surrogatepass").lower()


def _any(tests: list[str]) -> str:
    return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"


def _among(subject: str, operator: str, literals: list[str]) -> str:
    if len(literals) == 1:
        return f"{subject} {operator} {literals[0]}"
    return f"{subject} {'IN' if operator == '=' else 'NOT IN'} ({', '.join(literals)})"


def _are_numbers(attribute: Attribute) -> bool:
    return all(number_in(label) is not None for label in attribute.labels)


def _shortest(operator: str, threshold: float) -> tuple[str, float]:
    """`< 0.15000000000000002` is the same test as `<= 0.15`."""
    twin, direction = _OF_NEIGHBOUR[operator]
    neighbour = math.nextafter(threshold, direction)
    is_shorter = math.isfinite(neighbour) and len(repr(neighbour)) + 2 < len(repr(threshold))
    return (twin, neighbour) if is_shorter else (operator, threshold)


def _timestamp(milliseconds: float, name: str) -> str:
    microseconds = Fraction(milliseconds) * 1000
    earliest = -62135596800 * 10**6
    latest = 253402300800 * 10**6  # the years 1 to 9999
    if microseconds.denominator != 1 or not earliest <= microseconds < latest:
        raise DataError(
            f"no timestamp equals the threshold of {name!r}, {milliseconds!r} milliseconds since 1970; "
            "store the dates as milliseconds, or export to python"
        )
    return f"TIMESTAMP '{datetime(1970, 1, 1) + timedelta(microseconds=int(microseconds))}'"
