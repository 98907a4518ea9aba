"""What a class's rules cost in bits: to state them, and then to list their errors.

Some of these lengths are NaN, and JRip's choices then follow from comparisons with NaN being false.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.learners.ripper import EPSILON
from wekaseco.search.columns import Columns
from wekaseco.search.finder import Rows, Step
from wekaseco.support.native import Bytes, Float64s, Int32s, Int64s, Kernels, Struct, kernel


class Candidate(NamedTuple):
    """A rule, with all the rows of its class's task that it fires on."""

    steps: tuple[Step, ...]
    rows: Rows


def possible_conditions(table: Table, columns: Columns) -> float:
    """One for each declared label, and two for each distinct number among the labelled rows."""
    labelled = table.class_codes >= 0
    if labelled.all():
        distinct = np.diff(columns.starts) - 1
    else:
        occurs = np.zeros(len(columns.values), dtype=bool)
        occurs[columns.by_row[labelled]] = True
        occurs[columns.starts[1:] - 1] = False
        distinct = np.where(
            columns.ordered, np.bincount(columns.owners, occurs, columns.width), np.diff(columns.starts) - 1
        )
    # Java tells -0.0 from 0.0.
    bits = table.values.T.view(np.uint64)
    both_zeros = sum(
        (bits[at, labelled] == 0).any() for at in np.flatnonzero(((bits == 2**63) & labelled).any(axis=1))
    )
    return float(distinct @ (1.0 + columns.ordered) + 2 * both_zeros)


class Ledger:
    """The lengths of lists of rules for one class. `share` is the part of the errors expected to be false positives."""

    def __init__(
        self,
        weights: Floats,
        positive: Mask,
        rows: Rows,
        share: float,
        conditions: float,
        checks_errors: bool,
    ) -> None:
        self._state = _Ledger(
            weights=weights,
            positive=positive.view(np.uint8),
            marks=np.zeros(len(weights), dtype=np.int64),
            all_p=weights[rows] @ positive[rows],
            all_weight=weights[rows].sum(),
            share=share,
            conditions=conditions,
            checks_errors=checks_errors,
        )
        KERNELS.measure_empty(self._state)
        self.empty_length: float = self._state.result

    def relative(self, rules: Sequence[Candidate], position: int) -> float:
        """The bits that the rule at this position adds, if later rules that do not pay are dropped."""
        KERNELS.measure_relative(self._with(rules), position)
        return self._state.result

    def pruned(self, rules: Sequence[Candidate]) -> list[Candidate]:
        """The rules that pay, judged from last to first."""
        if not rules:
            return []
        KERNELS.drop_backwards(state := self._with(rules))
        return [rule for rule, size in zip(rules, state.sizes.tolist(), strict=True) if size >= 0]

    def _with(self, rules: Sequence[Candidate]) -> "_Ledger":
        self._state.update(
            rules=len(rules),
            fired=np.concatenate([rule.rows for rule in rules]),
            lengths=np.array([len(rule.rows) for rule in rules], dtype=np.int64),
            sizes=np.array([len(rule.steps) for rule in rules], dtype=np.int64),
            hits=np.empty(2 * len(rules)),
        )
        return self._state


class _Ledger(Struct):
    weights: Float64s
    positive: Bytes
    all_p: float
    all_weight: float
    share: float
    conditions: float
    checks_errors: int
    # Each rule's rows, one rule after another; their numbers; and its conditions, or -1 once dropped.
    rules: int
    fired: Int32s
    lengths: Int64s
    sizes: Int64s
    # The positives and negatives that each rule is the first to fire on, and their running totals.
    hits: Float64s
    p: float
    n: float
    marks: Int64s
    mark: int
    result: float


@kernel
def _lg(x: float) -> float:
    return math.log(x) / math.log(2)


@kernel
def _subset_bits(size: float, chosen: float, chance: float) -> float:
    return (-chosen * _lg(chance) if chance > EPSILON else 0.0) - (size - chosen) * _lg(1 - chance)


@kernel
def _theory_bits(d: _Ledger, rule: int) -> float:
    size = float(d.sizes[rule])
    if size == 0:
        return 0.0
    bits = _lg(size) + (2 * _lg(_lg(size)) if size > 1 else 0.0)
    return 0.5 * (bits + _subset_bits(d.conditions, size, size / d.conditions))


@kernel
def _data_bits(d: _Ledger, p: float, n: float) -> float:
    covered, uncovered, missed = p + n, d.all_weight - (p + n), d.all_p - p
    if covered - uncovered > EPSILON:
        inside = _subset_bits(covered, n, d.share * (n + missed) / covered)
        outside = _subset_bits(uncovered, missed, missed / uncovered) if uncovered > EPSILON else 0.0
    else:
        inside = _subset_bits(covered, n, n / covered) if covered > EPSILON else 0.0
        outside = _subset_bits(uncovered, missed, (1 - d.share) * (n + missed) / uncovered)
    return _lg(covered + uncovered + 1) + inside + outside


@kernel
def _count_hits(d: _Ledger, skipped: int) -> None:
    d.mark += 1
    d.p = d.n = 0.0
    marks, fired, mark, start = d.marks, d.fired, d.mark, 0
    for rule in range(d.rules):
        p = weight = 0.0
        for at in range(start, start + (0 if rule == skipped else d.lengths[rule])):
            row = fired[at]
            fresh = d.weights[row] * (marks[row] != mark)
            p, weight, marks[row] = p + fresh * d.positive[row], weight + fresh, mark
        d.hits[2 * rule], d.hits[2 * rule + 1] = p, weight - p
        d.p, d.n, start = d.p + p, d.n + (weight - p), start + d.lengths[rule]


@kernel
def _try_dropping(d: _Ledger, rule: int) -> float:
    """If the rule does not pay, take it out of the totals and return the bits saved. Otherwise NaN."""
    p, n = d.hits[2 * rule], d.hits[2 * rule + 1]
    saving = _data_bits(d, d.p, d.n) + _theory_bits(d, rule) - _data_bits(d, d.p - p, d.n - n)
    if -saving < EPSILON or (d.checks_errors and 0.5 - n / (p + n) < EPSILON):
        d.p, d.n = d.p - p, d.n - n
        return saving
    return math.nan


@kernel
def _least_bits(d: _Ledger, position: int, skipped: int) -> float:
    _count_hits(d, skipped)
    saved = 0.0
    for rule in range(position + 1, d.rules):
        saving = _try_dropping(d, rule)
        saved += 0.0 if math.isnan(saving) else saving
    return _data_bits(d, d.p, d.n) - saved


def measure_empty(d: _Ledger) -> int:
    d.result = _data_bits(d, 0.0, 0.0)
    return 0


def measure_relative(d: _Ledger, position: int) -> int:
    d.result = _least_bits(d, position, -1) + _theory_bits(d, position) - _least_bits(d, position, position)
    return 0


def drop_backwards(d: _Ledger) -> int:
    _count_hits(d, -1)
    for rule in range(d.rules - 1, -1, -1):
        if not math.isnan(_try_dropping(d, rule)):
            d.sizes[rule] = -1
    return 0


KERNELS = Kernels("ripper-lengths", measure_empty, measure_relative, drop_backwards)
