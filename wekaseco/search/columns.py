"""A table's predictors, sorted once and coded for counting."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, chain
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Attribute, Floats, Table
from wekaseco.search import cell_codes
from wekaseco.support.errors import DataError
from wekaseco.support.native import Bools, Float64s, Int32Matrix, Int32s, Int64s, Struct, kernel
from wekaseco.support.threads import in_threads, thread_count
from wekaseco.support.timers import timed

Rows = NDArray[np.int32]


class Cells(Struct):
    """Every value of every predictor as a *cell* number.

    An attribute owns consecutive cells: one for each label, or for each distinct number in ascending order, and a
    last one for missing values. Nothing is rounded or merged, unless `Columns.of` is given edges.

        attribute    age               colour
        value        25  40  61  ?     red  green  ?
        cell          0   1   2  3      4     5    6        starts = [0, 4, 7]
    """

    rows: int
    width: int
    by_row: Int32Matrix  # rows × attributes, for counting
    by_column: Int32Matrix  # attributes × rows, for testing
    starts: Int64s  # each attribute's first cell, and then the number of cells
    is_ordered: Bools  # by attribute
    may_test_missing: Bools  # by attribute; not if it stands in for one with special codes
    owners: Int32s  # each cell's attribute
    values: Float64s  # each cell's number, or its label's code


@kernel
def missing_cell(cells: Cells, attribute: int) -> int:
    return cells.starts[attribute + 1] - 1


@dataclass(frozen=True)
class Columns:
    """The predictors, with their cells."""

    attributes: list[Attribute]
    cells: Cells

    @classmethod
    @timed("coding")
    def of(
        cls, table: Table, edges: Mapping[int, Floats] = MappingProxyType({}), by_row: bool = True
    ) -> "Columns":
        """The table has been checked. The columns at the positions of `edges` get a cell from each of those on."""
        positions = [index for index in range(len(table.attributes)) if index != table.header.class_index]
        attributes = [table.attributes[index] for index in positions]
        width = len(positions)
        by_column = np.empty((width, len(table)), dtype=np.int32)
        threads = thread_count(by_column.size)
        shares = [range(first, width, threads) for first in range(threads)]
        code = partial(cell_codes.code_columns, table, positions, edges, by_column)
        numbers = dict(chain(*in_threads(code, shares, threads)))

        values_of = [
            numbers[at] if at in numbers else _codes(len(own.labels)) for at, own in enumerate(attributes)
        ]
        sizes = [len(own) for own in values_of]
        starts = np.array([0, *accumulate(sizes)], dtype=np.int64)
        if starts[-1] >= 2**31:
            raise DataError(f"{table.source}: more than 2³¹ distinct values; learn from a sample of the rows")
        cells = Cells(
            rows=len(table),
            width=width,
            by_row=cell_codes.number_cells(by_column, starts, by_row),
            by_column=by_column,
            starts=starts,
            is_ordered=np.array([at in numbers for at in range(width)], dtype=bool),
            may_test_missing=np.array([not attribute.usage.special for attribute in attributes], dtype=bool),
            owners=np.arange(width, dtype=np.int32).repeat(sizes),
            values=np.concatenate([np.empty(0), *values_of]),
        )
        return cls(attributes, cells)

    def with_rows(self, by_column: NDArray[np.int32]) -> "Columns":
        """Other rows, made of the same cells."""
        cells = Cells(
            rows=by_column.shape[1],
            width=self.cells.width,
            by_row=np.ascontiguousarray(by_column.T),
            by_column=np.ascontiguousarray(by_column),
            starts=self.cells.starts,
            is_ordered=self.cells.is_ordered,
            may_test_missing=self.cells.may_test_missing,
            owners=self.cells.owners,
            values=self.cells.values,
        )
        return Columns(self.attributes, cells)

    def owner(self, cell: int) -> int:
        """The index of a cell's attribute."""
        return self.cells.owners.item(cell)

    def attribute(self, cell: int) -> Attribute:
        return self.attributes[self.owner(cell)]

    def value(self, cell: int) -> float:
        return self.cells.values.item(cell)

    def label(self, cell: int) -> str:
        return self.attribute(cell).labels[int(self.value(cell))]

    def known_cells(self, owner: int) -> range:
        """An attribute's cells, but for the missing one."""
        return range(self.cells.starts.item(owner), self.cells.starts.item(owner + 1) - 1)


@lru_cache(maxsize=64)
def _codes(labels: int) -> Floats:
    """With one for the missing cell."""
    return np.arange(labels + 1.0)
