"""Numbers and other values in the role of labels."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.java_dates import format_date
from wekaseco.support.errors import DataError
from wekaseco.support.options import number_in

# In lower case. These mean "missing" in any column of a CSV file.
MISSING_SPELLINGS = frozenset({"", "?", "n/a", "#n/a", "null", "nan", "<na>", "nat", "\\n", "#null!"})
TRUTHS = {"True": 1.0, "False": 0.0}


class Column(NamedTuple):
    attribute: Attribute
    values: Floats


def number_text(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def label_text(value: Any) -> str:
    """1 and 1.0 are the same label."""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def number_of(label: str) -> float | None:
    """The number that a label stands for, if any."""
    return TRUTHS.get(label, number_in(label))


def number_labels(numbers: Iterable[float], trained: Attribute | None, source: str) -> list[str]:
    """Each number as a label: that of the `trained` attribute which stands for it, or else its own text."""
    if trained is None:
        return list(map(number_text, numbers))
    spellings: dict[float | None, list[str]] = {}
    for label in trained.labels:
        spellings.setdefault(number_of(label), []).append(label)
    labels = []
    for number in numbers:
        label, *others = spellings.get(number, [number_text(number)])
        if others:
            raise DataError(
                f"{source}: {number:g} in {trained.name!r} could be {label!r} or {others[0]!r}; "
                "give it as text, spelled as one of them"
            )
        labels.append(label)
    return labels


def labelled(column: Column, trained: Attribute | None, source: str) -> Column:
    """A nominal column of the same values. Numbers are spelled as the `trained` attribute spells them."""
    attribute, values = column
    labels = list(attribute.labels)
    if attribute.is_ordered:
        values = values.copy()
        known = ~np.isnan(values)
        distinct, values[known] = np.unique(values[known], return_inverse=True)
        if attribute.kind == "date":
            labels = [format_date(moment, attribute.date_pattern) for moment in distinct.tolist()]
        else:
            labels = number_labels(distinct.tolist(), trained, source)
    return Column(Attribute(attribute.name, "nominal", tuple(labels), weight=attribute.weight), values)


def as_nominal(table: Table, index: int, trained: Attribute | None = None) -> Table:
    """The table with one column's values turned into labels."""
    if table.attributes[index].kind == "nominal":
        return table
    attributes = list(table.attributes)
    values = table.values.copy(order="F")
    column = Column(attributes[index], values[:, index])
    attributes[index], values[:, index] = labelled(column, trained, table.source)
    return replace(table, header=replace(table.header, attributes=tuple(attributes)), values=values)


def looked_up(by_code: Any, codes: Floats) -> Floats:
    """The entry of each code, and NaN where it is missing."""
    return np.append(by_code, np.nan)[np.where(np.isnan(codes), -1, codes).astype(np.intp)]
