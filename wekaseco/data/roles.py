"""Giving columns the roles that a user names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.times import moments_of
from wekaseco.data.usage import Role
from wekaseco.support.errors import file_error

_SEVERAL: tuple[Role, ...] = ("input", "identifier", "suspect")  # any other role is one column's


def with_roles(table: Table, roles: Mapping[str, Role], lines: Sequence[int] | None = None) -> Table:
    """`roles` are by name, and `lines` the rows' places in their file. A column of weights gives the rows theirs."""
    if not roles:
        return table
    taken = set(roles.values()) - set(_SEVERAL)

    def role_of(attribute: Attribute) -> Role:
        return roles.get(attribute.name, "input" if attribute.usage.role in taken else attribute.usage.role)

    attributes = tuple(_in_role(attribute, role_of(attribute)) for attribute in table.attributes)
    table = replace(table, header=replace(table.header, attributes=attributes))
    for name, role in roles.items():
        column = table.column(table.header.positions[name])
        if role == "weight":
            table = replace(table, weights=weights_in(column, table.source, lines))
        elif role == "exposure":
            check_exposures(column, table.source, lines)
        elif role == "group" and len(table) and np.isnan(column.values).all():
            raise file_error(
                table.source, None, f"the group column {name!r} is blank in every row; name another"
            )
        elif role == "time":
            moments_of(column, table.source)  # so that a column which is no time is refused at once
    return table


def with_aside(table: Table, column: Column, role: Role) -> Table:
    """The same header, with one more column to split the rows by."""
    return replace(table, aside=(Column(_in_role(column.attribute, role), column.values), *table.aside))


def _in_role(attribute: Attribute, role: Role) -> Attribute:
    return (
        attribute
        if attribute.usage.role == role
        else replace(attribute, usage=replace(attribute.usage, role=role))
    )


def weights_in(column: Column, source: str, lines: Sequence[int] | None = None) -> Floats:
    _check_amounts(column, "weight", source, lines)
    return column.values.copy()


def check_exposures(column: Column, source: str, lines: Sequence[int] | None = None) -> None:
    """A blank is allowed, as such a row can still have a predicted rate."""
    known = np.where(np.isnan(column.values), 0, column.values)
    _check_amounts(column._replace(values=known), "exposure", source, lines)


def _check_amounts(column: Column, role: Role, source: str, lines: Sequence[int] | None) -> None:
    attribute, values = column
    if attribute.kind != "numeric":
        cause = f"the {role}s in {attribute.name!r} must be numbers, but it is {attribute.kind}"
        raise file_error(source, None, f"{cause}; name another column, or declare it as numeric")
    if len(wrong := np.flatnonzero(~np.isfinite(values) | (values < 0))):
        row = int(wrong[0])
        found = f"no {role}" if np.isnan(values[row]) else f"the {role} {values[row]:g}"
        cause = f"{'this row' if lines else f'row {row + 1}'} has {found} in {attribute.name!r}"
        raise file_error(
            source, lines[row] if lines else None, f"{cause}; give it a finite number of 0 or more"
        )
