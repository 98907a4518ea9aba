"""Moving a scorecard's cuts from between bins to round thresholds."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_joint, is_step
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.linear.loss import Loss
from wekaseco.search.cell_tests import AT_LEAST, Test, Tests, without
from wekaseco.search.round_cuts import RoundCuts

# Where a cut goes, from the losses and weights that `RoundCuts.moved` takes.
_Move = Callable[[Test, Floats, Floats], Test]


class Thresholds(RoundCuts):
    def __init__(self, draft: Draft, temperature: float) -> None:
        super().__init__(draft.problem.columns, temperature)
        self._draft = draft
        self._problem = draft.problem
        self._adjustments: dict[Tests, Tests] = {}

    def settle(self, output: int) -> None:
        """An adjustment that several outputs share goes where the first has put it."""
        moves = self._move_cuts(output, self._draft.rules[output], self.moved, self._adjustments)
        self._adjustments |= {old: new for old, new in moves.items() if is_joint(old)}

    def unite_steps(self, output: int, least_worth: float) -> None:
        """Where a cut all but settles the target, a step gets split in two merely to spread the ridge's penalty."""
        steps = [rule for rule in self._draft.rules[output] if is_step(rule)]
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

        self._move_cuts(output, [step for step in steps if cut_counts[step[0].column] > 1], united, {})

    def _move_cuts(
        self, output: int, movable: Collection[Tests], move: _Move, given: Mapping[Tests, Tests]
    ) -> dict[Tests, Tests]:
        """Moves each cut of those of an output's rules in turn, while the coefficients stand still. Returns what
        has become of each rule, which for some is `given`."""
        regression = self._draft.regression
        loss = regression.loss(output)
        scores = regression.current(output).scores
        pairs = zip(self._draft.rules[output], regression.coefficients[output].tolist(), strict=True)
        settled: dict[Tests, float] = {}
        moves = {}
        for old, coefficient in sorted(pairs, key=lambda pair: len(pair[0])):
            rule = given.get(old, old)
            for test in rule if old in movable and old not in given else ():
                if test.is_cut and self._problem.columns.attributes[test.column].is_ordered:
                    rest = without(rule, test)
                    rule = tuple(sorted({*rest, self._settled(test, rest, coefficient, loss, scores, move)}))
            settled[rule] = settled.get(rule, 0) + coefficient
            moves[old] = rule
        self._draft.put(output, list(settled), np.array(list(settled.values())))
        return moves

    def _settled(
        self, test: Test, rest: Tests, coefficient: float, loss: Loss, scores: Floats, move: _Move
    ) -> Test:
        """Also brings `scores` up to date."""
        known = self._problem.columns.known_cells(test.column)
        column = self._problem.columns.cells.by_column[test.column]
        rows = np.flatnonzero(self._problem.firing([rest]).mask(0) & (column < known.stop))
        cells = column[rows]
        rise = coefficient if test.kind == AT_LEAST else -coefficient
        below = np.where(cells >= test.cells[0], loss.link.shifted(scores[rows], -rise), scores[rows])
        above = loss.link.shifted(below, rise)
        savings = loss.deviances(below, rows) - loss.deviances(above, rows)
        places = cells - known.start
        losses = np.bincount(places, savings, len(known)).cumsum()[:-1]
        weights = np.bincount(places, self._problem.target.weights[rows], len(known)).astype(np.float64)
        moved = move(test, losses, weights)
        scores[rows] = np.where(cells >= moved.cells[0], above, below)
        return moved
