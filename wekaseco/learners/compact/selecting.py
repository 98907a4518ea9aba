"""Choosing rules from the pool, one at a time, while each gains more than its conditions cost."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import SIZE, Pool
from wekaseco.search.threads import in_threads

_SHORTLIST = 48
_ROWS_PER_CALL = 20_000_000
LEAST_GAIN = 1e-7


@dataclass
class Selection(ABC):
    """`lesson` is classes × rows: the weight that each row has in each class."""

    pool: Pool
    lesson: Floats
    penalty: float
    most_rules: float
    threads: int

    def __post_init__(self) -> None:
        self.chosen: list[int] = []

    @abstractmethod
    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """How much adding each candidate would lower the loss, and at which position. Threads call this at once."""

    @abstractmethod
    def adopt(self, chosen: list[int]) -> float:
        """Make these the rules, and return their loss."""

    def cost(self, candidates: Indexes | list[int]) -> Floats:
        return self.penalty * self.pool.records[candidates, SIZE]

    def total(self, chosen: list[int]) -> float:
        return self.adopt(chosen) + self.cost(chosen).sum()

    def extend(self, candidates: Indexes) -> None:
        """Add the best candidate, again and again. Between two looks at all, only the leaders are looked at."""
        while len(candidates) and len(self.chosen) < self.most_rules:
            gains = self._gains(candidates)[0]
            ranked = np.argsort(-gains, kind="stable")
            if gains[ranked[0]] <= LEAST_GAIN:
                return
            leaders = candidates[ranked[:_SHORTLIST]]
            bar = max(LEAST_GAIN, 0.5 * gains[ranked[_SHORTLIST]] if len(ranked) > _SHORTLIST else 0)
            while len(self.chosen) < self.most_rules and (extended := self._extended(leaders, bar)):
                self.adopt(extended)

    def replace(self, old: int, proposals: Indexes) -> bool:
        """Drop a rule, move it, or put one of the proposals in its stead, if that pays."""
        before, kept = self.total(self.chosen), self.chosen
        after = self.total([rule for rule in kept if rule != old])
        if extended := self._extended(np.append(proposals, old), LEAST_GAIN):
            after = self.total(extended)
        if after >= before - LEAST_GAIN:
            self.adopt(kept)
        return self.chosen is not kept

    def _extended(self, candidates: Indexes, bar: float) -> list[int] | None:
        gains, positions = self._gains(candidates)
        best = gains.argmax()
        if gains[best] <= bar:
            return None
        return [*self.chosen[: positions[best]], int(candidates[best]), *self.chosen[positions[best] :]]

    def _gains(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        """Net of their cost. The work goes in parts, for the threads and so that Ctrl-C is answered."""
        calls = self.threads * (1 + len(candidates) * self.lesson.shape[1] // _ROWS_PER_CALL)
        if calls == 1:
            gains, positions = self.measure(candidates)
        else:
            parts = in_threads(self.measure, np.array_split(candidates, calls), self.threads)
            gains, positions = map(np.concatenate, zip(*parts, strict=True))
        is_chosen = np.zeros(len(self.pool), dtype=bool)
        is_chosen[self.chosen] = True
        return np.where(is_chosen[candidates], -np.inf, gains - self.cost(candidates)), positions
