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

    def observed(self, output: int) -> Floats:
        return (self.codes == output).astype(np.float64)

    def support(self, weight: Sums, observed_sum: Sums) -> tuple[Sums, Sums]:
        """Of rows with this weight and this weighted sum of `observed`, those that can vouch for a higher total, and
        for a lower one."""
        return observed_sum, weight - observed_sum


@dataclass(frozen=True, eq=False)
class Numbers:
    """`values` has NaN where a row has none. The members mean what they do for classes."""

    values: Floats
    weights: Floats

    @property
    def is_known(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def sums(self) -> Floats:
        return np.array([np.nansum(self.weights * self.values)])

    @property
    def balanced_weights(self) -> Floats:
        return self.weights

    def observed(self, output: int) -> Floats:
        return self.values

    def support(self, weight: Sums, observed_sum: Sums) -> tuple[Sums, Sums]:
        return weight, weight


Target = Classes | Numbers
