"""From real coefficients to small whole points that predict as well."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.credibility import Effects
from wekaseco.linear.firing import Firing, Grades
from wekaseco.linear.lattice import Lattice
from wekaseco.linear.loss import Loss
from wekaseco.linear.newton import evaluate, newton
from wekaseco.linear.regression import Offsets, Regression
from wekaseco.linear.ties import levelled

_SCALES = (1, 2, 3, 4, 5, 6, 8, 10)  # points to a unit of the link; the fewer, the smaller all points are
_LOSS_SHARE = 0.001  # of the deviance that the rules explain, which rounding may give back
_LEAST_LOSS = 0.5  # allowed in any case, since the data cannot tell so small a difference
_HOPELESS = (
    3  # times what is allowed; a scale that loses more by the quadratic model is not tried on the rows
)
_MOST_UNITS = 24  # of a term that is added alone
_ADDED_RIDGE = np.array([0.2])  # so that such a term gets finite points even if its rows all have one class
_ADDED_TOLERANCE = 1e-9


class Stairs(NamedTuple):
    """A graded term that is rounded its own way: a row has `each` point for each of its `steps` above the `centre`."""

    steps: Grades
    each: int
    centre: int = 0


# For an output and the size of a point: by place, all its graded terms that are not to be rounded as rules are.
Settled = Callable[[int, float], Mapping[int, Stairs]]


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
    optima = {
        output: _Optimum(regression, output, own, (signs or {}).get(output))
        for output, own in regression.identified().items()
        if output in regression.scored or own.any()
    }
    link = regression.loss(regression.scored[0]).link
    deviance = regression.deviance()
    allowance = _LEAST_LOSS + _LOSS_SHARE * (regression.null_deviance - deviance)
    *coarser, finest = _SCALES if kept_scale is None else (kept_scale,)
    for scale in (*coarser, finest):
        point = link.unit / scale
        if scale != finest and sum(own.plain_loss(point) for own in optima.values()) > _HOPELESS * allowance:
            continue
        by_output = {output: np.zeros(1, dtype=np.intp) for output in regression.firings}
        offsets: Offsets = dict.fromkeys(regression.firings)
        for output, optimum in optima.items():
            shift = offset * (output in regression.scored)
            by_output[output], offsets[output] = optimum.rounded(point, shift, settled(output, point))
        if scale == finest:
            break
        rounded_deviance, is_calibrated = regression.judge(
            {output: point * own.astype(np.float64) for output, own in by_output.items()}, offsets
        )
        # An entry that is rounded to 0 fits worse, but is the likelier for it.
        rounded_deviance -= sum(optimum.saved_penalty(point) for optimum in optima.values())
        if rounded_deviance <= deviance + allowance and is_calibrated:
            break
    return WholePoints(scale, by_output)


class _Optimum:
    """One output's real coefficients and lookups, with the quadratic model of the loss around them."""

    def __init__(
        self, regression: Regression, output: int, coefficients: Floats, signs: Indexes | None
    ) -> None:
        fit = regression.current(output)
        self._coefficients = coefficients
        self._firing = regression.firings[output]
        self._lookups = list(regression.lookups[output].values())
        self._row_curvatures = fit.curvatures
        self._curvature = regression.gram(output) + np.diag(fit.ridges)
        self._signs = np.zeros(len(coefficients), dtype=np.intp) if signs is None else signs
        self._rules = self._lattice(np.flatnonzero(self._firing.terms.graded < 0).tolist())

    def _lattice(self, terms: list[int]) -> Lattice:
        return Lattice(terms, self._curvature[terms][:, terms], self._signs[terms])

    def plain_loss(self, point: float) -> float:
        """Of rounding the terms that are not graded."""
        return point**2 * self._rules.nearest(self._coefficients[self._rules.terms] / point)[1]

    def rounded(
        self, point: float, shift: float, settled: Mapping[int, Stairs]
    ) -> tuple[Indexes, Floats | None]:
        """The terms' points, and the rows' offset. That holds the lookups and the `settled` terms, for whose errors the
        others make up."""
        free = [place for place in range(self._firing.count) if place not in settled]
        lattice = self._rules if free == self._rules.terms else self._lattice(free)
        wanted = self._coefficients[free]
        offset = None
        if settled or self._lookups:
            offset = self._on_stairs(settled.values(), point)
            for effects in self._lookups:
                offset += (point * looked_up(effects, point)).take(effects.labels.codes)
            of_settled = self._coefficients.copy()
            of_settled[free] = 0
            errors = self._firing.totals(of_settled, sum((own.by_row for own in self._lookups), -offset))
            wanted += lattice.covariance @ self._firing.sums(self._row_curvatures * errors)[free]
        wanted /= point
        wanted[0] += shift
        points = np.zeros(self._firing.count, dtype=np.intp)
        points[free] = lattice.nearest(wanted)[0]
        return points, offset

    def _on_stairs(self, stairs: Collection[Stairs], point: float) -> Floats:
        """By row."""
        rows = self._firing.rows
        firing = Firing.of([np.ones(rows, dtype=bool)], rows, [own.steps for own in stairs])
        start = -sum(own.each * own.centre for own in stairs)
        return firing.totals(point * np.array([start, *(own.each for own in stairs)], dtype=np.float64))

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

    start = evaluate(firing, loss, np.zeros(1), _ADDED_RIDGE)
    optimum = newton(firing, loss, start, tolerance=_ADDED_TOLERANCE).fit.coefficients[0] / point
    allowed = np.clip(optimum, -_MOST_UNITS * scale * (-1 in signs), _MOST_UNITS * scale * (1 in signs))
    best = min(math.floor(allowed), math.ceil(allowed), key=objective)
    return objective(best) - objective(0), best
