"""The loss of a decision list, and what a rule would save at each position.

A rule that decides rows of weight t, of which p have its class, loses (t − p)·(1 + purity·p/t): its errors, plus
a multiple of its Gini impurity. That term is what makes the probabilities tell rows apart.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import Candidates
from wekaseco.learners.compact.selecting import TINY_WEIGHT, Selection
from wekaseco.support.native import (
    Array,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("compact-listing")

_MAX_DEFAULTS = 32  # weighing every class at every step would dominate with hundreds of them


@dataclass
class ListSelection(Selection):
    """The default rule is for `default`, or else for the class with the most weight left."""

    default: int | None
    purity: float

    def __post_init__(self) -> None:
        rows = self.targets.shape[1]
        heaviest = np.sort(np.argsort(-self.targets.sum(axis=1), kind="stable")[:_MAX_DEFAULTS])
        defaults = heaviest if self.default is None else np.array([self.default])
        self._list = _List(
            candidates=self.pool.candidates,
            targets=self.targets,
            weights=self.targets.sum(axis=0),
            defaults=defaults,
            default_count=len(defaults),
            purity=self.purity,
            decided=np.empty(0, dtype=_Decided.dtype),
            deciding=np.empty(rows, dtype=np.int32),
            correct=np.empty(rows),
            reached=np.empty(rows, dtype=np.int32),
        )
        self.adopt([])

    def adopt(self, chosen: list[int]) -> None:
        self.chosen = chosen
        if len(self._list.decided) <= len(chosen):
            self._list.decided = np.empty(2 * len(chosen) + 1, dtype=_Decided.dtype)
        self.loss = _settle(self._list, np.array(chosen, dtype=np.int64), len(chosen))

    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        gains = np.empty(len(candidates))
        positions = np.empty(len(candidates), dtype=np.int64)
        taken = np.zeros(len(self.chosen) + 1, dtype=_Taken.dtype)
        _try_inserting(self._list, candidates, len(candidates), taken, gains, positions)
        return gains, positions

    def row_gains(self, candidate: int) -> Floats:
        """For each row, the weight that this rule of the list would get right by firing on it, less that which
        the later rules do."""
        kept = self.chosen
        position = kept.index(candidate)
        self.adopt(kept[:position] + kept[position + 1 :])
        gains = self.targets[self.pool.labels[candidate]] - self._list.correct
        gains *= self._list.deciding >= position
        self.adopt(kept)
        return gains


class _Decided(Record):
    """The rows that one position decides."""

    weight: float
    p: float


class _Taken(Record):
    """Those of them that a candidate fires on."""

    weight: float
    own_p: float  # in the candidate's class
    old_p: float  # in the class of the rule at that position


class _List(Struct):
    candidates: Candidates
    targets: Float64Matrix
    weights: Float64s
    defaults: Int64s  # the classes that the default rule may have
    default_count: int
    purity: float

    length: int = 0  # without the default rule, whose position this is
    decided: Annotated[Any, Array(_Decided.dtype)]  # by position
    deciding: Int32s  # by row, the position that decides it
    correct: Float64s  # by row, its weight in that rule's class
    reached: Int32s  # the rows of the position at hand


@kernel
def _loss(purity: float, weight: float, p: float) -> float:
    return (weight - p) * (1 + purity * p / weight) if weight > TINY_WEIGHT else 0.0


@KERNELS.entry
def _settle(rules: _List, chosen: Int64s, length: int) -> float:
    """Work out which position decides each row. Returns the loss."""
    candidates = rules.candidates
    rules.length = length
    for row in range(candidates.cells.rows):
        rules.deciding[row] = length
    loss = 0.0
    for position in range(length):
        item = candidates.items[chosen[position]]
        size = 0
        for at in range(item.start, item.end):
            row = candidates.fired[at]
            rules.reached[size] = row
            size += rules.deciding[row] == length
        loss += _decide(rules, position, item.label, size)
    size = 0
    for row in range(candidates.cells.rows):
        rules.reached[size] = row
        size += rules.deciding[row] == length
    return loss + _decide(rules, length, _heaviest_default(rules, size), size)


@kernel
def _heaviest_default(rules: _List, size: int) -> int:
    heaviest = 0
    most = -1.0
    for choice in range(rules.default_count):
        label = rules.defaults[choice]
        weight = 0.0
        for at in range(size):
            weight += rules.targets[label][rules.reached[at]]
        if weight > most:
            heaviest = label
            most = weight
    return heaviest


@kernel
def _decide(rules: _List, position: int, label: int, size: int) -> float:
    """Give the rows that were reached to this position. Returns its loss."""
    weight = 0.0
    p = 0.0
    for at in range(size):
        row = rules.reached[at]
        correct = rules.targets[label][row]
        rules.deciding[row] = position
        rules.correct[row] = correct
        weight += rules.weights[row]
        p += correct
    rules.decided[position].weight = weight
    rules.decided[position].p = p
    return _loss(rules.purity, weight, p)


@KERNELS.entry
def _try_inserting(
    rules: _List,
    tried: Int64s,
    count: int,
    taken: Annotated[Any, Array(_Taken.dtype)],
    gains: Float64s,
    positions: Int64s,
) -> None:
    """A rule takes its rows from all rules after it, so sums from the end give its gain at every position.

    Counting errors alone, for a candidate of the class A:

        position, class      0: A     1: B     default: B
        it takes A, B        2, 0     1, 3     5, 1
        errors relieved      0        1        5
        errors it makes      0        3        1
        gain, from here on   2        2        4             so it goes last, and gains 4
    """
    candidates = rules.candidates
    for number in range(count):
        item = candidates.items[tried[number]]
        own_targets = rules.targets[item.label]
        for at in range(item.start, item.end):
            row = candidates.fired[at]
            part = taken[rules.deciding[row]]
            part.weight += rules.weights[row]
            part.own_p += own_targets[row]
            part.old_p += rules.correct[row]
        gains[number] = 0.0
        positions[number] = 0
        weight = 0.0
        p = 0.0
        relief = 0.0
        for position in range(rules.length, -1, -1):
            part = taken[position]
            if part.weight > 0:
                old = rules.decided[position]
                loss_before = _loss(rules.purity, old.weight, old.p)
                relief += loss_before - _loss(rules.purity, old.weight - part.weight, old.p - part.old_p)
                weight += part.weight
                p += part.own_p
                gain = relief - _loss(rules.purity, weight, p)
                if gain > gains[number]:
                    gains[number] = gain
                    positions[number] = position
                part.weight = 0.0
                part.own_p = 0.0
                part.old_p = 0.0
