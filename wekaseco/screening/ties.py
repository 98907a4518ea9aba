"""What ties a table's rows together, so that Weka's splits test on nothing really new."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.roles import with_aside
from wekaseco.screening.groups import copied_rows, group_column, is_named_as_group
from wekaseco.support.options import for_shell

TieKind = Literal["new_groups", "later_rows"]

_FILLED_SHARE = 0.8
_COPIED_SHARE = 0.3  # of the rows that a measurement ties, from which copies are the cause


class Tie(NamedTuple):
    """`column` is None for rows that are copies. `table` has the role that makes its splits heed the tie."""

    kind: TieKind
    column: str | None
    table: Table
    is_by_measurement: bool = False

    @property
    def cause(self) -> str:
        if self.kind == "later_rows":
            return f"the model tests the date {self.column!r}, but will be used on later rows than any that it knows"
        if self.column is None:
            return "many rows are exact copies of others"
        return f"rows with the same {self.column!r} belong together"

    @property
    def remedy(self) -> str:
        if self.column is None:
            return "delete the copies, or give --group a column that they share"
        if self.is_by_measurement:
            return f"give --group a column that names them; {self.column!r} would do, but is then no input"
        role = "group" if self.kind == "new_groups" else "time"
        return f"give --{role} {for_shell(self.column)} ({role}= in Python)"


def group_tie(table: Table, names: Collection[str] | None = None) -> Tie | None:
    """Unless the table has groups already. With `names`, the search is a quick one, as in `group_column`."""
    if table.column_in("group"):
        return None
    column = group_column(table, names)
    # Copies of a row share their measurements too, any of which would seem to mark a group.
    is_measurement = column is not None and _is_measurement(column)
    copies = copied_rows(table) if names is None or is_measurement else None
    rival = 0 if column is None else _mated(column.values) * (_COPIED_SHARE if is_measurement else 1)
    if copies is not None and _mated(copies) > rival:
        return Tie("new_groups", None, with_aside(table, Column(Attribute("copies"), copies), "group"))
    if column is None:
        return None
    is_input = column.attribute in table.header.inputs
    return Tie(
        "new_groups", column.attribute.name, with_aside(table, column, "group"), is_measurement and is_input
    )


def _is_measurement(column: Column) -> bool:
    """Or else a name for groups, as are whole numbers that leave few gaps."""
    attribute, values = column
    if attribute.kind != "numeric" or is_named_as_group(attribute):
        return False
    distinct = np.unique(values[np.isfinite(values)])
    return bool((distinct % 1).any() or len(distinct) < _FILLED_SHARE * (distinct[-1] - distinct[0]))


def _mated(values: Floats) -> int:
    """The rows that have the value of an earlier one."""
    known = values[~np.isnan(values)]
    return len(known) - len(np.unique(known))


def time_tie(table: Table, name: str) -> Tie:
    return Tie("later_rows", name, with_aside(table, table.column(table.header.positions[name]), "time"))
