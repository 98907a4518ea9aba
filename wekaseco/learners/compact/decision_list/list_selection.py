"""A decision list of rules from the pool. Its loss is minus the sum of their merits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.decision_list import positions
from wekaseco.learners.compact.decision_list.criterion import Criterion, estimate
from wekaseco.learners.compact.decision_list.positions import Decided, Positions, Taken
from wekaseco.learners.compact.selection import TINY_WEIGHT, Selection
from wekaseco.search.columns import Rows

_FORBIDDEN = 1e3  # for each unit of the rows' weight, which is more than any list's merit
_SUMS = Taken.getter("weight", "own_p", "base")


class Rates(NamedTuple):
    """The shares of a rule's rows that have its class, and the base class."""

    label: int
    own: float
    base: float

    def raised(self, odds_ratio: float) -> "Rates":
        total = 1 + (odds_ratio - 1) * self.own
        return Rates(self.label, odds_ratio * self.own / total, self.base / total)


@dataclass
class ListSelection(Selection):
    """A *position* is a rule's index in the list. That of the default rule is the number of the others."""

    criterion: Criterion

    def __post_init__(self) -> None:
        rows = self.targets.shape[1]
        weights = self.targets.sum(axis=0)
        self._list = Positions(
            candidates=self.pool.candidates,
            criterion=self.criterion,
            targets=self.targets,
            weights=weights,
            forbidden=-_FORBIDDEN * weights.sum(),
            decided=np.zeros(1, dtype=Decided.dtype),
            deciding=np.zeros(rows, dtype=np.int32),
            labels=np.zeros(rows, dtype=np.int32),
            own=self.targets[0].copy(),
            rows=np.empty(rows, dtype=np.int32),
            class_sums=np.empty(len(self.targets)),
        )
        self.adopt(self.chosen)

    def adopt(self, chosen: Indexes) -> None:
        self.chosen = chosen
        if len(self._list.decided) <= len(chosen):
            self._list.decided = np.resize(self._list.decided, 2 * len(chosen) + 1)
        self.loss = -positions.settle(self._list, chosen, len(chosen))

    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        gains = np.empty(len(candidates))
        best_positions = np.empty(len(candidates), dtype=np.int64)
        taken = np.zeros(len(self.chosen) + 1, dtype=Taken.dtype)
        positions.try_inserting(self._list, candidates, len(candidates), taken, gains, best_positions)
        return gains, best_positions

    @contextmanager
    def without_exceptions(self) -> Iterator[None]:
        """Meanwhile, no rule may have more of the base class than the rows that it passes on."""
        usual = self.criterion.exception_price
        self.criterion.exception_price = -self._list.forbidden
        yield
        self.criterion.exception_price = usual
        self.adopt(self.chosen)

    @property
    def deciding(self) -> Rows:
        """By row, the position that decides it."""
        return self._list.deciding

    @property
    def base_shares(self) -> Floats:
        """By position."""
        decided = self._list.decided[: len(self.chosen) + 1]
        return decided["base"] / (decided["weight"] + TINY_WEIGHT)

    def rates(self, label: int, rows: Rows, position: int) -> Rates:
        """Among those of the rows that reach this position."""
        sums = np.zeros(1, dtype=Taken.dtype)
        positions.add_up(self._list, label, rows, len(rows), position, sums)
        weight, p, base = _SUMS(sums.item())
        criterion = self.criterion
        return Rates(
            label, estimate(criterion, label, weight, p), estimate(criterion, criterion.base, weight, base)
        )

    def row_gains(self, rates: Rates, position: int, gains: Floats) -> Rows:
        """The rows that reach a position, until the list changes. For each, `gains` gets the merit that a rule of
        these rates would add by firing on it there, if the other rules' rates stood still."""
        size = positions.row_gains(self._list, *rates, position, gains)
        return self._list.rows[:size]
