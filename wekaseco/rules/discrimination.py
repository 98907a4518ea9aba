"""How well scores set one class apart: the AUC with its interval, Gini, and Kolmogorov and Smirnov's distance."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.rules.evidence import Z_95, wilson_interval


class Discrimination(NamedTuple):
    """All are NaN without rows on both sides."""

    auc: float = math.nan
    auc_low: float = math.nan
    auc_high: float = math.nan
    gini: float = math.nan
    ks: float = math.nan


def discrimination(
    scores: Floats, positive: Mask, weights: Floats, units: Indexes | None = None
) -> Discrimination:
    """The interval is DeLong's, on the log odds. `units` has for each row the independent draw that it is part of, as
    in Obuchowski's version for clusters; without it, weights are counts of independent rows."""
    _, levels = np.unique(scores, return_inverse=True)
    sides = [positive, ~positive]
    sizes = [float(weights @ side) for side in sides]
    if not all(sizes):
        return Discrimination()
    positives, negatives = (
        np.bincount(levels, weights * side) / size for side, size in zip(sides, sizes, strict=True)
    )
    beaten = negatives.cumsum() - negatives / 2
    beating = 1 - positives.cumsum() + positives / 2
    auc = min(float(positives @ beaten), 1.0)
    influences = np.where(positive, (beaten[levels] - auc) / sizes[0], (beating[levels] - auc) / sizes[1])
    if units is None:
        draws = sizes
        variance = sum(
            weights[side] @ influences[side] ** 2 * _bessel(n) for side, n in zip(sides, draws, strict=True)
        )
    else:
        draws = [len(np.unique(units[side])) for side in sides]
        variance = np.square(np.bincount(units, weights * influences)).sum() * _bessel(min(draws))
    ks = float(np.abs(positives.cumsum() - negatives.cumsum()).max())
    return Discrimination(auc, *_interval(auc, variance, min(draws)), 2 * auc - 1, ks)


def _bessel(count: float) -> float:
    return count / max(count - 1, 1)


def _interval(auc: float, variance: float, fewer: float) -> tuple[float, float]:
    """Where the classes are wholly apart, or one has next to no rows, the variance is no guide. Then the AUC is taken
    for a share of the rarer class's rows, which has the most that it can."""
    if fewer < 2 or not 1e-12 < auc < 1 - 1e-12:
        low, high = wilson_interval(np.array(auc), np.array(fewer))
        return float(low), float(high)
    factor = math.exp(min(Z_95 * math.sqrt(variance) / (auc * (1 - auc)), 100))
    return auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor)
