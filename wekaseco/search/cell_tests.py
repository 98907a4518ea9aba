"""Conditions of every kind as tests of cells, for learners that go beyond the finder's steps."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from wekaseco.data import Indexes, Mask
from wekaseco.search.columns import Columns
from wekaseco.support.native import Array, Record

BELOW, AT_LEAST, EQUAL, NOT_EQUAL, IN = range(5)

_NO_CELL = -1


class Test(NamedTuple):
    """`cells` has one cell, but for a set or for several labels that are excluded. Equal to the missing cell, or
    not, is a test of presence."""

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
            is_passing = (cells < self.cells[0]) == (self.kind == BELOW)
        else:
            is_named = cells == self.cells[0] if len(self.cells) == 1 else np.isin(cells, self.cells)
            is_passing = is_named != (self.kind == NOT_EQUAL)
        is_missing_test = self.kind == EQUAL and self.cells[0] == missing
        return np.where(cells == missing, self.or_missing or is_missing_test, is_passing)

    def opposite(self, has_missing: bool) -> "Test":
        """The cut that passes all other training rows."""
        kind = AT_LEAST if self.kind == BELOW else BELOW
        return Test(self.column, kind, self.cells, has_missing and not self.or_missing)


Tests = tuple[Test, ...]


def without(rule: Tests, test: Test) -> Tests:
    return tuple(other for other in rule if other != test)


class Passing(Record):
    """A test as kernels have it. The cells from `first` to `last` pass but for one, and so may one more."""

    column: int
    kind: int
    named: int  # how many cells; with more than one, `members` tells which pass
    first: int
    last: int
    excepted: int
    also: int
    members: int  # added to a cell, its place in the array of members


Passings = Annotated[Any, Array(Passing.dtype)]

_PACKING = Passing.layout()


class Coder:
    def __init__(self, columns: Columns) -> None:
        self._starts = columns.cells.starts.tolist()
        self._records: dict[Test, bytes] = {}

    def coded(self, tests: Sequence[Test]) -> tuple[Passings, Mask]:
        """Their records, and the members of their sets."""
        records = np.frombuffer(bytearray().join(map(self._record, tests)), dtype=Passing.dtype)
        members = [np.empty(0, dtype=bool)]
        taken = 0
        for place in np.flatnonzero(records["named"] > 1).tolist():
            column, kind, cells, or_missing = tests[place]
            start, end = self._starts[column : column + 2]
            records["members"][place] = taken - start
            own = np.full(end - start, kind == NOT_EQUAL)
            own[np.subtract(cells, start)] = kind != NOT_EQUAL
            own[-1] = or_missing
            members.append(own)
            taken += end - start
        return records, np.concatenate(members)

    def _record(self, test: Test) -> bytes:
        """Kept, since most tests come again and again."""
        if (record := self._records.get(test)) is None:
            column, kind, cells, or_missing = test
            missing = self._starts[column + 1] - 1
            first = cells[0] if kind in (AT_LEAST, EQUAL, IN) else self._starts[column]
            last = cells[0] if kind in (EQUAL, IN) else cells[0] - 1 if kind == BELOW else missing - 1
            excepted = cells[0] if kind == NOT_EQUAL else _NO_CELL
            also = missing if or_missing else _NO_CELL
            record = _PACKING.pack(column, kind, len(cells), first, last, excepted, also, 0)
            self._records[test] = record
        return record
