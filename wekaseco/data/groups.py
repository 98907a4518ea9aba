"""Rows that belong together, and how far their classes go together."""

from collections.abc import Iterable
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


class Design:
    """How much less a table's rows tell for coming in groups. That depends on what is asked of them: twenty visits are
    one witness of a patient's sex, and nearly twenty of a reading that varies from visit to visit."""

    def __init__(self, table: Table, groups: Indexes) -> None:
        self._table = table
        self._groups = groups
        counted = table.is_counted
        found = agreement(groups[counted], table.class_codes[counted])
        # Where the classes of mates show nothing, as when all are of one class, they may as well be copies.
        correlation = max(found.correlation, 0) if np.isfinite(found.standard_error) else 1.0
        rows = table.weights * counted * (1 if table.worth is None else table.worth)
        self._excess = np.maximum(np.bincount(groups, rows)[groups] - 1, 0) * correlation

    @classmethod
    def of(cls, table: Table) -> "Design | None":
        groups = groups_of(table)
        return None if groups is None else cls(table, groups)

    def effects(self, clustering: float) -> Floats:
        """Kish's design effect, by row, as Scott and Holt have it for a column with this intraclass correlation:
        so many rows tell as much as one independent row."""
        return 1 + self._excess * clustering

    def effects_for(self, names: Iterable[str]) -> Floats:
        """Of rules that test these columns."""
        return self.effects(max(map(self.clustering, names), default=1.0))

    def clustering(self, name: str) -> float:
        """The column's intraclass correlation: of its labels, or of the ranks of its numbers."""
        attribute, values = self._table.column(self._table.header.positions[name])
        codes = np.unique(values, return_inverse=True)[1]
        freedom = len(codes) - self._groups.max() - 1
        if not (codes.any() and freedom):
            return 1.0
        if not attribute.is_ordered:
            return min(max(agreement(self._groups, codes).correlation, 0), 1)
        means = np.bincount(self._groups, codes) / np.bincount(self._groups)
        return max(1 - float(np.sum((codes - means[self._groups]) ** 2) / freedom / codes.var()), 0)
