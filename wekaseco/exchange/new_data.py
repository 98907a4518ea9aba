"""New data, matched to a model's header: columns by name and labels by text, whatever their order."""

import os
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Column, Header, Table
from wekaseco.data.labels import label_text, paired_names
from wekaseco.data.roles import check_exposures, weights_in, with_aside
from wekaseco.exchange.foreign import array_names, named_cells, typed_table
from wekaseco.exchange.frame_columns import column_of
from wekaseco.exchange.frames import is_frame
from wekaseco.exchange.new_columns import conformed
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.read_options import NAMED_ROLES
from wekaseco.formats.tables.text.missing import missing_values
from wekaseco.support.errors import DataError, suggestion, warn
from wekaseco.support.messages import listed

_CELLS_SAMPLED = 100


def read_new(data: Any, header: Header) -> Any:
    """A file's path becomes its table, and anything else stays as it is."""
    return read_table(data, like=header) if isinstance(data, str | os.PathLike) else data


def matched(data: Any, header: Header, needed: Collection[str], with_class: bool = False) -> Table:
    """A table of the `needed` attributes and the class, with the header's kinds and its labels first.

    The class column is read only on request, and is all missing if it is absent. Then the rows also get their
    weights, groups and times, from any columns that had those roles in training. They always get their exposures.
    """
    data = read_new(data, header)
    target = header.class_attribute
    wanted = [a for a in header.attributes if a.name in needed and a is not target]
    typed = typed_table(data)
    cells = {} if typed is not None else _cells_by_name(data, header)
    if typed is None:
        rows = len(next(iter(cells.values()), ()))
        table = Table.build(Header((target,), 0), np.full((rows, 1), np.nan))
        present = cells.keys()
    else:
        table = typed
        present = table.header.positions.keys()
    own_names = paired_names(header.positions, present)
    table.check({own_names.get(a.name, a.name) for a in wanted + [target] * with_class})

    def found(trained: Attribute) -> Column:
        name = own_names[trained.name]
        if name in cells:
            return column_of(name, cells[name], codes=trained.notation.missing)
        return table.column(table.header.positions[name])

    if with_class or header.exposure:
        roles = header.in_role(*NAMED_ROLES) if with_class else header.in_role("exposure")
        in_roles = (header.attributes[at] for at in roles)
        table = _with_roles_of(table, [(a, found(a)) for a in in_roles if a.name in own_names])
    if not cells and table.header == header and not any(map(missing_values, wanted)):
        return table
    _check_present(
        [a.name for a in wanted if a.name not in own_names], present - set(own_names.values()), table.source
    )

    if with_class and target.name not in own_names:
        spare = {name: cells[name][:_CELLS_SAMPLED] for name in cells if name not in own_names.values()}
        if complaint := (_class_lookalike(spare, target) if cells else misnamed_class(table, header)):
            warn(f"{table.source}: {complaint}")

    read = [*wanted, target] if with_class and target.name in own_names else wanted
    attributes = [*wanted, target]
    values = np.empty((len(table), len(attributes)), order="F")
    values[:, -1] = np.nan
    for index, column in enumerate(conformed(list(map(found, read)), read, table.source)):
        _warn_of_unseen(column, read[index], table.source, is_class=read[index] is target)
        attributes[index], values[:, index] = column
    return replace(table, header=Header(tuple(attributes), len(wanted), header.relation), values=values)


def _with_roles_of(table: Table, columns: Sequence[tuple[Attribute, Column]]) -> Table:
    """Each column is beside its attribute in training. What the table has of its own comes first."""
    if (group := table.column_in("group")) is not None:
        table = with_aside(table, group, "group")
    for trained, column in columns:
        role = trained.usage.role
        column = conformed([column], [trained], table.source)[0]
        if role == "exposure":
            check_exposures(column, table.source)
        if role != "weight":
            table = replace(table, aside=(*table.aside, column))
        elif (table.weights == 1).all():
            table = replace(table, weights=weights_in(column, table.source))
    return table


def misnamed_class(table: Table, header: Header) -> str | None:
    """What to tell the user, if the table lacks the class but has a column that looks like it."""
    own_names = paired_names(header.positions, table.header.positions)
    if header.class_attribute.name in own_names:
        return None
    spare = {a.name: a.labels[:_CELLS_SAMPLED] for a in table.attributes if a.name not in own_names.values()}
    return _class_lookalike(spare, header.class_attribute)


def _class_lookalike(spare: Mapping[str, Any], target: Attribute) -> str | None:
    """By its name, or else by holding the classes. `spare` has some cells of each column that the model lacks."""

    def holds_classes(cells: Any) -> bool:
        labels = set(map(label_text, cells)) - {"nan", "None", "<NA>"}
        return len(labels) > 1 and labels <= set(target.labels)

    near = suggestion(target.name, spare)
    holding = next(
        (f" (did you mean {name!r}?)" for name, cells in spare.items() if holds_classes(cells)), ""
    )
    if not (near or holding):
        return None
    return f"there is no column {target.name!r}{near or holding}, so no row has a class; if that is it, rename it"


def goes_by_position(names: Sequence[str], features: Sequence[str]) -> bool:
    """Whether a frame with these names, or the training data with those, has no names but its positions."""
    if set(features) <= set(names):
        return False
    if _are_positions(names):
        return len(names) == len(features) or set(names).isdisjoint(features)
    had_no_names = _are_positions(features) or list(features) == array_names(len(features))
    return had_no_names and set(names).isdisjoint(features)


def _are_positions(names: Sequence[str]) -> bool:
    return all(name == str(position) for position, name in enumerate(names))


def _cells_by_name(data: Any, header: Header) -> dict[str, Any]:
    features = [a.name for a in header.attributes if a is not header.class_attribute]
    cells = named_cells(data, features)
    if not (is_frame(data) and goes_by_position(list(cells), features)):
        return cells
    if len(cells) != len(features):
        raise DataError(f"the data has {len(cells)} columns, but the model was learned from {len(features)}")
    return dict(zip(features, cells.values(), strict=True))


def _check_present(absent: list[str], spare: Set[str], source: str) -> None:
    if absent:
        named = ", ".join(map(repr, absent[:10])) + " and more" * (len(absent) > 10)
        near = suggestion(absent[0], spare)
        raise DataError(
            f"{source}: the model needs the column{'s' * (len(absent) > 1)} {named}{near}; "
            "columns are matched by name"
        )


def _warn_of_unseen(column: Column, trained: Attribute, source: str, is_class: bool) -> None:
    if unseen := column.attribute.labels[len(trained.labels) :]:
        rows = np.count_nonzero(column.values >= len(trained.labels))
        examples = listed(list(map(repr, unseen)), 3)
        effect = "which cannot be predicted" if is_class else "which equals no value in any rule"
        warn(
            f"{source}: {rows} {'row has' if rows == 1 else 'rows have'} a label of {trained.name!r} "
            f"not seen in training ({examples}), {effect}"
        )
