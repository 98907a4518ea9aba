"""Rules as kernels have them. A pool holds each test and each rule once, and knows what a rule costs and whether it
is allowed. Most of a round's candidates never become Python's objects."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from wekaseco.learners.scorecard.cell_rules import SLOPE
from wekaseco.learners.scorecard.ramps import Ramps
from wekaseco.search.cell_tests import AT_LEAST, BELOW, IN, NOT_EQUAL, Test, Tests
from wekaseco.search.columns import Cells, missing_cell
from wekaseco.support.native import Array, Float64s, Int64Matrix, Int64s, Kernels, Record, Struct, kernel

KERNELS = Kernels("scorecard-pool")

CONFLICT = 2  # in place of a sign, for a rule that no points would keep monotone
REFUSED = -1  # in place of a rule's place

_SHARE_ROUNDING = 1e-9


class ColumnFacts(Record):
    direction: int  # 1 or −1 if it is constrained, in the order of its cells
    surcharge: float  # on each of its conditions
    has_missing: int
    tests_missing: int  # whether that may be tested too
    obscure_labels: int  # how many another column says more plainly


class Tariff(Struct):
    """What rules cost, and which are allowed."""

    cells: Cells
    ramps: Ramps
    columns: Annotated[Any, Array(ColumnFacts.dtype)]
    weights_below: Float64s  # by cell, those of all earlier cells as a share of one column's
    longest_rule: int  # in tests
    largest_rule: int  # in conditions
    most_share: float
    adjustment_surcharge: float


class CodedTest(Record):
    column: int
    kind: int
    or_missing: int
    first: int  # its cells' place among the pool's
    count: int


class Traits(Record):
    """Of a rule."""

    length: int  # in tests
    size: int  # in conditions
    cost: float  # in prices
    sign: int  # that its points must have, or 0 if either will do
    step_column: int  # or -1, if it is no step or slope
    is_slope: int


ByRule = Annotated[Any, Array(Traits.dtype)]


class Pool(Struct):
    """A new test or rule is drawn up after the last, and then entered."""

    tariff: Tariff
    count: int = 0
    parts: Int64Matrix  # rules × the places of their tests, which are sorted as `cell_rules.py` has it
    traits: ByRule
    test_count: int = 0
    tests: Annotated[Any, Array(CodedTest.dtype)]
    cell_count: int = 0
    cells: Int64s


def new_pool(tariff: Tariff, rules: Sequence[Tests], spare_rules: int = 0, spare_cells: int = 0) -> Pool:
    """With room for these rules, which are not yet in it, and so many more."""
    tests = [test for rule in rules for test in rule]
    capacity = len(rules) + spare_rules + 1
    return Pool(
        tariff=tariff,
        parts=np.empty((capacity, max(tariff.longest_rule, *map(len, rules)) + 1), dtype=np.int64),
        traits=np.empty(capacity, dtype=Traits.dtype),
        tests=np.empty(len(tests) + spare_rules + 1, dtype=CodedTest.dtype),
        cells=np.empty(
            sum([len(test.cells) for test in tests]) + 2 * spare_rules + spare_cells, dtype=np.int64
        ),
    )


def add_rules(pool: Pool, rules: Sequence[Tests], must_be_allowed: bool = False) -> list[int]:
    """Returns their places."""
    places = np.empty(len(rules), dtype=np.int64)
    if rules:
        _add_rules(
            pool,
            np.frombuffer(bytearray().join(map(_coded, rules)), np.int64),
            len(rules),
            must_be_allowed,
            places,
        )
    return places.tolist()


@lru_cache(maxsize=4096)
def _coded(rule: Tests) -> bytes:
    numbers = [len(rule)]
    for column, kind, cells, or_missing in rule:
        numbers += [column, kind, or_missing, len(cells), *cells]
    return array("q", numbers).tobytes()


def rule_at(pool: Pool, place: int) -> Tests:
    rule = []
    for index in pool.parts[place, : pool.traits.item(place)[0]].tolist():
        column, kind, or_missing, first, count = pool.tests.item(index)
        rule.append(Test(column, kind, tuple(pool.cells[first : first + count].tolist()), bool(or_missing)))
    return tuple(rule)


@KERNELS.entry
def _add_rules(pool: Pool, numbers: Int64s, count: int, must_be_allowed: bool, places: Int64s) -> None:
    at = 0
    for rule in range(count):
        length = numbers[at]
        at += 1
        for part in range(length):
            cell_count = numbers[at + 3]
            for index in range(cell_count):
                pool.cells[pool.cell_count + index] = numbers[at + 4 + index]
            pool.parts[pool.count][part] = enter_test(
                pool, numbers[at], numbers[at + 1], numbers[at + 2], cell_count
            )
            at += 4 + cell_count
        places[rule] = enter_rule(pool, length, must_be_allowed)


@kernel
def enter_test(pool: Pool, column: int, kind: int, or_missing: int, count: int) -> int:
    """Of the cells that have been drawn up. Returns its place."""
    for place in range(pool.test_count):
        old = pool.tests[place]
        if pool.cells[old.first] == pool.cells[pool.cell_count] and old.column == column and old.kind == kind:
            is_same = old.or_missing == or_missing and old.count == count
            if is_same and _are_equal(pool.cells, old.first, pool.cells, pool.cell_count, count):
                return place
    new = pool.tests[pool.test_count]
    new.column = column
    new.kind = kind
    new.or_missing = or_missing
    new.first = pool.cell_count
    new.count = count
    pool.cell_count += count
    pool.test_count += 1
    return pool.test_count - 1


@kernel
def enter_rule(pool: Pool, length: int, must_be_allowed: bool) -> int:
    """Of the tests that have been drawn up. Returns its place."""
    new = pool.parts[pool.count]
    for place in range(pool.count):
        if pool.traits[place].length == length and _are_equal(pool.parts[place], 0, new, 0, length):
            return place
    if not _assess(pool, length) and must_be_allowed:
        return REFUSED
    pool.count += 1
    return pool.count - 1


@kernel
def _are_equal(one: Int64s, first: int, other: Int64s, other_first: int, count: int) -> bool:
    at = 0
    while at < count and one[first + at] == other[other_first + at]:
        at += 1
    return at == count


@kernel
def enter_without(pool: Pool, rule: int, left_out: int) -> int:
    """The rule without one of its parts."""
    length = pool.traits[rule].length
    for part in range(length - 1):
        pool.parts[pool.count][part] = pool.parts[rule][part + (part >= left_out)]
    return enter_rule(pool, length - 1, False)


@kernel
def enter_refined(pool: Pool, rule: int, test: int) -> int:
    """If it is allowed. The new test takes the place of any of its column that it does not complement."""
    new = pool.tests[test]
    parts = pool.parts[pool.count]
    length = 0
    for part in range(pool.traits[rule].length):
        index = pool.parts[rule][part]
        old = pool.tests[index]
        is_complement = old.kind + new.kind == BELOW + AT_LEAST or old.kind == new.kind == NOT_EQUAL
        if old.column != new.column or (is_complement and index != test):
            parts[length] = index
            length += 1
    place = length
    while place > 0 and _precedes(pool, new, pool.tests[parts[place - 1]]):
        parts[place] = parts[place - 1]
        place -= 1
    parts[place] = test
    return enter_rule(pool, length + 1, True)


@kernel
def _precedes(pool: Pool, one: CodedTest, other: CodedTest) -> bool:
    if one.column != other.column:
        return one.column < other.column
    return (
        one.kind < other.kind if one.kind != other.kind else pool.cells[one.first] < pool.cells[other.first]
    )


@kernel
def only_column(pool: Pool, rule: int) -> int:
    """Or -1, if it tests none or several."""
    length = pool.traits[rule].length
    if length == 0:
        return -1
    column = pool.tests[pool.parts[rule][0]].column
    return column if column == pool.tests[pool.parts[rule][length - 1]].column else -1


@kernel
def _assess(pool: Pool, length: int) -> bool:
    """Fills in the new rule's traits, and returns whether it is allowed. In an adjustment, a condition that nearly all
    rows meet would hide an exception behind a double negative."""
    tariff = pool.tariff
    traits = pool.traits[pool.count]
    traits.length = length
    traits.step_column = only_column(pool, pool.count)
    is_joint = length > 0 and traits.step_column < 0
    traits.size = 0
    traits.cost = tariff.adjustment_surcharge * is_joint
    traits.sign = 0
    traits.is_slope = False
    is_plain = True
    for part in range(length):
        test = pool.tests[pool.parts[pool.count][part]]
        _charge(pool, test, traits)
        if test.kind > AT_LEAST and test.kind != SLOPE:
            traits.step_column = -1
        if _is_obscure(tariff, test) or (
            is_joint and _share(pool, test) > tariff.most_share + _SHARE_ROUNDING
        ):
            is_plain = False
    return is_plain and traits.size <= tariff.largest_rule and traits.sign != CONFLICT


@kernel
def _charge(pool: Pool, test: CodedTest, traits: Traits) -> None:
    """A set counts as `rules.conditions.set_size` has it."""
    facts = pool.tariff.columns[test.column]
    size = (
        max(1, min(test.count, _known_count(pool.tariff, test.column) - test.count)) if test.kind == IN else 1
    )
    traits.size += size
    traits.cost += size * (1 + facts.surcharge)
    if test.kind == SLOPE:
        surcharges = pool.tariff.ramps.surcharges[test.column]
        traits.cost += surcharges[pool.cells[test.first]] + surcharges[pool.cells[test.first + 1]]
        traits.is_slope = True
    sign = facts.direction * ((test.kind == AT_LEAST) + (test.kind == SLOPE) - (test.kind == BELOW))
    if sign and sign != traits.sign:
        traits.sign = CONFLICT if traits.sign else sign


@kernel
def _known_count(tariff: Tariff, column: int) -> int:
    return missing_cell(tariff.cells, column) - tariff.cells.starts[column]


@kernel
def _is_obscure(tariff: Tariff, test: CodedTest) -> bool:
    """A set of all labels but those that another column says more plainly, which have no bins to be named by."""
    obscure = tariff.columns[test.column].obscure_labels
    return test.kind == IN and obscure > 0 and test.count + obscure == _known_count(tariff, test.column)


@kernel
def _share(pool: Pool, test: CodedTest) -> float:
    """Of the rows, that which passes."""
    below = pool.tariff.weights_below
    start = below[pool.tariff.cells.starts[test.column]]
    missing = missing_cell(pool.tariff.cells, test.column)
    cell = pool.cells[test.first]
    share = 0.0
    if test.kind <= AT_LEAST:
        share = below[cell] - start if test.kind == BELOW else below[missing] - below[cell]
    else:
        for at in range(test.first, test.first + test.count):
            share += below[pool.cells[at] + 1] - below[pool.cells[at]]
    if test.kind == NOT_EQUAL:
        share = below[missing] - start - share * (cell != missing)
    return share + test.or_missing * (below[missing + 1] - below[missing])
