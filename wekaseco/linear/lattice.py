"""The whole numbers that are nearest to some coefficients, as the curvature of the loss measures it."""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.ties import TIE, levelled
from wekaseco.support.native import Float64Matrix, Float64s, Int64s, Kernels, Struct, kernel

KERNELS = Kernels("lattice")

_MOST_PASSES = 10


class _Rounding(Struct):
    count: int
    curvature: Float64Matrix
    signs: Int64s
    order: Int64s
    shifts: Float64Matrix  # in that order: how far each later number moves with an earlier one
    wanted: Float64s
    slope: Float64s


class Lattice:
    """Of these terms, of which the first is the intercept. `signs` has 1, −1, or 0 for either."""

    def __init__(self, terms: list[int], curvature: Floats, signs: Indexes) -> None:
        self.terms = terms
        self.covariance = np.linalg.inv(curvature)
        order = np.append(0, 1 + np.argsort(-levelled(curvature.diagonal()[1:]), kind="stable"))
        self._rounding = _Rounding(
            count=len(terms),
            curvature=np.ascontiguousarray(curvature),
            signs=signs.astype(np.int64),
            order=order,
            shifts=np.ascontiguousarray(np.linalg.cholesky(self.covariance[order][:, order]).T),
            wanted=np.empty(len(terms)),
            slope=np.empty(len(terms)),
        )

    def nearest(self, optimum: Floats) -> tuple[Indexes, float]:
        """With the square of their distance."""
        points = np.empty(len(optimum), dtype=np.int64)
        return points, _find_nearest(self._rounding, optimum, points)


@KERNELS.entry
def _find_nearest(rounding: _Rounding, optimum: Float64s, points: Int64s) -> float:
    """Babai's nearest plane: each number is rounded in turn, and those after it make up for the error. The intercept
    matters most, so it is first, and then the rules from the heaviest."""
    for place in range(rounding.count):
        rounding.wanted[place] = optimum[rounding.order[place]]
        rounding.slope[place] = 0.0
    for place in range(rounding.count):
        term = rounding.order[place]
        nearest = round(rounding.wanted[place])
        points[term] = nearest if nearest * rounding.signs[term] >= 0 else 0
        error = (points[term] - rounding.wanted[place]) / rounding.shifts[place][place]
        for later in range(place + 1, rounding.count):
            rounding.wanted[later] += error * rounding.shifts[place][later]
        _tilt(rounding, term, points[term] - optimum[term])
    _descend(rounding, points)
    square = 0.0
    for term in range(rounding.count):
        square += rounding.slope[term] * (points[term] - optimum[term])
    return square


@kernel
def _tilt(rounding: _Rounding, term: int, change: float) -> None:
    for other in range(rounding.count):
        rounding.slope[other] += change * rounding.curvature[term][other]


@kernel
def _descend(rounding: _Rounding, points: Int64s) -> None:
    """Changes single points of rules while that helps."""
    for _ in range(_MOST_PASSES * rounding.count):
        best = 0
        best_saving = 0.0
        for term in range(1, rounding.count):
            saving = 2 * abs(rounding.slope[term]) - rounding.curvature[term][term]
            moved = points[term] + _downhill(rounding, term)
            if saving > best_saving + TIE and moved * rounding.signs[term] >= 0:
                best = term
                best_saving = saving
        if not best:
            return
        step = _downhill(rounding, best)
        points[best] += step
        _tilt(rounding, best, float(step))


@kernel
def _downhill(rounding: _Rounding, term: int) -> int:
    return -1 if rounding.slope[term] > 0 else 1
