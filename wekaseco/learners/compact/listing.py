"""The loss of a decision list, and what a rule would save at each position.

A rule that decides rows of weight t, of which p have its class, loses t − p²/t: its errors, plus a term that
favours pure rules. That term is what makes the probabilities tell rows apart.
"""

from dataclasses import dataclass

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import LABEL, PoolState
from wekaseco.learners.compact.selecting import Selection
from wekaseco.learners.compact.teaching import span
from wekaseco.support.native import Float64s, Int32s, Int64s, Kernels, Struct, kernel

_MOST_DEFAULTS = 32  # weighing every class at every step would dominate with hundreds of them


@dataclass
class ListSelection(Selection):
    """The default rule is for `default`, or else for the class with the most weight left."""

    default: int | None = None
    purity: float = 1.0

    def __post_init__(self) -> None:
        rows = self.lesson.shape[1]
        heaviest = np.sort(np.argsort(-self.lesson.sum(axis=1), kind="stable")[:_MOST_DEFAULTS])
        defaults = heaviest if self.default is None else np.array([self.default])
        self._list = _List(
            lesson=self.lesson,
            weights=self.lesson.sum(axis=0),
            defaults=defaults,
            default_count=len(defaults),
            purity=self.purity,
            deciding=np.empty(rows, dtype=np.int32),
            earned=np.empty(rows),
            left=np.empty(rows + 1, dtype=np.int32),
            sums=np.empty(0),
        )
        self.adopt([])

    def adopt(self, chosen: list[int]) -> float:
        self.chosen = chosen
        if len(self._list.sums) < 2 * len(chosen) + 2:
            self._list.sums = np.empty(4 * len(chosen) + 64)
        self._list.update(chosen=np.array(chosen, dtype=np.int64), length=len(chosen))
        KERNELS.settle(self.pool.state, self._list)
        return self._list.loss

    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        gains, positions = np.empty(len(candidates)), np.empty(len(candidates), dtype=np.int64)
        scratch = np.zeros(3 * len(self.chosen) + 3)
        pointers = (array.ctypes.data for array in (candidates, gains, positions, scratch))
        KERNELS.try_inserting(self.pool.state, self._list, len(candidates), *pointers)
        return gains, positions

    def stakes(self, candidate: int) -> Floats:
        """For each row, the weight that this rule of the list wins or loses by firing on it."""
        kept = self.chosen
        position = kept.index(candidate)
        self.adopt(kept[:position] + kept[position + 1 :])
        won = self.lesson[self.pool.records[candidate, LABEL]] - self._list.earned
        won *= self._list.deciding >= position
        self.adopt(kept)
        return won


class _List(Struct):
    lesson: Float64s
    weights: Float64s
    defaults: Int64s
    default_count: int
    purity: float
    chosen: Int64s
    length: int
    # For each row, the position that decides it, and its weight in that rule's class.
    deciding: Int32s
    earned: Float64s
    left: Int32s
    sums: Float64s  # t and p of each position
    loss: float


@kernel
def _loss(purity: float, t: float, p: float) -> float:
    return (t - p) * (1 + purity * p / t) if t > 1e-9 else 0.0


def settle(s: PoolState, d: _List) -> int:
    deciding, earned, left, lesson, weights, fired, rows = (
        d.deciding,
        d.earned,
        d.left,
        d.lesson,
        d.weights,
        s.fired,
        s.rows,
    )
    default, size = d.length, 0
    for row in range(rows):
        deciding[row] = default
    for position in range(d.length + 1):
        if position < default:
            label, start, end = span(s, d.chosen[position])
            size = 0
            for at in range(start, end):
                left[size] = fired[at]
                size += deciding[fired[at]] == default
        else:
            size, label, most = 0, 0, -1.0
            for row in range(rows):
                left[size] = row
                size += deciding[row] == default
            for choice in range(d.default_count):
                offset, weight = d.defaults[choice] * rows, 0.0
                for at in range(size):
                    weight += lesson[offset + left[at]]
                if weight > most:
                    label, most = d.defaults[choice], weight
        t = p = 0.0
        for at in range(size):
            row = left[at]
            deciding[row], earned[row] = position, lesson[label * rows + row]
            t, p = t + weights[row], p + earned[row]
        d.sums[2 * position], d.sums[2 * position + 1] = t, p
        d.loss = _loss(d.purity, t, p) + (d.loss if position > 0 else 0.0)
    return 0


def try_inserting(
    s: PoolState,
    d: _List,
    count: int,
    candidates: Int64s,
    gains: Float64s,
    positions: Int64s,
    taken: Float64s,
) -> int:
    """A rule takes its rows from all rules after it, so sums from the end give its gain at every position."""
    deciding, earned, lesson, weights, fired, sums, purity = (
        d.deciding,
        d.earned,
        d.lesson,
        d.weights,
        s.fired,
        d.sums,
        d.purity,
    )
    for number in range(count):
        label, start, end = span(s, candidates[number])
        offset = label * s.rows
        for at in range(start, end):
            row = fired[at]
            place = 3 * deciding[row]
            taken[place] += weights[row]
            taken[place + 1] += lesson[offset + row]
            taken[place + 2] += earned[row]
        t = p = relief = 0.0
        gains[number], positions[number] = 0.0, 0
        for position in range(d.length, -1, -1):
            place = 3 * position
            if taken[place] > 0:
                t, p, old_t, old_p = (
                    t + taken[place],
                    p + taken[place + 1],
                    sums[2 * position],
                    sums[2 * position + 1],
                )
                relief += _loss(purity, old_t, old_p) - _loss(
                    purity, old_t - taken[place], old_p - taken[place + 2]
                )
                if relief - _loss(purity, t, p) > gains[number]:
                    gains[number], positions[number] = relief - _loss(purity, t, p), position
                taken[place] = taken[place + 1] = taken[place + 2] = 0.0
    return 0


KERNELS = Kernels("compact-listing", settle, try_inserting)
