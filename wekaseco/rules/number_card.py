"""The form of a scorecard for a number: a sum of terms, which is an amount or the logarithm of one."""

from dataclasses import dataclass, field
from typing import ClassVar, Final, Literal, NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.data.target import Numbers
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.ranges import Ranges
from wekaseco.rules.term_sum import TermSum
from wekaseco.support.errors import DataError, OptionError

NUMBER_VOTE: Final = "number"


class Tally(NamedTuple):
    """Weighted sums over some rows that have a target: of 1; of their exposures, or again of 1; of their actual and
    their predicted values; and of the squares of the difference."""

    rows: float
    exposure: float
    actual: float
    predicted: float
    squared_errors: float

    @classmethod
    def of(cls, target: Numbers, predicted: Floats, rows: Mask | Indexes) -> "Tally":
        """All these `rows` are counted ones."""
        return cls(*cls.of_each(target, predicted)[rows].sum(axis=0).tolist())

    @staticmethod
    def of_each(target: Numbers, predicted: Floats) -> Floats:
        """Rows × these sums."""
        by_row = (
            np.ones(len(predicted)),
            target.sizes,
            target.values,
            predicted,
            (target.values - predicted) ** 2,
        )
        return np.stack([own * target.weights for own in by_row], axis=1)


@dataclass(frozen=True, kw_only=True)
class NumberCard(TermSum):
    """A row's total is the `start` and its terms' points, which the `arithmetic` turns into the prediction; or, if the
    header has an exposure, into the rate.

    Its rows are all of one class, so to speak: `class_counts` and each rule's counts have only their weight. `tallies`
    has the training rows of each rule, with the start's last. `by_total` has them in about ten parts, each with the
    least total in it. The card `is_chosen` if the data picked its arithmetic, and no option did.
    """

    start: int
    arithmetic: Arithmetic
    tallies: tuple[Tally, ...] = field(default=(), compare=False)
    by_total: tuple[tuple[int, Tally], ...] = field(default=(), compare=False)
    is_chosen: bool = field(default=False, compare=False)
    ranges: Ranges | None = field(default=None, compare=False)

    vote: ClassVar[Literal["number"]] = NUMBER_VOTE

    def totals(self, table: Table) -> Indexes:
        totals = np.full(len(table), self.start)
        for term in self.terms:
            totals += term.worth(table)
        return totals

    def rates(self, table: Table) -> Floats:
        """What the card itself gives: the prediction for one unit of exposure."""
        return self.arithmetic.values(self.totals(table))

    def exposures(self, table: Table) -> Floats:
        """1 for each row, if the card is of no rate."""
        if (exposure := self.header.exposure) is None:
            return np.ones(len(table))
        if (column := table.column_in("exposure")) is None:
            raise DataError(
                f"{table.source}: an expected count needs the exposure {exposure.name!r}; add that column, "
                "or take the rate alone (predict_rate in Python)"
            )
        return column.values

    def predicted(self, table: Table) -> Floats:
        """NaN where the exposure is blank."""
        return self.rates(table) * self.exposures(table)

    @property
    def ranged_attributes(self) -> set[str]:
        """The columns that its intervals need."""
        return self.tested_attributes | (self.ranges.tested_attributes if self.ranges else set())

    def intervals(self, table: Table, percent: float) -> Floats:
        """Rows × the lower and the upper end."""
        if self.ranges is None:
            raise OptionError(
                "this scorecard has no intervals, as it has not been tried on enough held-out rows"
            )
        return self.ranges.around(
            self.predicted(table), self.ranges.spreads(table, self.exposures(table)), percent
        )


def needs_classes(what: str) -> OptionError:
    return OptionError(f"this scorecard predicts a number, and only a model of classes has {what}")
