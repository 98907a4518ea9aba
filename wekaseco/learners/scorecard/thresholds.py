"""Moving a scorecard's cuts from between bins to round thresholds."""

import math

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.card import Card
from wekaseco.points.logistic import Outcome
from wekaseco.search.cell_tests import AT_LEAST, Test, Tests, without
from wekaseco.search.round_cuts import RoundCuts


class Thresholds(RoundCuts):
    def __init__(self, card: Card, temperature: float) -> None:
        super().__init__(card.task.columns, temperature)
        self._card = card
        self._task = card.task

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
                    rule = tuple(sorted({*rest, self._settled(test, rest, coefficient, outcome, odds)}))
            settled[rule] = settled.get(rule, 0) + coefficient
        self._card.put(code, list(settled), np.array(list(settled.values())))

    def _settled(self, test: Test, rest: Tests, coefficient: float, outcome: Outcome, odds: Floats) -> Test:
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
        moved = self.moved(test, losses, weights)
        odds[rows] = np.where(cells >= moved.cells[0], above_odds, below_odds)
        return moved
