"""From cuts between bins to round thresholds.

The cut that fits the training rows best is a noisy estimate. So each cut gets a posterior, from its likelihood and
the rows beside it, and the threshold is the roundest number in the middle of that.
"""

import math

import numpy as np

from wekaseco.data import Floats, Mask
from wekaseco.learners.scorecard.card import Card
from wekaseco.learners.scorecard.testing import AT_LEAST, Test, Tests, without
from wekaseco.points.logistic import Outcome
from wekaseco.search.round_numbers import round_threshold

_VALLEY = 8  # in temperatures: a cut is not moved across a ridge of the loss that is higher
_TOLERANCE = 2  # in temperatures: what a round threshold may lose against the median one
_LEAST_PRIOR = 1e-9  # of a cut between values that none of the rule's rows has
_MIDDLE = np.array([0.25, 0.5, 0.75])  # quantiles of the posterior


class Thresholds:
    """`by_cell` has, for the first cell above each cut, the number to print."""

    def __init__(self, card: Card, temperature: float) -> None:
        self.by_cell: dict[int, float] = {}
        self._card = card
        self._task = card.task
        self._temperature = temperature

    def settle(self, code: int) -> None:
        """Moves each cut of a class's rules in turn, while the coefficients stand still."""
        regression = self._card.regression
        outcome = regression.outcome(code)
        odds = regression.current(code, outcome).odds
        pairs = zip(self._card.rules[code], regression.coefficients[code].tolist(), strict=True)
        settled: dict[Tests, float] = {}
        for rule, coefficient in sorted(pairs, key=lambda pair: len(pair[0])):
            for test in rule:
                if test.is_cut and self._task.columns.attributes[test.column].is_ordered:
                    rest = without(rule, test)
                    rule = tuple(sorted({*rest, self._moved(test, rest, coefficient, outcome, odds)}))
            settled[rule] = settled.get(rule, 0) + coefficient
        self._card.put(code, list(settled), np.array(list(settled.values())))

    def _moved(self, test: Test, rest: Tests, coefficient: float, outcome: Outcome, odds: Floats) -> Test:
        """Also brings `odds` up to date."""
        known = self._task.columns.known_cells(test.column)
        column = self._task.columns.cells.by_column[test.column]
        rows = np.flatnonzero(self._task.tester.firing([rest]).mask(0) & (column < known.stop))
        cells = column[rows]
        rise = coefficient if test.kind == AT_LEAST else -coefficient
        below_odds = odds[rows] * np.where(cells >= test.cells[0], math.exp(-rise), 1)
        above_odds = below_odds * math.exp(rise)
        rivals = outcome.rival_odds[rows]
        savings = rise * outcome.is_positive[rows] - np.log((above_odds + rivals) / (below_odds + rivals))
        places = cells - known.start
        losses = 2 * np.bincount(places, savings * outcome.weights[rows], len(known)).cumsum()[:-1]
        weights = np.bincount(places, outcome.weights[rows], len(known)).astype(np.float64)
        median, is_good = self._good_cuts(losses, weights, test.cells[0] - known.start - 1)
        cell = self._roundest_cell(known, median, is_good)
        odds[rows] = np.where(cells >= cell, above_odds, below_odds)
        return test._replace(cells=(cell,))

    def _good_cuts(self, losses: Floats, weights: Floats, current: int) -> tuple[int, Mask]:
        """The posterior's median, and the cuts that will do. Cut i lies between the column's values i and i + 1."""
        ridges = np.flatnonzero(losses > losses[current] + _VALLEY * self._temperature)
        first = ridges[ridges < current].max(initial=-1) + 1
        valley = slice(first, ridges[ridges > current].min(initial=len(losses)))
        priors = (weights[:-1] + weights[1:])[valley] + _LEAST_PRIOR
        likelihoods = np.exp((losses[valley].min() - losses[valley]) / (2 * self._temperature))
        cumulative = (priors * likelihoods).cumsum()
        low, median, high = first + np.searchsorted(cumulative, _MIDDLE * cumulative[-1])
        is_good = losses <= losses[median] + _TOLERANCE * self._temperature
        is_good[:low] = False
        is_good[high + 1 :] = False
        return median, is_good

    def _roundest_cell(self, known: range, median: int, is_good: Mask) -> int:
        """A threshold that another rule has comes before any new one."""
        columns = self._task.columns
        values = columns.cells.values[known.start : known.stop]
        first_cell = known.start + 1
        good = np.flatnonzero(is_good)
        if used := [cell for cell in self.by_cell if cell - first_cell in good]:
            return min(used, key=lambda cell: abs(cell - first_cell - median))
        attribute = columns.attribute(known.start)
        while True:
            threshold = round_threshold(attribute, values.item(good[0]), values.item(good[-1] + 1))
            cut = int(np.searchsorted(values, threshold)) - 1
            if is_good[cut]:
                self.by_cell[first_cell + cut] = threshold
                return first_cell + cut
            good = good[good > cut] if cut < median else good[good < cut]
