"""Conditions as the scorecard's search has them, and the rows that pass them."""

import struct
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from wekaseco.data import Indexes, Mask
from wekaseco.points.firing import RULES_PER_BYTE, Bits, Firing, bytes_for
from wekaseco.search.columns import Cells, Columns
from wekaseco.search.threads import in_threads, thread_count
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    Bools,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("scorecard-testing")

BELOW, AT_LEAST, EQUAL, NOT_EQUAL, IN = range(5)

_COMPLEMENTS = {BELOW: AT_LEAST, AT_LEAST: BELOW, NOT_EQUAL: NOT_EQUAL}
_NO_CELL = -1
_TILE_ROWS = 1024  # so that a column's cells stay in the processor's cache for all rules


class Test(NamedTuple):
    """`cells` has one cell, but for a set. Equal to the missing cell, or not, is a test of presence."""

    column: int
    kind: int
    cells: tuple[int, ...]
    or_missing: bool = False

    @property
    def is_cut(self) -> bool:
        return self.kind in (BELOW, AT_LEAST)

    def passes(self, cells: Indexes, missing: int) -> Mask:
        """Of cells of its column."""
        if self.is_cut:
            is_on_side = (cells < self.cells[0]) == (self.kind == BELOW)
            return np.where(cells == missing, self.or_missing, is_on_side)
        is_named = np.isin(cells, self.cells)
        return ~is_named & (cells != missing) if self.kind == NOT_EQUAL else is_named

    def opposite(self, has_missing: bool) -> "Test":
        """The cut that passes all other training rows."""
        kind = AT_LEAST if self.kind == BELOW else BELOW
        return Test(self.column, kind, self.cells, has_missing and not self.or_missing)


# Sorted, so that equal rules are equal.
Tests = tuple[Test, ...]


def is_step(rule: Tests) -> bool:
    """A rule of one cut, or of two on one column. A column's steps become its bands."""
    return bool(rule) and rule[0].column == rule[-1].column and rule[-1].kind <= AT_LEAST


def without(rule: Tests, test: Test) -> Tests:
    return tuple(other for other in rule if other != test)


def refined(rule: Tests, test: Test) -> Tests:
    """The new test takes the place of any of its column that it does not complement."""
    complement = _COMPLEMENTS.get(test.kind)
    kept = [old for old in rule if old.column != test.column or (old.kind == complement and old != test)]
    return tuple(sorted([*kept, test]))


class _Passing(Record):
    column: int
    first: int
    last: int
    excepted: int
    also: int
    members: int  # added to a cell, its place in `members`
    is_set: int


_PACKING = struct.Struct(f"{len(_Passing.__annotations__)}q")


class _Testing(Struct):
    cells: Cells
    tests: Annotated[Any, Array(_Passing.dtype)]  # of all rules, one after another
    starts: Int64s  # each rule's first test
    rule_count: int
    members: Bools
    bits: Bits
    passing: Int32s  # by row of a tile
    patterns: Int32s


class Tester:
    def __init__(self, columns: Columns) -> None:
        self._cells = columns.cells
        self._starts = columns.cells.starts.tolist()
        self._records: dict[Test, bytes] = {}

    def firing(self, rules: Sequence[Tests]) -> Firing:
        cells = self._cells
        firing = Firing(np.empty((cells.rows, bytes_for(len(rules))), dtype=np.uint8), len(rules))
        tests, members = self._coded(rules)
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

    def _coded(self, rules: Sequence[Tests]) -> tuple[np.ndarray, np.ndarray]:
        tests = [test for rule in rules for test in rule]
        records = np.frombuffer(bytearray().join(map(self._record, tests)), dtype=_Passing.dtype)
        member_places: list[int] = []
        taken = 0
        for place in np.flatnonzero(records["is_set"]).tolist():
            column, _, cells, _ = tests[place]
            start, end = self._starts[column : column + 2]
            records["members"][place] = taken - start
            member_places += [taken - start + cell for cell in cells]
            taken += end - start
        members = np.zeros(taken, dtype=bool)
        members[member_places] = True
        return records, members

    def _record(self, test: Test) -> bytes:
        """Kept, since most tests come again in every round."""
        if (record := self._records.get(test)) is None:
            column, kind, cells, or_missing = test
            missing = self._starts[column + 1] - 1
            first = cells[0] if kind in (AT_LEAST, EQUAL) else self._starts[column]
            last = cells[0] if kind == EQUAL else cells[0] - 1 if kind == BELOW else missing - 1
            excepted = cells[0] if kind == NOT_EQUAL else _NO_CELL
            also = missing if or_missing else _NO_CELL
            record = _PACKING.pack(column, first, last, excepted, also, 0, kind == IN)
            self._records[test] = record
        return record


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
        if test.is_set:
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
