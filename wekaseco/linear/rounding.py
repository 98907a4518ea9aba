"""From real coefficients to small whole points that predict as well."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.credibility import Effects
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import Loss
from wekaseco.linear.newton import evaluate, hessian, newton
from wekaseco.linear.regression import Offsets, Regression
from wekaseco.linear.ties import levelled

_SCALES = (1, 2, 3, 4, 5, 6, 8, 10)  # points to a unit of the link; the fewer, the smaller all points are
_LOSS_SHARE = 0.001  # of the deviance that the rules explain, which rounding may give back
_LEAST_LOSS = 0.5  # allowed in any case, since the data cannot tell so small a difference
_MOST_PASSES = 10
_MOST_UNITS = 24  # of a term that is added alone
_ADDED_RIDGE = np.array([0.2])  # so that such a term gets finite points even if its rows all have one class
_ADDED_TOLERANCE = 1e-9

# For an output and the size of a point: by place, each row's points for the terms that are rounded their own way.
Settled = Callable[[int, float], Mapping[int, Indexes]]


class WholePoints(NamedTuple):
    """`by_output` has the start and then each term's points. `scale` of them make one unit of the link. The
    start of the one output that has terms lacks this `fraction`, which must be made up for elsewhere."""

    scale: float
    by_output: dict[int, Indexes]
    fraction: float = 0.0


def whole_points(
    regression: Regression,
    signs: Mapping[int, Indexes] | None = None,
    kept_scale: float | None = None,
    offset: float = 0.0,
    settled: Settled = lambda output, point: {},
) -> WholePoints:
    """On the coarsest scale that is good enough. `signs` has, like the coefficients, 1, −1, or 0 for either. The
    `offset` is in points, and is added to the scored outputs' starts before they are rounded. `settled` terms get 0."""
    optima = {output: _Optimum(regression, output, own) for output, own in regression.identified().items()}
    link = regression.loss(regression.scored[0]).link
    deviance = regression.deviance()
    most_deviance = deviance + _LEAST_LOSS + _LOSS_SHARE * (regression.null_deviance - deviance)
    for scale in _SCALES if kept_scale is None else (kept_scale,):
        point = link.unit / scale
        by_output = {}
        offsets: Offsets = {}
        for output, optimum in optima.items():
            by_output[output], offsets[output] = optimum.rounded(
                point,
                (signs or {}).get(output),
                offset * (output in regression.scored),
                settled(output, point),
            )
        rounded_deviance, is_calibrated = regression.judge(
            {output: point * own.astype(np.float64) for output, own in by_output.items()}, offsets
        )
        # An entry that is rounded to 0 fits worse, but is the likelier for it.
        rounded_deviance -= sum(optimum.saved_penalty(point) for optimum in optima.values())
        if rounded_deviance <= most_deviance and is_calibrated:
            break
    return WholePoints(scale, by_output)


class _Optimum:
    """One output's real coefficients and lookups, with the quadratic model of the loss around them."""

    def __init__(self, regression: Regression, output: int, coefficients: Floats) -> None:
        fit = regression.current(output)
        self._coefficients = coefficients
        self._firing = regression.firings[output]
        self._lookups = list(regression.lookups[output].values())
        self._row_curvatures = fit.curvatures
        self._curvature = hessian(self._firing, fit)

    def rounded(
        self, point: float, signs: Indexes | None, shift: float, settled: Mapping[int, Indexes]
    ) -> tuple[Indexes, Floats | None]:
        """The terms' points, and the rows' offset. That holds the lookups and the `settled` terms, for whose errors the
        others make up."""
        free = [place for place in range(self._firing.count) if place not in settled]
        curvature = self._curvature[np.ix_(free, free)]
        wanted = self._coefficients[free]
        offset = None
        if settled or self._lookups:
            tables = [looked_up(effects, point)[effects.labels.codes] for effects in self._lookups]
            offset = point * np.add.reduce([*settled.values(), *tables])
            terms = (self._coefficients[place] * self._firing.values(place) for place in settled)
            errors = sum(terms) + sum(effects.by_row for effects in self._lookups) - offset
            wanted += np.linalg.solve(curvature, self._firing.sums(self._row_curvatures * errors)[free])
        wanted /= point
        wanted[0] += shift
        points = np.zeros(self._firing.count, dtype=np.intp)
        points[free] = _nearest(wanted, curvature, (points if signs is None else signs)[free])
        return points, offset

    def saved_penalty(self, point: float) -> float:
        savings = (
            own.ridge * np.sum(own.values**2 - (point * looked_up(own, point)) ** 2) for own in self._lookups
        )
        return float(sum(savings))


def looked_up(effects: Effects, point: float) -> Indexes:
    """By label."""
    return np.rint(levelled(effects.values / point)).astype(np.intp)


def added_points(loss: Loss, rows: int, scale: float, signs: Collection[int]) -> tuple[float, int]:
    """For one more term, which fires on all rows of the loss: how much its best points of these signs change the
    objective, and those points."""
    firing = Firing.always(rows)
    point = loss.link.unit / scale

    def objective(points: int) -> float:
        return evaluate(firing, loss, np.array([point * points]), _ADDED_RIDGE).objective

    optimum = (
        newton(firing, loss, np.zeros(1), _ADDED_RIDGE, tolerance=_ADDED_TOLERANCE).coefficients[0] / point
    )
    allowed = np.clip(optimum, -_MOST_UNITS * scale * (-1 in signs), _MOST_UNITS * scale * (1 in signs))
    best = min(math.floor(allowed), math.ceil(allowed), key=objective)
    return objective(best) - objective(0), best


def _nearest(optimum: Floats, curvature: Floats, signs: Indexes) -> Indexes:
    """Babai's nearest plane: each number is rounded in turn, and those after it make up for the error. The
    intercept matters most, so it is first, and then the rules from the heaviest."""
    order = np.array([0, *(1 + np.argsort(-levelled(curvature.diagonal()[1:]), kind="stable"))])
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
        savings = levelled(2 * np.abs(slope) - curvature.diagonal())
        savings[(points + steps) * signs < 0] = 0
        savings[0] = 0
        best = savings.argmax()
        if savings[best] <= 0:
            break
        points[best] += steps[best]
        slope += steps[best] * curvature[best]
    return points
