"""What a class's rules cost in bits: to state them, and then to list their errors.

Some of these lengths are NaN, and JRip's choices then follow from comparisons with NaN being false.
"""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Mask, Table
from wekaseco.learners.ripper.constants import EPSILON, MAX_ERROR_RATE, REDUNDANCY_FACTOR
from wekaseco.learners.ripper.coverage import Candidate, Task, weigh
from wekaseco.search.columns import Cells
from wekaseco.support.native import (
    Array,
    Int64Matrix,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("ripper-lengths")

_NO_RULE = -1
_NEGATIVE_ZERO = np.float64(-0.0).view(np.int64)
_FIRST_CAPACITY = 16  # rules


def possible_conditions(table: Table, cells: Cells, labelled: Mask) -> float:
    """One for each declared label, and two for each distinct number among the labelled rows."""
    distinct = np.diff(cells.starts) - 1
    if not labelled.all():
        occurs = np.zeros(len(cells.values), dtype=bool)
        occurs[cells.by_row[labelled]] = True
        occurs[cells.starts[1:] - 1] = False
        distinct = np.where(cells.is_ordered, np.bincount(cells.owners, occurs, cells.width), distinct)
    return float(distinct @ (1.0 + cells.is_ordered) + 2 * _columns_with_both_zeros(table, labelled))


def _columns_with_both_zeros(table: Table, labelled: Mask) -> int:
    """Java tells -0.0 from 0.0, and so counts one more distinct number in each of these."""
    bits = table.values.T.view(np.int64)
    is_negative_zero = bits == _NEGATIVE_ZERO
    if not is_negative_zero.any():
        return 0
    has_both = (is_negative_zero & labelled).any(axis=1) & ((bits == 0) & labelled).any(axis=1)
    return int(has_both.sum())


class DescriptionLength:
    """The lengths of lists of rules, for a task as it is now."""

    def __init__(
        self, task: Task, false_positive_share: float, conditions: float, checks_errors: bool
    ) -> None:
        self._theory = _Theory(
            task=task,
            false_positive_share=false_positive_share,
            possible_conditions=conditions,
            checks_errors=checks_errors,
            rules=np.empty(0, dtype=_Rule.dtype),
            fired=np.empty((0, 0), dtype=np.int64),
            uncovered=np.empty(task.words, dtype=np.int64),
        )
        self._make_room(_FIRST_CAPACITY)
        self.empty_length = _begin(self._theory)

    def _make_room(self, capacity: int) -> None:
        theory = self._theory
        theory.rules = np.empty(capacity, dtype=_Rule.dtype)
        theory.fired = np.empty((capacity, theory.task.words), dtype=np.int64)
        self._rules = theory.rules.view(np.uint8).data
        self._fired = theory.fired.data.cast("B")
        self._taken: list[Candidate | None] = [None] * capacity

    def relative(self, rules: Sequence[Candidate], position: int) -> float:
        """The bits that the rule at this position adds, if later rules that do not pay are dropped."""
        self._take(rules)
        return _relative_bits(self._theory, position)

    def last_counts(self, rules: Sequence[Candidate]) -> tuple[float, float, float]:
        """The p and n of the rows that only the last rule covers, and the positives that none does."""
        self._take(rules)
        left = _count(self._theory)
        _, p, n, _ = _LAYOUT.unpack_from(self._rules, (len(rules) - 1) * _LAYOUT.size)
        return p, n, left

    def pruned(self, rules: Sequence[Candidate]) -> list[Candidate]:
        """The rules that pay, judged from last to first."""
        self._take(rules)
        _drop_backwards(self._theory)
        return list(compress(rules, self._theory.rules["pays"].tolist()))

    def _take(self, rules: Sequence[Candidate]) -> None:
        """Most are in their places from the last time."""
        if len(rules) > len(self._taken):
            self._make_room(2 * len(rules))
        self._theory.rule_count = len(rules)
        for place, rule in enumerate(rules):
            if rule is not self._taken[place]:
                self._taken[place] = rule
                _LAYOUT.pack_into(self._rules, place * _LAYOUT.size, len(rule.steps), 0, 0, True)
                self._fired[place * len(rule.fired) : (place + 1) * len(rule.fired)] = rule.fired


class _Rule(Record):
    size: int  # its conditions
    # Of the rows that it is the first to fire on:
    p: float
    n: float
    pays: bool


_LAYOUT = _Rule.layout()


class _Theory(Struct):
    task: Task
    all_p: float = 0.0
    all_weight: float = 0.0
    false_positive_share: float  # the part of the errors that is expected to be those
    possible_conditions: float
    checks_errors: bool

    rule_count: int = 0
    rules: Annotated[Any, Array(_Rule.dtype)]
    fired: Int64Matrix  # rules × words
    # What the rules that are kept cover together, and what they leave:
    p: float = 0.0
    n: float = 0.0
    uncovered: Int64s


@KERNELS.entry
def _begin(theory: _Theory) -> float:
    """Returns the bits without any rule."""
    p, n = weigh(theory.task, theory.task.rows, theory.task.rows)
    theory.all_p = p
    theory.all_weight = p + n
    return _data_bits(theory, 0.0, 0.0)


@KERNELS.entry
def _count(theory: _Theory) -> float:
    """Returns the positives that are left."""
    _count_coverage(theory, _NO_RULE)
    return theory.all_p - theory.p


@KERNELS.entry
def _relative_bits(theory: _Theory, position: int) -> float:
    with_rule = _least_bits(theory, position, _NO_RULE) + _rule_bits(theory, position)
    return with_rule - _least_bits(theory, position, position)


@KERNELS.entry
def _drop_backwards(theory: _Theory) -> None:
    _count_coverage(theory, _NO_RULE)
    for index in range(theory.rule_count - 1, -1, -1):
        theory.rules[index].pays = math.isnan(_try_dropping(theory, index))


@kernel
def _least_bits(theory: _Theory, position: int, skipped: int) -> float:
    _count_coverage(theory, skipped)
    saved = 0.0
    for index in range(position + 1, theory.rule_count):
        saving = _try_dropping(theory, index)
        if not math.isnan(saving):
            saved += saving
    return _data_bits(theory, theory.p, theory.n) - saved


@kernel
def _count_coverage(theory: _Theory, skipped: int) -> None:
    task = theory.task
    theory.p = 0.0
    theory.n = 0.0
    for word in range(task.words):
        theory.uncovered[word] = task.rows[word]
    for index in range(theory.rule_count):
        rule = theory.rules[index]
        rule.p, rule.n = (
            (0.0, 0.0) if index == skipped else weigh(task, theory.fired[index], theory.uncovered)
        )
        theory.p += rule.p
        theory.n += rule.n
        for word in range(0 if index == skipped else task.words):
            theory.uncovered[word] &= ~theory.fired[index][word]


@kernel
def _try_dropping(theory: _Theory, index: int) -> float:
    """If the rule does not pay, take it out of the totals and return the bits saved. Otherwise NaN."""
    rule = theory.rules[index]
    with_rule = _data_bits(theory, theory.p, theory.n) + _rule_bits(theory, index)
    saving = with_rule - _data_bits(theory, theory.p - rule.p, theory.n - rule.n)
    errs_too_often = theory.checks_errors and MAX_ERROR_RATE - rule.n / (rule.p + rule.n) < EPSILON
    if -saving < EPSILON or errs_too_often:
        theory.p -= rule.p
        theory.n -= rule.n
        return saving
    return math.nan


@kernel
def _rule_bits(theory: _Theory, index: int) -> float:
    """To say how many conditions it has, and which."""
    size = float(theory.rules[index].size)
    if size == 0:
        return 0.0
    size_bits = _lg(size) + (2 * _lg(_lg(size)) if size > 1 else 0.0)
    choice_bits = _subset_bits(theory.possible_conditions, size, size / theory.possible_conditions)
    return REDUNDANCY_FACTOR * (size_bits + choice_bits)


@kernel
def _data_bits(theory: _Theory, p: float, n: float) -> float:
    """To list the errors of rules that cover p and n, after Quinlan's "MDL and Categorical Theories (Continued)"."""
    covered = p + n
    uncovered = theory.all_weight - covered
    missed = theory.all_p - p
    share = theory.false_positive_share
    if covered - uncovered > EPSILON:
        inside = _subset_bits(covered, n, share * (n + missed) / covered)
        outside = _subset_bits(uncovered, missed, missed / uncovered) if uncovered > EPSILON else 0.0
    else:
        inside = _subset_bits(covered, n, n / covered) if covered > EPSILON else 0.0
        outside = _subset_bits(uncovered, missed, (1 - share) * (n + missed) / uncovered)
    return _lg(covered + uncovered + 1) + inside + outside


@kernel
def _subset_bits(size: float, chosen: float, chance: float) -> float:
    chosen_bits = -chosen * _lg(chance) if chance > EPSILON else 0.0
    return chosen_bits - (size - chosen) * _lg(1 - chance)


@kernel
def _lg(x: float) -> float:
    """As in Java, where Python's logarithm would raise."""
    if x > 0:
        return math.log(x) / math.log(2)
    return -math.inf if x == 0 else math.nan
