"""Targets or exposures so far beyond all others that they would decide a card alone."""

from dataclasses import replace

import numpy as np

from wekaseco.data import Column, Floats, Indexes, Table
from wekaseco.support.errors import warn
from wekaseco.support.messages import listed

_GAP = 8  # times as far from the median as the next
_LEAST_OTHERS = 10  # that differ from the median, to show what is usual
_ROWS_FOR_EACH = 500  # more outliers than one in so many are a kind of row, and are learned
_MOST = 20


def outliers(table: Table) -> Indexes:
    return np.union1d(*_of_targets_and_exposures(table))


def _of_targets_and_exposures(table: Table) -> tuple[Indexes, Indexes]:
    """A huge count with an exposure to match is neither, and nor is the wild rate of a tiny exposure."""
    rows = np.flatnonzero(table.is_counted)
    target = table.number_target
    values = target.values[rows]
    sizes = target.sizes[rows]
    huge = _beyond_a_gap(values)
    long = np.setdiff1d(_beyond_a_gap(sizes), huge)
    rate = values.sum() / np.delete(sizes, long).sum()
    is_idle = (sizes[long] > np.median(sizes)) & (_GAP * values[long] < rate * sizes[long])
    return rows[np.intersect1d(huge, _beyond_a_gap(values / sizes))], rows[long[is_idle]]


def _beyond_a_gap(values: Floats) -> Indexes:
    distances = np.abs(values - np.median(values))
    count = min(1 + len(values) // _ROWS_FOR_EACH, _MOST, int(np.count_nonzero(distances)) - _LEAST_OTHERS)
    if count < 1:
        return np.empty(0, dtype=np.intp)
    farthest = np.sort(np.partition(distances, -count - 1)[-count - 1 :])
    gaps = farthest[1:][farthest[1:] > _GAP * farthest[:-1]]
    return np.flatnonzero(distances >= gaps.min(initial=np.inf))


def without_outliers(table: Table) -> Table:
    """They become rows without a target."""
    if not len(rows := outliers(table)):
        return table
    values = table.values.copy()
    values[rows, table.header.class_index] = np.nan
    return replace(table, values=values)


def outliers_text(table: Table) -> str | None:
    columns = (table.column(table.header.class_index), table.column_in("exposure"))
    found = zip(columns, _of_targets_and_exposures(table), strict=True)
    return "; and ".join(_described(column, rows) for column, rows in found if column and len(rows)) or None


def _described(column: Column, rows: Indexes) -> str:
    attribute, values = column
    others = np.delete(values, rows)
    found = listed([f"{values[row]:,.10g} in row {row + 1}" for row in rows.tolist()], 5)
    usual = f"{np.nanmin(others):,.10g} to {np.nanmax(others):,.10g}"
    return f"{attribute.name!r} has {found}, where all others are from {usual}"


def warn_of_outliers(table: Table) -> None:
    if text := outliers_text(table):
        warn(
            f"{table.source}: {text}; the card leaves that out, but an evaluation counts it; correct it, or if it is "
            "true, allow for such cases apart"
        )
