"""Columns cut into a few bins, and the sums of residuals and curvatures in each."""

from collections.abc import Set

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.firing import Bits, Firing, is_common, list_rows
from wekaseco.linear.newton import Fit
from wekaseco.search.columns import Cells, Columns
from wekaseco.support.native import (
    WORK_PER_CALL,
    Bools,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("scorecard-bins")

_MOST_LABELS = 4096  # of a column; rarer ones share a bin
_HEAVIEST = 0.005  # the most that a value counts for, so that a mass of zeros does not use up the quantiles
_TAILS = 0.5 ** np.arange(1, 6)  # further cuts in the outermost bins, where rare classes often lie


class Bins(Struct):
    """A column owns consecutive bins. After those that can be tested come one for all other labels, and one for
    missing values. A row lists its bins, but for each column's commonest, whose sums follow by subtraction."""

    width: int
    count: int
    starts: Int64s  # each column's first bin, and then the number of bins
    is_ordered: Bools  # by column
    first_cells: Int64s  # by bin
    commonest: Int64s  # by column
    row_starts: Int64s
    entries: Int32s


class _Summing(Struct):
    bins: Bins
    bits: Bits
    residuals: Float64s
    curvatures: Float64s
    is_inverted: Bools  # by rule
    listed: Int32s
    histograms: Float64Matrix  # rules × bins, each as a residual and a curvature


def binned(columns: Columns, weights: Floats, quantiles: int, barred: Set[int] = frozenset()) -> Bins:
    """Numbers are cut at quantiles under these row weights. Two labels count as ordered, since a cut parts them. The
    labels whose cells are `barred` are not tested."""
    cells = columns.cells
    is_ordered = cells.is_ordered | np.array([len(a.labels) == 2 for a in columns.attributes], dtype=bool)
    bin_of = np.empty(cells.starts[-1], dtype=np.int32)
    first_cells = []
    starts = [0]
    commonest = []
    entry_count = 0
    shares = np.concatenate([_TAILS[::-1], np.arange(1, quantiles), quantiles - _TAILS]) / quantiles
    for column in range(cells.width):
        start, end = cells.starts[column : column + 2].tolist()
        codes = cells.by_column[column] - start
        cell_weights = np.bincount(codes, weights, end - start)[:-1].astype(np.float64)
        if is_ordered[column]:
            firsts = _quantile_cells(cell_weights, shares)
            own_bins = np.searchsorted(firsts, np.arange(end - start), side="right") - 1
        else:
            firsts = np.sort(np.argsort(-cell_weights, kind="stable")[:_MOST_LABELS])
            firsts = firsts[~np.isin(start + firsts, list(barred))] if barred else firsts
            own_bins = np.full(end - start, len(firsts))
            own_bins[firsts] = np.arange(len(firsts))
        own_bins[-1] = len(firsts) + 1
        rows = np.bincount(own_bins, np.bincount(codes, minlength=end - start))
        bin_of[start:end] = starts[-1] + own_bins
        commonest.append(starts[-1] + rows.argmax())
        entry_count += cells.rows - int(rows.max())
        first_cells += [*(start + firsts).tolist(), end - 1, end - 1]
        starts.append(len(first_cells))
    bins = Bins(
        width=cells.width,
        count=starts[-1],
        starts=np.array(starts, dtype=np.int64),
        is_ordered=is_ordered,
        first_cells=np.array(first_cells, dtype=np.int64),
        commonest=np.array(commonest, dtype=np.int64),
        row_starts=np.zeros(cells.rows + 1, dtype=np.int64),
        entries=np.empty(entry_count + 1, dtype=np.int32),
    )
    step = 1 + WORK_PER_CALL // (cells.width + 1)
    for first_row in range(0, cells.rows, step):
        _list_entries(bins, cells, bin_of, first_row, min(first_row + step, cells.rows))
    return bins


def _quantile_cells(cell_weights: Floats, shares: Floats) -> Indexes:
    """The first cell of each bin. A value that spans a quantile has a bin to itself."""
    if len(cell_weights) <= len(shares):
        return np.arange(len(cell_weights))
    cell_weights = np.minimum(cell_weights, _HEAVIEST * cell_weights.sum())
    cumulative = cell_weights.cumsum()
    at_quantiles = np.searchsorted(cumulative, shares * cumulative[-1])
    is_heavy = cell_weights[at_quantiles] > cumulative[-1] / len(shares)
    firsts = np.unique(np.concatenate([[0], at_quantiles + 1, at_quantiles[is_heavy]]))
    return firsts[firsts < len(cell_weights)]


@KERNELS.entry
def _list_entries(bins: Bins, cells: Cells, bin_of: Int32s, first_row: int, end_row: int) -> None:
    count = bins.row_starts[first_row]
    for row in range(first_row, end_row):
        for column in range(bins.width):
            entry = bin_of[cells.by_row[row][column]]
            bins.entries[count] = entry
            count += entry != bins.commonest[column]
        bins.row_starts[row + 1] = count


def histograms(bins: Bins, firing: Firing, fit: Fit) -> Floats:
    """A row for each rule."""
    sums = np.zeros((firing.count, 2 * bins.count))
    is_inverted = np.empty(firing.count, dtype=bool)
    threads = thread_count(len(bins.entries))
    step = 1 if threads > 1 else 1 + WORK_PER_CALL // (len(bins.entries) + firing.bits.rows)

    def sum_from(first: int) -> None:
        summing = _Summing(
            bins=bins,
            bits=firing.bits,
            residuals=fit.residuals,
            curvatures=fit.curvatures,
            is_inverted=is_inverted,
            listed=np.empty(firing.bits.rows, dtype=np.int32),
            histograms=sums,
        )
        _sum_bins(summing, first, min(first + step, firing.count))

    in_threads(sum_from, range(0, firing.count, step), threads)
    sums[is_inverted] = sums[0] - sums[is_inverted]
    return sums


@KERNELS.entry
def _sum_bins(summing: _Summing, first_rule: int, end_rule: int) -> None:
    bins = summing.bins
    for rule in range(first_rule, end_rule):
        histogram = summing.histograms[rule]
        total_residual = 0.0
        total_curvature = 0.0
        summing.is_inverted[rule] = is_common(summing.bits, rule)
        for at in range(list_rows(summing.bits, rule, summing.is_inverted[rule], summing.listed)):
            row = summing.listed[at]
            residual = summing.residuals[row]
            curvature = summing.curvatures[row]
            total_residual += residual
            total_curvature += curvature
            for entry in range(bins.row_starts[row], bins.row_starts[row + 1]):
                place = 2 * bins.entries[entry]
                histogram[place] += residual
                histogram[place + 1] += curvature
        _fill_commonest(bins, histogram, 0, total_residual)
        _fill_commonest(bins, histogram, 1, total_curvature)


@kernel
def _fill_commonest(bins: Bins, histogram: Float64s, part: int, total: float) -> None:
    for column in range(bins.width):
        rest = total
        for index in range(bins.starts[column], bins.starts[column + 1]):
            rest -= histogram[2 * index + part]
        histogram[2 * bins.commonest[column] + part] = rest
