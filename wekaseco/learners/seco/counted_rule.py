"""A rule as a user's part of SeCo sees it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.rules import Body, Condition, fires
from wekaseco.rules.syntax import format_body
from wekaseco.rules.user_conditions import checked_body
from wekaseco.search.columns import Rows
from wekaseco.support.errors import OptionError


class Sample:
    """Some rows of a table, as positives and negatives of one class. It may go with others that are held out."""

    def __init__(
        self, table: Table, weights: Floats, rows: Rows, target: int, held_out: Sample | None = None
    ) -> None:
        self.table = table
        self.rows = rows
        self.label = table.header.classes[target]
        self.held_out = held_out
        self._weights = weights
        self._target = target
        self.totals = self._weigh(rows)

    def covered(self, body: Body) -> Mask:
        return fires(self.table, body)[self.rows]

    def count(self, body: Body) -> CountedRule:
        return self.rule(body, *self._weigh(self.rows[self.covered(body)]))

    def rule(self, body: Body, p: float, n: float) -> CountedRule:
        return CountedRule(body, self.label, p, n, *self.totals, self)

    def _weigh(self, rows: Rows) -> tuple[float, float]:
        is_positive = self.table.values[rows, self.table.header.class_index] == self._target
        n, p = np.bincount(is_positive, self._weights[rows], 2).tolist()
        return float(p), float(n)


@dataclass(frozen=True, repr=False)
class CountedRule:
    """It covers p of the P rows of the class `label`, and n of the N others."""

    conditions: Body
    label: str
    p: float
    n: float
    P: float
    N: float
    _sample: Sample = field(compare=False)

    @property
    def held_out(self) -> CountedRule:
        """The same rule, counted on the rows that did not grow it."""
        if self._sample.held_out is None:
            raise OptionError(
                "rows are held out only from the search, and only if seco has a share, as in --holdout 0.33"
            )
        return self._sample.held_out.count(self.conditions)

    def with_conditions(self, conditions: Iterable[Condition]) -> CountedRule:
        """Another rule, counted on the same rows."""
        return self._sample.count(checked_body(conditions, self._sample.table.header))

    def __repr__(self) -> str:
        text = format_body(self.conditions, self._sample.table.header)
        return f"<Rule: {text} -> {self.label}, p = {self.p:g} of {self.P:g}, n = {self.n:g} of {self.N:g}>"
