"""How many independent rows a table is worth, whose weights are no counts or whose rows come in groups."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.groups import agreement, groups_of


def as_evidence(table: Table) -> Table:
    """Each row weighs as many independent rows as it is worth."""
    return table if table.worth is None else replace(table, weights=table.weights * table.worth, worth=None)


def witness_weights(table: Table) -> Floats:
    """By class, the weight that one independent row has. So it turns the odds of the evidence into the table's."""
    if table.header.has_numbers:
        return np.array([table.weights.sum() / as_evidence(table).weights.sum()])
    if table.worth is None:
        return np.ones(len(table.header.classes))
    witnesses = as_evidence(table).class_weights()
    return np.divide(table.class_weights(), witnesses, out=np.ones(len(witnesses)), where=witnesses > 0)


class Design:
    """How much less a table's rows tell for coming in groups. That depends on what is asked of them: twenty visits are
    one witness of a patient's sex, and nearly twenty of a reading that varies from visit to visit."""

    def __init__(self, table: Table, groups: Indexes) -> None:
        self._table = table
        self._groups = groups
        counted = table.is_counted
        found = agreement(groups[counted], table.target.strata[counted])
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


def with_worth(table: Table, worth: Floats) -> Table:
    return replace(table, worth=None if (worth == 1).all() else worth)


def _discounted(table: Table, effects: Floats) -> Table:
    return with_worth(table, (1 if table.worth is None else table.worth) / effects)


def for_rules(table: Table, tested: Iterable[str]) -> Table:
    """With the worth that any groups leave its rows, for rules that test these columns."""
    design = Design.of(table)
    return table if design is None else _discounted(table, design.effects_for(tested))


def for_search(table: Table) -> tuple[Table, Floats | None]:
    """With the worth that any groups leave its rows for the input that varies most within them. And by input, how many
    times more a condition must then save, as its evidence is that much less."""
    if (design := Design.of(table)) is None:
        return table, None
    clusterings = [design.clustering(attribute.name) for attribute in table.header.inputs]
    least = design.effects(min(clusterings, default=1.0))
    rows = _discounted(table, least)
    weights = as_evidence(rows).weights
    return rows, np.array([np.average(design.effects(own) / least, weights=weights) for own in clusterings])
