"""Ridge logistic regression over rules, for one class against the rest."""

import math
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Floats
from wekaseco.points.firing import Bits, Firing
from wekaseco.support.native import Bools, Float64Matrix, Float64s, Kernels, Struct

KERNELS = Kernels("logistic")

_INTERCEPT_RIDGE = 1e-200  # only keeps the Hessian invertible
_MOST_STEPS = 30
_MOST_HALVINGS = 20
_LONGEST_STEP = 4.0  # in log odds; farther, the quadratic model means nothing
_SMALLEST_PRODUCT = 1e-100


class Outcome(Struct):
    """A class against its rivals, whose own points stand still. That is a two-class problem, since in a softmax
    p = odds / (odds + the rivals' odds)."""

    is_positive: Bools
    weights: Float64s
    rival_odds: Float64s


class _Rows(Struct):
    outcome: Outcome
    bits: Bits
    pattern_odds: Float64Matrix
    odds: Float64s
    residuals: Float64s
    curvatures: Float64s


@dataclass(frozen=True)
class Fit:
    """`loss` is the deviance with the ridge's penalty. By row, `residuals` are w(y − p) and `curvatures` wp(1 − p)."""

    coefficients: Floats
    ridge: float
    loss: float
    odds: Floats
    residuals: Floats
    curvatures: Floats


def ridges(count: int, ridge: float) -> Floats:
    penalties = np.full(count, ridge)
    penalties[0] = _INTERCEPT_RIDGE
    return penalties


def evaluate(firing: Firing, outcome: Outcome, coefficients: Floats, ridge: float) -> Fit:
    odds, residuals, curvatures = np.empty((3, firing.bits.rows))
    rows = _Rows(
        outcome=outcome,
        bits=firing.bits,
        pattern_odds=np.exp(firing.pattern_totals(coefficients)),
        odds=odds,
        residuals=residuals,
        curvatures=curvatures,
    )
    penalty = float(ridges(firing.count, ridge) @ coefficients**2)
    return Fit(coefficients, ridge, _deviance(rows) + penalty, odds, residuals, curvatures)


def hessian(firing: Firing, fit: Fit) -> Floats:
    return firing.joint_sums(fit.curvatures, range(firing.count)) + np.diag(ridges(firing.count, fit.ridge))


def gradient(firing: Firing, fit: Fit) -> Floats:
    return firing.sums(fit.residuals) - ridges(firing.count, fit.ridge) * fit.coefficients


def newton(firing: Firing, outcome: Outcome, start: Floats, ridge: float, tolerance: float) -> Fit:
    """Stops when another step promises less deviance than the tolerance."""
    fit = evaluate(firing, outcome, start, ridge)
    curvature = None
    for _ in range(_MOST_STEPS):
        slope = gradient(firing, fit)
        if curvature is not None and slope @ np.linalg.solve(curvature, slope) < tolerance:
            break
        curvature = hessian(firing, fit)
        step = np.linalg.solve(curvature, slope)
        step /= max(1, np.abs(step).max() / _LONGEST_STEP)
        for _ in range(_MOST_HALVINGS):
            trial = evaluate(firing, outcome, fit.coefficients + step, ridge)
            if trial.loss <= fit.loss:
                break
            step /= 2
        else:
            break
        fit = trial
    return fit


@KERNELS.entry
def _deviance(rows: _Rows) -> float:
    outcome = rows.outcome
    log_likelihood = 0.0
    product = 1.0  # of the likelihoods of rows that weigh 1, which saves most logarithms
    for row in range(rows.bits.rows):
        patterns = rows.bits.by_row[row]
        odds = 1.0
        for byte in range(rows.bits.width):
            odds *= rows.pattern_odds[byte][patterns[byte]]
        share = 1 / (odds + outcome.rival_odds[row])
        p = odds * share
        q = outcome.rival_odds[row] * share
        weight = outcome.weights[row]
        is_positive = outcome.is_positive[row]
        rows.odds[row] = odds
        rows.residuals[row] = weight * (q if is_positive else -p)
        rows.curvatures[row] = weight * p * q
        likelihood = p if is_positive else q
        if weight == 1:
            product *= likelihood
        else:
            log_likelihood += weight * math.log(likelihood)
        if product < _SMALLEST_PRODUCT:
            log_likelihood += math.log(product)
            product = 1.0
    return -2 * (log_likelihood + math.log(product))
