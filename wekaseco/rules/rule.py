"""One rule, with the training rows that it covers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wekaseco.data import Floats
from wekaseco.rules.conditions import Body

ClassCounts = tuple[float, ...]
# By class, a factor for its probability. Empty, it stands for 1 each.
ClassWeights = tuple[float, ...]

MOST_CLASS_WEIGHT = 1e100  # times any count, it is still finite


def read_only(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Conditions in the order learned, and the training weight of each class under every prefix of them.

    `prefix_counts` is a read-only array, whose first row belongs to no condition at all and whose last to the
    whole rule. The rule's prediction follows from these counts and its rule set's estimate.
    """

    conditions: Body
    prefix_counts: Floats

    @property
    def counts(self) -> ClassCounts:
        return tuple(self.prefix_counts[-1].tolist())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rule):
            return NotImplemented
        return self.conditions == other.conditions and np.array_equal(self.prefix_counts, other.prefix_counts)

    def __hash__(self) -> int:
        return hash((self.conditions, self.counts))
