"""Columns cut into a few bins."""

from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Mask
from wekaseco.search.columns import Cells, Columns
from wekaseco.support.native import Array, Bools, Float64s, Int32s, Int64s, Kernels, Record, Struct, kernel
from wekaseco.support.native.hashes import integer_bits, mix, slot_for
from wekaseco.support.threads import in_parts

KERNELS = Kernels("scorecard-bins")

_MOST_LABELS = 4096  # of a column; rarer ones share a bin
_HEAVIEST = 0.005  # the most that a value counts for, so that a mass of zeros does not use up the quantiles
_MARKS = 2**62
_ROUNDING = 1e-9  # the share by which a sum of weights may miss a quantile that it meets
_TAILS = 0.5 ** np.arange(1, 6)  # further cuts in the outermost bins, where rare classes often lie


class CellSums(Record):
    """Of a cell's rows."""

    rows: int
    weight: float
    balanced_weight: float
    mark: int  # of random bits, and so the same only for the same rows


ByCell = Annotated[Any, Array(CellSums.dtype)]


class Bins(Struct):
    """A column owns consecutive bins. After those that can be tested come one for all other labels, and one for
    missing values. A row lists its bins, but for each column's commonest, whose sums follow by subtraction."""

    width: int
    count: int = 0
    starts: Int64s  # each column's first bin, and then the number of bins
    is_ordered: Bools  # by column
    first_cells: Int64s  # by bin
    commonest: Int64s  # by column
    row_starts: Int64s
    entries: Int32s


class _Weighing(Struct):
    cells: Cells
    weights: Float64s
    balanced_weights: Float64s
    sums: ByCell


class _Cutting(Struct):
    bins: Bins
    cells: Cells
    sums: ByCell
    is_barred: Bools  # by cell
    shares: Float64s
    share_count: int
    bin_of: Int32s  # by cell
    rows: Int64s  # by bin


def cell_sums(cells: Cells, weights: Floats, balanced_weights: Floats) -> ByCell:
    weighing = _Weighing(
        cells=cells,
        weights=weights,
        balanced_weights=balanced_weights,
        sums=np.zeros(cells.starts[-1], dtype=CellSums.dtype),
    )
    in_parts(lambda first, end: _weigh_cells(weighing, first, end), cells.width, 4 * cells.rows)
    return weighing.sums


@KERNELS.entry
def _weigh_cells(weighing: _Weighing, first_column: int, end_column: int) -> None:
    for column in range(first_column, end_column):
        is_ordered = weighing.cells.is_ordered[column]
        for row in range(weighing.cells.rows):
            own = weighing.sums[weighing.cells.by_column[column][row]]
            own.rows += 1
            own.weight += weighing.weights[row]
            own.balanced_weight += weighing.balanced_weights[row]
            if not is_ordered:
                own.mark ^= slot_for(mix(integer_bits(row + 1)), _MARKS)


def binned(columns: Columns, sums: ByCell, quantiles: int, is_barred: Mask) -> Bins:
    """Numbers are cut at quantiles under the balanced weights. Two labels count as ordered, since a cut parts them.
    The labels whose cells are barred are not tested."""
    cells = columns.cells
    shares = np.concatenate([_TAILS[::-1], np.arange(1, quantiles), quantiles - _TAILS]) / quantiles
    cell_counts = np.diff(cells.starts)
    most_bins = (
        np.minimum(cell_counts, np.where(cells.is_ordered, 2 * len(shares), _MOST_LABELS) + 2).sum()
        + cells.width
    )
    bins = Bins(
        width=cells.width,
        starts=np.zeros(cells.width + 1, dtype=np.int64),
        is_ordered=cells.is_ordered | (cell_counts == 3),
        first_cells=np.empty(most_bins, dtype=np.int64),
        commonest=np.empty(cells.width, dtype=np.int64),
        row_starts=np.zeros(cells.rows + 1, dtype=np.int64),
        entries=np.empty(0, dtype=np.int32),
    )
    cutting = _Cutting(
        bins=bins,
        cells=cells,
        sums=sums,
        is_barred=is_barred | _rare_labels(cells, sums),
        shares=shares,
        share_count=len(shares),
        bin_of=np.empty(len(sums), dtype=np.int32),
        rows=np.zeros(most_bins, dtype=np.int64),
    )
    _cut_columns(cutting)
    in_parts(lambda first, end: _count_entries(cutting, first, end), cells.rows, cells.width)
    np.cumsum(bins.row_starts, out=bins.row_starts)
    bins.entries = np.empty(bins.row_starts[-1], dtype=np.int32)
    in_parts(lambda first, end: _list_entries(cutting, first, end), cells.rows, 2 * cells.width)
    return bins


