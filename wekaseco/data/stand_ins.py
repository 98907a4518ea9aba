"""Columns with special codes or ordered labels, as the plain columns that stand in for them in a search.

    balance   12  -7   ?  40          balance            12   ?   ?  40
                                      balance (-7)        ?  -7   ?   ?
                                      balance (missing)   ?   ?   ✓   ?
    pain     low  high  none          pain                1   2   0

So no search needs to know of either. A stand-in's own blanks mean nothing, and must not be tested.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column, Header, Table
from wekaseco.data.column_values import amounts_of, columns_in, with_columns
from wekaseco.data.labels import number_text
from wekaseco.data.usage import Usage


class Marker(NamedTuple):
    """A column with one label, for the rows that have this code in another column; or with None, a blank there."""

    column: str
    code: float | None


@dataclass(frozen=True)
class StandIns:
    """`header` is the real one, and `markers` are by their own names."""

    header: Header
    markers: dict[str, Marker]

    @classmethod
    def of(cls, table: Table, marks_blanks: bool = False) -> "StandIns":
        markers: dict[str, Marker] = {}
        for marker in _markers(table, marks_blanks):
            name = f"{marker.column} ({_label(marker)})"
            while name in table.header.positions or name in markers:
                name += "_"
            markers[name] = marker
        return cls(table.header, markers)

    @cached_property
    def are_needed(self) -> bool:
        return any(a.usage.special or a.usage.ordered for a in self._predictors)

    @cached_property
    def _predictors(self) -> list[Attribute]:
        return [self.header.attributes[at] for at in self.header.learnable(with_suspects=True)]

    def applied(self, table: Table) -> Table:
        """The markers come last. Exactly those stand-ins keep `special` codes whose blanks must not be tested."""
        if not self.are_needed:
            return table
        real = {attribute.name for attribute in self._predictors}
        marked = {marker.column for marker in self.markers.values()}
        columns = [_plain(own, marked) if own.attribute.name in real else own for own in columns_in(table)]
        for name, marker in self.markers.items():
            values = table.values[:, table.header.positions[marker.column]]
            usage = self.header[marker.column].usage
            is_marked = np.isnan(values) if marker.code is None else values == marker.code
            attribute = Attribute(name, "nominal", (_label(marker),), usage=usage)
            columns.append(Column(attribute, np.where(is_marked, 0.0, np.nan)))
        return with_columns(table, columns)


def with_code_flags(table: Table) -> Table:
    """For another program's learner, which knows no special codes: one more column for each, true where it stands."""
    columns = columns_in(table)
    for attribute, values in map(table.column, table.header.learnable(with_suspects=True)):
        for code in attribute.usage.special:
            flag = Attribute(f"{attribute.name} is {number_text(code)}", "nominal", ("false", "true"))
            columns.append(Column(flag, (values == code).astype(np.float64)))
    return table if len(columns) == len(table.attributes) else with_columns(table, columns)


def _markers(table: Table, marks_blanks: bool) -> Iterator[Marker]:
    attributes = table.attributes
    coded = (at for at in table.header.learnable(with_suspects=True) if attributes[at].usage.special)
    for attribute, values in map(table.column, coded):
        occurring = [code for code in attribute.usage.special if (values == code).any()]
        yield from (Marker(attribute.name, code) for code in occurring)
        if occurring and marks_blanks and np.isnan(values).any():
            yield Marker(attribute.name, None)


def _label(marker: Marker) -> str:
    return "missing" if marker.code is None else number_text(marker.code)


def _plain(column: Column, marked: set[str]) -> Column:
    attribute, values = column
    usage = attribute.usage
    if usage.ordered:
        ranks = np.where(values < len(attribute.labels), values, np.nan)
        return Column(Attribute(attribute.name, weight=attribute.weight, usage=Usage(usage.role)), ranks)
    if not usage.special:
        return column
    kept = usage if attribute.name in marked else Usage(usage.role)
    return Column(replace(attribute, usage=kept), amounts_of(values, attribute))
