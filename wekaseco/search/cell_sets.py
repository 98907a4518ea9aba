"""Counting many rows at once. Where a column has few values, each is a set of rows, and its count among any other rows
is that of the bits which both sets have."""

import numpy as np

from wekaseco.search.columns import Cells
from wekaseco.support.native import Float64Matrix, Float64s, Int32s, Int64Matrix, Int64s, Struct, kernel
from wekaseco.support.native.vectors import WORD, bit_count, bits_between, words_for

_MOST_CELLS = 24  # of such a column
_FEWEST_ROWS = 256
# Costs, in additions of one row to one cell.
_WORD_COST = 0.3
_SET_COST = 10
_MARKING_COST = 3


class CellSets(Struct):
    """Only the sets that have rows are kept, and they are made when they are first needed."""

    cells: Cells
    words: int
    is_made: bool = False
    count: int
    set_cells: Int64s
    sets: Int64Matrix
    other_count: int
    others: Int64s  # the columns with many values
    marked: Int64Matrix  # groups × words


def new_cell_sets(cells: Cells, groups: int) -> CellSets:
    sizes = cells.starts[1:] - cells.starts[:-1]
    are_many = sizes > (_MOST_CELLS if cells.rows >= _FEWEST_ROWS else 0)
    others = are_many.nonzero()[0]
    count = int(sizes @ ~are_many)
    words = words_for(cells.rows)
    return CellSets(
        cells=cells,
        words=words,
        count=count,
        set_cells=np.empty(count + 1, dtype=np.int64),
        sets=np.empty((count + 1, words), dtype=np.int64),
        other_count=len(others),
        others=others,
        marked=np.empty((groups, words), dtype=np.int64),
    )


@kernel
def pays_for(sets: CellSets, rows: int, groups: int) -> bool:
    saved_columns = sets.cells.width - sets.other_count - _MARKING_COST
    return rows * saved_columns > sets.count * groups * (_SET_COST + _WORD_COST * sets.words)


@kernel
def mark_rows(
    sets: CellSets, rows: Int32s, size: int, groups: int, group_of: Int32s, weights: Float64s
) -> bool:
    """Returns whether each weighs 1, as it must."""
    for group in range(groups):
        for word in range(sets.words):
            sets.marked[group][word] = 0
    for at in range(size):
        row = rows[at]
        if weights[row] != 1:
            return False
        sets.marked[group_of[row]][row >> 6] |= np.int64(1) << (row & WORD - 1)
    return True


@kernel
def add_marked(sets: CellSets, groups: int, sign: float, counts: Float64Matrix, totals: Float64s) -> None:
    if not sets.is_made:
        _make_sets(sets)
    for group in range(groups):
        marked = sets.marked[group]
        totals[group] += sign * _shared_bits(marked, marked, sets.words)
        for index in range(sets.count):
            counts[group][sets.set_cells[index]] += sign * _shared_bits(marked, sets.sets[index], sets.words)


@kernel
def _shared_bits(one: Int64s, other: Int64s, words: int) -> int:
    count = 0
    for word in range(words):
        count += bit_count(one[word] & other[word])
    return count


@kernel
def _make_sets(sets: CellSets) -> None:
    cells = sets.cells
    sets.is_made = True
    sets.count = 0
    for column in range(cells.width):
        if cells.starts[column + 1] - cells.starts[column] <= _MOST_CELLS:
            for cell in range(cells.starts[column], cells.starts[column + 1]):
                own = sets.sets[sets.count]
                for word in range(sets.words):
                    own[word] = rows_between(cells.by_column[column], cells.rows, word, cell, cell)
                sets.set_cells[sets.count] = cell
                sets.count += _shared_bits(own, own, sets.words) > 0


@kernel
def rows_between(column: Int32s, rows: int, word: int, low: int, high: int) -> int:
    """The rows of a word whose cells are from low to high. The last word need not be whole."""
    if (word + 1) * WORD <= rows:
        return bits_between(column, word, low, high)
    bits = 0
    for row in range(word * WORD, rows):
        bits |= ((low <= column[row]) & (column[row] <= high)) * (1 << row - word * WORD)
    return bits