def _rare_labels(cells: Cells, sums: ByCell) -> Mask:
    is_rare = np.zeros(len(sums), dtype=bool)
    for column in np.flatnonzero(~cells.is_ordered & (np.diff(cells.starts) > _MOST_LABELS)).tolist():
        first, end = cells.starts[column : column + 2]
        ranked = np.argsort(-sums["balanced_weight"][first : end - 1], kind="stable")
        is_rare[first + ranked[_MOST_LABELS:]] = True
    return is_rare


@KERNELS.entry
def _cut_columns(cutting: _Cutting) -> None:
    bins = cutting.bins
    for column in range(bins.width):
        first = cutting.cells.starts[column]
        missing = cutting.cells.starts[column + 1] - 1
        if bins.is_ordered[column]:
            _cut_at_quantiles(cutting, first, missing)
        else:
            _give_labels_bins(cutting, first, missing)
        _open_bin(cutting, missing)
        _open_bin(cutting, missing)
        bins.starts[column + 1] = bins.count
        commonest = bins.starts[column]
        for cell in range(first, missing + 1):
            own = cutting.bin_of[cell]
            cutting.rows[own] += cutting.sums[cell].rows
            if cutting.rows[own] > cutting.rows[commonest]:
                commonest = own
        bins.commonest[column] = commonest


@kernel
def _open_bin(cutting: _Cutting, cell: int) -> None:
    cutting.bin_of[cell] = cutting.bins.count
    cutting.bins.first_cells[cutting.bins.count] = cell
    cutting.bins.count += 1


@kernel
def _give_labels_bins(cutting: _Cutting, first: int, missing: int) -> None:
    for cell in range(first, missing):
        if not cutting.is_barred[cell]:
            _open_bin(cutting, cell)
    for cell in range(first, missing):
        if cutting.is_barred[cell]:
            cutting.bin_of[cell] = cutting.bins.count


@kernel
def _cut_at_quantiles(cutting: _Cutting, first: int, missing: int) -> None:
    """A bin ends with each value that spans a quantile, and a heavy one has it to itself."""
    heaviest = _HEAVIEST * _total_weight(cutting, first, missing, np.inf)
    total = _total_weight(cutting, first, missing, heaviest)
    are_few = missing - first <= cutting.share_count
    cumulative = 0.0
    passed = 0
    has_ended = True
    for cell in range(first, missing):
        weight = min(cutting.sums[cell].balanced_weight, heaviest)
        cumulative += weight
        before = passed
        while passed < cutting.share_count and cutting.shares[passed] * total * (1 - _ROUNDING) <= cumulative:
            passed += 1
        if are_few or has_ended or (passed > before and weight > total / cutting.share_count):
            _open_bin(cutting, cell)
        cutting.bin_of[cell] = cutting.bins.count - 1
        has_ended = passed > before


@kernel
def _total_weight(cutting: _Cutting, first: int, end: int, heaviest: float) -> float:
    total = 0.0
    for cell in range(first, end):
        total += min(cutting.sums[cell].balanced_weight, heaviest)
    return total


@KERNELS.entry
def _count_entries(cutting: _Cutting, first_row: int, end_row: int) -> None:
    bins = cutting.bins
    for column in range(bins.width):
        commonest = bins.commonest[column]
        for row in range(first_row, end_row):
            bins.row_starts[row + 1] += cutting.bin_of[cutting.cells.by_column[column][row]] != commonest


@KERNELS.entry
def _list_entries(cutting: _Cutting, first_row: int, end_row: int) -> None:
    bins = cutting.bins
    count = bins.row_starts[first_row]
    end = bins.row_starts[end_row]
    for row in range(first_row, end_row):
        for column in range(bins.width):
            entry = cutting.bin_of[cutting.cells.by_column[column][row]]
            if count < end:
                bins.entries[count] = entry
            count += entry != bins.commonest[column]
