"""Conditions as SQL. No test is negated, so a NULL fails each unless it is asked for."""

import math
from collections.abc import Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import assert_never

from wekaseco.data import Attribute
from wekaseco.formats.models.exports.shared import finite_comparison, label_groups
from wekaseco.formats.models.exports.sql_cells import Cells
from wekaseco.formats.models.exports.sql_literals import among, double, literal, number
from wekaseco.formats.models.exports.sql_scope import Scope
from wekaseco.formats.models.shape_text import slope_text
from wekaseco.rules import Body, Condition, RuleSet, tightest
from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.conditions import condensed
from wekaseco.rules.shape_lines import SlopePoints, slope_points
from wekaseco.rules.shapes import Slope
from wekaseco.rules.terms import Line

_COMPARISONS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_NEVER = "1 = 0"
_WHENS_A_LINE = 3


class ConditionWriter:
    """What it writes stands under the FROM clause `source`, which has the attributes that are `read`. With an
    `arithmetic`, it writes points as the amounts or factors that they stand for."""

    def __init__(
        self,
        rule_set: RuleSet,
        read: Sequence[Attribute],
        scope: Scope,
        dates: str | None,
        arithmetic: Arithmetic | None,
    ) -> None:
        self.scope = scope
        self._arithmetic = arithmetic
        self._groups = {attribute.name: label_groups(attribute, rule_set) for attribute in read}
        self._cells = Cells(read, self._groups, scope, dates)
        self._has_microseconds = dates == "timestamp"
        self.source = self._cells.source

    def body(self, body: Body) -> str:
        return " AND ".join(map(self._condition, tightest(condensed(body)))) or "1 = 1"

    def text(self, text: str) -> str:
        return literal(text, self.scope.dialect)

    def double(self, value: float) -> str:
        return self.cast(number(value, self.scope.dialect))

    def cast(self, expression: str) -> str:
        return double(expression, self.scope.dialect)

    def worth(self, points: int) -> str:
        if self._arithmetic is None:
            return str(points)
        return number(self._arithmetic.value(points), self.scope.dialect).removesuffix(".0")

    def unless_negative(self, attribute: Attribute) -> str:
        value = self._cells.names[attribute.name]
        return f"CASE WHEN {value} >= 0 THEN {value} END"

    def slope(self, slope: Slope, lines: Sequence[Line]) -> str:
        """Its points. It compares, since dividing by a unit such as 0.1 would miss edges."""
        attribute = self.scope.header[lines[0].body[0].attribute]
        value = self._cells.names[attribute.name]
        each, blank, base = points = slope_points(lines)
        edges = [self._cells.literal(edge, attribute) for edge in slope.edges]
        codes = [self._cells.literal(code, attribute) for code in attribute.usage.special]
        whens = [f"WHEN {value} IS NULL THEN {self.worth(base + blank)}"]
        whens += [f"WHEN {among(value, '=', codes)} THEN {self.worth(base)}"] if codes else []
        if self.scope.dialect == "mysql":  # which would read the cell again for each step
            units = f"INTERVAL({value}, {', '.join(edges)})"
            units = f"({units} - {slope.centre})" if slope.centre else units
            whens.append(f"ELSE {self._for_units(points, units)}")
        else:
            lowest, *others = (
                self.worth(base + each * (step - slope.centre)) for step in range(slope.steps + 1)
            )
            steps = [f"WHEN {value} >= {edge} THEN {own}" for edge, own in zip(edges, others, strict=True)]
            whens += [*reversed(steps), f"ELSE {lowest}"]
        return _wrapped(f"CASE /* {slope_text(slope, points, self._arithmetic)} */", whens)

    def _for_units(self, points: SlopePoints, units: str) -> str:
        match self._arithmetic:
            case None:
                return f"{points.base} + {points.each} * {units}"
            case Adding():
                return (
                    f"{self.worth(points.base)} + " * bool(points.base)
                    + f"{self.worth(points.each)} * {units}"
                )
            case Multiplying():
                return (
                    f"{self.worth(points.base)} * " * bool(points.base)
                    + f"POWER({self.worth(points.each)}, {units})"
                )
            case _:
                assert_never(self._arithmetic)

    def lookup(self, lines: Sequence[Line]) -> str:
        """Its points. It names the value just twice, as in MySQL that has every label."""
        value = self._cells.names[lines[0].body[0].attribute]
        rest = next(self.worth(line.points) for line in lines if is_other(line.body))
        blank = next(self.worth(line.points) for line in lines if line.body[0].passes_missing)
        listed = (line for line in lines if not is_other(line.body))
        whens = [
            f"WHEN {text} THEN {self.worth(line.points)}"
            for line in listed
            for text in self._labels(line.body[0])
        ]
        known = _wrapped(f"CASE {value}", [*whens, f"ELSE {rest}"]) if whens else rest
        return f"CASE /* a lookup */ WHEN {value} IS NULL THEN {blank} ELSE {known} END"

    def _labels(self, condition: Condition) -> list[str]:
        groups = self._groups[condition.attribute]
        return list(map(self.text, dict.fromkeys(groups[label] for label in condition.labels)))

    def _condition(self, condition: Condition) -> str:
        attribute = self.scope.header[condition.attribute]
        value = self._cells.names[attribute.name]
        if condition.operator == "is missing":
            return f"{value} IS NULL"
        if condition.operator == "is not missing":
            return f"{value} IS NOT NULL"
        if attribute.is_ordered:
            test = self._comparison(condition, attribute, value)
        else:
            labels = self._labels(condition)
            test = among(value, "<>" if condition.operator == "!=" else "=", labels) if labels else _NEVER
        return f"({test} OR {value} IS NULL)" if condition.or_missing else test

    def _comparison(self, condition: Condition, attribute: Attribute, value: str) -> str:
        operator, threshold = finite_comparison(condition, attribute)
        if operator == "never":
            return _NEVER
        if operator == "present":
            test, codes = f"{value} IS NOT NULL", list(attribute.usage.special)
        else:
            if attribute.kind == "date" and self._has_microseconds:
                operator, threshold = _of_whole_milliseconds(operator, threshold)
            test = f"{value} {operator.replace('!=', '<>')} {self._cells.literal(threshold, attribute)}"
            codes = [code for code in attribute.usage.special if _COMPARISONS[operator](code, threshold)]
        if operator in ("=", "!=") or not codes:
            return test
        return f"{test} AND {among(value, '<>', [self._cells.literal(code, attribute) for code in codes])}"


def _wrapped(head: str, whens: Sequence[str]) -> str:
    rows = (" ".join(whens[at : at + _WHENS_A_LINE]) for at in range(0, len(whens), _WHENS_A_LINE))
    return "\n        ".join([head, *rows]) + " END"


def _of_whole_milliseconds(operator: str, threshold: float) -> tuple[str, float]:
    """The model cuts a time to its millisecond."""
    if operator in ("<", ">="):
        return operator, float(math.ceil(threshold))
    return "<" if operator == "<=" else ">=", math.floor(threshold) + 1.0
