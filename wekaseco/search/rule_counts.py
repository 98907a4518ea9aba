"""Counting finished rules on a table, whoever found them.

The kernel tests conditions by itself, since calling NumPy for each would slow `seco` by about a sixth.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.data.witnesses import for_rules, witness_weights
from wekaseco.rules import LIST_VOTE, NAIVE, Body, Estimate, RatedRules, Rule, Vote, fires
from wekaseco.rules.conditions import condensed, satisfies
from wekaseco.rules.rule import read_only
from wekaseco.rules.votes import rated_rules
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    Bools,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)
from wekaseco.support.threads import in_parts
from wekaseco.support.timers import timed

KERNELS = Kernels("rule-counts")

# A value is below a condition's operand, equal to it, above it, or missing. An operator is the cases that pass.
_BELOW, _EQUAL, _ABOVE, _MISSING, _IN_SET, _BY_ROW = (1 << bit for bit in range(6))
_CASES = {
    "=": _EQUAL,
    "!=": _BELOW | _ABOVE,
    "<": _BELOW,
    "<=": _BELOW | _EQUAL,
    ">=": _EQUAL | _ABOVE,
    "in": _IN_SET,
    "is missing": _MISSING,
    "is not missing": _BELOW | _EQUAL | _ABOVE,
}
_PART_ROWS = 2**16
_UNSEEN = -1  # the code of a label that the table lacks
_EXACT_WHOLE_NUMBERS = 2**53  # a double holds each one below this


class _Test(Record):
    column: int
    cases: int
    operand: float  # a threshold, a label's code, or where a set's labels begin in `members`


_PACKING = _Test.layout()


class _Counting(Struct):
    table: Float64Matrix  # attributes × rows
    class_of: Int64s
    class_count: int
    weights: Float64s
    sums_are_exact: bool  # so that subtracting gives what adding up would, to the bit

    is_list: bool
    tests: Annotated[Any, Array(_Test.dtype)]  # of all rules, one after another
    starts: Int64s  # each rule's first test
    members: Bools  # for each set and each label of its attribute, whether it is in the set; or by row

    left: Int32s  # the labelled rows; in a list, those that earlier rules leave
    left_size: int
    covered: Int32s
    is_covered: Bools  # by row, by any rule so far
    counts: Float64Matrix  # prefixes × classes; each rule has one more prefix than tests


@timed("model")
def count_rules(
    bodies: Sequence[Body],
    table: Table,
    vote: Vote = LIST_VOTE,
    estimate: Estimate = NAIVE,
    fixed: Sequence[int | None] = (),
) -> RatedRules:
    """These rules and a default. Among unordered rules, those with a `fixed` outcome take their rows first, as a
    list would, and so the others are counted on the rest."""
    policy = [index for index, code in enumerate(fixed[:-1]) if code is not None]
    if vote == LIST_VOTE or not policy:
        first = rules = counted(bodies, table, is_list=vote == LIST_VOTE)
    else:
        first = counted([bodies[index] for index in policy], table, is_list=True)
        is_taken = np.any([fires(table, bodies[index]) for index in policy], axis=0)
        rules = counted(bodies, replace(table, weights=table.weights * ~is_taken), is_list=False)
        for index, rule in zip(policy, first, strict=False):
            rules[index] = rule
    class_counts = tuple(
        first[0].prefix_counts[0].tolist()
    )  # an empty prefix of the first rule has every row
    tested = {condition.attribute for body in bodies for condition in body}
    return rated_rules(
        vote,
        header=table.header,
        rules=tuple(rules),
        class_counts=class_counts,
        witness_weights=tuple(witness_weights(for_rules(table, tested)).tolist()),
        source=estimate,
        fixed=tuple(fixed),
    )


def counted(bodies: Sequence[Body], table: Table, is_list: bool) -> list[Rule]:
    """These rules and a default, with the class counts of every prefix. The table has been checked."""
    exclusions = {
        at: short
        for at, body in enumerate(bodies)
        if not is_list and len(short := condensed(body)) == 1 < len(body)
    }
    rules = _counted_by_test([exclusions.get(at, body) for at, body in enumerate(bodies)], table, is_list)
    for at in exclusions:
        rules[at] = _counted_by_label(bodies[at], table)
    return rules


def _counted_by_label(body: Body, table: Table) -> Rule:
    """Many tests `!=` of one column, in one pass: a row counts for each prefix that ends before its label."""
    attribute = table.header[body[0].attribute]
    first_places = {test.value: place for place, test in reversed(list(enumerate(body)))}
    of_labels = [first_places.get(label, len(body)) for label in attribute.labels]
    passed = np.array([*of_labels, len(body) * body[0].or_missing])
    rows = table.class_codes >= 0
    codes = np.nan_to_num(table.values[rows, table.header.positions[attribute.name]], nan=-1).astype(np.intp)
    counts = np.zeros((len(body) + 1, len(table.header.classes)))
    np.add.at(counts, (passed[codes], table.class_codes[rows]), table.weights[rows])
    return Rule(body, read_only(counts[::-1].cumsum(axis=0)[::-1].copy()))


def _counted_by_test(bodies: Sequence[Body], table: Table, is_list: bool) -> list[Rule]:
    rule_count = len(bodies)
    bodies = [*bodies, ()]
    starts = np.array([0, *accumulate(map(len, bodies))], dtype=np.int64)
    prefix_starts = [0, *accumulate(len(body) + 1 for body in bodies)]
    class_codes = table.class_codes
    tests, members = _coded(bodies, table)
    is_covered = np.zeros(len(table), dtype=bool)

    def count_part(first_row: int, end_row: int) -> Floats:
        labelled = (first_row + np.flatnonzero(class_codes[first_row:end_row] >= 0)).astype(np.int32)
        counting = _Counting(
            table=table.values.T,
            class_of=class_codes,
            class_count=len(table.header.classes),
            weights=table.weights,
            sums_are_exact=_are_whole(table.weights[first_row:end_row]),
            is_list=is_list,
            tests=tests,
            starts=starts,
            members=members,
            left=labelled,
            left_size=len(labelled),
            covered=np.empty(len(labelled), dtype=np.int32),
            is_covered=is_covered,
            counts=np.zeros((prefix_starts[-1], len(table.header.classes))),
        )
        step = 1 + WORK_PER_CALL // (len(labelled) + 1)
        for first in range(0, rule_count, step):
            _count_rules(counting, first, min(first + step, rule_count))
        _count_default(counting, prefix_starts[-1] - 1)
        return counting.counts

    counts = reduce(np.add, in_parts(count_part, len(table), 1 + rule_count, _PART_ROWS))
    counts.flags.writeable = False
    spans = pairwise(prefix_starts)
    return [Rule(body, counts[start:end]) for body, (start, end) in zip(bodies, spans, strict=True)]


def _are_whole(weights: Floats) -> bool:
    return bool((weights == np.rint(weights)).all() and weights.sum() < _EXACT_WHOLE_NUMBERS)


def _coded(bodies: Sequence[Body], table: Table) -> tuple[np.ndarray, Mask]:
    """The `tests` and the `members`."""
    positions = table.header.positions
    attributes = table.attributes
    tests = []
    members = bytearray()
    for body in bodies:
        for condition in body:
            column = positions[condition.attribute]
            operand = 0 if condition.value is None else condition.value
            cases = _CASES[condition.operator] | _MISSING * condition.or_missing
            if attributes[column].usage.special:
                cases = _BY_ROW
                operand = len(members)
                members += satisfies(table, condition).tobytes()
            elif isinstance(operand, str):
                operand = attributes[column].codes.get(operand, _UNSEEN)
            elif isinstance(operand, tuple):
                chosen = set(operand)
                is_wanted = condition.operator == "in"
                cases = _IN_SET | cases & _MISSING
                operand = len(members)
                members.extend((label in chosen) == is_wanted for label in attributes[column].labels)
            tests.append(_PACKING.pack(column, cases, operand))
    return np.frombuffer(b"".join(tests), dtype=_Test.dtype), np.frombuffer(members, dtype=bool)


@KERNELS.entry
def _count_rules(counting: _Counting, first_rule: int, end_rule: int) -> None:
    for rule in range(first_rule, end_rule):
        rows = counting.left
        size = counting.left_size
        prefix = counting.starts[rule] + rule
        _count_empty_prefix(counting, rule)
        for test in range(counting.starts[rule], counting.starts[rule + 1]):
            size = _keep_passing(counting, test, rows, size)
            rows = counting.covered
            prefix += 1
            _add_up(counting, prefix, rows, size)
        for at in range(size):
            counting.is_covered[rows[at]] = True
        if counting.is_list:
            _drop_covered(counting)


@KERNELS.entry
def _count_default(counting: _Counting, prefix: int) -> None:
    _drop_covered(counting)
    _add_up(counting, prefix, counting.left, counting.left_size)


@kernel
def _count_empty_prefix(counting: _Counting, rule: int) -> None:
    """The rows that reach a rule, which are many, so they are added up only where nothing else tells."""
    counts = counting.counts
    prefix = counting.starts[rule] + rule
    if rule == 0 or (counting.is_list and not counting.sums_are_exact):
        _add_up(counting, prefix, counting.left, counting.left_size)
        return
    reached_previous = counts[counting.starts[rule - 1] + rule - 1]
    covered_by_previous = counts[prefix - 1]
    for code in range(counting.class_count):
        counts[prefix][code] = reached_previous[code] - (
            covered_by_previous[code] if counting.is_list else 0.0
        )


@kernel
def _keep_passing(counting: _Counting, index: int, source: Int32s, size: int) -> int:
    test = counting.tests[index]
    column = counting.table[test.column]
    kept = 0
    for at in range(size):
        row = source[at]
        counting.covered[kept] = row
        value = column[row]
        if test.cases == _BY_ROW:
            kept += counting.members[int(test.operand) + row]
        elif test.cases & _IN_SET and not math.isnan(value):
            kept += counting.members[int(test.operand + value)]
        else:
            kept += (test.cases & _case(value, test.operand)) != 0
    return kept


@kernel
def _case(value: float, operand: float) -> int:
    known = _BELOW * (value < operand) + _EQUAL * (value == operand) + _ABOVE * (value > operand)
    return known + _MISSING * math.isnan(value)


@kernel
def _add_up(counting: _Counting, prefix: int, rows: Int32s, size: int) -> None:
    counts = counting.counts[prefix]
    for at in range(size):
        row = rows[at]
        counts[counting.class_of[row]] += counting.weights[row]


@kernel
def _drop_covered(counting: _Counting) -> None:
    kept = 0
    for at in range(counting.left_size):
        row = counting.left[at]
        counting.left[kept] = row
        kept += not counting.is_covered[row]
    counting.left_size = kept
