"""The classes that the compact learner tells apart."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.witnesses import as_evidence, witness_weights

# The two classes that are learned when there is a target.
OTHERS, TARGET = range(2)
RARE = 0.25  # of the rows: below this, a class is better told by its rates than by predictions


class Sample(NamedTuple):
    """`classes` and `weights` are by row, and the other arrays by class. No class is without rows. The weights and
    `priors` are those of the evidence, and `population` has the classes' real shares."""

    classes: Indexes
    weights: Floats
    priors: Floats
    costs: Floats  # of an error on a row of the class. None is above 1, so no row counts as more than itself
    supports: Floats  # the least weight of the class under a rule for it
    has_target: bool
    population: Floats
    are_counts: bool

    @property
    def class_count(self) -> int:
        return len(self.priors)


def sample_of(table: Table, class_factors: Floats, supports: Floats, target: int | None) -> Sample:
    """Every row of the table has a class, some weight and some factor."""
    evidence = as_evidence(table)
    units = witness_weights(table)
    class_weights = evidence.class_weights()
    supports = supports / units
    present = np.flatnonzero(class_weights)
    numbers = np.zeros(len(class_weights), dtype=np.intp)
    numbers[present] = (
        np.arange(len(present)) if target is None else np.where(present == target, TARGET, OTHERS)
    )
    sums = np.bincount(numbers, class_weights)
    costs = np.bincount(numbers, class_weights * class_factors * units) / sums
    real_sums = np.bincount(numbers, table.class_weights())
    own_supports = supports[present] if target is None else np.array([0, supports[target]])
    return Sample(
        numbers[table.class_codes],
        evidence.weights,
        sums / sums.sum(),
        costs / costs.max(),
        own_supports,
        target is not None,
        real_sums / real_sums.sum(),
        table.worth is None,
    )
