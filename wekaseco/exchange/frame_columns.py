"""One column of a frame or an array, as an attribute and its coded values."""

import re
from datetime import date
from numbers import Number
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Column, Floats
from wekaseco.data.java_dates import iso_pattern
from wekaseco.data.labels import label_text, looked_up
from wekaseco.support.errors import DataError, warn
from wekaseco.support.options import number_in

_NUMBER_TYPES = ("floating", "integer", "mixed-integer-float", "decimal", "empty")
_EXACT_WHOLE_NUMBERS = 2**53


class CellTypeError(DataError, TypeError):
    """scikit-learn's users expect a TypeError for a cell of the wrong type."""


def column_of(name: str, cells: Any, as_labels: bool = False) -> Column:
    """`cells` is an array or a pandas series. `as_labels` makes numbers and dates nominal too."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu" and not as_labels:
        return Column(Attribute(name), cells.astype(np.float64, copy=False))
    import pandas as pd

    series = pd.Series(cells, copy=False)
    if isinstance(series.dtype, pd.ArrowDtype):
        series = series.array.__arrow_array__().to_pandas()
    if isinstance(series.dtype, pd.CategoricalDtype):
        return _nominal(name, series.cat.codes.to_numpy(), list(series.cat.categories))
    kind = pd.api.types.infer_dtype(series, skipna=True)
    if kind.startswith("mixed") and kind not in _NUMBER_TYPES:
        kind = _mixed_kind(name, series.dropna(), as_labels)
    if kind == "boolean":
        return Column(Attribute(name, "nominal", ("False", "True")), _floats(series))
    if kind in ("string", "bytes") or as_labels:
        codes, distinct = pd.factorize(series)
        return _by_value_if_numbers(_nominal(name, codes, list(distinct)))
    if kind in _NUMBER_TYPES:
        return Column(Attribute(name), _floats(series))
    if kind.startswith("date"):
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy("datetime64[ms]")
        values = np.where(np.isnat(moments), np.nan, moments.astype(np.int64))
        # JRip seeds itself from a row's text, so a finer pattern would change its rules.
        pattern = iso_pattern(values, with_milliseconds=False)
        return Column(Attribute(name, "date", date_pattern=pattern), values)
    if kind.startswith("timedelta"):
        return Column(Attribute(name), _floats(pd.to_timedelta(series).dt.total_seconds()))
    raise CellTypeError(f"the column {name!r} holds {kind} values; convert them to numbers, text or dates")


def is_scipys_missing(cell: Any) -> bool:
    """`scipy.io.arff` gives labels as bytes, and leaves the ? of a missing one among them."""
    return isinstance(cell, bytes) and cell == b"?"


def warn_of_values_as_text(attribute: Attribute) -> None:
    """One stray word makes pandas read a whole column of numbers as text. It leaves dates as text unless it is asked,
    and as labels they have no before and after."""
    labels = attribute.labels
    words = [label for label in labels if number_in(label.replace(",", ".")) is None]
    if len(labels) - len(words) > (2 * len(words) if words else 12):
        held = "numbers as text" + (f", and also {words[0]!r}" if words else "")
        converter = "to_numeric"
    elif len(labels) > 12 and all(re.match(r"\d{4}-\d\d-\d\d($|[ T]\d)", label) for label in labels):
        held = "dates as text"
        converter = "to_datetime"
    else:
        return
    warn(
        f"data: the column {attribute.name!r} holds {held}, so it is taken as nominal; "
        f"convert it with pandas.{converter}, or make it categorical if that is meant"
    )


def warn_of_rounding(name: str, cells: Any) -> None:
    """Long identifiers are whole numbers that a float cannot hold."""
    if cells.dtype.kind not in "iu":
        return
    whole = np.asarray(cells.dropna() if hasattr(cells, "dropna") else cells)
    long = whole[(whole > _EXACT_WHOLE_NUMBERS) | (whole < -_EXACT_WHOLE_NUMBERS)].tolist()
    if rounded := next((number for number in long if float(number) != number), None):
        warn(
            f"data: {rounded} in {name!r} has more digits than a number keeps, so it is rounded; "
            "if these are codes, convert them to text"
        )


def _floats(series: Any) -> Floats:
    if series.dtype == object:
        series = series.where(series.notna(), np.nan)
    return series.to_numpy(dtype=np.float64, na_value=np.nan)


def _mixed_kind(name: str, known: Any, as_labels: bool) -> str:
    for cell in known:
        if not isinstance(cell, str | bytes | Number | date | np.bool_):
            raise CellTypeError(
                f"the column {name!r} holds a {type(cell).__name__}: each argument must be a string, a date or a number"
            )
    if not as_labels:
        examples = {type(cell): cell for cell in known}
        raise CellTypeError(
            f"the column {name!r} mixes values such as {' and '.join(map(repr, examples.values()))}; "
            "convert it with pandas.to_numeric, or with astype('category')"
        )
    return "string"


def _nominal(name: str, codes: Any, distinct: list[Any]) -> Column:
    positions: dict[str, int] = {}
    recoded = [
        np.nan if is_scipys_missing(v) else positions.setdefault(label_text(v), len(positions))
        for v in distinct
    ]
    return Column(Attribute(name, "nominal", tuple(positions)), np.array([*recoded, np.nan])[codes])


def _by_value_if_numbers(column: Column) -> Column:
    labels = column.attribute.labels
    if any(number_in(label) is None for label in labels):
        return column
    order = np.argsort([float(label) for label in labels], kind="stable")
    attribute = Attribute(column.attribute.name, "nominal", tuple(labels[code] for code in order))
    return Column(attribute, looked_up(np.argsort(order), column.values))
