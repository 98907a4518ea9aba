"""One column of new data, as the kind and with the labels that it had in training."""

import re
from dataclasses import replace

import numpy as np

from wekaseco.data import Attribute, Floats
from wekaseco.data.labels import BOOLEANS, Column, labelled, looked_up, number_text
from wekaseco.formats.tables.text.column import Origin, TextColumn
from wekaseco.formats.tables.text.kinds import read_as_trained
from wekaseco.formats.tables.text.missing import masked
from wekaseco.formats.tables.text.values import to_date
from wekaseco.support.errors import DataError

_ALL_DIGITS = re.compile("(?:yy|MM(?!M)|dd|HH|mm|ss)+")


def conformed(column: Column, trained: Attribute, source: str) -> Column:
    """Labels that training lacked follow its own."""
    found, values = column
    if found.kind == "date" and trained.kind != "date" and not np.isnan(values).all():
        raise DataError(f"{source}: {trained.name!r} holds dates, but was {trained.kind} in training")
    if not trained.is_ordered:
        return _as_labels(column, trained, source)
    if not found.is_ordered:
        values = _read_text(column, trained, source).values
    elif found.kind == "numeric" and trained.kind == "date":
        values = _numbers_as_dates(values, trained)
    return Column(trained, masked(values, trained))


def _as_labels(column: Column, trained: Attribute, source: str) -> Column:
    if column.attribute.is_ordered:
        column = labelled(column, trained, source)
    if column.attribute.labels == trained.labels:
        return Column(trained, column.values)
    if not all(label in trained.codes for label in column.attribute.labels):
        column = _read_text(column, trained, source)
    codes = dict(trained.codes)
    by_code = [codes.setdefault(label, len(codes)) for label in column.attribute.labels]
    return Column(replace(trained, kind="nominal", labels=tuple(codes)), looked_up(by_code, column.values))


def _read_text(column: Column, trained: Attribute, source: str) -> Column:
    """As the cells of a file would be read. Only labels that occur are looked at."""
    found, values = column
    is_missing = np.isnan(values)
    occurring = np.flatnonzero(np.bincount(values[~is_missing].astype(np.intp)))
    if not len(occurring):
        return Column(trained, values)
    cells = [found.labels[code] for code in occurring]
    if trained.kind == "numeric":
        cells = [number_text(BOOLEANS[cell.lower()]) if cell.lower() in BOOLEANS else cell for cell in cells]
    rows = np.where(is_missing, -1, np.searchsorted(occurring, values))
    text = TextColumn(trained.name, cells, rows, Origin(source), trained)
    default_mark = None if any("," in cell for cell in cells) else "."
    attribute, values = read_as_trained(text, trained.notation.decimal or default_mark)
    return Column(attribute, np.where(is_missing, np.nan, values))


def _numbers_as_dates(numbers: Floats, trained: Attribute) -> Floats:
    """They are milliseconds, unless the training pattern is like yyyyMMdd, which pandas reads as numbers."""
    pattern = trained.written_pattern
    if not _ALL_DIGITS.fullmatch(pattern):
        return numbers
    distinct, rows = np.unique(numbers, return_inverse=True)
    moments = []
    for number in distinct.tolist():
        text = number_text(number)
        is_missing = np.isnan(number) or text in trained.notation.missing
        moments.append(np.nan if is_missing else to_date(text.zfill(len(pattern)), pattern))
    return numbers if None in moments else np.array(moments, dtype=np.float64)[rows]
