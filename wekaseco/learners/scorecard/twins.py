"""Of columns or labels that say the same, a card uses the plainest."""

from collections.abc import Collection

import numpy as np

from wekaseco.data import Table
from wekaseco.screening.twins import twins
from wekaseco.search.columns import Columns

_LEAST_ROWS = 10  # fewer may be the same rows by chance


def without_twins(table: Table, constrained: Collection[str]) -> Table:
    """A constrained column stays, and else that with the fewest blanks, a number before labels, and the earlier."""

    def obscurity(position: int) -> tuple[bool, int, bool, int]:
        attribute, values = table.column(position)
        has_many_labels = len(attribute.labels) > 2 and not attribute.usage.ordered
        return attribute.name not in constrained, int(np.isnan(values).sum()), has_many_labels, position

    families: dict[int, list[int]] = {}
    for later, first in twins(table, table.header.in_role("input")).items():
        families.setdefault(first, [first]).append(later)
    spare = [position for own in families.values() for position in sorted(own, key=obscurity)[1:]]
    return table.without(spare) if spare else table


def obscure_labels(columns: Columns) -> set[int]:
    """The cells of labels whose rows are just those of a shorter label, or of an earlier column's."""
    marks = np.random.default_rng(0).random(columns.cells.rows)
    alike: dict[float, list[tuple[int, int]]] = {}
    for column, attribute in enumerate(columns.attributes):
        if attribute.is_ordered:
            continue
        known = columns.known_cells(column)
        codes = columns.cells.by_column[column] - known.start
        sums = np.bincount(codes, marks, len(known))
        for code in np.flatnonzero(np.bincount(codes)[: len(known)] >= _LEAST_ROWS).tolist():
            alike.setdefault(sums[code], []).append((len(attribute.labels[code]), known.start + code))
    return {cell for own in alike.values() for _, cell in sorted(own)[1:]}
