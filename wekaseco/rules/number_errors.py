"""How near predicted numbers come to the actual ones, and how well they rank them."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.data.target import Numbers


class Errors(NamedTuple):
    """Weighted means over the rows, as scikit-learn has them. What is undefined is NaN: `r2` if the actual numbers are
    all equal, and Poisson's `deviance` if one is negative, or a prediction is not positive."""

    r2: float = math.nan
    mae: float = math.nan
    rmse: float = math.nan
    deviance: float = math.nan


def errors(actual: Floats, predicted: Floats, weights: Floats) -> Errors:
    if not weights.any():
        return Errors()
    shares = weights / weights.sum()
    squared = float(shares @ (actual - predicted) ** 2)
    variance = float(shares @ (actual - shares @ actual) ** 2)
    r2 = 1 - squared / variance if np.ptp(actual) and variance else math.nan
    deviance = math.nan
    if actual.min() >= 0 and predicted.min() > 0:
        logs = np.log(np.where(actual > 0, actual, 1)) - np.log(predicted)
        deviance = float(2 * shares @ (actual * logs - actual + predicted))
    return Errors(r2, float(shares @ np.abs(actual - predicted)), math.sqrt(squared), deviance)


def lorenz_curve(target: Numbers, rates: Floats) -> Floats:
    """The cumulative shares of the exposure and of the actual total, from the lowest of the `rates` up. Equal rates are
    one straight piece. They are NaN unless the target is an amount, of which no row has less than none."""
    if not target.values.any() or target.values.min() < 0:
        return np.full((2, 2), np.nan)
    levels = np.unique(rates, return_inverse=True)[1] + 1
    sums = np.cumsum([np.bincount(levels, target.weights * own) for own in (target.sizes, target.values)], 1)
    return sums / sums[:, -1:]


def gini(target: Numbers, rates: Floats) -> float:
    """Twice the area between the Lorenz curve and the diagonal."""
    exposed, found = lorenz_curve(target, rates)
    return float(1 - np.diff(exposed) @ (found[1:] + found[:-1]))
