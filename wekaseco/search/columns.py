"""A table's predictors, sorted once and coded for counting."""

import copy
import math
from decimal import Context, Decimal
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Table
from wekaseco.search.threads import in_threads, thread_count
from wekaseco.support.errors import DataError
from wekaseco.support.native import Float64s, Int32s, Int64s, Kernels, Struct, UInt64s, kernel

_DECIMAL = Context(prec=40)
_CELLS_PER_CALL = 2_000_000


class Columns:
    """Every value of every predictor as a *cell* number.

    An attribute owns consecutive cells: one for each label, or for each distinct number in ascending order,
    and a last one for missing values. Nothing is rounded or merged. `starts` holds each attribute's first
    cell, `owners` each cell's attribute, and `values` each cell's number or label code.
    """

    def __init__(self, table: Table) -> None:
        positions = [index for index in range(len(table.attributes)) if index != table.header.class_index]
        self.attributes = [table.attributes[index] for index in positions]
        self.rows, self.width = len(table), len(positions)
        self.by_column = np.empty((self.width, self.rows), dtype=np.int32)
        self.by_row = np.empty((self.rows, self.width), dtype=np.int32)
        self.ordered = np.array([attribute.is_ordered for attribute in self.attributes], dtype=np.uint8)
        threads = thread_count(self.by_row.size)
        shares = [range(first, self.width, threads) for first in range(threads)]
        distinct = dict(chain(*in_threads(partial(self._rank, table, positions), shares, threads)))
        sizes = [
            len(distinct.get(index, attribute.labels)) + 1 for index, attribute in enumerate(self.attributes)
        ]
        self.starts = np.cumsum([0, *sizes], dtype=np.int64)
        if self.starts[-1] >= 2**31:
            raise DataError(f"{table.source}: more than 2³¹ distinct values; learn from a sample of the rows")
        self.owners = np.repeat(np.arange(self.width, dtype=np.int32), sizes)
        self.values = np.arange(self.starts[-1], dtype=np.float64) - self.starts[self.owners]
        for index, numbers in distinct.items():
            self.values[self.starts[index] : self.starts[index + 1] - 1] = numbers
        coder = _Coder(
            rows=self.rows, width=self.width, by_column=self.by_column, by_row=self.by_row, starts=self.starts
        )
        step = 1 + _CELLS_PER_CALL // (self.width + 1)
        in_threads(
            lambda first: KERNELS.finish(coder, first, min(first + step, self.rows)),
            range(0, self.rows, step),
            threads,
        )

    def with_cells(self, by_column: NDArray[np.int32]) -> "Columns":
        """Other rows, made of the same cells."""
        other = copy.copy(self)
        other.by_column, other.by_row = np.ascontiguousarray(by_column), np.ascontiguousarray(by_column.T)
        other.rows = by_column.shape[1]
        return other

    def _rank(self, table: Table, positions: list[int], indexes: range) -> list[tuple[int, Floats]]:
        """Code these columns from 0. Returns the distinct values of those that are numbers."""
        slot_bits = (2 * self.rows).bit_length()
        distinct = np.empty(self.rows + 1)
        coder = _Coder(
            table=table.values,
            rows=self.rows,
            by_column=self.by_column,
            slots=np.zeros(1 << slot_bits, dtype=np.int32),
            slot_bits=slot_bits,
            slot_of=np.empty(self.rows + 1, dtype=np.int64),
            distinct=distinct,
            distinct_bits=distinct.view(np.uint64),
            order=np.empty(self.rows, dtype=np.int64),
            rank_of=np.empty(self.rows + 1, dtype=np.int32),
        )
        found = []
        for index in indexes:
            if self.attributes[index].is_ordered:
                count = KERNELS.collect_numbers(coder, positions[index], index)
                coder.order[:count] = order = distinct[1 : count + 1].argsort()
                found.append((index, distinct[1:][order]))
                KERNELS.rank_numbers(coder, index, count)
            else:
                KERNELS.code_labels(coder, positions[index], index, len(self.attributes[index].labels))
        return found


