"""From the cut that fits the training rows best to a round threshold.

That cut is a noisy estimate. So it gets a posterior, from its likelihood and the rows beside it, and the threshold is
the roundest number in the middle of that.
"""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.search.cell_tests import Test
from wekaseco.search.columns import Columns
from wekaseco.search.round_numbers import round_threshold

_VALLEY = 8  # in temperatures: a cut is not moved across a ridge of the loss that is higher
_TOLERANCE = 2  # in temperatures: what a round threshold may lose against the median one
_LEAST_PRIOR = 1e-9  # of a cut between values that none of the rule's rows has
_MIDDLE = np.array([0.25, 0.5, 0.75])  # quantiles of the posterior


class RoundCuts:
    """`by_cell` has, for the first cell above each cut that was moved, the number to print. With `admits_best`,
    the cuts that fit best will do too, even if a lopsided likelihood leaves them out of the middle."""

    def __init__(self, columns: Columns, temperature: float, admits_best: bool = False) -> None:
        self._admits_best = admits_best
        self.by_cell: dict[int, float] = {}
        self._columns = columns
        self._temperature = temperature

    def moved(self, test: Test, losses: Floats, weights: Floats, cells: range | None = None) -> Test:
        """`weights` are by known cell of its column, or by those `cells` that hold its valley. `losses` are deviances,
        of the cut after each but the last."""
        cells = cells or self._columns.known_cells(test.column)
        median, good = self._good_cuts(losses, weights, test.cells[0] - cells.start - 1)
        return test._replace(cells=(self._roundest_cell(cells, median, good),))

    def valley(self, losses: Floats, current: int) -> tuple[int, int]:
        """The first and the end of the cuts to which the current one may move."""
        ridges = np.flatnonzero(losses > losses[current] + _VALLEY * self._temperature)
        place = ridges.searchsorted(current)
        first = ridges.item(place - 1) + 1 if place else 0
        end = ridges.item(place) if place < len(ridges) else len(losses)
        return first, end

    def _good_cuts(self, losses: Floats, weights: Floats, current: int) -> tuple[int, Indexes]:
        """The posterior's median, and the cuts that will do."""
        first, end = self.valley(losses, current)
        priors = weights[first:end] + weights[first + 1 : end + 1] + _LEAST_PRIOR
        likelihoods = np.exp((losses[first:end].min() - losses[first:end]) / (2 * self._temperature))
        cumulative = (priors * likelihoods).cumsum()
        low, median, high = (first + np.searchsorted(cumulative, _MIDDLE * cumulative[-1])).tolist()
        is_good = losses[low : high + 1] <= losses[median] + _TOLERANCE * self._temperature
        good = low + np.flatnonzero(is_good)
        if self._admits_best:
            good = np.union1d(good, first + np.flatnonzero(likelihoods == 1))
        return median, good

    def _roundest_cell(self, known: range, median: int, good: Indexes) -> int:
        """A threshold that another rule has comes before any new one."""
        values = self._columns.cells.values[known.start : known.stop]
        first_cell = known.start + 1
        good_cells = set((first_cell + good).tolist())
        if used := good_cells & self.by_cell.keys():
            return min(used, key=lambda cell: (abs(cell - first_cell - median), cell))
        attribute = self._columns.attribute(known.start)
        while True:
            threshold = round_threshold(attribute, values.item(good[0]), values.item(good[-1] + 1))
            cut = int(np.searchsorted(values, threshold)) - 1
            if first_cell + cut in good_cells:
                self.by_cell[first_cell + cut] = threshold
                return first_cell + cut
            good = good[good > cut] if cut < median else good[good < cut]
