"""The columns' possible slopes. In the search a slope is a *ramp*, which rises evenly from one round knot to another.
A missing value counts as the median."""

import math
from collections.abc import Collection

import numpy as np

from wekaseco.learners.scorecard.bins import Bins, ByCell
from wekaseco.learners.scorecard.config import Constants
from wekaseco.search.columns import Cells
from wekaseco.support.native import Bools, Float64Matrix, Float64s, Int64s, Kernels, Struct, kernel

KERNELS = Kernels("scorecard-ramps")

TOP_GRADE = 255

_COARSE_KNOTS = 6
_FINE_KNOTS = 30
MOST_KNOTS = _COARSE_KNOTS + _FINE_KNOTS + 2

_FEWEST_VALUES = 3
_OUTER_REACH = 0.1  # the share of the span by which an outer knot may move out, to be round
_LARGEST = 1e15  # beyond, a double cannot count units
_FINEST = 1e-9  # of a span, as a share of its values
_DIGITS = 15  # of a round number
_LEAST_EXPONENT = -22  # of ten, whose inverse a double holds exactly


class Ramps(Struct):
    """A column has no knots if it may not slope, or if its values are too few, too large or too close."""

    full_height: float
    longest_column: int = 0  # in bins, of those with knots
    counts: Int64s  # by column
    knots: Float64Matrix  # columns × knots, which ascend
    surcharges: Float64Matrix  # likewise, in conditions
    medians: Float64s  # by column
    by_bin: Float64s  # its mean value, from 0 at the first knot to 1 at the last


class _Knotting(Struct):
    ramps: Ramps
    bins: Bins
    cells: Cells
    sums: ByCell
    may_slope: Bools
    outer_share: float
    surcharges: Float64s  # at an end, of the roundest few, and of the others


def ramps_of(cells: Cells, sums: ByCell, bins: Bins, sloping: Collection[int], constants: Constants) -> Ramps:
    ramps = Ramps(
        full_height=constants.slope_height,
        counts=np.zeros(cells.width, dtype=np.int64),
        knots=np.zeros((cells.width, MOST_KNOTS)),
        surcharges=np.zeros((cells.width, MOST_KNOTS)),
        medians=np.zeros(cells.width),
        by_bin=np.zeros(bins.count),
    )
    may_slope = np.zeros(cells.width, dtype=bool)
    may_slope[list(sloping)] = True
    _find_ramps(
        _Knotting(
            ramps=ramps,
            bins=bins,
            cells=cells,
            sums=sums,
            may_slope=may_slope,
            outer_share=constants.outer_bins,
            surcharges=np.array(constants.knot_surcharges, dtype=np.float64),
        )
    )
    return ramps


@kernel
def height(ramps: Ramps, column: int, low: int, high: int) -> float:
    """Of the ramp between these knots, with a coefficient of 1. So the ridge is the prior of a random walk: it holds
    a steep slope more than a gentle one, and nothing is gained by cutting one in two."""
    return ramps.full_height * math.sqrt((high - low) / (ramps.counts[column] - 1))


@kernel
def knot_place(ramps: Ramps, column: int, knot: int) -> float:
    """From 0 for the first to 1 for the last."""
    return _place(ramps, column, ramps.knots[column][knot])


@kernel
def _place(ramps: Ramps, column: int, value: float) -> float:
    first = ramps.knots[column][0]
    last = ramps.knots[column][ramps.counts[column] - 1]
    return (min(max(value, first), last) - first) / (last - first)


@KERNELS.entry
def _find_ramps(knotting: _Knotting) -> None:
    for column in range(knotting.bins.width):
        if knotting.may_slope[column]:
            _find_knots(knotting, column)
        if knotting.ramps.counts[column]:
            _find_median(knotting, column)
            _place_bins(knotting, column)


@kernel
def _find_knots(knotting: _Knotting, column: int) -> None:
    """Each is the roundest number between two quantiles, but for those at the ends."""
    bin_count = knotting.bins.starts[column + 1] - 2 - knotting.bins.starts[column]
    outer = int(knotting.outer_share * bin_count)
    first = knotting.bins.starts[column] + outer
    count = bin_count - 2 * outer
    if count < _FEWEST_VALUES:
        return
    least = _first_value(knotting, first)
    most = _first_value(knotting, first + count - 1)
    largest = max(abs(least), abs(most))
    if largest > _LARGEST or most - least < _FINEST * max(largest, 1.0):
        return
    for fineness, parts in ((2, _FINE_KNOTS), (1, _COARSE_KNOTS)):
        for part in range(parts):
            low = _first_value(knotting, first + round(part * (count - 2) / parts))
            high = _first_value(knotting, first + round((part + 1) * (count - 2) / parts))
            if low < high:
                _put_knot(knotting, column, roundest_double(low, high), fineness)
    reach = _OUTER_REACH * (most - least)
    _put_knot(knotting, column, roundest_double(least - reach, least), 0)
    _put_knot(knotting, column, -roundest_double(-most - reach, -most) + 0.0, 0)


@kernel
def _first_value(knotting: _Knotting, index: int) -> float:
    return knotting.cells.values[knotting.bins.first_cells[index]]


@kernel
def _put_knot(knotting: _Knotting, column: int, knot: float, fineness: int) -> None:
    knots = knotting.ramps.knots[column]
    surcharges = knotting.ramps.surcharges[column]
    count = knotting.ramps.counts[column]
    place = 0
    while place < count and knots[place] < knot:
        place += 1
    if place == count or knots[place] != knot:
        for later in range(count, place, -1):
            knots[later] = knots[later - 1]
            surcharges[later] = surcharges[later - 1]
        knotting.ramps.counts[column] += 1
    knots[place] = knot
    surcharges[place] = knotting.surcharges[fineness]


@kernel
def roundest_double(low: float, high: float) -> float:
    """As `round_numbers.roundest`, for numbers of an ordinary size. A table has thousands of knots."""
    if low < 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(top, max(top - _DIGITS, _LEAST_EXPONENT - 1), -1):
        power = 10.0 ** abs(exponent)
        for digit in (5.0, 1.0):
            middle = (low + high) / 2
            nearest = round((middle / power if exponent > 0 else middle * power) / digit)
            for multiple in (nearest * digit, (nearest + 1) * digit):
                number = multiple * power if exponent > 0 else multiple / power
                if low < number <= high:
                    return number
    return high


@kernel
def _find_median(knotting: _Knotting, column: int) -> None:
    cell = knotting.cells.starts[column]
    half = 0.0
    for other in range(cell, knotting.cells.starts[column + 1] - 1):
        half += knotting.sums[other].weight / 2
    below = knotting.sums[cell].weight
    while below < half * (1 - _FINEST):
        cell += 1
        below += knotting.sums[cell].weight
    knotting.ramps.medians[column] = knotting.cells.values[cell]


@kernel
def _place_bins(knotting: _Knotting, column: int) -> None:
    ramps = knotting.ramps
    bins = knotting.bins
    end = bins.starts[column + 1]
    ramps.longest_column = max(ramps.longest_column, end - bins.starts[column])
    for index in range(bins.starts[column], end - 2):
        weight = 0.0
        total = 0.0
        for cell in range(bins.first_cells[index], bins.first_cells[index + 1]):
            weight += knotting.sums[cell].weight
            total += knotting.sums[cell].weight * _place(ramps, column, knotting.cells.values[cell])
        ramps.by_bin[index] = total / weight
    for index in range(end - 2, end):
        ramps.by_bin[index] = _place(ramps, column, ramps.medians[column])
