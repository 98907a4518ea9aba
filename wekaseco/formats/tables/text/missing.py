"""Codes for no value, such as -999, where they are no longer text but numbers or dates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.column_values import columns_in, with_columns
from wekaseco.data.labels import looked_up
from wekaseco.formats.tables.text.values import LEADING_ZERO, is_day_first, to_date, to_number


def missing_values(attribute: Attribute) -> list[float]:
    """The numbers or dates that an attribute's codes spell."""
    values = (value_of_code(code, attribute) for code in attribute.notation.missing)
    return sorted({value for value in values if value is not None})


def value_of_code(code: str, attribute: Attribute) -> float | None:
    """A code such as 000 is only text, and spares the number 0."""
    if attribute.kind == "date":
        pattern = attribute.written_pattern
        return to_date(code, pattern, is_day_first(pattern))
    if attribute.kind != "numeric" or LEADING_ZERO.fullmatch(code):
        return None
    marks = ",." if attribute.notation.decimal == "," else ".,"
    return next((value for mark in marks if (value := to_number(code, mark)) is not None), None)


def masked(values: Floats, attribute: Attribute) -> Floats:
    """An ordered column, with NaN in the place of its codes."""
    codes = missing_values(attribute)
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def without_codes(table: Table, codes: Sequence[str]) -> Table:
    """A table whose file declared its types, with these codes taken as missing in every column."""
    return with_columns(table, [_without(column, codes) for column in columns_in(table)])


def _without(column: Column, codes: Sequence[str]) -> Column:
    attribute, values = column
    attribute = replace(attribute, notation=replace(attribute.notation, missing=tuple(codes)))
    if attribute.is_ordered:
        return Column(attribute, masked(values, attribute))
    kept = replace(attribute, labels=tuple(label for label in attribute.labels if label not in codes))
    return Column(kept, looked_up([kept.codes.get(label, np.nan) for label in attribute.labels], values))
