"""Edits of a table's columns, each of which returns a new table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.column_values import columns_in, table_of


def nominal(name: str, *labels: str) -> Attribute:
    return Attribute(name, "nominal", labels)


def column(table: Table, name: str) -> Floats:
    return table.values[:, table.header.positions[name]]


def selected(table: Table, names: Sequence[str]) -> Table:
    """These columns in this order, the last of them as the class."""
    return table_of([Column(table.header[name], column(table, name)) for name in names])


def renamed(table: Table, new_names: Mapping[str, str]) -> Table:
    attributes = [replace(old, name=new_names.get(old.name, old.name)) for old in table.attributes]
    return table_of(list(map(Column, attributes, table.values.T)))


def relabelled(table: Table, name: str, new_labels: Mapping[str, str]) -> Table:
    """Map a column's labels to new ones, declared in the mapping's order. An unmapped one becomes missing."""
    attribute = nominal(name, *dict.fromkeys(new_labels.values()))
    old_codes = column(table, name)
    codes = np.full(len(table), np.nan)
    for old, new in new_labels.items():
        codes[old_codes == table.header[name].codes[old]] = attribute.codes[new]
    return _with_column(table, attribute, codes)


def reordered(table: Table, name: str, labels: Sequence[str]) -> Table:
    """Declare just these of a column's labels, in this order."""
    return relabelled(table, name, {label: label for label in labels})


def binned(table: Table, name: str, cuts: Sequence[float], labels: Sequence[str]) -> Table:
    """Make a numeric column nominal. A value that equals a cut goes to the bin below it."""
    numbers = column(table, name)
    bins = np.searchsorted(cuts, numbers, side="left")
    codes = np.where(np.isnan(numbers), np.nan, bins)
    return _with_column(table, nominal(name, *labels), codes)


def _with_column(table: Table, attribute: Attribute, cells: Floats) -> Table:
    columns = columns_in(table)
    columns[table.header.positions[attribute.name]] = Column(attribute, cells)
    return table_of(columns)
