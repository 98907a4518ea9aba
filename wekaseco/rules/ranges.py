"""Within what range a row's number is likely to lie. docs/numbers.md has the method."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.rules.arithmetic import LOG_POINTS
from wekaseco.rules.conditions import fires
from wekaseco.rules.terms import Line
from wekaseco.support.options import check_range

LEVELS = np.linspace(0.005, 0.995, 199)  # the shares of the rows at which errors are kept


class Ranges(NamedTuple):
    """The `lines` are a small card of factors, for how large a row's error tends to be. `errors` are those of held-out
    rows in that measure, at each of the `LEVELS`. No range goes below `least`, and it has whole ends if the training
    values `are_whole`."""

    lines: tuple[Line, ...]
    errors: tuple[float, ...]
    least: float | None
    are_whole: bool

    @property
    def tested_attributes(self) -> set[str]:
        return {test.attribute for line in self.lines for test in line.body}

    def spreads(self, table: Table, exposures: Floats) -> Floats:
        """An error grows with the root of the exposure, as that of any sum does."""
        totals = sum((line.points * fires(table, line.body) for line in self.lines), np.zeros(len(table)))
        return np.exp(totals / LOG_POINTS) * np.sqrt(exposures)

    def around(self, predicted: Floats, spreads: Floats, percent: float) -> Floats:
        """Rows × the lower and the upper end."""
        check_range("an interval's percentage", percent, 50, 99)
        tail = (1 - percent / 100) / 2
        ends = predicted[:, np.newaxis] + np.outer(spreads, np.interp([tail, 1 - tail], LEVELS, self.errors))
        ends = ends if self.least is None else np.maximum(ends, self.least)
        return np.rint(ends) + 0 if self.are_whole else ends
