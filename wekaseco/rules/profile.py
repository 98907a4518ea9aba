"""What the tested columns looked like in training, and noticing new data that is nothing like it."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Table
from wekaseco.data.column_values import amounts_of
from wekaseco.data.java_dates import format_date
from wekaseco.support.errors import warn
from wekaseco.support.messages import listed
from wekaseco.support.threads import in_threads, thread_count

_LEAST_ROWS = 3  # one or two odd rows are a query about them, not a broken file
_LEAST_RISE = 0.1  # in the share of missing values
_LEAST_SHARE_OUTSIDE = 0.05
_LEAST_ODDS_RATIO = 3
_FALSE_ALARMS = 0.001  # how often chance may give so many odd values
_PRINTABLE_DATES = 1e14  # milliseconds from 1970, about 3,000 years

Span = tuple[float, float]


class ColumnProfile(NamedTuple):
    """`span` has the least and the greatest value of an ordered column, if it had any."""

    rows: int
    missing: int
    span: Span | None


Profile = Mapping[str, ColumnProfile]


def profile_of(table: Table, names: Collection[str]) -> Profile:
    columns = list(map(table.column, sorted(table.header.positions[name] for name in names)))
    profiles = in_threads(_profile_of_column, columns, thread_count(len(table) * len(columns)))
    return {column.attribute.name: own for column, own in zip(columns, profiles, strict=True)}


def _profile_of_column(column: Column) -> ColumnProfile:
    attribute, values = column
    span = (
        _span(amounts_of(values, attribute)) if attribute.is_ordered and len(values) else (math.nan, math.nan)
    )
    return ColumnProfile(len(values), _missing_count(values), None if math.isnan(span[0]) else span)


def warn_of_broken_columns(table: Table, names: Collection[str], profile: Profile) -> None:
    """`names` are the tested columns. Where the model has no profile of one, only an empty column stands out."""
    for position in sorted(table.header.positions[name] for name in names):
        attribute = table.attributes[position]
        column = table.values[:, position]
        trained = profile.get(attribute.name)
        missing = _missing_count(column)
        place = f"{table.source}: {attribute.name!r}, which the rules test,"
        if trained is None:
            if missing == len(column) >= _LEAST_ROWS:
                warn(f"{place} is missing in all {missing:,} rows; check that the column is whole")
            continue
        if missing and not trained.missing:
            rows = listed([str(row + 1) for row in np.flatnonzero(np.isnan(column)).tolist()], 5)
            warn(
                f"{place} is missing in {missing:,} of {len(column):,} rows ({rows}), but in none in training, so the "
                "rules have never weighed that; fill it in, or judge those rows by hand"
            )
        elif _is_missing_too_often(missing, len(column), trained):
            warn(
                f"{place} is missing in {missing:,} of {len(column):,} rows, against "
                f"{trained.missing / trained.rows:.0%} in training; check that the column is whole"
            )
        column = amounts_of(column, attribute)
        known = len(column) - _missing_count(column)
        if trained.span and (outside := _outliers(column, known, trained, trained.span)):
            extent = "wholly" if outside == known else f"with {outside:,} of {known:,} values"
            warn(
                f"{place} lies {extent} outside its training range: {_shown(_span(column), attribute)}, against "
                f"{_shown(trained.span, attribute)}; check its unit, decimal mark and codes, or learn again if it "
                "has moved on"
            )


def _missing_count(column: Floats) -> int:
    return int(np.count_nonzero(np.isnan(column)))


def _span(column: Floats) -> Span:
    return float(np.fmin.reduce(column)), float(np.fmax.reduce(column))


def _is_missing_too_often(missing: int, rows: int, trained: ColumnProfile) -> bool:
    if missing < _LEAST_ROWS:
        return False
    share = missing / rows
    expected = (trained.missing + 1) / (trained.rows + 2)  # Laplace's estimate, which is never 0 or 1
    is_far = share * (1 - expected) >= _LEAST_ODDS_RATIO * expected * (1 - share)
    if not is_far or share < min(expected + _LEAST_RISE, 1):
        return False
    return _chernoff_bound(share, expected, rows) < _FALSE_ALARMS


def _chernoff_bound(share: float, expected: float, rows: int) -> float:
    """At most the chance of this share of the rows or more, if each has the `expected` chance."""
    pairs = ((share, expected), (1 - share, 1 - expected))
    return math.exp(-rows * sum(p * math.log(p / q) for p, q in pairs if p))


def _outliers(column: Floats, known: int, trained: ColumnProfile, span: Span) -> int:
    """The values outside the training range, or 0 if chance explains them. Very few must also be further from the
    range than it is wide."""
    least, most = span
    margin = 0.0 if known >= _LEAST_ROWS else most - least
    outside = int(np.count_nonzero((column < least - margin) | (column > most + margin)))
    if outside == known:
        return outside
    share = outside / known
    # The chance that a new value is the least or the greatest so far.
    expected = 2 / (trained.rows - trained.missing + 1)
    if outside < _LEAST_ROWS or share < max(_LEAST_SHARE_OUTSIDE, _LEAST_ODDS_RATIO * expected):
        return 0
    return outside if _chernoff_bound(share, expected, known) < _FALSE_ALARMS else 0


def _shown(span: Span, attribute: Attribute) -> str:
    if attribute.kind == "date" and max(map(abs, span)) < _PRINTABLE_DATES:
        return " to ".join(format_date(moment, "yyyy-MM-dd") for moment in span)
    return "{:g} to {:g}".format(*span)