def midpoint(low: float, high: float, whole: bool = False) -> float:
    """A threshold t with low < t <= high: their mean as written in decimal, so 0.15 for 0.1 and 0.2."""
    if math.isinf(low) or math.isinf(high):
        return high
    if low.is_integer() and high.is_integer() and abs(low) + abs(high) < 2**52 and not whole:
        return (low + high) / 2
    middle = float(_DECIMAL.divide(_DECIMAL.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    if whole:
        middle = float(math.ceil(middle))
    return middle if low < middle <= high else high


def exact_weights(weights: Floats) -> Floats:
    """Weights rounded, by about 2⁻⁵² of their total, so that any sum of them is exact.

    Counts then do not depend on the order of rows, and can be had by subtraction.
    """
    grain = max(math.ldexp(1.0, math.frexp(weights.sum())[1] - 52), math.ulp(0.0))
    return np.maximum(np.rint(weights / grain), weights > 0) * grain


class _Coder(Struct):
    table: Float64s
    rows: int
    width: int
    by_column: Int32s
    by_row: Int32s
    starts: Int64s
    # A hash table of one column's numbers, so that only the distinct ones are sorted. They count from 1.
    slots: Int32s
    slot_bits: int
    slot_of: Int64s
    distinct: Float64s
    distinct_bits: UInt64s
    order: Int64s
    rank_of: Int32s


@kernel
def mix(bits: np.uint64) -> np.uint64:
    """The finaliser of the SplitMix64 generator: every input bit affects every output bit."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def collect_numbers(c: _Coder, position: int, index: int) -> int:
    """Number a column's distinct values as they appear, with 0 for missing. Returns how many there are."""
    table, codes, slots, distinct, rows = c.table, c.by_column, c.slots, c.distinct, c.rows
    bits, last_slot = c.distinct_bits, (1 << c.slot_bits) - 1
    count = 0
    for row in range(rows):
        value = table[position * rows + row] + 0.0  # makes -0.0 into 0.0
        if value != value:
            codes[index * rows + row] = 0
            continue
        distinct[0] = value
        slot = np.int64(mix(bits[0])) & last_slot
        while slots[slot] != 0 and distinct[slots[slot]] != value:
            slot = (slot + 1) & last_slot
        if slots[slot] == 0:
            count += 1
            slots[slot], distinct[count], c.slot_of[count] = count, value, slot
        codes[index * rows + row] = slots[slot]
    for number in range(1, count + 1):
        slots[c.slot_of[number]] = 0
    return count


def rank_numbers(c: _Coder, index: int, count: int) -> int:
    codes, rank_of = c.by_column, c.rank_of
    rank_of[0] = count
    for rank in range(count):
        rank_of[c.order[rank] + 1] = rank
    for at in range(index * c.rows, (index + 1) * c.rows):
        codes[at] = rank_of[codes[at]]
    return 0


def code_labels(c: _Coder, position: int, index: int, count: int) -> int:
    table, codes, rows = c.table, c.by_column, c.rows
    for row in range(rows):
        value = table[position * rows + row]
        codes[index * rows + row] = np.int32(value if 0 <= value < count else count)
    return 0


def finish(c: _Coder, first_row: int, end_row: int) -> int:
    """Turn each column's own codes into cells, in both layouts."""
    by_row, by_column, rows, width = c.by_row, c.by_column, c.rows, c.width
    for block in range(first_row, end_row, 64):
        for index in range(width):
            start = c.starts[index]
            for row in range(block, min(block + 64, end_row)):
                by_row[row * width + index] = by_column[index * rows + row] = (
                    by_column[index * rows + row] + start
                )
    return 0


KERNELS = Kernels("columns", collect_numbers, rank_numbers, code_labels, finish)
