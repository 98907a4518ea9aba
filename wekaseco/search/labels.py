"""Which columns may get a lookup, and their labels as it is fitted to them."""

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.data.groups import group_numbers, groups_of
from wekaseco.data.witnesses import as_evidence
from wekaseco.linear.credibility import Labels
from wekaseco.screening.groups import group_column, is_named_as_member


def many_labelled(table: Table, fewest: int) -> dict[str, Labels]:
    """The inputs that have at least so many labels, but for those that name people or groups. Rows that seem to belong
    together are one witness, also where nobody has said so."""
    counts = {
        a.name: np.count_nonzero(np.bincount(_codes(table, a.name))[: len(a.labels)])
        for a in table.header.inputs
        if len(a.labels) >= fewest
    }
    names = [name for name, count in counts.items() if count >= fewest and not is_named_as_member(name)]
    if not names:
        return {}
    groups = groups_of(table)
    if groups is None and (column := group_column(table, names)) is not None:
        names = [name for name in names if name != column.attribute.name]
        groups = group_numbers(column.values)
    return {name: labels_of(table, name, groups) for name in names}


def labels_of(table: Table, name: str, groups: Indexes | None) -> Labels:
    """The last code is a blank's."""
    codes = _codes(table, name)
    count = len(table.header[name].labels) + 1
    clusters = None if groups is None else np.unique(groups * count + codes, return_inverse=True)[1]
    return Labels(codes, count, as_evidence(table).weights, clusters)


def _codes(table: Table, name: str) -> Indexes:
    attribute, values = table.column(table.header.positions[name])
    return np.nan_to_num(values, nan=len(attribute.labels)).astype(np.intp)
