"""What a class's rules cost in bits: to state them, and then to list their errors.

Some of these lengths are NaN, and JRip's choices then follow from comparisons with NaN being false.
"""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Annotated, Any, NamedTuple

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.learners.ripper.constants import EPSILON, MAX_ERROR_RATE, REDUNDANCY_FACTOR
from wekaseco.search.columns import Cells, Rows
from wekaseco.search.steps import Step
from wekaseco.support.native import Array, Bools, Float64s, Int32s, Int64s, Kernels, Record, Struct, kernel

KERNELS = Kernels("ripper-lengths")

_NO_RULE = -1


class Candidate(NamedTuple):
    """A rule, with all the rows of its grower that it fires on."""

    steps: tuple[Step, ...]
    rows: Rows


def possible_conditions(table: Table, cells: Cells) -> float:
    """One for each declared label, and two for each distinct number among the labelled rows."""
    labelled = table.class_codes >= 0
    distinct = np.diff(cells.starts) - 1
    if not labelled.all():
        occurs = np.zeros(len(cells.values), dtype=bool)
        occurs[cells.by_row[labelled]] = True
        occurs[cells.starts[1:] - 1] = False
        distinct = np.where(cells.is_ordered, np.bincount(cells.owners, occurs, cells.width), distinct)
    return float(distinct @ (1.0 + cells.is_ordered) + 2 * _columns_with_both_zeros(table, labelled))


def _columns_with_both_zeros(table: Table, labelled: Mask) -> int:
    """Java tells -0.0 from 0.0, and so counts one more distinct number in each of these."""
    bits = table.values.T.view(np.uint64)
    has_negative_zero = ((bits == np.float64(-0.0).view(np.uint64)) & labelled).any(axis=1)
    return sum((bits[column, labelled] == 0).any() for column in np.flatnonzero(has_negative_zero))


class DescriptionLength:
    """The lengths of lists of rules for one class, on these rows."""

    def __init__(
        self,
        weights: Floats,
        positive: Mask,
        rows: Rows,
        false_positive_share: float,
        conditions: float,
        checks_errors: bool,
    ) -> None:
        self._theory = _Theory(
            weights=weights,
            is_positive=positive,
            all_p=float(weights[rows] @ positive[rows]),
            all_weight=weights[rows].sum(),
            false_positive_share=false_positive_share,
            possible_conditions=conditions,
            checks_errors=checks_errors,
            rules=np.empty(0, dtype=_Rule.dtype),
            fired=np.empty(0, dtype=np.int32),
            marks=np.zeros(len(weights), dtype=np.int64),
        )
        self.empty_length = _empty_bits(self._theory)

    def relative(self, rules: Sequence[Candidate], position: int) -> float:
        """The bits that the rule at this position adds, if later rules that do not pay are dropped."""
        self._take(rules)
        return _relative_bits(self._theory, position)

    def pruned(self, rules: Sequence[Candidate]) -> list[Candidate]:
        """The rules that pay, judged from last to first."""
        if not rules:
            return []
        self._take(rules)
        _drop_backwards(self._theory)
        return list(compress(rules, self._theory.rules["pays"].tolist()))

    def _take(self, rules: Sequence[Candidate]) -> None:
        theory = self._theory
        theory.rule_count = len(rules)
        if len(rules) > len(theory.rules):
            theory.rules = np.empty(2 * len(rules), dtype=_Rule.dtype)
        theory.rules[: len(rules)] = [(len(steps), len(rows), 0, 0, True) for steps, rows in rules]
        theory.fired = rules[0].rows if len(rules) == 1 else np.concatenate([rule.rows for rule in rules])


class _Rule(Record):
    size: int  # its conditions
    row_count: int  # its part of `fired`
    # Of the rows that it is the first to fire on:
    p: float
    n: float
    pays: bool


class _Theory(Struct):
    weights: Float64s
    is_positive: Bools
    all_p: float
    all_weight: float
    false_positive_share: float  # the part of the errors that is expected to be those
    possible_conditions: float
    checks_errors: bool

    rule_count: int = 0
    rules: Annotated[Any, Array(_Rule.dtype)]
    fired: Int32s  # each rule's rows, one rule after another
    # What the rules that are kept cover together:
    p: float = 0.0
    n: float = 0.0
    # A row is covered if it has the current mark, so a new mark uncovers all at once.
    marks: Int64s
    mark: int = 0


@KERNELS.entry
def _empty_bits(theory: _Theory) -> float:
    return _data_bits(theory, 0.0, 0.0)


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
    theory.mark += 1
    theory.p = 0.0
    theory.n = 0.0
    start = 0
    for index in range(theory.rule_count):
        rule = theory.rules[index]
        p = 0.0
        weight = 0.0
        if index != skipped:
            for at in range(start, start + rule.row_count):
                row = theory.fired[at]
                fresh = theory.weights[row] * (theory.marks[row] != theory.mark)
                p += fresh * theory.is_positive[row]
                weight += fresh
                theory.marks[row] = theory.mark
        rule.p = p
        rule.n = weight - p
        theory.p += rule.p
        theory.n += rule.n
        start += rule.row_count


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
