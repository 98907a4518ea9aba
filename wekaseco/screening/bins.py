"""A column in a few bins, and its information value."""

import numpy as np

from wekaseco.data import Column, Floats, Indexes
from wekaseco.data.target import Classes

_SAMPLED_VALUES = 40_000  # from which the cuts are taken
_RANGES = 10
_LEAST_LABEL_ROWS = 10  # rarer labels share a bin, or any column of many would seem to tell much


def binned(column: Column, count: int) -> Indexes:
    """Each row's label, or which of about that many equally full ranges it is in. Missing values have the bin 0."""
    attribute, values = column
    is_missing = np.isnan(values)
    if not attribute.is_ordered or is_missing.all():
        return np.where(is_missing, 0, values + 1).astype(np.intp)
    return np.where(
        is_missing, 0, 1 + np.searchsorted(_cuts(values[~is_missing], count), values, side="right")
    )


def _cuts(known: Floats, count: int) -> Floats:
    """A value so common that it fills a range has one to itself."""
    distinct, sizes = np.unique(known[:: 1 + len(known) // _SAMPLED_VALUES], return_counts=True)
    if len(distinct) <= count:
        return distinct[1:]
    ranges = (sizes.cumsum() - sizes / 2) * count // sizes.sum()
    return distinct[1:][np.diff(ranges) > 0]


def information_value(column: Column, classes: Classes) -> float:
    """As in Siddiqi's Credit Risk Scorecards, with half a row added to each bin. Of more than two classes, it is the
    mean of each against the rest, by their shares. Every row has a class."""
    bins = binned(column, _RANGES)
    if not column.attribute.is_ordered:
        bins = np.where(np.bincount(bins)[bins] < _LEAST_LABEL_ROWS, bins.max() + 1, bins)
    used = np.bincount(bins) > 0
    bins = (used.cumsum() - 1)[bins]
    count = int(used.sum())
    value = 0.0
    for code in np.flatnonzero(classes.sums):
        is_own = classes.codes == code
        own = np.bincount(bins[is_own], classes.weights[is_own], count)
        rest = np.bincount(bins[~is_own], classes.weights[~is_own], count)
        rows = int(is_own.sum())
        shares = _shares(own, rows), _shares(rest, len(bins) - rows)
        value += classes.sums[code] * np.sum((shares[0] - shares[1]) * np.log(shares[0] / shares[1]))
    return float(value / classes.sums.sum())


def _shares(weights: np.ndarray, rows: int) -> Floats:
    return (weights / weights.sum() * rows + 0.5) / (rows + 0.5 * len(weights))
