"""New data, matched to a model's header: columns by name and labels by text, whatever their order."""

import os
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.exchange.foreign import named_cells, typed_table
from wekaseco.exchange.frame_columns import Column, column_of, label_text, looked_up, number_in
from wekaseco.formats.tables.by_name import read_table
from wekaseco.support.errors import DataError, suggestion, warn

_TRUTHS = {"True": 1.0, "False": 0.0}


def matched(data: Any, header: Header, needed: Collection[str], with_class: bool = False) -> Table:
    """A table of the `needed` attributes and the class, with the header's kinds and its labels first.

    The class column is read only on request, and is all missing if it is absent.
    """
    if isinstance(data, str | os.PathLike):
        data = read_table(data, like=header)
    target = header.class_attribute
    wanted = [a for a in header.attributes if a.name in needed and a is not target]
    table = typed_table(data)
    if table is not None:
        if table.header == header:
            return table
        found: dict[str, Any] = {
            a.name: Column(a, v) for a, v in zip(table.attributes, table.values.T, strict=True)
        }
        source, rows = table.source, len(table)
    else:
        found = named_cells(data, [a.name for a in header.attributes if a is not target])
        source, rows = "data", len(next(iter(found.values()), ()))
    if absent := [a.name for a in wanted if a.name not in found]:
        raise DataError(
            f"{source}: the model needs the column{'s' * (len(absent) > 1)} {', '.join(map(repr, absent[:10]))}"
            f"{' and more' * (len(absent) > 10)}{suggestion(absent[0], found.keys() - needed)}; "
            "columns are matched by name"
        )
    attributes, values = [], np.empty((rows, len(wanted) + 1), order="F")
    for index, attribute in enumerate([*wanted, target]):
        if attribute is target and not (with_class and target.name in found):
            column = Column(target, np.full(rows, np.nan))
        elif table is None:
            column = _conformed(column_of(attribute.name, found[attribute.name]), attribute, source)
        else:
            column = _conformed(found[attribute.name], attribute, source)
        _warn_of_unseen(column, attribute, source, attribute is target)
        attributes.append(column.attribute)
        values[:, index] = column.values
    weights, sparse = (
        (np.ones(rows), np.zeros(rows, dtype=bool)) if table is None else (table.weights, table.sparse)
    )
    return Table(Header(tuple(attributes), len(wanted), header.relation), values, weights, sparse, source)


def _conformed(column: Column, wanted: Attribute, source: str) -> Column:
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
        column = _numbers_as_labels(column, wanted, source)
    codes = dict(wanted.codes)
    values = _recoded(column, lambda text: codes.setdefault(_spelling(text, wanted), len(codes)))
    return Column(Attribute(wanted.name, "nominal", tuple(codes)), values)


def _recoded(column: Column, value_of: Callable[[str], float]) -> np.ndarray:
    """Only labels that occur are looked at."""
    labels, by_code = column.attribute.labels, np.full(len(column.attribute.labels), np.nan)
    for code in np.flatnonzero(np.bincount(column.values[~np.isnan(column.values)].astype(np.intp))):
        by_code[code] = value_of(labels[code])
    return looked_up(by_code, column.values)


def _spelling(text: str, wanted: Attribute) -> str:
    """pandas reads TRUE and true alike as a boolean, which has lost its spelling."""
    if text in _TRUTHS and text not in wanted.codes:
        twins = [
            label for label in (text.upper(), text.lower(), f"{_TRUTHS[text]:.0f}") if label in wanted.codes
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
    if (value := _TRUTHS.get(text, number_in(text))) is None:
        raise DataError(
            f"{source}: {wanted.name!r} was numeric in training, but holds {text!r}; blank or mend that"
        )
    return value


def _numbers_as_labels(column: Column, wanted: Attribute, source: str) -> Column:
    spellings: dict[float | None, list[str]] = {}
    for label in wanted.labels:
        spellings.setdefault(_TRUTHS.get(label, number_in(label)), []).append(label)
    known = ~np.isnan(column.values)
    numbers, codes = np.unique(column.values[known], return_inverse=True)
    labels = []
    for number in numbers.tolist():
        label, *others = spellings.get(number, [label_text(number)])
        if others:
            raise DataError(
                f"{source}: {number:g} in {wanted.name!r} could be {label!r} or {others[0]!r}; give it as text"
            )
        labels.append(label)
    values = column.values.copy()
    values[known] = codes
    return Column(Attribute(wanted.name, "nominal", tuple(labels)), values)


def _warn_of_unseen(column: Column, trained: Attribute, source: str, is_class: bool) -> None:
    if unseen := column.attribute.labels[len(trained.labels) :]:
        rows = np.count_nonzero(column.values >= len(trained.labels))
        examples = ", ".join(map(repr, unseen[:3])) + f" and {len(unseen) - 3} more" * (len(unseen) > 3)
        effect = "which cannot be predicted" if is_class else "which equals no value in any rule"
        warn(
            f"{source}: {rows} {'row has' if rows == 1 else 'rows have'} a label of {trained.name!r} "
            f"not seen in training ({examples}), {effect}"
        )
