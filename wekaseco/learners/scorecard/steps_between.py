"""The best cut within each of a column's bands. Against all rows it would seem weak, but the steps around it will
adjust."""

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.bins import Bins
from wekaseco.learners.scorecard.pool import Pool, enter_refined, enter_test
from wekaseco.linear.ties import TIE
from wekaseco.search.cell_tests import BELOW
from wekaseco.support.native import Bools, Float64s, Kernels, kernel

KERNELS = Kernels("scorecard-steps")


def propose_steps(pool: Pool, bins: Bins, fitted: int, histogram: Floats, ridge: float) -> None:
    """The pool begins with the `fitted` rules, and the histogram is that of all rows."""
    _propose_steps(pool, bins, fitted, histogram, ridge, np.zeros(bins.count, dtype=bool))


@KERNELS.entry
def _propose_steps(
    pool: Pool, bins: Bins, fitted: int, histogram: Float64s, ridge: float, is_cut: Bools
) -> None:
    for rule in range(fitted):
        column = pool.traits[rule].step_column
        if column >= 0 and not pool.traits[rule].is_slope:
            for part in range(pool.traits[rule].length):
                cell = pool.cells[pool.tests[pool.parts[rule][part]].first]
                index = bins.starts[column]
                while bins.first_cells[index] < cell:
                    index += 1
                is_cut[index] = True
    for column in range(bins.width):
        start = bins.starts[column]
        end = bins.starts[column + 1] - 2
        for index in range(bins.starts[column] + 1, end + 1):
            if is_cut[index] or (index == end and start > bins.starts[column]):
                propose_best_cut(pool, bins, column, histogram, start, index, index, ridge)
                start = index


@kernel
def propose_best_cut(
    pool: Pool, bins: Bins, column: int, histogram: Float64s, start: int, last: int, end: int, ridge: float
) -> None:
    """Among the bins from start to end, of which those from `last` on stay above it."""
    all_residual = 0.0
    all_curvature = ridge
    for index in range(start, end):
        all_residual += histogram[2 * index]
        all_curvature += histogram[2 * index + 1]
    residual = 0.0
    curvature = 0.0
    best_gain = -np.inf
    for index in range(start, last - 1):
        residual += histogram[2 * index]
        curvature += histogram[2 * index + 1]
        share = curvature / all_curvature
        gain = (residual - share * all_residual) ** 2 / (curvature * (1 - share) + ridge)
        if gain > best_gain + TIE:
            best_gain = gain
            pool.cells[pool.cell_count] = bins.first_cells[index + 1]
    if best_gain > -np.inf:
        enter_refined(pool, 0, enter_test(pool, column, BELOW, 0, 1))
