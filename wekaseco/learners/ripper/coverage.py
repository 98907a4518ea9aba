"""What rules cover, as sets of rows."""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wekaseco.data import Mask
from wekaseco.search.cell_sets import rows_between
from wekaseco.search.columns import Cells, Rows
from wekaseco.search.steps import Step, passing_cells
from wekaseco.support.native import (
    Float64Matrix,
    Float64s,
    Int32s,
    Int64Matrix,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.native.vectors import WORD, bit_count, lowest_bit, words_for

KERNELS = Kernels("ripper-coverage")

Steps = tuple[Step, ...]

_FIRST_CAPACITY = 16  # steps or rules, which few exceed


class Candidate(NamedTuple):
    """A rule, with the words of all the rows of its class's task that it fires on."""

    steps: Steps
    fired: bytes


class Task(Struct):
    """One class against the rest, on some rows."""

    cells: Cells
    words: int
    weights: Float64s
    are_units: bool  # whether each row weighs 1
    rows: Int64s
    positives: Int64s


class _Trial(Struct):
    task: Task
    steps: Int64s  # each as its three numbers
    prefixes: Int64Matrix  # the rows under no step, under the first, under the first two, and so on
    prefix_counts: Float64Matrix  # p and n
    others: Int64Matrix  # the rows of some rules
    marked: Int64s
    rows: Int32s


class Coverage:
    def __init__(self, cells: Cells, weights: Float64s) -> None:
        words = words_for(cells.rows)
        self.task = Task(
            cells=cells,
            words=words,
            weights=weights,
            are_units=bool((weights == 1).all()),
            rows=np.zeros(words, dtype=np.int64),
            positives=np.zeros(words, dtype=np.int64),
        )
        self._make_room(_FIRST_CAPACITY)

    def _make_room(self, capacity: int) -> None:
        words = self.task.words
        self._capacity = capacity
        self._trial = _Trial(
            task=self.task,
            steps=np.empty(len(Step._fields) * capacity, dtype=np.int64),
            prefixes=np.empty((capacity + 1, words), dtype=np.int64),
            prefix_counts=np.empty((capacity + 1, 2)),
            others=np.empty((capacity, words), dtype=np.int64),
            marked=np.empty(words, dtype=np.int64),
            rows=np.empty(self.task.cells.rows, dtype=np.int32),
        )
        self._steps = self._trial.steps.data.cast("B")
        self._others = self._trial.others.data.cast("B")

    def aim(self, rows: Rows, is_positive: Mask) -> None:
        packed = np.packbits(is_positive, bitorder="little")
        self.task.positives.view(np.uint8)[: len(packed)] = packed
        _aim(self._prepared((), rows, ()), len(rows))

    def rows(self, rule: Candidate, rows: Rows) -> Rows:
        """Those that the rule covers, in the same order."""
        trial = self._prepared((), rows, [rule])
        return trial.rows[: _keep(trial, len(rows), 1, True)].copy()

    def rows_left(self, rules: Sequence[Candidate], rows: Rows) -> Rows:
        """Those that none of the rules covers, in the same order."""
        trial = self._prepared((), rows, rules)
        return trial.rows[: _keep(trial, len(rows), len(rules), False)].copy()

    def prefix_counts(self, steps: Steps, rows: Rows, others: Sequence[Candidate] = ()) -> list[list[float]]:
        """The p and n of each prefix, from the empty one, among those of the rows that the other rules leave."""
        trial = self._prepared(steps, rows, others)
        _count_prefixes(trial, len(steps), len(rows), len(others))
        return trial.prefix_counts[: len(steps) + 1].tolist()

    def prefix(self, steps: Steps, length: int) -> Candidate:
        """Of the steps that were counted last."""
        return Candidate(steps[:length], self._trial.prefixes[length].tobytes())

    def _prepared(self, steps: Steps, rows: Rows, others: Sequence[Candidate]) -> _Trial:
        if max(len(steps), len(others)) > self._capacity:
            self._make_room(2 * max(len(steps), len(others)))
        numbers = array("q", chain(*steps)).tobytes()
        self._steps[: len(numbers)] = numbers
        fired = b"".join([rule.fired for rule in others])
        self._others[: len(fired)] = fired
        self._trial.rows[: len(rows)] = rows
        return self._trial


@KERNELS.entry
def _aim(trial: _Trial, size: int) -> None:
    _mark(trial, size, trial.task.rows)


@KERNELS.entry
def _keep(trial: _Trial, size: int, rule_count: int, are_covered: bool) -> int:
    for word in range(trial.task.words):
        trial.marked[word] = _covered(trial, rule_count, word) ^ (are_covered - 1)
    kept = 0
    for at in range(size):
        row = trial.rows[at]
        trial.rows[kept] = row
        kept += trial.marked[row >> 6] >> (row & WORD - 1) & 1
    return kept


@KERNELS.entry
def _count_prefixes(trial: _Trial, length: int, size: int, rule_count: int) -> None:
    task = trial.task
    _mark(trial, size, trial.marked)
    for word in range(task.words):
        trial.marked[word] &= ~_covered(trial, rule_count, word)
        trial.prefixes[0][word] = task.rows[word]
    for step in range(length):
        _apply(trial, step)
    for prefix in range(length + 1):
        p, n = weigh(task, trial.prefixes[prefix], trial.marked)
        trial.prefix_counts[prefix][0] = p
        trial.prefix_counts[prefix][1] = n


@kernel
def _mark(trial: _Trial, size: int, marked: Int64s) -> None:
    for word in range(trial.task.words):
        marked[word] = 0
    for at in range(size):
        marked[trial.rows[at] >> 6] |= np.int64(1) << (trial.rows[at] & WORD - 1)


@kernel
def _covered(trial: _Trial, rule_count: int, word: int) -> int:
    covered = 0
    for rule in range(rule_count):
        covered |= trial.others[rule][word]
    return covered


@kernel
def _apply(trial: _Trial, step: int) -> None:
    """RIPPER's steps except no cell."""
    cells = trial.task.cells
    cell = trial.steps[3 * step + 1]
    first, last, _ = passing_cells(cells, trial.steps[3 * step], cell)
    column = cells.by_column[cells.owners[cell]]
    for word in range(trial.task.words):
        trial.prefixes[step + 1][word] = trial.prefixes[step][word] & rows_between(
            column, cells.rows, word, first, last
        )


@kernel
def weigh(task: Task, rows: Int64s, among: Int64s) -> tuple[float, float]:
    """The p and n of the rows that are in both sets. The weights add up exactly, in any order."""
    if task.are_units:
        count = 0
        positives = 0
        for word in range(task.words):
            count += bit_count(rows[word] & among[word])
            positives += bit_count(rows[word] & among[word] & task.positives[word])
        return float(positives), float(count - positives)
    weight = 0.0
    p = 0.0
    for word in range(task.words):
        left = rows[word] & among[word]
        for _ in range(bit_count(left)):
            bit = lowest_bit(left)
            left &= left - 1
            weight += task.weights[word * WORD + bit]
            p += task.weights[word * WORD + bit] * (task.positives[word] >> bit & 1)
    return p, weight - p
