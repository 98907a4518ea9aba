"""Moving a scorecard's cuts from between bins to round thresholds."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_step
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.linear.loss import Loss
from wekaseco.search.cell_tests import AT_LEAST, Test, Tests, without
from wekaseco.search.round_cuts import RoundCuts
from wekaseco.support.threads import in_parts

# Where a cut goes, from what `RoundCuts.moved` takes.
_Move = Callable[[Test, Floats, Floats, range], Test]

_FIRST_REACH = 500  # rows on each side of a cut, among which its valley is sought first
_WIDENING = 4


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
            if shared := set(draft.shared(output)) & set(rules):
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

        def united(test: Test, losses: Floats, weights: Floats, cells: range) -> Test:
            first = cells.start + 1
            own = test.cells[0]
            valley = range(*self.valley(losses, own - first))
            others = sorted(
                cell
                for column, cell in cuts
                if column == test.column and cell != own and cell - first in valley
            )
            best = min(others, key=lambda cell: losses[cell - first], default=own)
            if best == own or losses[best - first] - losses[own - first] >= least_worth:
                return test
            cuts.remove((test.column, own))
            return test._replace(cells=(best,))

        self._move_cuts(output, [step for step in steps if cut_counts[step[0].column] > 1], united)

    def _move_cuts(self, output: int, movable: Collection[Tests], move: _Move) -> dict[Tests, Tests]:
        """Moves each cut of those of an output's rules in turn, while the coefficients stand still. Returns what has
        become of each."""
        if not movable:
            return {}
        regression = self._draft.regression
        loss = regression.loss(output)
        scores = regression.current(output).scores.copy()
        pairs = self._draft.by_rule(output).items()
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
        del scores  # before the refit needs as much again
        self._put(output, moves)
        return moves

    def _put(self, output: int, moves: Mapping[Tests, Tests]) -> None:
        """Rules that have met become one."""
        draft = self._draft
        coefficients: dict[Tests, float] = {}
        for old, coefficient in draft.by_rule(output).items():
            rule = moves.get(old, old)
            coefficients[rule] = coefficients.get(rule, 0) + coefficient
        draft.put_by_rule(output, coefficients)

    def _settled(
        self, test: Test, rest: Tests, coefficient: float, loss: Loss, scores: Floats, move: _Move
    ) -> Test:
        """Also brings `scores` up to date."""
        known = self._problem.columns.known_cells(test.column)
        rise = coefficient if test.kind == AT_LEAST else -coefficient
        for window in self._windows(test):
            rows, cells = self._rows_within(window, test.column, rest)
            below = np.where(cells >= test.cells[0], loss.link.shifted(scores[rows], -rise), scores[rows])
            above = loss.link.shifted(below, rise)
            savings = loss.deviances(below, rows) - loss.deviances(above, rows)
            losses = np.bincount(cells - window.start, savings, len(window)).cumsum()[:-1]
            first, end = self.valley(losses, test.cells[0] - window.start - 1)
            if (first > 0 or window.start == known.start) and (
                end < len(losses) or window.stop == known.stop
            ):
                break
        weights = np.bincount(cells - window.start, self._problem.target.weights[rows], len(window))
        moved = move(test, losses, weights.astype(np.float64), window)
        scores[rows] = np.where(cells >= moved.cells[0], above, below)
        return moved

    def _windows(self, cut: Test) -> Iterator[range]:
        """Ever more cells around it, and at last all that are known."""
        known = self._problem.columns.known_cells(cut.column)
        below = self._problem.tariff.weights_below
        cell = cut.cells[0]
        reach = _FIRST_REACH / self._problem.columns.cells.rows
        while reach < 1 / _WIDENING:
            first, end = below.searchsorted([below[cell - 1] - reach, below[cell + 1] + reach]).tolist()
            yield range(max(first - 1, known.start), min(end, known.stop))
            reach *= _WIDENING
        yield known

    def _rows_within(self, window: range, column: int, rule: Tests) -> tuple[Indexes, Indexes]:
        """Of those on which the rule fires; and their cells."""
        by_column = self._problem.columns.cells.by_column

        def within(first: int, end: int) -> Indexes:
            cells = by_column[column, first:end]
            return first + np.flatnonzero((cells >= window.start) & (cells < window.stop))

        rows = np.concatenate(in_parts(within, by_column.shape[1], 4))
        for test in rule:
            rows = rows[
                test.passes(by_column[test.column].take(rows), self._problem.missing_cell(test.column))
            ]
        return rows, by_column[column].take(rows).astype(np.intp)
