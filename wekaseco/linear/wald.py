"""What a fit's terms are worth, by Wald's statistic: about the deviance that would be lost without them."""

import numpy as np

from wekaseco.data import Floats
from wekaseco.linear.newton import Fit


class Wald:
    """On the quadratic model of the loss around the fit, whose terms have this Gram matrix."""

    def __init__(self, fit: Fit, gram: Floats) -> None:
        self._gram = gram
        self._covariance = np.linalg.inv(gram + np.diag(fit.ridges))
        self._coefficients = self._covariance @ (fit.gradient + gram @ fit.coefficients)

    @property
    def worth(self) -> Floats:
        return self._coefficients**2 / self._covariance.diagonal()

    def contrast_worth(self, factors: Floats) -> float:
        """Of this weighted sum of the coefficients."""
        return float((factors @ self._coefficients) ** 2 / (factors @ self._covariance @ factors))

    @property
    def inflations(self) -> Floats:
        """By what factor the other terms inflate each one's variance."""
        return self._covariance.diagonal() * (self._gram.diagonal() - self._gram[0] ** 2 / self._gram[0, 0])
