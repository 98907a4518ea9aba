"""Moving a scorecard's cuts from between bins to round thresholds."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_step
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
        self._shared: set[Tests] = set()

    def settle_shared(self) -> None:
        """An adjustment that several outputs share goes where that one wants it to which it is worth most."""
        draft = self._draft
        claims: dict[Tests, list[tuple[float, int]]] = {}
        for output, rules in draft.rules.items():
            if shared := draft.shared(output).keys() & rules:
                for rule, worth in zip(rules, draft.worth_by_condition(output).tolist(), strict=True):
                    claims.setdefault(rule, []).extend([(worth, output)] * (rule in shared))
        owners = {rule: max(own)[1] for rule, own in claims.items() if own}
        moves: dict[Tests, Tests] = {}
        for output in sorted(set(owners.values())):
            moves |= self._move_cuts(output, [rule for rule in owners if owners[rule] == output], self.moved)
        for output in draft.rules if moves else ():
            self._put(output, moves)
        self._shared = set(moves.values())

    def settle(self, output: int) -> None:
        self._move_cuts(output, set(self._draft.rules[output]) - self._shared, self.moved)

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

        self._move_cuts(output, [step for step in steps if cut_counts[step[0].column] > 1], united)

    def _move_cuts(self, output: int, movable: Collection[Tests], move: _Move) -> dict[Tests, Tests]:
        """Moves each cut of those of an output's rules in turn, while the coefficients stand still. Returns what has
        become of each."""
        regression = self._draft.regression
        loss = regression.loss(output)
        scores = regression.current(output).scores
        pairs = zip(self._draft.rules[output], regression.coefficients[output].tolist(), strict=True)
        moves = {}
        for old, coefficient in sorted(
            (pair for pair in pairs if pair[0] in movable), key=lambda pair: len(pair[0])
        ):
            rule = old
            for test in old:
                if test.is_cut and self._problem.columns.attributes[test.column].is_ordered:
                    rest = without(rule, test)
                    rule = tuple(sorted({*rest, self._settled(test, rest, coefficient, loss, scores, move)}))
            moves[old] = rule
        self._put(output, moves)
        return moves

    def _put(self, output: int, moves: Mapping[Tests, Tests]) -> None:
        """Rules that have met become one."""
        draft = self._draft
        coefficients: dict[Tests, float] = {}
        for old, coefficient in zip(
            draft.rules[output], draft.regression.coefficients[output].tolist(), strict=True
        ):
            rule = moves.get(old, old)
            coefficients[rule] = coefficients.get(rule, 0) + coefficient
        if list(coefficients) != draft.rules[output]:
            draft.put(output, list(coefficients), np.array(list(coefficients.values())))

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
