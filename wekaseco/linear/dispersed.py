"""Losses for numbers. Their deviance is divided by the dispersion, so that chance saves about 1 with each term, as it
does for classes, and the same prices hold."""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.data.target import Numbers
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import IDENTITY, LOG, ROW_COST, Derivatives, Loss
from wekaseco.linear.newton import Fit, Solution
from wekaseco.linear.regression import OneTotal
from wekaseco.support.threads import in_parts

_LEAST_DISPERSION = 1e-5  # a share of the first, for a target without noise
_LEAST_RIDGE = 1e-8  # a share of all curvature, which keeps the Hessian from looking singular
_OPTIMISM = 2  # the rows that a term uses up, having been chosen among many
_LEAST_FREEDOM = 0.1  # a share of the rows


class NumberLoss(Loss):
    """Of each row's rate, weighted by its exposure. The rates vary, and are so scaled that a coefficient of 1 is large.
    Such a coefficient is one `unit` of the target, or of its logarithm."""

    unit: float

    def __init__(self, target: Numbers, observed: Floats) -> None:
        self.observed = observed
        self.mean = target.mean
        self.weights = target.weights * target.sizes / np.average(target.sizes, weights=target.weights)


class Squared(NumberLoss):
    link = IDENTITY

    def __init__(self, target: Numbers) -> None:
        self.unit = target.standard_deviation
        super().__init__(target, (target.values / target.sizes - target.mean) / self.unit)

    def deviances(self, scores: Floats, rows: Indexes) -> Floats:
        return self.weights[rows] * (self.observed[rows] - scores) ** 2

    def derivatives(self, scores: Floats) -> Derivatives:
        residuals = np.empty(len(scores))

        def deviance(first: int, end: int) -> float:
            errors = self.observed[first:end] - scores[first:end]
            return float(np.multiply(self.weights[first:end], errors, out=residuals[first:end]) @ errors)

        return Derivatives(sum(in_parts(deviance, len(scores), ROW_COST)), residuals, self.weights)


class Poisson(NumberLoss):
    """Wedderburn's quasi-likelihood: it asks only that the variance grows as the mean does, so amounts will do too."""

    link = LOG
    unit = 1.0

    def __init__(self, target: Numbers) -> None:
        super().__init__(target, target.values / target.sizes / target.mean)
        self._logarithms = np.log(np.where(self.observed > 0, self.observed, 1))

    def deviances(self, scores: Floats, rows: Indexes) -> Floats:
        observed = self.observed[rows]
        return 2 * self.weights[rows] * (observed * (self._logarithms[rows] - np.log(scores) - 1) + scores)

    def derivatives(self, scores: Floats) -> Derivatives:
        residuals = np.empty(len(scores))
        curvatures = np.empty(len(scores))

        def deviance(first: int, end: int) -> float:
            weights = self.weights[first:end]
            errors = self.observed[first:end] - scores[first:end]
            np.multiply(weights, errors, out=residuals[first:end])
            np.multiply(weights, scores[first:end], out=curvatures[first:end])
            halves = np.log(scores[first:end])
            halves -= self._logarithms[first:end]
            halves *= self.observed[first:end]
            halves += errors
            return -2 * float(weights @ halves)

        return Derivatives(sum(in_parts(deviance, len(scores), ROW_COST)), residuals, curvatures)


class Dispersed(OneTotal):
    """Each row is as many witnesses as `copies` says."""

    def __init__(self, loss: NumberLoss, copies: Floats) -> None:
        self.number_loss = loss
        super().__init__(loss, copies)
        self.copies = copies
        self.dispersion = 1.0
        self._least_dispersion = 0.0
        self.rescale()
        self._least_dispersion = _LEAST_DISPERSION * self.dispersion

    def trial(self, output: int, firing: Firing, start: Floats, gram: Floats | None = None) -> Solution:
        """The quadratic model may propose an absurd factor, from which Newton's method does not return."""
        while np.abs(start).max() > self.number_loss.link.longest_step and not self._is_sane(firing, start):
            start = start / 2
        return super().trial(output, firing, start, gram)

    def _is_sane(self, firing: Firing, coefficients: Floats) -> bool:
        with np.errstate(all="ignore"):
            scores = self.number_loss.link.scores(firing, coefficients, self.offsets[0])
            return self.number_loss.derivatives(scores).deviance <= self.null_deviance

    def variances(self, fit: Fit) -> Floats:
        return fit.residuals**2 / self.copies

    def rescale(self) -> float:
        """The residuals' squares over the curvatures, which is the sandwich estimate for a term that holds on any rows.
        Unlike Pearson's, it bears tiny exposures, and weights of any kind."""
        fit = self.current(0)
        freedom = max(1 - _OPTIMISM * (len(fit.coefficients) - 0.5) / self.copies.sum(), _LEAST_FREEDOM)
        excess = float(self.variances(fit).sum() / fit.curvatures.sum()) / freedom
        dispersion = max(self.dispersion * excess, self._least_dispersion)
        growth = self.dispersion / dispersion
        self.dispersion = dispersion
        self.number_loss.weights = self.number_loss.weights * growth
        self.null_deviance *= growth
        self._last_fit = {0: fit.scaled(growth)}
        self._grams[0] = growth * self._grams[0]
        self._least_ridge = _LEAST_RIDGE * float(self.number_loss.weights.sum())
        self.set_ridge(self.ridge)
        return growth
