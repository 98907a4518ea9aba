"""Of columns or labels that say the same, a card uses the plainest."""

from collections.abc import Collection

import numpy as np

from wekaseco.data import Column, Floats, Mask, Table
from wekaseco.learners.scorecard.bins import ByCell
from wekaseco.screening.twins import twins
from wekaseco.search.columns import Columns

_TREND = 0.8  # a correlation
_SAME_ORDER = 0.995  # a correlation of ranks
_LEAST_ROWS = 10  # fewer may be the same rows by chance


def without_twins(table: Table, constrained: Collection[str]) -> Table:
    """A constrained column stays, and else that with the fewest blanks. Then comes a number that the class follows,
    since its cuts are fewer than labels; then labels; and then the earlier."""

    def obscurity(position: int) -> tuple[bool, int, int, int]:
        attribute, values = table.column(position)
        kind = 1 if not attribute.is_ordered else 0 if _is_trend(values, table) else 2
        return attribute.name not in constrained, int(np.isnan(values).sum()), kind, position

    families: dict[int, list[int]] = {}
    for later, first in twins(table, table.header.in_role("input")).items():
        families.setdefault(first, [first]).append(later)
    spare = []
    for kept, *others in (sorted(own, key=obscurity) for own in families.values()):
        free = (other for other in others if table.attributes[other].name not in constrained)
        spare += [other for other in free if _can_stand_for(table.column(kept), table.column(other))]
    return table.without(spare) if spare else table


def _is_trend(values: Floats, table: Table) -> bool:
    """Of three values or more, whether the number, or the commonest class's rate, rises or falls with them."""
    distinct, ranks = np.unique(values, return_inverse=True)
    observed = np.nan_to_num(table.target.observed(int(table.target.sums.argmax())))
    rates = np.bincount(ranks, observed) / np.bincount(ranks)
    if len(distinct) < 3 or not np.ptp(rates):
        return False
    return abs(np.corrcoef(ranks, rates[ranks])[0, 1]) > _TREND


def _can_stand_for(kept: Column, twin: Column) -> bool:
    """Numbers that part the rows alike may yet put them in another order, and so have other cuts."""
    if not (kept.attribute.is_ordered and twin.attribute.is_ordered):
        return True
    own, other = (
        np.unique(values[~np.isnan(kept.values)], return_inverse=True)[1] for _, values in (kept, twin)
    )
    return not (own.any() and other.any()) or abs(np.corrcoef(own, other)[0, 1]) > _SAME_ORDER


def obscure_labels(columns: Columns, sums: ByCell) -> Mask:
    """By cell: the labels whose rows are just those of a shorter label, or of an earlier column's."""
    cells = columns.cells
    is_label = np.repeat(~cells.is_ordered, np.diff(cells.starts))
    is_label[cells.starts[1:] - 1] = False
    labels = np.flatnonzero(is_label & (sums["rows"] >= _LEAST_ROWS))
    _, families, sizes = np.unique(sums["mark"][labels], return_inverse=True, return_counts=True)
    is_obscure = np.zeros(len(sums), dtype=bool)
    for family in np.flatnonzero(sizes > 1).tolist():
        alike = sorted(labels[families == family].tolist(), key=lambda cell: len(columns.label(cell)))
        is_obscure[alike[1:]] = True
    return is_obscure
