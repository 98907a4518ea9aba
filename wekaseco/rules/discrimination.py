"""How well scores set one class apart: the AUC with its interval, Gini, and Kolmogorov and Smirnov's distance."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.rules.evidence import Z_95, wilson_interval

_CERTAIN = 1e-12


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
        parts = [(influences[side], weights[side]) for side in sides]
    else:
        draws = [len(np.unique(units[side])) for side in sides]
        sums = np.bincount(np.unique(units, return_inverse=True)[1], weights * influences)
        parts = [(sums.astype(np.float64), np.ones(len(sums)))]
    ks = float(np.abs(positives.cumsum() - negatives.cumsum()).max())
    return Discrimination(auc, *_interval(auc, parts, min(draws)), 2 * auc - 1, ks)


def _interval(auc: float, parts: list[tuple[Floats, Floats]], fewer: float) -> tuple[float, float]:
    """`parts` are samples of influences, with their counts. Where a few rows make up the variance it is unsure itself,
    which Satterthwaite's degrees of freedom allow for. Where the classes are wholly apart, or one has a single row, it
    is no guide; then the AUC is taken for a share of the rarer class's rows, which varies most."""
    from scipy.special import stdtrit

    if fewer < 2 or not _CERTAIN < auc < 1 - _CERTAIN:
        low, high = wilson_interval(np.array(auc), np.array(fewer))
        return float(low), float(high)
    variance = doubt = 0.0
    for influences, counts in parts:
        squares = float(counts @ influences**2)
        variance += squares * counts.sum() / (counts.sum() - 1)
        doubt += float(counts @ (influences**2 - squares / counts.sum()) ** 2)
    quantile = stdtrit(max(2 * variance**2 / doubt, 1), 0.975) if doubt else Z_95
    factor = math.exp(min(quantile * math.sqrt(variance) / (auc * (1 - auc)), 100))
    return auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor)
