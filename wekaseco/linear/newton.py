"""Ridge regression over rules under any loss, by Newton's method."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import Loss
from wekaseco.linear.ties import TIE
from wekaseco.support.native import Float64s, Kernels
from wekaseco.support.timers import timed

KERNELS = Kernels("newton")

TOLERANCE = 0.05  # of deviance; far less than any decision turns on
LAST_TOLERANCE = 1e-4

_INTERCEPT_RIDGE = 1e-200  # only keeps the Hessian invertible
_MOST_STEPS = 30
_MOST_HALVINGS = 20
_SLOWEST_FALL = 0.1  # of what a step promises, from one to the next, while the Hessian is not worked out anew


class Fit(NamedTuple):
    """`ridges` and `gradient` are by coefficient, and the latter has the residuals' sums. The rest is by row."""

    coefficients: Floats
    ridges: Floats
    gradient: Floats
    deviance: float
    scores: Floats
    residuals: Floats
    curvatures: Floats

    @property
    def objective(self) -> float:
        return self.deviance + float(self.ridges @ self.coefficients**2)

    def scaled(self, factor: float) -> "Fit":
        """Once all weights have grown by it."""
        return self._replace(
            gradient=factor * self.gradient,
            deviance=factor * self.deviance,
            residuals=factor * self.residuals,
            curvatures=factor * self.curvatures,
        )


class Solution(NamedTuple):
    """`gram` is the terms' Gram matrix under the fit's curvatures if it `is_exact`, and else under like ones."""

    fit: Fit
    gram: Floats
    is_exact: bool


def ridges_for(count: int, ridge: float) -> Floats:
    """They spare the intercept."""
    return np.array([_INTERCEPT_RIDGE, *[ridge] * (count - 1)])


@timed("refits")
def evaluate(
    firing: Firing, loss: Loss, coefficients: Floats, ridges: Floats, offset: Floats | None = None
) -> Fit:
    scores = loss.link.scores(firing, coefficients, offset)
    deviance, residuals, curvatures = loss.derivatives(scores)
    return Fit(coefficients, ridges, firing.sums(residuals), deviance, scores, residuals, curvatures)


def hessian(firing: Firing, fit: Fit) -> Floats:
    return firing.gram(fit.curvatures) + np.diag(fit.ridges)


@timed("refits")
def newton(
    firing: Firing,
    loss: Loss,
    fit: Fit,
    offset: Floats | None = None,
    tolerance: float = TOLERANCE,
    gram: Floats | None = None,
) -> Solution:
    """From this fit, until another step promises less deviance than the tolerance. Any Gram matrix serves for as long
    as the promises fall quickly, since a new one costs as much as several steps."""
    promised = math.inf
    gram_fit = None  # that at which it was worked out
    for _ in range(_MOST_STEPS):
        last_promised = promised
        if gram is not None:
            step, promised = _step(fit, gram, loss.link.longest_step)
        if gram is None or promised > max(_SLOWEST_FALL * last_promised, tolerance):
            gram = firing.gram(fit.curvatures)
            gram_fit = fit
            step, promised = _step(fit, gram, loss.link.longest_step)
        if promised < tolerance:
            break
        for _ in range(_MOST_HALVINGS):
            trial = evaluate(firing, loss, fit.coefficients + step, fit.ridges, offset)
            if trial.objective <= fit.objective + TIE:
                break
            step /= 2
        else:
            break
        fit = trial
    assert gram is not None
    return Solution(fit, gram, gram_fit is fit)


def _step(fit: Fit, gram: Floats, longest: float) -> tuple[Floats, float]:
    """With the deviance that it promises, before it is cut to the longest."""
    step = fit.gradient - fit.ridges * fit.coefficients
    return step, _solve(gram.flatten(), fit.ridges, step, len(step), longest)


@KERNELS.entry
def _solve(matrix: Float64s, ridges: Float64s, step: Float64s, size: int, longest: float) -> float:
    """Gauss's elimination, which needs no pivoting here. `step` comes in as the slope."""
    promised = 0.0
    for row in range(size):
        own = row * size
        matrix[own + row] = max(matrix[own + row], 0.0) + ridges[row]
        promised += step[row] * step[row] / matrix[own + row]
        for later in range(row + 1, size):
            factor = matrix[own + later] / matrix[own + row]
            step[later] -= factor * step[row]
            for column in range(later, size):
                matrix[later * size + column] -= factor * matrix[own + column]
    length = 0.0
    for row in range(size - 1, -1, -1):
        for later in range(row + 1, size):
            step[row] -= matrix[row * size + later] * step[later]
        step[row] /= matrix[row * size + row]
        length = max(length, abs(step[row]))
    for row in range(size):
        step[row] /= max(1.0, length / longest)
    return promised
