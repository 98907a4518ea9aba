"""Adding rules for one class until their description grows too long."""

from dataclasses import dataclass

import numpy as np

from wekaseco.learners.ripper import EPSILON
from wekaseco.learners.ripper.description_length import Candidate, Ledger
from wekaseco.learners.ripper.growing import grow
from wekaseco.learners.ripper.pruning import prune
from wekaseco.learners.ripper.splitting import Splitter
from wekaseco.search.covering import cover
from wekaseco.search.finder import Rows, RuleFinder, Step

_SURPLUS_BITS = 64


@dataclass(frozen=True)
class Task:
    """One class against the rest, on these rows. Without a splitter, nothing is pruned."""

    rows: Rows
    finder: RuleFinder
    ledger: Ledger
    splitter: Splitter | None
    checks_errors: bool

    def candidate(self, steps: tuple[Step, ...]) -> Candidate:
        return Candidate(steps, self.finder.trace(steps, self.rows)[1])

    def uncovered(self, rows: Rows, rules: list[Candidate]) -> Rows:
        if not rules:
            return rows
        is_left = np.ones(self.finder.columns.rows, dtype=bool)
        is_left[np.concatenate([rule.rows for rule in rules], dtype=np.intp)] = False
        return rows.compress(is_left.take(rows))


class Builder:
    """Extends `rules`, whose uncovered rows are `left`.

    The order of rows decides the next split. It is that of `left`; but the first split may start from another,
    and in a class's first pass the order that it makes is kept from then on.
    """

    def __init__(
        self, task: Task, rules: list[Candidate], left: Rows, first_order: Rows | None = None
    ) -> None:
        self.task, self.rules, self.left = task, rules, left
        self.has_positives = True
        self._order = left if first_order is None else first_order
        self._keeps_first_split = first_order is None
        self._length = self._least_length = task.ledger.empty_length

    def build(self) -> None:
        for rule in cover(self, self._accepts):
            self.rules.append(rule)

    def find(self) -> Candidate:
        task = self.task
        if task.splitter is None:
            return task.candidate(grow(task.finder, self.left))
        order, cut = task.splitter.split(self._order)
        if self._keeps_first_split:
            self.left, self._keeps_first_split = order, False
        return task.candidate(prune(task.finder, grow(task.finder, order[:cut]), order[cut:]))

    def remove_last(self) -> None:
        self._order = self.left = self.task.uncovered(self.left, self.rules[-1:])

    def _accepts(self, rule: Candidate) -> bool:
        self._length += self.task.ledger.relative([*self.rules, rule], len(self.rules))
        self._least_length = min(self._least_length, self._length)
        counts = self.task.finder.trace(rule.steps, self.left)[0]
        p, n = counts[-1]
        self.has_positives = counts[0][0] - p > EPSILON
        if self._length > self._least_length + _SURPLUS_BITS or p <= EPSILON:
            return False
        return not (self.task.checks_errors and n / (p + n) >= 0.5)
