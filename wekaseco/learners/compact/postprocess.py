"""Last changes for the reader's sake: round thresholds, tests that name what is, and a telling order."""

import numpy as np

from wekaseco.learners.compact.config import Settings
from wekaseco.learners.compact.decision_list.list_selection import ListSelection
from wekaseco.learners.compact.decision_list.splitter import Scanner
from wekaseco.learners.compact.rule_set.mean_selection import MeanSelection
from wekaseco.rules import Body
from wekaseco.search.cell_conditions import condition_of
from wekaseco.search.cell_tests import AT_LEAST, EQUAL, IN, NOT_EQUAL, Test, Tests
from wekaseco.search.columns import Columns, Rows
from wekaseco.search.round_cuts import RoundCuts

_LEAST_DEVIANCE = 0.5  # on real rows. A last rule that saves less only repeats a doubt of the vote's


class Polisher:
    def __init__(self, columns: Columns, scanner: Scanner, settings: Settings, price: float) -> None:
        self._columns = columns
        self._scanner = scanner
        self._settings = settings
        self._cuts = RoundCuts(columns, settings.constants.threshold_temperature * price, admits_best=True)

    def body(self, tests: Tests) -> Body:
        parts = (part for test in tests for part in self._parts(test))
        return tuple(condition_of(part, self._columns, self._cuts.by_cell) for part in parts)

    def _parts(self, test: Test) -> list[Test]:
        """An exclusion is said by the labels that it leaves, if that is as short, or else label by label."""
        known = self._columns.known_cells(test.column)
        if test.kind != NOT_EQUAL or known.stop in test.cells:
            return [test]
        left = tuple(np.setdiff1d(known, test.cells).tolist())
        if len(left) == 1:
            return [test._replace(kind=EQUAL, cells=left)]
        if self._settings.sets and left and (len(left) <= len(test.cells) or not self._settings.negations):
            return [test._replace(kind=IN, cells=left)]
        return [test._replace(cells=(cell,)) for cell in test.cells]

    def of_set(self, selection: MeanSelection) -> list[Tests]:
        """The rarest class's rules come first."""
        pool = selection.pool
        real = np.arange(pool.candidates.real_rows, dtype=np.int32)
        chosen = sorted(selection.chosen.tolist(), key=lambda rule: selection.priors[pool.labels[rule]])
        return [self._affirmed(pool.tests(rule), real) for rule in chosen]

    def of_list(self, selection: ListSelection) -> list[Tests]:
        pool = selection.pool
        while len(selection.chosen) and _last_deviance_saved(selection) < _LEAST_DEVIANCE:
            selection.remove(len(selection.chosen) - 1)
        rules = []
        for position, rule in enumerate(selection.chosen.tolist()):
            selection.remove(position)
            label = int(pool.labels[rule])
            rates = selection.rates(label, pool.rows(rule), position)
            rows = selection.row_gains(rates, position, self._scanner.gains)
            tests = self._rounded(pool.tests(rule), rows)
            rules.append(self._affirmed(tests, rows[rows < pool.candidates.real_rows]))
            selection.insert(pool.add([(rules[-1], label)], with_prefixes=False).item(), position)
        order = _by_risk(selection) if selection.criterion.class_count == 2 else range(len(rules))
        return [rules[position] for position in order]

    def _rounded(self, tests: Tests, rows: Rows) -> Tests:
        """The scanner has the gains of these rows, which reach the rule."""
        for place, test in enumerate(tests):
            if test.is_cut:
                known = self._columns.known_cells(test.column)
                near = self._scanner.near_rows(tests, rows, place)
                codes = self._columns.cells.by_column[test.column][near] - known.start
                below = np.bincount(codes, self._scanner.gains[near], len(known))[: len(known) - 1].cumsum()
                moved = self._cuts.moved(
                    test, below if test.kind == AT_LEAST else -below, np.ones(len(known))
                )
                tests = (*tests[:place], moved, *tests[place + 1 :])
        return tests

    def _affirmed(self, tests: Tests, rows: Rows) -> Tests:
        """An exclusion gives way to the labels that it leaves among these rows, if they are no more than it names."""
        for place, test in enumerate(tests):
            missing = self._columns.known_cells(test.column).stop
            if test.kind == NOT_EQUAL and missing not in test.cells:
                cells = self._columns.cells.by_column[test.column][
                    self._scanner.near_rows(tests, rows, place)
                ]
                left = tuple(np.setdiff1d(cells, [*test.cells, missing]).tolist())
                if 0 < len(left) <= (len(test.cells) if self._settings.sets else 1):
                    named = Test(test.column, IN if len(left) > 1 else EQUAL, left, test.or_missing)
                    tests = (*tests[:place], named, *tests[place + 1 :])
        return tests


def _last_deviance_saved(selection: ListSelection) -> float:
    """The G statistic of the last rule against the default rule, for its class."""
    candidates = selection.pool.candidates
    last = len(selection.chosen) - 1
    sides = selection.deciding[: candidates.real_rows] - last
    is_own = candidates.classes == selection.pool.labels[selection.chosen[last]]
    reach = sides >= 0
    counts = np.bincount(2 * sides[reach] + is_own[reach], candidates.weights[reach], 4).reshape(2, 2)
    seen = counts > 0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0))[seen] / counts.sum()
    return 2 * float(counts[seen] @ np.log(counts[seen] / expected))


def _by_risk(selection: ListSelection) -> list[int]:
    """Positions, each moved up past those with more of the base class, unless it would take real rows from them."""
    pool = selection.pool
    base_shares = selection.base_shares
    order: list[int] = []
    for position, rule in enumerate(selection.chosen.tolist()):
        rows = pool.rows(rule)
        overlapping = set(selection.deciding[rows[rows < pool.candidates.real_rows]].tolist())
        place = len(order)
        while (
            place
            and order[place - 1] not in overlapping
            and base_shares[order[place - 1]] > base_shares[position]
        ):
            place -= 1
        order.insert(place, position)
    return order
