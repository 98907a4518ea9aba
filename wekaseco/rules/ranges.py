"""Within what range a row's number is likely to lie. docs/numbers.md has the method."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.rules.arithmetic import LOG_POINTS
from wekaseco.rules.conditions import fires
from wekaseco.rules.terms import Line
from wekaseco.support.options import check_range

_TAILS = np.array([0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25])
LEVELS = np.append(_TAILS, 1 - _TAILS[::-1])  # the shares of the rows at which errors are kept

_DIGITS = 3  # of a range's width, to which its ends are rounded


class Ranges(NamedTuple):
    """The `lines` are a small card of factors, for a row's *spread*: how large its error tends to be. `errors` are
    those of held-out rows, in spreads, at each of the `LEVELS`; for the predictions below the first of the `edges`, and
    for those from each. No range goes below `least`, and it has whole ends if the training values `are_whole`."""

    lines: tuple[Line, ...]
    errors: tuple[tuple[float, ...], ...]
    least: float | None
    are_whole: bool
    edges: tuple[float, ...] = ()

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
        by_part = np.array([np.interp([tail, 1 - tail], LEVELS, own) for own in self.errors])
        errors = by_part[np.searchsorted(self.edges, predicted, side="right")] * spreads[:, np.newaxis]
        ends = predicted[:, np.newaxis] + errors
        ends = np.rint(ends) if self.are_whole else _rounded(ends)
        return (ends if self.least is None else np.maximum(ends, self.least)) + 0


def _rounded(ends: Floats) -> Floats:
    """Outwards, so that a range without any width keeps its one value."""
    widths = np.diff(ends)
    is_wide = widths > 1e-9 * np.abs(ends[:, :1])
    scales = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.where(is_wide, widths, 1))))
    steps = np.column_stack([np.floor(ends[:, :1] * scales), np.ceil(ends[:, 1:] * scales)])
    return np.where(is_wide, steps / scales, ends)
