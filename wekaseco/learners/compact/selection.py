"""Choosing rules from the pool, one at a time, while each gains more than its conditions cost."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import Pool
from wekaseco.search.room import Room
from wekaseco.support.native import WORK_PER_CALL
from wekaseco.support.threads import in_threads

TINY_WEIGHT = 1e-9  # less is what rounding left of none
_MIN_GAIN = 1e-7  # less is rounding too, and could swap equal rules for ever
_TIE_BREAK = 0.02  # in conditions: of rules that do the same, fewer ones win, and those that say what is
_SHORTLIST = 48  # candidates, which are measured again after each choice while the whole pool is not
_SHORTLIST_BAR = 0.5  # once they gain less than this share of what the next best did, all are measured again


class Insertion(NamedTuple):
    candidate: int
    position: int
    gain: float  # less the price of its conditions


@dataclass
class Selection(ABC):
    pool: Pool
    targets: Floats  # classes × rows: the weight that each row has in each class
    price: float  # of a condition
    room: Room
    threads: int
    chosen: Indexes = field(default_factory=lambda: np.empty(0, dtype=np.intp), init=False)
    loss: float = field(default=0.0, init=False)
    _refused: list[int] = field(default_factory=list, init=False)  # for the rest of one `extend`

    @abstractmethod
    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """How much adding each candidate would lower the loss, and at which position. Threads call this at once."""

    @abstractmethod
    def adopt(self, chosen: Indexes) -> None:
        """Make these the `chosen` rules, and work out their `loss`."""

    @property
    def size(self) -> int:
        return int(self.pool.sizes[self.chosen].sum())

    @property
    def objective(self) -> float:
        return self.loss + self._costs(self.chosen).sum()

    def extend(self, candidates: Indexes) -> None:
        """Add the best candidate, again and again. One that gains nothing waits until the others are through."""
        hopeful = self._add_leaders(candidates)
        while len(hopeful):
            hopeful = self._add_leaders(hopeful)
            if not len(hopeful):
                hopeful = self._add_leaders(candidates)
        self._refused.clear()

    def _add_leaders(self, candidates: Indexes) -> Indexes:
        """Measure all, and add from among the best. Returns those that would have gained."""
        if not len(candidates) or len(self.chosen) >= self.room.rules:
            return candidates[:0]
        gains, _ = self._net_gains(candidates)
        ranked = np.argsort(-gains, kind="stable")
        leaders = candidates[ranked[:_SHORTLIST]]
        next_best = gains[ranked[_SHORTLIST]] if len(ranked) > _SHORTLIST else 0
        bar = max(_MIN_GAIN, _SHORTLIST_BAR * next_best)
        while len(self.chosen) < self.room.rules and (best := self.best_of(leaders)).gain > bar:
            if not self._try_inserting(best, self.objective):
                self._refused.append(best.candidate)
        return candidates[gains > _MIN_GAIN]

    def replace(self, old: int, propose: Callable[[int], Insertion] | None = None) -> None:
        """Drop a rule, move it, or put a proposal in its stead, if that pays. `propose` is given the rule's position
        while the rule is out."""
        before = self.objective
        position = int((self.chosen == old).argmax())
        self.remove(position)
        best = propose(position) if propose else self.best_of(np.array([old]))
        without = self.objective
        bar = min(before, without) - _MIN_GAIN
        if without - best.gain < bar and self._try_inserting(best, bar):
            return
        if without >= before - _MIN_GAIN:
            self.insert(old, position)

    def _try_inserting(self, insertion: Insertion, bar: float) -> bool:
        """It stays only if the objective falls below the bar. `measure` sees just the rules that lose rows to the
        new one, but others may turn into exceptions."""
        self.insert(insertion.candidate, insertion.position)
        pays = self.objective < bar
        if not pays:
            self.remove(insertion.position)
        return pays

    def insert(self, candidate: int, position: int) -> None:
        self.adopt(np.concatenate([self.chosen[:position], [candidate], self.chosen[position:]]))

    def remove(self, position: int) -> None:
        self.adopt(np.concatenate([self.chosen[:position], self.chosen[position + 1 :]]))

    def best_of(self, candidates: Indexes) -> Insertion:
        gains, positions = self._net_gains(candidates)
        best = gains.argmax()
        return Insertion(candidates.item(best), positions.item(best), gains.item(best))

    def _costs(self, candidates: Indexes) -> Floats:
        negations = self.pool.negations[candidates]
        return self.price * (self.pool.costs(candidates) + _TIE_BREAK * (1 + negations))

    def _net_gains(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """The work goes in parts, for the threads and so that Ctrl-C is answered."""
        calls = self.threads * (1 + len(candidates) * self.targets.shape[1] // WORK_PER_CALL)
        if calls == 1:
            gains, positions = self.measure(candidates)
        else:
            parts = in_threads(self.measure, np.array_split(candidates, calls), self.threads)
            gains, positions = map(np.concatenate, zip(*parts, strict=True))
        is_spent = np.zeros(len(self.pool), dtype=bool)
        is_spent[self.chosen] = True
        is_spent[self._refused] = True
        sizes = self.pool.sizes
        longest = min(self.room.conditions, self.room.size - self.size)
        is_barred = is_spent[candidates] | (sizes[candidates] > longest)
        return np.where(is_barred, -np.inf, gains - self._costs(candidates)), positions
