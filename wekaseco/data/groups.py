"""Rows that belong together, and how far their classes go together."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Table


def group_numbers(values: Floats) -> Indexes:
    """Equal values get one number, counted from 0. Each missing value is a group of its own."""
    is_missing = np.isnan(values)
    numbers = np.empty(len(values), dtype=np.intp)
    distinct, numbers[~is_missing] = np.unique(values[~is_missing], return_inverse=True)
    numbers[is_missing] = len(distinct) + np.arange(np.count_nonzero(is_missing))
    return numbers


def groups_of(table: Table) -> Indexes | None:
    """Each row's group, if the table has a column for that."""
    column = table.column_in("group")
    return None if column is None else group_numbers(column.values)


class Agreement(NamedTuple):
    """How much more often two rows of a group have one class than any two rows do: 0 by chance, and 1 always. That is
    the intraclass correlation, as Fleiss and Cuzick estimate it. `rows` are those that have a mate."""

    correlation: float
    standard_error: float
    rows: int


def agreement(groups: Indexes, classes: Indexes) -> Agreement:
    """Both are codes from 0, by row."""
    sizes = np.bincount(groups)[groups]
    has_mate = sizes > 1
    sizes = sizes[has_mate]
    priors = np.bincount(classes[has_mate]) / max(len(sizes), 1)
    if np.count_nonzero(priors) < 2:
        return Agreement(0.0, np.inf, len(sizes))
    pairs = groups[has_mate] * len(priors) + classes[has_mate]
    _, cells, cell_sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    freedom = np.sum(1 - 1 / sizes)
    disagreement = np.sum(1 - cell_sizes[cells] / sizes) / freedom
    standard_error = np.sqrt(2 * np.sum((1 - 1 / sizes) / sizes)) / freedom
    return Agreement(
        float(1 - disagreement / np.sum(priors * (1 - priors))), float(standard_error), len(sizes)
    )
