"""Moving a scorecard's cuts from between bins to round thresholds."""

import math
from collections import Counter
from collections.abc import Callable, Collection

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_step
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.points.logistic import Outcome
from wekaseco.search.cell_tests import AT_LEAST, Test, Tests, without
from wekaseco.search.round_cuts import RoundCuts

# Where a cut goes, from the losses and weights that `RoundCuts.moved` takes.
_Move = Callable[[Test, Floats, Floats], Test]


class Thresholds(RoundCuts):
    def __init__(self, draft: Draft, temperature: float) -> None:
        super().__init__(draft.problem.columns, temperature)
        self._draft = draft
        self._problem = draft.problem

    def settle(self, code: int) -> None:
        self._move_cuts(code, self._draft.rules[code], self.moved)

    def unite_steps(self, code: int, least_worth: float) -> None:
        """Where classes barely overlap, a step gets split in two merely to spread the ridge's penalty."""
        steps = [rule for rule in self._draft.rules[code] if is_step(rule)]
        cuts = {(step[0].column, step[0].cells[0]) for step in steps}
        cut_counts = Counter(column for column, _ in cuts)

        def united(test: Test, losses: Floats, weights: Floats) -> Test:
            first = self._problem.columns.known_cells(test.column).start + 1
            own = test.cells[0]
            others = sorted(cell for column, cell in cuts if column == test.column and cell != own)
            best = min(others, key=lambda cell: losses[cell - first], default=own)
            if best == own or losses[best - first] - losses[own - first] >= least_worth:
                return test
            cuts.remove((test.column, own))
            return test._replace(cells=(best,))

        self._move_cuts(code, [step for step in steps if cut_counts[step[0].column] > 1], united)

    def _move_cuts(self, code: int, movable: Collection[Tests], move: _Move) -> None:
        """Moves each cut of those of a class's rules in turn, while the coefficients stand still."""
        regression = self._draft.regression
        outcome = regression.outcome(code)
        odds = regression.current(code, outcome).odds
        pairs = zip(self._draft.rules[code], regression.coefficients[code].tolist(), strict=True)
        settled: dict[Tests, float] = {}
        for rule, coefficient in sorted(pairs, key=lambda pair: len(pair[0])):
            for test in rule if rule in movable else ():
                if test.is_cut and self._problem.columns.attributes[test.column].is_ordered:
                    rest = without(rule, test)
                    rule = tuple(sorted({*rest, self._settled(test, rest, coefficient, outcome, odds, move)}))
            settled[rule] = settled.get(rule, 0) + coefficient
        self._draft.put(code, list(settled), np.array(list(settled.values())))

    def _settled(
        self, test: Test, rest: Tests, coefficient: float, outcome: Outcome, odds: Floats, move: _Move
    ) -> Test:
        """Also brings `odds` up to date."""
        known = self._problem.columns.known_cells(test.column)
        column = self._problem.columns.cells.by_column[test.column]
        rows = np.flatnonzero(self._problem.tester.firing([rest]).mask(0) & (column < known.stop))
        cells = column[rows]
        rise = coefficient if test.kind == AT_LEAST else -coefficient
        below_odds = odds[rows] * np.where(cells >= test.cells[0], math.exp(-rise), 1)
        above_odds = below_odds * math.exp(rise)
        rivals = outcome.rival_odds[rows]
        savings = rise * outcome.is_positive[rows] - np.log((above_odds + rivals) / (below_odds + rivals))
        places = cells - known.start
        losses = 2 * np.bincount(places, savings * outcome.weights[rows], len(known)).cumsum()[:-1]
        weights = np.bincount(places, outcome.weights[rows], len(known)).astype(np.float64)
        moved = move(test, losses, weights)
        odds[rows] = np.where(cells >= moved.cells[0], above_odds, below_odds)
        return moved
