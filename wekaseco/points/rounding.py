"""From real coefficients to small whole points that predict as well."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.points.logistic import hessian
from wekaseco.points.regression import Regression

_DOUBLINGS = (1, 2, 3, 4, 5, 6, 8, 10)  # points that double the odds; the fewer, the smaller all points are
_LOSS_SHARE = 0.001  # of the deviance that the rules explain, which rounding may give back
_LEAST_LOSS = 0.5  # allowed in any case, since the data cannot tell so small a difference
_MISCALIBRATION = 0.03  # the share by which the rows expected of a class may differ from its real ones
_MOST_PASSES = 10


@dataclass(frozen=True)
class WholePoints:
    """`by_class` has the start and then each rule's points. The reference class starts at 0."""

    doubling: int
    by_class: dict[int, Indexes]


def whole_points(regression: Regression, signs: Mapping[int, Indexes] | None = None) -> WholePoints:
    """On the coarsest scale that is good enough. `signs` has, like the coefficients, 1, −1, or 0 for either."""
    optima = {code: own.copy() for code, own in regression.coefficients.items()}
    curvatures = {}
    for code, optimum in optima.items():
        optimum[0] -= regression.coefficients[regression.reference][0]
        fit = regression.current(code, regression.outcome(code))
        curvatures[code] = hessian(regression.firings[code], fit)
    deviance = regression.deviance()
    most_deviance = deviance + _LEAST_LOSS + _LOSS_SHARE * (regression.null_deviance - deviance)
    real = regression.class_weights
    for doubling in _DOUBLINGS:
        unit = math.log(2) / doubling
        by_class = {}
        for code, optimum in optima.items():
            own_signs = (signs or {}).get(code, np.zeros(len(optimum), dtype=np.intp))
            by_class[code] = _nearest(optimum / unit, curvatures[code], own_signs)
        rounded_deviance, expected = regression.judge(
            {code: unit * own.astype(np.float64) for code, own in by_class.items()}
        )
        is_calibrated = (np.abs(expected - real) <= _MISCALIBRATION * real + np.sqrt(real) / 4).all()
        if rounded_deviance <= most_deviance and is_calibrated:
            break
    return WholePoints(doubling, by_class)


def _nearest(optimum: Floats, curvature: Floats, signs: Indexes) -> Indexes:
    """Babai's nearest plane: each number is rounded in turn, and those after it make up for the error. The
    intercept matters most, so it is first, and then the rules from the heaviest."""
    order = np.array([0, *(1 + np.argsort(-curvature.diagonal()[1:], kind="stable"))])
    shifts = np.linalg.cholesky(np.linalg.inv(curvature[np.ix_(order, order)]))
    wanted = optimum[order]
    points = np.zeros(len(optimum), dtype=np.intp)
    for place, index in enumerate(order):
        nearest = round(wanted[place])
        points[index] = nearest if nearest * signs[index] >= 0 else 0
        wanted += shifts[:, place] / shifts[place, place] * (points[index] - wanted[place])
    return _descended(points, optimum, curvature, signs)


def _descended(points: Indexes, optimum: Floats, curvature: Floats, signs: Indexes) -> Indexes:
    """Changes single points of rules while that helps."""
    slope = curvature @ (points - optimum)
    for _ in range(_MOST_PASSES * len(points)):
        steps = -np.sign(slope).astype(np.intp)
        savings = np.where((points + steps) * signs >= 0, 2 * np.abs(slope) - curvature.diagonal(), 0)
        savings[0] = 0
        best = savings.argmax()
        if savings[best] <= 0:
            break
        points[best] += steps[best]
        slope += steps[best] * curvature[best]
    return points
