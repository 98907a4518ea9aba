"""Numbers and other values in the role of labels."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Table
from wekaseco.data.java_dates import format_date

# In lower case. These mean "missing" in any column of a CSV file.
MISSING_SPELLINGS = frozenset({"", "?", "n/a", "#n/a", "null", "nan", "<na>", "nat", "\\n", "#null!"})


def number_text(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def number_labels(values: Iterable[float], known: Sequence[str] = ()) -> list[str]:
    """Each number as a label, spelled as the first known label that has its value."""
    spellings: dict[float, str] = {}
    for label in known:
        with suppress(ValueError):
            spellings.setdefault(float(label), label)
    return [spellings.get(value) or number_text(value) for value in values]


def as_nominal(table: Table, index: int, known: Sequence[str] = ()) -> Table:
    """The table with one column's values turned into labels."""
    attribute, values, labels = table.attributes[index], table.values, table.attributes[index].labels
    if attribute.is_ordered:
        values = values.copy(order="F")
        present = ~np.isnan(values[:, index])
        distinct, codes = np.unique(values[present, index], return_inverse=True)
        values[present, index] = codes
        if attribute.kind == "date":
            labels = tuple(format_date(moment, attribute.date_pattern) for moment in distinct.tolist())
        else:
            labels = tuple(number_labels(distinct.tolist(), known))
    attributes = list(table.attributes)
    attributes[index] = Attribute(attribute.name, "nominal", labels, weight=attribute.weight)
    return replace(table, header=replace(table.header, attributes=tuple(attributes)), values=values)
