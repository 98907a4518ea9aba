"""The rows from which a round proposes and chooses rules. The real loss, on all rows, then has the last word.

A row that the card predicts well has a small residual and little curvature, and says next to nothing. So of such rows
only a share is drawn, and each counts for as many as it stands for: Fithian and Hastie's local case-control sampling.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats
from wekaseco.data.target import Target
from wekaseco.search.columns import Cells
from wekaseco.support.native import Float64s, Int32Matrix, Int32s, Kernels, Struct
from wekaseco.support.native.hashes import integer_bits, mix, slot_for
from wekaseco.support.threads import in_parts

KERNELS = Kernels("scorecard-sample")

RESIDUAL, WEIGHT, OBSERVED, VARIANCE = range(4)
CURVATURE = -1

_FEWEST_ROWS = 2_500  # of a table that is sampled
_MOST_SHARE = 0.8  # of the rows; a larger sample saves less than it costs
_GOLDEN = (5**0.5 - 1) / 2  # whose multiples spread more evenly than random numbers
_MARKS = 2**40
_MOST_SORTED = 200_000  # rows; more take their lots in the order in which they come


class Sample(NamedTuple):
    """`rows` are places in the table. `values` has a row of each kind above, but for variances where the curvatures
    tell them; the observed values are weighted."""

    rows: NDArray[np.int32]
    cells: NDArray[np.int32]  # columns × rows
    values: Floats


class _Drawing(Struct):
    residuals: Float64s
    curvatures: Float64s
    lots: Float64s
    sure_size: float
    rows: Int32s  # those of each part, from its own first place on


class _Gathering(Struct):
    table_cells: Int32Matrix
    width: int
    rows: Int32s
    cells: Int32Matrix


def row_lots(cells: Cells, target: Target) -> Floats:
    """From 0 to 1, by row. They go by what the rows hold, so that a shuffled table gives the same card."""
    lots = np.empty(cells.rows)
    in_parts(partial(_spread, lots), cells.rows, 4)
    if _FEWEST_ROWS <= cells.rows <= _MOST_SORTED:
        keys = target.weights * _GOLDEN + target.observed(0) + (target.strata if len(target.sums) > 2 else 0)
        _add_marks(cells, keys)
        lots[keys.argsort()] = lots.copy()
    return lots


@KERNELS.entry
def _spread(lots: Float64s, first: int, end: int) -> None:
    for row in range(first, end):
        lots[row] = (row + 1) * _GOLDEN - np.floor((row + 1) * _GOLDEN)


@KERNELS.entry
def _add_marks(cells: Cells, keys: Float64s) -> None:
    for column in range(cells.width):
        for row in range(cells.rows):
            keys[row] += slot_for(mix(integer_bits(cells.by_column[column][row])), _MARKS) * (1 / _MARKS)


def drawn(cells: Cells, lots: Floats, values: list[Floats], sure_size: float, fewest: int) -> Sample:
    """A row is sure to be drawn if its residual or its curvature has that size. A sum of residuals then varies by
    about so much more, as a share of its own variance. The size is lowered if it would give far too few rows."""
    sure_size = min(sure_size, values[CURVATURE].sum() / fewest) if cells.rows >= _FEWEST_ROWS else 0
    rows = _drawn_rows(lots, values, sure_size) if sure_size else None
    if rows is None or len(rows) > _MOST_SHARE * cells.rows:
        return Sample(np.arange(cells.rows, dtype=np.int32), cells.by_column, np.array(values))
    sample = Sample(rows, np.empty((cells.width, len(rows)), np.int32), np.empty((len(values), len(rows))))
    gathering = _Gathering(table_cells=cells.by_column, width=cells.width, rows=rows, cells=sample.cells)

    def gather(first: int, end: int) -> None:
        _gather(gathering, first, end)
        own = sample.values[:, first:end]
        for kind, by_row in enumerate(values):
            own[kind] = by_row.take(rows[first:end])
        own *= np.maximum(sure_size / np.maximum(np.abs(own[RESIDUAL]), own[CURVATURE]), 1)

    in_parts(gather, len(rows), 2 * cells.width + 20)
    return sample


def _drawn_rows(lots: Floats, values: list[Floats], sure_size: float) -> NDArray[np.int32]:
    rows = np.empty(len(values[RESIDUAL]), dtype=np.int32)
    drawing = _Drawing(
        residuals=values[RESIDUAL], curvatures=values[CURVATURE], lots=lots, sure_size=sure_size, rows=rows
    )
    return np.concatenate(in_parts(lambda first, end: rows[first : _draw(drawing, first, end)], len(rows), 4))


@KERNELS.entry
def _draw(drawing: _Drawing, first: int, end: int) -> int:
    """Returns the end of those drawn."""
    count = first
    for row in range(first, end):
        drawing.rows[count] = row
        count += (
            max(abs(drawing.residuals[row]), drawing.curvatures[row]) > drawing.lots[row] * drawing.sure_size
        )
    return count


@KERNELS.entry
def _gather(gathering: _Gathering, first: int, end: int) -> None:
    for column in range(gathering.width):
        for at in range(first, end):
            gathering.cells[column][at] = gathering.table_cells[column][gathering.rows[at]]
