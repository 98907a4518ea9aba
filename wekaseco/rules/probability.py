"""From class counts to probabilities, after Sulzmann and Fürnkranz."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from wekaseco.data import Floats
from wekaseco.rules.rule import ClassCounts, ClassWeights, Rule
from wekaseco.support.errors import OptionError
from wekaseco.support.options import check_range, number


@dataclass(frozen=True, slots=True)
class Estimate:
    """How class counts become probabilities."""

    name: Literal["naive", "laplace", "m"] = "naive"
    m: float = 0.0
    shrinkage: bool = False

    is_counted: ClassVar[bool] = True

    @property
    def once_counted(self) -> "Estimate":
        return self


NAIVE = Estimate()


def parse_estimate(text: str, shrinkage: bool = False) -> Estimate:
    """The estimate for naive, laplace or m:VALUE."""
    if text == "naive" or text == "laplace":
        return Estimate("naive" if text == "naive" else "laplace", 0.0, bool(shrinkage))
    if not isinstance(text, str) or not text.startswith("m:"):
        raise OptionError(f"the probability estimate is naive, laplace or m:VALUE, such as m:5, not {text!r}")
    m = number(text[2:])
    check_range("m of the probability estimate", m, 0, 1e100)
    return Estimate("m", m, bool(shrinkage))


def estimate_name(estimate: Estimate) -> str:
    """The inverse of `parse_estimate`, shrinkage aside."""
    return f"m:{estimate.m!r}".removesuffix(".0") if estimate.name == "m" else estimate.name


def rule_distributions(
    rules: Sequence[Rule],
    class_counts: ClassCounts,
    estimate: Estimate,
    order: Sequence[int],
    class_weights: ClassWeights = (),
    witness_weights: ClassWeights = (),
) -> Floats:
    """The probabilities that each rule gives to the classes with the codes in `order`."""
    real_counts = np.take(class_counts, order)
    factors = np.take(class_weights, order) if class_weights else np.ones(len(order))
    weighted_counts = real_counts * factors
    units = np.take(witness_weights, order) if witness_weights else np.ones(len(order))
    # The m imagined rows are weighted as the real ones are, so that no weight is evidence.
    m = estimate.m * (weighted_counts.sum() / (real_counts / units).sum())
    smoothing = _Smoothing(replace(estimate, m=m), weighted_counts, units)
    prefixes = np.concatenate([rule.prefix_counts for rule in rules]).take(order, axis=1)
    prefixes *= factors
    lengths = np.array([len(rule.prefix_counts) for rule in rules])
    ends = lengths.cumsum()
    counts = prefixes[ends - 1]
    if not estimate.shrinkage:
        return smoothing(counts, counts.sum(axis=1, keepdims=True))
    totals = prefixes.sum(axis=1, keepdims=True)
    frequencies = _Smoothing(NAIVE, smoothing.priors, units)(counts, totals[ends - 1])
    support = _support(smoothing, prefixes, totals, frequencies.repeat(lengths, axis=0))
    starts = ends - lengths
    unsupported = np.add.reduceat(support, starts) == 0
    if unsupported.any():
        support += unsupported.repeat(lengths, axis=0)
    blended = np.add.reduceat(support * smoothing(prefixes, totals), starts)
    blended /= np.add.reduceat(support, starts)
    return blended / blended.sum(axis=1, keepdims=True)


class _Smoothing:
    """Every estimate adds some imagined rows of each class to the counts. No rows at all give the priors. `units`
    has the weight of one row of each class."""

    def __init__(self, estimate: Estimate, class_counts: Floats, units: Floats) -> None:
        self.units = units
        self.priors = class_counts / class_counts.sum()
        self.added = units * (class_counts > 0) if estimate.name == "laplace" else estimate.m * self.priors
        self.added_total = estimate.m if estimate.name == "m" else self.added.sum()

    def __call__(self, counts: Floats, totals: Floats) -> Floats:
        if totals.all():
            return (counts + self.added) / (totals + self.added_total)
        empty = totals == 0
        return np.where(empty, self.priors, (counts + self.added) / (totals + self.added_total + empty))


def _support(smoothing: _Smoothing, counts: Floats, totals: Floats, frequencies: Floats) -> Floats:
    """How well each prefix predicts a class with one row held out, which is of that class as often as the
    whole rule's rows are."""
    others = np.maximum(totals - counts, 0)
    one_fewer = np.maximum(counts - smoothing.units, 0)
    without_own = smoothing(one_fewer, one_fewer + others)
    without_other = smoothing(counts, counts + np.maximum(others - smoothing.units.mean(), 0))
    return frequencies * without_own + (1 - frequencies) * without_other
