"""The scorecard's rules, whose tests are sorted so that equal rules are equal, and the rows that pass them."""

from collections.abc import Sequence

import numpy as np

from wekaseco.linear.firing import RULES_PER_BYTE, Bits, Firing, bytes_for
from wekaseco.search.cell_tests import AT_LEAST, BELOW, IN, NOT_EQUAL, Coder, Passings, Test, Tests
from wekaseco.search.columns import Cells, Columns
from wekaseco.support.native import WORK_PER_CALL, Bools, Int32s, Int64s, Kernels, Struct, kernel
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("scorecard-rules")

SLOPE = IN + 1  # a kind of test, which stands alone in its rule, and has two knots of a ramp for its cells

_COMPLEMENTS = {BELOW: AT_LEAST, AT_LEAST: BELOW, NOT_EQUAL: NOT_EQUAL}
_TILE_ROWS = 1024  # so that a column's cells stay in the processor's cache for all rules


def is_step(rule: Tests) -> bool:
    """A rule of one cut, or of two on one column. A column's steps become its bands."""
    return bool(rule) and rule[0].column == rule[-1].column and rule[-1].kind <= AT_LEAST


def is_slope(rule: Tests) -> bool:
    return bool(rule) and rule[0].kind == SLOPE


def is_joint(rule: Tests) -> bool:
    """It tests several columns, and becomes an adjustment."""
    return bool(rule) and rule[0].column != rule[-1].column


def only_column(rule: Tests) -> int | None:
    return rule[0].column if rule and not is_joint(rule) else None


def refined(rule: Tests, test: Test) -> Tests:
    """The new test takes the place of any of its column that it does not complement."""
    complement = _COMPLEMENTS.get(test.kind)
    kept = [old for old in rule if old.column != test.column or (old.kind == complement and old != test)]
    return tuple(sorted([*kept, test]))


class _Testing(Struct):
    cells: Cells
    tests: Passings  # of all rules, one after another
    starts: Int64s  # each rule's first test
    rule_count: int
    members: Bools
    bits: Bits
    passing: Int32s  # by row of a tile
    patterns: Int32s


class Tester:
    def __init__(self, columns: Columns) -> None:
        self._cells = columns.cells
        self._coder = Coder(columns)

    def firing(self, rules: Sequence[Tests]) -> Firing:
        cells = self._cells
        firing = Firing(np.empty((cells.rows, bytes_for(len(rules))), dtype=np.uint8), len(rules))
        tests, members = self._coder.coded([test for rule in rules for test in rule])
        starts = np.cumsum([0, *map(len, rules)], dtype=np.int64)
        step = _TILE_ROWS * (1 + WORK_PER_CALL // (_TILE_ROWS * (len(tests) + 1)))

        def test_from(first_row: int) -> None:
            testing = _Testing(
                cells=cells,
                tests=tests,
                starts=starts,
                rule_count=len(rules),
                members=members,
                bits=firing.bits,
                passing=np.empty(_TILE_ROWS, dtype=np.int32),
                patterns=np.empty(_TILE_ROWS, dtype=np.int32),
            )
            _test_rows(testing, first_row, min(first_row + step, cells.rows))

        in_threads(test_from, range(0, cells.rows, step), thread_count(cells.rows * len(tests)))
        return firing


@KERNELS.entry
def _test_rows(testing: _Testing, first_row: int, end_row: int) -> None:
    for tile in range(first_row, end_row, _TILE_ROWS):
        size = min(_TILE_ROWS, end_row - tile)
        for byte in range(testing.bits.width):
            for at in range(size):
                testing.patterns[at] = 0
            first_rule = byte * RULES_PER_BYTE
            for rule in range(first_rule, min(first_rule + RULES_PER_BYTE, testing.rule_count)):
                _mark_rule(testing, rule, tile, size)
            for at in range(size):
                testing.bits.by_row[tile + at][byte] = testing.patterns[at]


@kernel
def _mark_rule(testing: _Testing, rule: int, tile: int, size: int) -> None:
    passing = testing.passing
    for at in range(size):
        passing[at] = 1 << (rule % RULES_PER_BYTE)
    for index in range(testing.starts[rule], testing.starts[rule + 1]):
        test = testing.tests[index]
        column = testing.cells.by_column[test.column]
        if test.named > 1:
            for at in range(size):
                passing[at] *= testing.members[test.members + column[tile + at]]
            continue
        # Narrow, so that the processor compares twice as many at once.
        first = np.int32(test.first)
        last = np.int32(test.last)
        excepted = np.int32(test.excepted)
        also = np.int32(test.also)
        for at in range(size):
            cell = column[tile + at]
            passing[at] *= ((first <= cell) & (cell <= last) & (cell != excepted)) | (cell == also)
    for at in range(size):
        testing.patterns[at] |= passing[at]
