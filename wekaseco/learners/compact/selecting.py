"""Choosing rules from the pool, one at a time, while each gains more than its conditions cost."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import Pool
from wekaseco.search.threads import in_threads
from wekaseco.support.native import WORK_PER_CALL

TINY_WEIGHT = 1e-9  # less is what rounding left of none
_MIN_GAIN = 1e-7  # less is rounding too, and could swap equal rules for ever
_SHORTLIST = 48  # candidates, which are measured again after each choice while the whole pool is not
_SHORTLIST_BAR = 0.5  # once they gain less than this share of what the next best did, all are measured again


@dataclass
class Selection(ABC):
    pool: Pool
    targets: Floats  # classes × rows: the weight that each row has in each class
    price: float  # of a condition
    max_rules: float
    threads: int
    chosen: list[int] = field(default_factory=list, init=False)
    loss: float = field(default=0.0, init=False)

    @abstractmethod
    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """How much adding each candidate would lower the loss, and at which position. Threads call this at once."""

    @abstractmethod
    def adopt(self, chosen: list[int]) -> None:
        """Make these the `chosen` rules, and work out their `loss`."""

    @property
    def objective(self) -> float:
        return self.loss + self._cost(self.chosen).sum()

    def extend(self, candidates: Indexes) -> None:
        """Add the best candidate, again and again."""
        while len(candidates) and len(self.chosen) < self.max_rules:
            gains, _ = self._net_gains(candidates)
            ranked = np.argsort(-gains, kind="stable")
            if gains[ranked[0]] <= _MIN_GAIN:
                return
            leaders = candidates[ranked[:_SHORTLIST]]
            next_best = gains[ranked[_SHORTLIST]] if len(ranked) > _SHORTLIST else 0
            bar = max(_MIN_GAIN, _SHORTLIST_BAR * next_best)
            while len(self.chosen) < self.max_rules and self._add_best(leaders, bar):
                pass

    def replace(self, old: int, proposals: Indexes) -> None:
        """Drop a rule, move it, or put one of the proposals in its stead, if that pays."""
        kept = self.chosen
        before = self.objective
        self.adopt([rule for rule in kept if rule != old])
        self._add_best(np.append(proposals, old), _MIN_GAIN)
        if self.objective >= before - _MIN_GAIN:
            self.adopt(kept)

    def _add_best(self, candidates: Indexes, bar: float) -> bool:
        """Returns whether any gained more than the bar."""
        gains, positions = self._net_gains(candidates)
        best = gains.argmax()
        if gains[best] <= bar:
            return False
        position = positions[best]
        self.adopt([*self.chosen[:position], int(candidates[best]), *self.chosen[position:]])
        return True

    def _cost(self, candidates: Indexes | list[int]) -> np.ndarray:
        return self.price * self.pool.sizes[candidates]

    def _net_gains(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """The work goes in parts, for the threads and so that Ctrl-C is answered."""
        calls = self.threads * (1 + len(candidates) * self.targets.shape[1] // WORK_PER_CALL)
        if calls == 1:
            gains, positions = self.measure(candidates)
        else:
            parts = in_threads(self.measure, np.array_split(candidates, calls), self.threads)
            gains, positions = map(np.concatenate, zip(*parts, strict=True))
        is_chosen = np.zeros(len(self.pool), dtype=bool)
        is_chosen[self.chosen] = True
        return np.where(is_chosen[candidates], -np.inf, gains - self._cost(candidates)), positions
