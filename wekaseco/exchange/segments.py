"""New rows by the values of one column, which the model need not know."""

from typing import Any

import numpy as np

from wekaseco.data import Column, Header, Indexes
from wekaseco.data.column_values import amounts_of
from wekaseco.data.labels import paired_names
from wekaseco.exchange.foreign import named_cells, typed_table
from wekaseco.exchange.frame_columns import column_of
from wekaseco.exchange.new_data import matched
from wekaseco.formats.tables.text.column import Origin, TextColumn
from wekaseco.formats.tables.text.kinds import read_as_detected
from wekaseco.rules.drift import quantile_edges
from wekaseco.rules.syntax import format_cell, format_value
from wekaseco.support.errors import OptionError, collected_warnings, suggestion

_MOST_GROUPS = 50
_MOST_NUMBERS = 12  # that are each a group; more are cut into ranges
_RANGES = 4


def segments(data: Any, header: Header, name: str) -> dict[str, Indexes]:
    """By each value in words, its rows. Rows without a value are a group too."""
    attribute, values = _column(data, header, name)
    amounts = amounts_of(values, attribute) if attribute.is_ordered else np.full(len(values), np.nan)
    known = amounts[~np.isnan(amounts)]
    groups = {}
    if len(np.unique(known)) > _MOST_NUMBERS:
        cuts = quantile_edges(known, np.ones(len(known)), _RANGES)
        ends = [format_value(cut, attribute) for cut in cuts.tolist()]
        for place, (low, high) in enumerate(zip([None, *ends], [*ends, None], strict=True)):
            text = f"{low} to < {high}" if low and high else f">= {low}" if low else f"< {high}"
            groups[text] = np.flatnonzero(
                (np.searchsorted(cuts, amounts, side="right") == place) & ~np.isnan(amounts)
            )
    is_left = np.isnan(amounts) if groups else np.ones(len(values), dtype=bool)
    distinct = np.unique(values[is_left])
    if not (attribute.is_ordered or attribute.usage.ordered):
        distinct = np.array(
            sorted(distinct, key=lambda code: (code != code, code == code and attribute.labels[int(code)]))
        )
    if len(distinct) > _MOST_GROUPS:
        raise OptionError(
            f"--by: {name!r} has {len(distinct):,} values; pool them into at most {_MOST_GROUPS} groups"
        )
    for value in distinct.tolist():
        groups[format_cell(value, attribute)] = np.flatnonzero(
            np.isnan(values) if value != value else values == value
        )
    return groups


def _column(data: Any, header: Header, name: str) -> Column:
    """One that training had is read as it was then."""
    if name == header.class_attribute.name:
        raise OptionError(
            f"--by: {name!r} is what the model predicts, so its values make no fair groups; name another column"
        )
    typed = typed_table(data)
    cells = {} if typed is not None else named_cells(data, [attribute.name for attribute in header.inputs])
    present = cells.keys() if typed is None else typed.header.positions.keys()
    if (own := paired_names([name], present).get(name)) is None:
        raise OptionError(f"--by: the data has no column {name!r}{suggestion(name, present)}")
    if name in header.positions and header[name].kind != "string":
        with collected_warnings():  # a label that training never saw is just another group
            table = matched(data, header, {name})
        return table.column(table.header.positions[name])
    attribute, values = (
        column_of(own, cells[own]) if typed is None else typed.column(typed.header.positions[own])
    )
    if attribute.kind != "string":
        return Column(attribute, values)
    # A reader keeps the columns that the model does not know as text.
    text = TextColumn(own, attribute.labels, np.nan_to_num(values, nan=-1).astype(np.intp), Origin("--by"))
    mark = next(filter(None, (known.notation.decimal for known in header.attributes)), None)
    return read_as_detected(text, mark, is_class=False, keeps_digits=True)
