"""Turning a table's values into the cells of `Columns`."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Table
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    Float64Matrix,
    Float64s,
    Int32Matrix,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
)
from wekaseco.support.native.hashes import float_bits, mix, slot_for
from wekaseco.support.threads import in_parts

KERNELS = Kernels("cell-codes")

_TILE_ROWS = 64  # a tile of both layouts fits the processor's cache
_EMPTY = 0


class _Coder(Struct):
    """Of a column of numbers only the distinct ones are sorted. A hash table numbers them from 1 as they appear,
    and keeps 0 for a missing value:

        column      61  25  ?  61  40
        numbered     1   2  0   1   3      distinct = [_, 61, 25, 40]
        ranked       2   0  3   2   1
    """

    table: Float64Matrix  # attributes × rows, with the class
    by_column: Int32Matrix
    rows: int
    slots: Int32s  # the number in each, all empty between columns
    slot_count: int
    # By number:
    distinct: Float64s
    slot_of: Int64s
    rank_of: Int32s


class _Nominal(Record):
    position: int  # in the table
    index: int  # among the predictors
    label_count: int


_NOMINAL = _Nominal.layout()


def code_columns(
    table: Table,
    positions: list[int],
    edges: Mapping[int, Floats],
    by_column: NDArray[np.int32],
    indexes: range,
) -> list[tuple[int, Floats]]:
    """Fill these rows of `by_column` with codes from 0, of the table's columns at their `positions`.
    Those that have `edges` get a code for each span between them.

    Returns the index and the sorted distinct values of each that holds numbers, with one more for the missing cell.
    """
    rows = len(table)
    slot_count = 1 << (2 * rows).bit_length()
    coder = _Coder(
        table=table.values.T,
        by_column=by_column,
        rows=rows,
        slots=np.zeros(slot_count, dtype=np.int32),
        slot_count=slot_count,
        distinct=np.empty(rows + 1),
        slot_of=np.empty(rows + 1, dtype=np.int64),
        rank_of=np.empty(rows + 1, dtype=np.int32),
    )
    label_counts = table.header.label_counts
    nominal = [
        _NOMINAL.pack(positions[at], at, label_counts[positions[at]])
        for at in indexes
        if positions[at] in label_counts
    ]
    step = 1 + WORK_PER_CALL // (rows + 1)
    for start in range(0, len(nominal), step):
        part = np.frombuffer(b"".join(nominal[start : start + step]), dtype=_Nominal.dtype)
        _code_labels(coder, part, len(part))
    numbers = []
    for index in indexes:
        if (own := edges.get(positions[index])) is not None:
            _place_between(coder, positions[index], index, own, len(own))
            numbers.append((index, np.append(own, len(own))))
        elif positions[index] not in label_counts:
            count = _number_distinct(coder, positions[index], index)
            values = np.empty(count + 1)
            _rank(coder, index, coder.distinct[1 : count + 1].argsort(), count, values)
            numbers.append((index, values))
    return numbers


@KERNELS.entry
def _number_distinct(coder: _Coder, position: int, index: int) -> int:
    """Returns how many distinct numbers there are."""
    column = coder.table[position]
    codes = coder.by_column[index]
    count = 0
    for row in range(coder.rows):
        value = column[row] + 0.0  # makes -0.0 into 0.0
        if math.isnan(value):
            codes[row] = 0
            continue
        slot = slot_for(mix(float_bits(value)), coder.slot_count)
        while coder.slots[slot] != _EMPTY and coder.distinct[coder.slots[slot]] != value:
            slot = (slot + 1) & (coder.slot_count - 1)
        if coder.slots[slot] == _EMPTY:
            count += 1
            coder.slots[slot] = count
            coder.distinct[count] = value
            coder.slot_of[count] = slot
        codes[row] = coder.slots[slot]
    for number in range(1, count + 1):
        coder.slots[coder.slot_of[number]] = _EMPTY
    return count


@KERNELS.entry
def _rank(coder: _Coder, index: int, order: Int64s, count: int, values: Float64s) -> None:
    coder.rank_of[0] = count
    values[count] = count
    for rank in range(count):
        coder.rank_of[order[rank] + 1] = rank
        values[rank] = coder.distinct[order[rank] + 1]
    codes = coder.by_column[index]
    for row in range(coder.rows):
        codes[row] = coder.rank_of[codes[row]]


@KERNELS.entry
def _place_between(coder: _Coder, position: int, index: int, edges: Float64s, count: int) -> None:
    """A number's code is that of the last edge which it reaches, or else of the first. A tile's rows bisect side
    by side, so that none waits for its last step."""
    column = coder.table[position]
    codes = coder.by_column[index]
    for first in range(0, coder.rows, _TILE_ROWS):
        rows = range(first, min(first + _TILE_ROWS, coder.rows))
        for row in rows:
            codes[row] = 0
        size = count
        while size > 1:
            half = size >> 1
            for row in rows:
                codes[row] += half * (edges[codes[row] + half] <= column[row])
            size -= half
        for row in rows:
            codes[row] = count if math.isnan(column[row]) else codes[row]


@KERNELS.entry
def _code_labels(coder: _Coder, attributes: Annotated[Any, Array(_Nominal.dtype)], count: int) -> None:
    for at in range(count):
        column = coder.table[attributes[at].position]
        codes = coder.by_column[attributes[at].index]
        missing = attributes[at].label_count
        for row in range(coder.rows):
            codes[row] = np.int32(column[row] if 0 <= column[row] < missing else missing)


def are_codes_sound(table: Table) -> bool:
    """Whether `Table.check` would find no wrong code, in a fifth of its time. Every fit asks."""
    if table.values.shape[1:] != (len(table.attributes),):
        return False
    counts = table.header.label_counts
    attributes = np.array([*counts, *counts.values()], dtype=np.int64).reshape(2, -1)
    checking = _Checking(
        table=table.values.T, rows=len(table), positions=attributes[0], label_counts=attributes[1]
    )
    return not sum(in_parts(partial(_count_wrong_codes, checking), len(counts), len(table)))


class _Checking(Struct):
    table: Float64Matrix
    rows: int
    positions: Int64s
    label_counts: Int64s


@KERNELS.entry
def _count_wrong_codes(checking: _Checking, first: int, end: int) -> int:
    count = 0
    for at in range(first, end):
        column = checking.table[checking.positions[at]]
        label_count = float(checking.label_counts[at])
        for row in range(checking.rows):
            count += (column[row] < 0) | (column[row] >= label_count) | (column[row] > np.floor(column[row]))
    return count


class _Layouts(Struct):
    by_column: Int32Matrix
    by_row: Int32Matrix
    has_rows: bool
    width: int
    starts: Int64s


def number_cells(
    by_column: NDArray[np.int32], starts: NDArray[np.int64], has_rows: bool
) -> NDArray[np.int32]:
    """Turn each column's own codes into cells, in place. Returns the same cells by row, if it is to have those."""
    width, rows = by_column.shape
    by_row = np.empty((rows * has_rows, width), dtype=np.int32)
    layouts = _Layouts(by_column=by_column, by_row=by_row, has_rows=has_rows, width=width, starts=starts)
    in_parts(partial(_number_cells, layouts), rows, width, _TILE_ROWS)
    return by_row


@KERNELS.entry
def _number_cells(layouts: _Layouts, first_row: int, end_row: int) -> None:
    for tile in range(first_row, end_row, _TILE_ROWS):
        end = min(tile + _TILE_ROWS, end_row)
        for index in range(layouts.width):
            for row in range(tile, end):
                layouts.by_column[index][row] += layouts.starts[index]
        for row in range(tile, end * layouts.has_rows):
            cells = layouts.by_row[row]
            for index in range(layouts.width):
                cells[index] = layouts.by_column[index][row]
