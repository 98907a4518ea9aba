"""What is to be predicted, row by row. A model has a total for each *output* of it: each class, or the one number."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from wekaseco.data.arrays import Floats, Indexes, Mask

Sums = TypeVar("Sums", float, Floats)


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` has each row's class as its position among the `count` labels, or -1 where it is missing."""

    codes: Indexes
    count: int
    weights: Floats

    @property
    def is_known(self) -> Mask:
        return self.codes >= 0

    @cached_property
    def sums(self) -> Floats:
        """The total weight of each class."""
        return np.bincount(self.codes + 1, self.weights, self.count + 1)[1:].astype(np.float64)

    @property
    def balanced_weights(self) -> Floats:
        """Row weights under which every class counts alike."""
        return self.weights / self.sums[self.codes]

    @property
    def strata(self) -> Indexes:
        """For whatever only asks which rows have like targets."""
        return self.codes

    def observed(self, output: int) -> Floats:
        return (self.codes == output).astype(np.float64)

    def support(self, weight: Sums, observed_sum: Sums) -> tuple[Sums, Sums]:
        """Of rows with this weight and this weighted sum of `observed`, those that can vouch for a higher total, and
        for a lower one."""
        return observed_sum, weight - observed_sum


@dataclass(frozen=True, eq=False)
class Numbers:
    """`values` has NaN where a row has none. With `exposures`, each is a count or an amount that came about in so
    much time, and a row without any tells nothing. The members mean what they do for classes."""

    values: Floats
    weights: Floats
    exposures: Floats | None = None

    @property
    def is_known(self) -> Mask:
        return ~np.isnan(self.values) & (self.sizes > 0)

    @cached_property
    def sizes(self) -> Floats:
        """The exposures, or 1 for each row."""
        return np.ones(len(self.values)) if self.exposures is None else self.exposures

    @cached_property
    def sums(self) -> Floats:
        return np.array([self.weights @ self.observed(0)])

    @cached_property
    def mean(self) -> float:
        """For each row, or for each unit of exposure."""
        known = self.is_known
        return float(self.weights[known] @ self.values[known] / (self.weights[known] @ self.sizes[known]))

    @cached_property
    def standard_deviation(self) -> float:
        """Of the values or their rates, which must all be known."""
        deviations = self.values / self.sizes - self.mean
        return float(np.sqrt(np.average(deviations**2, weights=self.weights * self.sizes)))

    @property
    def strata(self) -> Indexes:
        """About the quarters of the values, or of their rates."""
        known = self.is_known
        rates = self.values[known] / self.sizes[known]
        strata = np.full(len(known), -1)
        if known.any():
            quartiles = np.unique(np.quantile(rates, (0.25, 0.5, 0.75), method="lower"))
            strata[known] = np.searchsorted(quartiles, rates)
        return strata

    @property
    def balanced_weights(self) -> Floats:
        return self.weights

    def observed(self, output: int) -> Floats:
        """As if all rows had the same exposure: the mean, and by how much each has more than that would give it."""
        return self.values - self.mean * (self.sizes - 1)

    def support(self, weight: Sums, observed_sum: Sums) -> tuple[Sums, Sums]:
        return weight, weight


Target = Classes | Numbers
