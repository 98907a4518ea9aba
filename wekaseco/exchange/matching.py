"""New data, matched to a model's header: columns by name and labels by text, whatever their order."""

import os
from collections.abc import Callable, Collection, Set
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.data.labels import TRUTHS, Column, labelled, looked_up, number_of
from wekaseco.exchange.foreign import named_cells, typed_table
from wekaseco.exchange.frame_columns import column_of
from wekaseco.formats.tables.by_name import read_table
from wekaseco.support.errors import DataError, suggestion, warn


def matched(data: Any, header: Header, needed: Collection[str], with_class: bool = False) -> Table:
    """A table of the `needed` attributes and the class, with the header's kinds and its labels first.

    The class column is read only on request, and is all missing if it is absent.
    """
    if isinstance(data, str | os.PathLike):
        data = read_table(data, like=header)
    target = header.class_attribute
    wanted = [a for a in header.attributes if a.name in needed and a is not target]
    table = typed_table(data)
    if table is None:
        cells = named_cells(data, [a.name for a in header.attributes if a is not target])
        rows = len(next(iter(cells.values()), ()))
        table = Table.build(Header((target,), 0), np.full((rows, 1), np.nan))
        present = cells.keys()
    else:
        table.check({*needed, target.name} if with_class else needed)
        if table.header == header:
            return table
        cells = {}
        present = table.header.positions.keys()
    _check_present(wanted, present, table.source)

    def read(trained: Attribute) -> Column:
        if trained.name in cells:
            found = column_of(trained.name, cells[trained.name])
        else:
            position = table.header.positions[trained.name]
            found = Column(table.attributes[position], table.values[:, position])
        column = conformed(found, trained, table.source)
        _warn_of_unseen(column, trained, table.source, is_class=trained is target)
        return column

    attributes = []
    values = np.empty((len(table), len(wanted) + 1), order="F")
    for index, trained in enumerate([*wanted, target]):
        if trained is target and not (with_class and target.name in present):
            attributes.append(target)
            values[:, index] = np.nan
        else:
            attribute, values[:, index] = read(trained)
            attributes.append(attribute)
    return replace(table, header=Header(tuple(attributes), len(wanted), header.relation), values=values)


def _check_present(wanted: list[Attribute], present: Set[str], source: str) -> None:
    if absent := [attribute.name for attribute in wanted if attribute.name not in present]:
        named = ", ".join(map(repr, absent[:10])) + " and more" * (len(absent) > 10)
        near = suggestion(absent[0], present - {attribute.name for attribute in wanted})
        raise DataError(
            f"{source}: the model needs the column{'s' * (len(absent) > 1)} {named}{near}; "
            "columns are matched by name"
        )


def conformed(column: Column, wanted: Attribute, source: str) -> Column:
    """The column as the `wanted` kind. Labels that this lacks follow its own."""
    found, values = column
    if found.kind == wanted.kind and found.labels == wanted.labels:
        return Column(wanted, values)
    if found.kind == "date" and not np.isnan(values).all():
        raise DataError(f"{source}: {wanted.name!r} holds dates, but was {wanted.kind} in training")
    if wanted.is_ordered:
        if found.is_ordered:
            return Column(wanted, values)
        return Column(wanted, _recoded(column, lambda text: _number(text, wanted, source)))
    if found.is_ordered:
        column = labelled(column, wanted, source)
    codes = dict(wanted.codes)
    values = _recoded(column, lambda text: codes.setdefault(_spelling(text, wanted), len(codes)))
    return Column(Attribute(wanted.name, "nominal", tuple(codes)), values)


def _recoded(column: Column, value_of: Callable[[str], float]) -> np.ndarray:
    """Only labels that occur are looked at."""
    labels = column.attribute.labels
    by_code = np.full(len(labels), np.nan)
    for code in np.flatnonzero(np.bincount(column.values[~np.isnan(column.values)].astype(np.intp))):
        by_code[code] = value_of(labels[code])
    return looked_up(by_code, column.values)


def _spelling(text: str, wanted: Attribute) -> str:
    """pandas reads TRUE and true alike as a boolean, which has lost its spelling."""
    if text in TRUTHS and text not in wanted.codes:
        twins = [
            label for label in (text.upper(), text.lower(), f"{TRUTHS[text]:.0f}") if label in wanted.codes
        ]
        return twins[0] if len(twins) == 1 else text
    return text


def _number(text: str, wanted: Attribute, source: str) -> float:
    if wanted.kind == "date":
        try:
            moment = datetime.fromisoformat(text)
            return float(round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))
        except ValueError:
            raise DataError(
                f"{source}: {text!r} in {wanted.name!r} is not an ISO date, such as 2024-03-31"
            ) from None
    if (value := number_of(text)) is None:
        raise DataError(
            f"{source}: {wanted.name!r} was numeric in training, but holds {text!r}; blank or mend that"
        )
    return value


def _warn_of_unseen(column: Column, trained: Attribute, source: str, is_class: bool) -> None:
    if unseen := column.attribute.labels[len(trained.labels) :]:
        rows = np.count_nonzero(column.values >= len(trained.labels))
        examples = ", ".join(map(repr, unseen[:3])) + f" and {len(unseen) - 3} more" * (len(unseen) > 3)
        effect = "which cannot be predicted" if is_class else "which equals no value in any rule"
        warn(
            f"{source}: {rows} {'row has' if rows == 1 else 'rows have'} a label of {trained.name!r} "
            f"not seen in training ({examples}), {effect}"
        )
