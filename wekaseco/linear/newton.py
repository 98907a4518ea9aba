"""Ridge regression over rules under any loss, by Newton's method."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import Loss

TOLERANCE = 0.05  # of deviance; far less than any decision turns on

_INTERCEPT_RIDGE = 1e-200  # only keeps the Hessian invertible
_MOST_STEPS = 30
_MOST_HALVINGS = 20


class Fit(NamedTuple):
    """`ridges` are by coefficient, and `objective` is the deviance with their penalty. The rest is by row."""

    coefficients: Floats
    ridges: Floats
    objective: float
    scores: Floats
    residuals: Floats
    curvatures: Floats


def ridges_for(count: int, ridge: float) -> Floats:
    """They spare the intercept."""
    ridges = np.full(count, ridge)
    ridges[0] = _INTERCEPT_RIDGE
    return ridges


def evaluate(
    firing: Firing, loss: Loss, coefficients: Floats, ridges: Floats, offset: Floats | None = None
) -> Fit:
    scores = loss.link.scores(firing, coefficients, offset)
    deviance, residuals, curvatures = loss.derivatives(scores)
    return Fit(
        coefficients, ridges, deviance + float(ridges @ coefficients**2), scores, residuals, curvatures
    )


def hessian(firing: Firing, fit: Fit) -> Floats:
    return firing.joint_sums(fit.curvatures, range(firing.count)) + np.diag(fit.ridges)


def newton(
    firing: Firing,
    loss: Loss,
    start: Floats,
    ridges: Floats,
    offset: Floats | None = None,
    tolerance: float = TOLERANCE,
) -> Fit:
    """Stops when another step promises less deviance than the tolerance."""
    fit = evaluate(firing, loss, start, ridges, offset)
    curvature = None
    for _ in range(_MOST_STEPS):
        slope = firing.sums(fit.residuals) - ridges * fit.coefficients
        if curvature is not None and slope @ np.linalg.solve(curvature, slope) < tolerance:
            break
        curvature = hessian(firing, fit)
        step = np.linalg.solve(curvature, slope)
        step /= max(1, np.abs(step).max() / loss.link.longest_step)
        for _ in range(_MOST_HALVINGS):
            trial = evaluate(firing, loss, fit.coefficients + step, ridges, offset)
            if trial.objective <= fit.objective:
                break
            step /= 2
        else:
            break
        fit = trial
    return fit
