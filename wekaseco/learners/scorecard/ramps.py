"""A column's possible slopes. In the search a slope is a *ramp*, which rises evenly from one round knot to another."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats
from wekaseco.learners.scorecard.bins import Bins
from wekaseco.learners.scorecard.config import Constants
from wekaseco.linear.graded import Grades
from wekaseco.search.columns import Columns
from wekaseco.search.round_numbers import roundest

TOP_GRADE = 255

_KEPT_BYTES = 500_000  # of one column's grades
_FEWEST_VALUES = 3
_OUTER_REACH = 0.1  # the share of the span by which an outer knot may move out, to be round
_COARSE_KNOTS = 6
_FINE_KNOTS = 30
_LARGEST = 1e15  # beyond, a double cannot count units
_FINEST = 1e-9  # of a span, as a share of its values


class Ramps:
    """`knots` ascend, and their `fineness` is 0 at both ends, 1 for the roundest few, and 2 for the others. A missing
    value counts as the median."""

    def __init__(
        self, columns: Columns, column: int, bins: Bins, cell_weights: Floats, constants: Constants
    ) -> None:
        known = columns.known_cells(column)
        self._cells = columns.cells.by_column[column]
        self._first_cell = known.start
        self._full_height = constants.slope_height
        self._grades: dict[tuple[int, int], Grades] = {}
        self._most_kept = 1 + _KEPT_BYTES // len(self._cells)
        self.values = columns.cells.values[known.start : known.stop]
        weights = cell_weights[:-1]
        firsts = bins.first_cells[bins.starts[column] : bins.starts[column + 1] - 2] - known.start
        self.knots, self.fineness = _knots(self.values[firsts], constants.outer_bins)
        if len(self.knots):
            self.median = self.values.item(np.searchsorted(weights.cumsum(), weights.sum() / 2 * (1 - 1e-9)))
            bounded = self.values.clip(self.knots[0], self.knots[-1])
            means = np.add.reduceat(weights * bounded, firsts) / np.add.reduceat(weights, firsts)
            self._by_bin = np.append(means, [self.median] * 2)
        self.are_whole = len(self.knots) > 0 and not (np.append(self.knots, bounded) % 1).any()

    @property
    def codes(self) -> NDArray[np.int32]:
        """By row, the place among the `values`, or one more for a missing one."""
        return self._cells - self._first_cell

    def height(self, low: Any, high: Any) -> Any:
        """Of the ramps between these knots, with a coefficient of 1. So the ridge is the prior of a random walk:
        it holds a steep slope more than a gentle one, and nothing is gained by cutting one in two."""
        return self._full_height * np.sqrt((high - low) / (len(self.knots) - 1))

    def by_bin(self, low: int, high: int) -> Floats:
        """From 0 to 1."""
        return self._rising(self._by_bin, low, high)

    def hinges(self) -> Floats:
        """Knots × bins: the ramps from the first knot, which are as high as they are wide, if the widest has 1."""
        first, last = self.knots[[0, -1]]
        return (self._by_bin.clip(first, self.knots[:, np.newaxis]) - first) / (last - first)

    def by_cell(self, low: int, high: int) -> Floats:
        return self._rising(np.append(self.values, self.median), low, high)

    def grades(self, low: int, high: int) -> Grades:
        """The last few are kept, as each round asks for them again."""
        if (grades := self._grades.pop((low, high), None)) is None:
            grades = np.rint(TOP_GRADE * self.by_cell(low, high)).astype(np.uint8).take(self.codes)
        self._grades = dict([*self._grades.items(), ((low, high), grades)][-self._most_kept :])
        return grades

    def _rising(self, values: Floats, low: int, high: int) -> Floats:
        least, most = self.knots[low], self.knots[high]
        return (values.clip(least, most) - least) / (most - least)


def _knots(quantiles: Floats, outer_share: float) -> tuple[Floats, Floats]:
    """There are none if the values are too few, too large or too close."""
    outer = int(outer_share * len(quantiles))
    inner = quantiles[outer : len(quantiles) - outer].tolist()
    largest = max(map(abs, inner), default=0)
    if len(inner) < _FEWEST_VALUES or largest > _LARGEST or inner[-1] - inner[0] < _FINEST * max(largest, 1):
        return np.empty(0), np.empty(0)
    reach = _OUTER_REACH * (inner[-1] - inner[0])
    ends = [roundest(inner[0] - reach, inner[0]), -roundest(-inner[-1] - reach, -inner[-1]) + 0.0]
    fineness: dict[float, int] = {}
    for level, count in ((2, _FINE_KNOTS), (1, _COARSE_KNOTS)):
        edges = np.unique(np.linspace(0, len(inner) - 2, count + 1).round().astype(int)).tolist()
        fineness |= {roundest(inner[low], inner[high]): level for low, high in pairwise(edges)}
    fineness |= dict.fromkeys(ends, 0)
    knots, levels = np.array(sorted(fineness.items())).T
    return knots, levels
