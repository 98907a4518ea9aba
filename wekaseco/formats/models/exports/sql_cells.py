"""SQL that reads a row's cells as the model does: each comes to a number, a label or NULL, before any rule."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

import numpy as np

from wekaseco.data import Attribute
from wekaseco.data.calendars import to_gregorian
from wekaseco.data.labels import NO_VALUES, PADDING, number_of, number_text, trimmed, truth_label
from wekaseco.formats.models.exports.shared import NO_VALUE_CELLS, TRUTH_TEXTS, known_cells, lowered_forms
from wekaseco.formats.models.exports.sql_literals import (
    among,
    case,
    literal,
    number,
)
from wekaseco.formats.models.exports.sql_numbers import NumberCell
from wekaseco.formats.models.exports.sql_scope import Scope
from wekaseco.formats.tables.text.missing import missing_values, value_of_code
from wekaseco.rules.syntax import format_value
from wekaseco.support.errors import DataError, OptionError

_MYSQL_PADDING = "[[:space:]\x1c-\x1f\u200b\ufeff]+"
_LONGEST_MYSQL_CELL = 1_000_000  # characters; a lookup's is long, but seldom repeated
_EARLIEST, _LATEST = -62135596800000, 253402300800000  # the years 1 to 9999, in milliseconds


class Cells:
    """`names` has what stands for each attribute's value, under the FROM clause `source`. `named` has, by attribute,
    what each label that the rules name comes to; any other may come to a text that is no label."""

    def __init__(
        self,
        attributes: Sequence[Attribute],
        named: Mapping[str, Mapping[str, str]],
        scope: Scope,
        dates: str | None,
    ) -> None:
        self._scope = scope
        self._dialect = scope.dialect
        self._dates = dates
        words = _words(attributes)
        as_text = [a for a in attributes if a.kind != "date" or dates == "milliseconds"]
        padding, source = self._padding() if as_text else ("", "")
        cuts = {f"{words[a.name]}_text": self._trimmed(a, padding) for a in as_text}
        cut_names, source = scope.named(cuts, "texts", source)
        texts = {attribute.name: text for attribute, text in zip(as_text, cut_names, strict=True)}
        values = {
            f"{words[a.name]}_read": self._value(a, texts.get(a.name), named[a.name]) for a in attributes
        }
        names, self.source = scope.named(values, "cells", source, _LONGEST_MYSQL_CELL)
        self.names = {attribute.name: name for attribute, name in zip(attributes, names, strict=True)}

    def literal(self, value: float, attribute: Attribute) -> str:
        """A number or a date, in the terms of its column's value."""
        if attribute.kind != "date":
            return number(value, self._dialect)
        if self._dates is None:
            raise OptionError(
                f"a rule tests the date {attribute.name!r}, and databases store dates in several ways; "
                "say which with --dates (dates= in Python): timestamp, text (ISO 8601 in SQLite) or milliseconds"
            )
        if self._dates != "milliseconds":
            value = to_gregorian(np.array([value])).item()
        if self._dates == "timestamp":
            return self._moment(_timestamp(value, attribute.name))
        shown = format_value(value, attribute)
        return number(value, self._dialect) + f" /* {shown} */" * (shown != number_text(value))

    def _padding(self) -> tuple[str, str]:
        if self._dialect == "mysql":
            return literal(f"^{_MYSQL_PADDING}|{_MYSQL_PADDING}$", "mysql"), ""
        every_kind = f"/* white space of every kind */ {literal(PADDING, self._dialect)}"
        (name,), source = self._scope.named({"padding": every_kind}, "constants")
        return name, source

    def _stored(self, attribute: Attribute) -> str:
        kind = "CHAR CHARACTER SET utf8mb4" if self._dialect == "mysql" else "VARCHAR"
        return f"CAST({self._scope.column(attribute.name)} AS {kind})"

    def _trimmed(self, attribute: Attribute, padding: str) -> str:
        stored = self._stored(attribute)
        return (
            f"REGEXP_REPLACE({stored}, {padding}, '')"
            if self._dialect == "mysql"
            else f"TRIM({stored}, {padding})"
        )

    def _exact(self, text: str) -> str:
        """MySQL would ignore letter case, accents and trailing spaces."""
        return f"CAST({text} AS BINARY)" if self._dialect == "mysql" else text

    def _among(self, text: str, cells: Iterable[str]) -> str:
        return among(self._exact(text), "=", [literal(cell, self._dialect) for cell in sorted(set(cells))])

    def _value(self, attribute: Attribute, text: str | None, named: Mapping[str, str]) -> str:
        if not attribute.is_ordered:
            assert text is not None
            return self._exact(self._label(attribute, text, named))
        value = self._date(attribute) if text is None else self._number(attribute, text)
        for code in filter(math.isfinite, missing_values(attribute)):
            value = f"NULLIF({value}, {self.literal(code, attribute)})"
        return value

    def _label(self, attribute: Attribute, text: str, named: Mapping[str, str]) -> str:
        other = "other"
        while other in attribute.codes:
            other += "_"
        branches = []
        for subject, by_cell in self._lookups(attribute, text, named, other):
            cells: dict[str | None, list[str]] = {}
            for cell, label in by_cell.items():
                cells.setdefault(label, []).append(cell)
            for label, own in cells.items():
                branches.append(
                    (self._among(subject, own), "NULL" if label is None else literal(label, self._dialect))
                )
        is_null = f"{self._scope.column(attribute.name)} IS NULL"
        return case([(is_null, "NULL"), *branches], literal(other, self._dialect))

    def _lookups(
        self, attribute: Attribute, text: str, named: Mapping[str, str], other: str
    ) -> list[tuple[str, dict[str, str | None]]]:
        """Ever looser forms of a cell, each with the results that the looser ones would not give."""

        def result(label: str) -> str:
            return named.get(label, other)

        known = {
            cell: None if label is None else result(label) for cell, label in known_cells(attribute).items()
        }
        exact = {cell: label for cell, label in known.items() if known.get(trimmed(cell), other) != label}
        loose = {cell: label for cell, label in known.items() if cell == trimmed(cell)}
        words: dict[str, str | None] = dict.fromkeys(NO_VALUES)
        truths = ((word, truth_label(word.removesuffix(".0"), attribute)) for word in TRUTH_TEXTS)
        words |= {word: result(label) for word, label in truths if label}
        if attribute.notation.ignores_case:
            words |= {form: label for cell, label in loose.items() for form in lowered_forms(cell)}
        numbers = {number_of(label, attribute.notation.decimal): label for label in attribute.labels}
        are_numbers = None not in numbers and not attribute.is_boolean
        loose = {
            c: t for c, t in loose.items() if words.get(c.lower(), other) != t or (are_numbers and "." in c)
        }
        words = {word: label for word, label in words.items() if label != other}
        lookups = [(self._stored(attribute), exact), (text, loose), (f"LOWER({text})", words)]
        if are_numbers:  # a column of decimals or doubles shows 2 as 2.0 or 2.000
            short = f"CASE WHEN {text} LIKE '%.%0' THEN {self._without_zeros(text)} ELSE {text} END"
            by_number = {cell: known[cell] for cell in known.keys() - NO_VALUE_CELLS if known[cell] is None}
            by_number |= {number_text(n): result(label) for n, label in numbers.items() if n is not None}
            lookups.append((short, {cell: label for cell, label in by_number.items() if label != other}))
        return lookups

    def _without_zeros(self, text: str) -> str:
        if self._dialect == "mysql":
            return f"REGEXP_REPLACE({text}, '[.]?0*$', '')"
        return f"RTRIM(RTRIM({text}, '0'), '.')"

    def _number(self, attribute: Attribute, text: str) -> str:
        codes = (code for code in attribute.notation.missing if value_of_code(code, attribute) is None)
        words = {*NO_VALUES, *(form for code in codes for form in lowered_forms(trimmed(code)))}
        cell = NumberCell(attribute.notation, self._scope.column(attribute.name), text, self._dialect)
        return cell.value(self._among(f"LOWER({text})", words))

    def _date(self, attribute: Attribute) -> str:
        column = self._scope.column(attribute.name)
        if self._dates != "text":
            return column if self._dates is None else self._moment(column)
        # SQLite would round a longer fraction of a second, which the model cuts.
        cut = f"SUBSTR({column}, 1, 23) || LTRIM(SUBSTR({column}, 24), '0123456789')"
        text = f"CASE WHEN {column} GLOB '*:*.[0-9][0-9][0-9][0-9]*' THEN {cut} ELSE {column} END"
        return f"ROUND((julianday({text}) - 2440587.5) * 86400000)"

    def _moment(self, timestamp: str) -> str:
        """Compared directly, a timestamp with a zone and one without would meet in the connection's zone."""
        if self._dialect == "mysql":
            return f"TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {timestamp})"
        return f"EXTRACT(EPOCH FROM {timestamp})"


def _words(attributes: Sequence[Attribute]) -> dict[str, str]:
    """For each a word of its own that needs no quotes, and is like its name."""
    words: dict[str, str] = {}
    for attribute in attributes:
        word = "_".join(re.findall("[a-z0-9]+", attribute.name.lower()))[:40]
        word = word if word[:1].isalpha() else f"column_{word}"
        words[attribute.name] = f"{word}__{len(words) + 1}" if word in words.values() else word
    return words


def _timestamp(milliseconds: float, name: str) -> str:
    if not _EARLIEST <= milliseconds < _LATEST:
        raise DataError(
            f"no timestamp equals the threshold of {name!r}, {milliseconds!r} milliseconds since 1970; "
            "store the dates as milliseconds, or export to python"
        )
    return f"TIMESTAMP '{datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)}'"
