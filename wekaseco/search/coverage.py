"""What a given rule covers among given rows."""

import numpy as np

from wekaseco.search.columns import Rows
from wekaseco.search.steps import keep_passing
from wekaseco.search.tallies import NEGATIVE, POSITIVE, Counter
from wekaseco.support.native import Float64Matrix, Int32s, Int64s, Kernels, Struct, kernel

KERNELS = Kernels("coverage")

# Each begins with a test and a cell.
Steps = tuple[tuple[int, ...], ...]

_FIRST_CAPACITY = 16  # steps, which few rules exceed


class _Trial(Struct):
    counter: Counter  # for its cells, groups and weights
    length: int = 0
    tests: Int64s
    cells: Int64s
    rows: Int32s
    others: Int32s
    prefix_counts: Float64Matrix  # p and n


class Coverage:
    """Under the groups and weights that the counter has at the time. Its tallies are left as they are."""

    def __init__(self, counter: Counter) -> None:
        self._counter = counter
        self._trial = self._new_trial(_FIRST_CAPACITY)
        self._steps: Steps = ()

    def rows(self, steps: Steps, rows: Rows) -> Rows:
        """Those that the rule covers, in the same order."""
        trial = self._prepared(steps, rows)
        return trial.rows[: _select(trial, len(rows))].copy()

    def rows_left(self, steps: Steps, rows: Rows) -> Rows:
        """Those that the rule does not cover, in the same order."""
        trial = self._prepared(steps, rows)
        return trial.others[: _exclude(trial, len(rows))].copy()

    def prefix_counts(self, steps: Steps, rows: Rows) -> list[list[float]]:
        """The p and n under no step, under the first, under the first two, and so on."""
        trial = self._prepared(steps, rows)
        _count_prefixes(trial, len(rows))
        return trial.prefix_counts[: len(steps) + 1].tolist()

    def _new_trial(self, capacity: int) -> _Trial:
        return _Trial(
            counter=self._counter,
            tests=np.empty(capacity, dtype=np.int64),
            cells=np.empty(capacity, dtype=np.int64),
            rows=np.empty(self._counter.cells.rows, dtype=np.int32),
            others=np.empty(self._counter.cells.rows, dtype=np.int32),
            prefix_counts=np.empty((capacity + 1, 2)),
        )

    def _prepared(self, steps: Steps, rows: Rows) -> _Trial:
        if len(steps) > len(self._trial.tests):
            self._trial = self._new_trial(2 * len(steps))
        trial = self._trial
        trial.rows[: len(rows)] = rows
        if steps != self._steps:  # a rule is mostly asked about several times in a row
            self._steps = steps
            trial.length = len(steps)
            for at, step in enumerate(steps):
                trial.tests[at] = step[0]
                trial.cells[at] = step[1]
        return trial


@KERNELS.entry
def _select(trial: _Trial, size: int) -> int:
    return _apply_all(trial, size)


@KERNELS.entry
def _exclude(trial: _Trial, size: int) -> int:
    """The covered rows keep their order, so one pass over both lists finds the others."""
    for at in range(size):
        trial.others[at] = trial.rows[at]
    covered = _apply_all(trial, size)
    met = 0
    for at in range(size):
        row = trial.others[at]
        trial.others[at - met] = row
        met += met < covered and row == trial.rows[met]
    return size - covered


@kernel
def _apply_all(trial: _Trial, size: int) -> int:
    for step in range(trial.length):
        size = _apply(trial, step, size)
    return size


@KERNELS.entry
def _count_prefixes(trial: _Trial, size: int) -> None:
    counter = trial.counter
    for length in range(trial.length + 1):
        if length > 0:
            size = _apply(trial, length - 1, size)
        p = 0.0
        n = 0.0
        for at in range(size):
            row = trial.rows[at]
            p += counter.weights[row] * (counter.group_of[row] == POSITIVE)
            n += counter.weights[row] * (counter.group_of[row] == NEGATIVE)
        trial.prefix_counts[length][0] = p
        trial.prefix_counts[length][1] = n


@kernel
def _apply(trial: _Trial, step: int, size: int) -> int:
    return keep_passing(
        trial.counter.cells, trial.tests[step], trial.cells[step], trial.rows, size, trial.rows
    )
