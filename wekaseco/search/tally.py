"""Counting finished rules on a table, whoever found them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wekaseco.data import Table
from wekaseco.rules import NAIVE, Body, Estimate, Rule, RuleSet, Vote
from wekaseco.support.native import Bytes, Float64s, Int32s, Int64s, Kernels, Struct, kernel

_OPERATORS = {"=": 0, "!=": 1, "<": 2, "<=": 3, ">=": 4, "in": 5}
_EQUAL, _NOT_EQUAL, _BELOW, _AT_MOST, _AT_LEAST, _IN = range(6)
_ROWS_PER_CALL = 20_000_000


def count_rules(
    bodies: Sequence[Body], table: Table, vote: Vote = "first", estimate: Estimate = NAIVE
) -> RuleSet:
    """These rules and a default, with the class counts of every prefix."""
    bodies = [*bodies, ()]
    classes = len(table.header.classes)
    ends = np.cumsum([0, *map(len, bodies)], dtype=np.int64)
    left = np.flatnonzero(table.class_codes >= 0).astype(np.int32)
    tally = _Tally(
        table=table.values,
        rows=len(table),
        classes=classes,
        class_of=table.class_codes.astype(np.int32),
        weights=table.weights,
        ends=ends,
        is_list=vote == "first",
        is_covered=np.zeros(len(table), dtype=np.uint8),
        left=left,
        left_size=len(left),
        covered=np.empty(len(left) + 1, dtype=np.int32),
        counts=np.zeros((ends[-1] + len(bodies), classes)),
        **_coded_conditions(bodies, table),
    )
    step = 1 + _ROWS_PER_CALL // (len(left) + 1)
    for first in range(0, len(bodies) - 1, step):
        KERNELS.count_prefixes(tally, first, min(first + step, len(bodies) - 1))
    KERNELS.count_default(tally, len(tally.counts) - 1)
    counts = tally.counts
    counts.flags.writeable = False
    starts = pairwise((ends + np.arange(len(ends))).tolist())
    rules = tuple(Rule(body, counts[start:end]) for body, (start, end) in zip(bodies, starts, strict=True))
    return RuleSet(table.header, rules, tuple(table.class_weights().tolist()), estimate, vote)


def _coded_conditions(bodies: Sequence[Body], table: Table) -> dict[str, np.ndarray]:
    positions, attributes = table.header.positions, table.attributes
    columns, operators, operands = [], [], []
    members: list[bool] = []
    for body in bodies:
        for condition in body:
            column, value = positions[condition.attribute], condition.value
            columns.append(column)
            operators.append(_OPERATORS[condition.operator])
            if isinstance(value, str):
                value = attributes[column].codes.get(value, -1)
            elif isinstance(value, tuple):
                chosen, value = set(value), len(members)
                members += [label in chosen for label in attributes[column].labels]
            operands.append(value)
    return {
        "columns": np.array(columns, dtype=np.int64),
        "operators": np.array(operators, dtype=np.int64),
        "operands": np.array(operands, dtype=np.float64),
        "members": np.array(members, dtype=np.uint8),
    }


class _Tally(Struct):
    table: Float64s
    rows: int
    classes: int
    class_of: Int32s
    weights: Float64s
    # Rule r has the conditions from ends[r] to ends[r + 1]. A set's operand is its offset in `members`.
    ends: Int64s
    columns: Int64s
    operators: Int64s
    operands: Float64s
    members: Bytes
    is_list: int
    is_covered: Bytes
    left: Int32s
    left_size: int
    covered: Int32s
    counts: Float64s


@kernel
def _passes(operator: int, value: float, operand: float, members: Bytes) -> bool:
    if operator == _EQUAL:
        return value == operand
    if operator == _BELOW:
        return value < operand
    if operator == _AT_LEAST:
        return value >= operand
    if operator == _AT_MOST:
        return value <= operand
    if operator == _NOT_EQUAL:
        return value < operand or value > operand
    return value == value and members[int(operand + value)] != 0


@kernel
def _keep_passing(t: _Tally, condition: int, source: Int32s, size: int) -> int:
    table, covered, members = t.table, t.covered, t.members
    offset, operator, operand = t.columns[condition] * t.rows, t.operators[condition], t.operands[condition]
    kept = 0
    for at in range(size):
        covered[kept] = row = source[at]
        kept += _passes(operator, table[offset + row], operand, members)
    return kept


@kernel
def _add_up(t: _Tally, prefix: int, rows: Int32s, size: int) -> None:
    counts, class_of, weights, first = t.counts, t.class_of, t.weights, prefix * t.classes
    for at in range(size):
        counts[first + class_of[rows[at]]] += weights[rows[at]]


@kernel
def _drop_covered(t: _Tally) -> None:
    left, is_covered, kept = t.left, t.is_covered, 0
    for at in range(t.left_size):
        left[kept] = row = left[at]
        kept += is_covered[row] == 0
    t.left_size = kept


def count_prefixes(t: _Tally, first_rule: int, end_rule: int) -> int:
    for rule in range(first_rule, end_rule):
        rows, size, empty = t.left, t.left_size, t.ends[rule] + rule
        if t.is_list or rule == 0:
            _add_up(t, empty, rows, size)
        else:
            for code in range(t.classes):
                t.counts[empty * t.classes + code] = t.counts[code]
        for condition in range(t.ends[rule], t.ends[rule + 1]):
            rows, size = t.covered, _keep_passing(t, condition, rows, size)
            _add_up(t, condition + rule + 1, rows, size)
        for at in range(size):
            t.is_covered[rows[at]] = 1
        if t.is_list:
            _drop_covered(t)
    return 0


def count_default(t: _Tally, prefix: int) -> int:
    _drop_covered(t)
    _add_up(t, prefix, t.left, t.left_size)
    return 0


KERNELS = Kernels("tally", count_prefixes, count_default)
