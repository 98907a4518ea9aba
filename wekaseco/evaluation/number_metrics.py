"""The metrics of a numeric class: Weka's, with R² and the Poisson deviance. Rows count by weight."""

import math
from functools import cached_property

import numpy as np

from wekaseco.data import Floats
from wekaseco.evaluation.curves import ratio
from wekaseco.evaluation.predictions import NumberPredictions
from wekaseco.rules.number_errors import Errors, errors


class NumberMetrics:
    """Figures pooled over all folds. One that is undefined is NaN.

    The arrays have an entry for each row that has a number and a weight, and was given a prediction.
    """

    def __init__(self, predictions: NumberPredictions) -> None:
        is_known = ~np.isnan(predictions.actual)
        is_declined = np.isnan(predictions.predicted)
        scored = is_known & ~is_declined & (predictions.weights > 0)
        self.rows = float(predictions.weights[is_known].sum())
        self.unlabelled = float(predictions.weights[~is_known].sum())
        self.unclassified = float(predictions.weights[is_known & is_declined].sum())
        self.are_counts = bool(predictions.are_counts)
        self.actual = predictions.actual[scored]
        self.predicted = predictions.predicted[scored]
        self.weights = predictions.weights[scored]
        self.exposures = predictions.exposures[scored]
        self._priors = predictions.train_means[predictions.folds[scored]] * self.exposures

    def percent(self, weight: float) -> float:
        return 100 * weight / self.rows if self.rows else math.nan

    @cached_property
    def correlation(self) -> float:
        """Pearson's, from plain sums as in Weka, and so 0 if either side is constant."""
        if not len(self.actual):
            return math.nan
        variances = self._scatter(self.actual, self.actual) * self._scatter(self.predicted, self.predicted)
        return self._scatter(self.actual, self.predicted) / math.sqrt(variances) if variances > 0 else 0.0

    @cached_property
    def mae(self) -> float:
        return self._mean(np.abs(self.predicted - self.actual))

    @cached_property
    def rmse(self) -> float:
        return math.sqrt(self._mean((self.predicted - self.actual) ** 2))

    @cached_property
    def relative_absolute_error(self) -> float:
        """As a percentage of the error of predicting each training set's mean. Weka spreads that error over the
        unclassified rows too."""
        prior_error = ratio(self._sum(np.abs(self._priors - self.actual)), self.rows)
        return float(ratio(100 * self.mae, prior_error))

    @cached_property
    def root_relative_squared_error(self) -> float:
        prior_error = np.sqrt(ratio(self._sum((self._priors - self.actual) ** 2), self.rows))
        return float(ratio(100 * self.rmse, prior_error))

    @property
    def r2(self) -> float:
        return self._errors.r2

    @property
    def deviance(self) -> float:
        return self._errors.deviance if self.are_counts else math.nan

    @cached_property
    def _errors(self) -> Errors:
        """A regressor that declines some rows has none, since leaving those out could flatter it."""
        return Errors() if self.unclassified else errors(self.actual, self.predicted, self.weights)

    def _scatter(self, first: Floats, second: Floats) -> float:
        return self._sum(first * second) - self._sum(first) * self._sum(second) / float(self.weights.sum())

    def _mean(self, values: Floats) -> float:
        return float(ratio(self._sum(values), self.weights.sum()))

    def _sum(self, values: Floats) -> float:
        """Row after row, which gives Weka's last digits."""
        return float(np.cumsum(values * self.weights)[-1]) if len(values) else 0.0
