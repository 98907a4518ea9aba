"""Conditions as SQL. No test is negated, so a NULL fails each unless it is asked for."""

import math
from operator import eq, ge, gt, le, lt, ne

from wekaseco.data import Attribute
from wekaseco.formats.models.exports.shared import finite_comparison, named_labels, tested_attributes
from wekaseco.formats.models.exports.sql_cells import Cells
from wekaseco.formats.models.exports.sql_literals import among, double, literal, number
from wekaseco.formats.models.exports.sql_scope import Scope
from wekaseco.rules import Body, Condition, RuleSet, tightest

_COMPARISONS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_NEVER = "1 = 0"


class ConditionWriter:
    """What it writes stands under the FROM clause `source`."""

    def __init__(self, rule_set: RuleSet, dialect: str, table: str | None, dates: str | None) -> None:
        self.scope = Scope(rule_set.header, dialect, table)
        self._cells = Cells(tested_attributes(rule_set), named_labels(rule_set), self.scope, dates)
        self._has_microseconds = dates == "timestamp"
        self.source = self._cells.source

    def body(self, body: Body) -> str:
        return " AND ".join(map(self._condition, tightest(body))) or "1 = 1"

    def text(self, text: str) -> str:
        return literal(text, self.scope.dialect)

    def double(self, value: float) -> str:
        return double(number(value, self.scope.dialect), self.scope.dialect)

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
            labels = list(map(self.text, condition.labels))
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


def _of_whole_milliseconds(operator: str, threshold: float) -> tuple[str, float]:
    """The model cuts a time to its millisecond."""
    if operator in ("<", ">="):
        return operator, float(math.ceil(threshold))
    return "<" if operator == "<=" else ">=", math.floor(threshold) + 1.0
