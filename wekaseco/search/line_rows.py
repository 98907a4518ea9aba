"""Which rows fit a card's lines. Each row fits just one band of a characteristic, so one pass serves all its bands."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Attribute, Floats, Indexes, Table
from wekaseco.rules import fires
from wekaseco.rules.bands import by_column
from wekaseco.rules.pieces import values_passing
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line
from wekaseco.support.native import Float64Matrix, Float64s, Int32s, Kernels, Struct
from wekaseco.support.threads import in_parts, in_threads, thread_count

KERNELS = Kernels("line-rows")


class Placement(NamedTuple):
    """Of a characteristic or an adjustment. `by_row` has each row's line as an index of the `places`, or their number
    if it fits none."""

    places: tuple[int, ...]
    by_row: NDArray[np.unsignedinteger]


def placements(lines: Sequence[Line], table: Table, exempt: Collection[int] = ()) -> list[Placement]:
    """The lines are `banded`."""
    parts = [own.places for own in by_column(lines, exempt)]
    banded = {place for places in parts for place in places}
    parts += [(place,) for place in range(len(lines)) if place not in banded]

    def placed(places: tuple[int, ...]) -> Placement:
        by_row = _lines_of_rows([lines[at] for at in places], table)
        return Placement(places, by_row.astype(np.min_scalar_type(len(places)), copy=False))

    return in_threads(placed, parts, thread_count(len(table) * len(parts)))


def _lines_of_rows(lines: Sequence[Line], table: Table) -> NDArray[np.integer]:
    if len(lines) == 1:
        return (~fires(table, lines[0].body)).view(np.uint8)
    attribute, values = table.column(table.header.positions[lines[0].body[0].attribute])
    match shape := lines[0].shape:
        case Slope():
            by_row = steps_of(values, shape, _line_of_blanks(lines))
            for place, code in enumerate(attribute.usage.special, shape.steps + 1):
                by_row[values == code] = place
            return by_row
        case Lookup() | None if attribute.is_ordered:
            return _lines_of_values(lines, attribute, values)
        case Lookup() | None:
            by_code = _lines_of_values(
                lines, attribute, np.append(np.arange(len(attribute.labels) + 1.0), np.nan)
            )
            return by_code[np.where(np.isnan(values), -1, values).astype(np.intp)]
        case _:
            assert_never(shape)


def _line_of_blanks(lines: Sequence[Line]) -> int:
    return next(place for place, line in enumerate(lines) if line.body[0].passes_missing)


def _lines_of_values(lines: Sequence[Line], attribute: Attribute, values: Floats) -> NDArray[np.integer]:
    found = np.zeros(len(values), dtype=np.min_scalar_type(len(lines)))
    for place, line in enumerate(lines[1:], 1):
        found += values_passing(values, attribute, line.body) * found.dtype.type(place)
    return found


def steps_of(values: Floats, slope: Slope, of_blanks: int) -> NDArray[np.int32]:
    """How many of the slope's edges each value reaches."""
    steps = np.empty(len(values), dtype=np.int32)
    bounds = np.array([-np.inf, *slope.edges, np.nan])
    _find_steps(values, len(values), slope.low, slope.unit, bounds, slope.steps, of_blanks, steps)
    return steps


@KERNELS.entry
def _find_steps(
    values: Float64s,
    count: int,
    low: float,
    unit: float,
    bounds: Float64s,
    last: int,
    of_blanks: int,
    steps: Int32s,
) -> None:
    """A division comes close, and the edges have the last word."""
    for row in range(count):
        value = values[row]
        if math.isnan(value):
            steps[row] = of_blanks
            continue
        step = int(min(max((value - low) / unit, 0.0), last))
        while value < bounds[step]:
            step -= 1
        while value >= bounds[step + 1]:
            step += 1
        steps[row] = step


def line_totals(lines: Sequence[Line], placed: Sequence[Placement], rows: int) -> Indexes:
    """By row, the sum of its lines' points."""
    totals = np.zeros(rows, dtype=np.intp)
    points = [np.array([*(lines[at].points for at in places), 0]) for places, _ in placed]

    def add_up(first: int, end: int) -> None:
        for own, (_, by_row) in zip(points, placed, strict=True):
            totals[first:end] += own.take(by_row[first:end])

    in_parts(add_up, rows, 10 * len(placed))
    return totals


def line_sums(placed: Sequence[Placement], values: Floats) -> Floats:
    """Lines × kinds, of `values` that are rows × kinds."""
    sums = np.empty((sum(len(own.places) for own in placed), values.shape[1]))

    def add_up(own: Placement) -> None:
        sums[list(own.places)] = group_sums(own.by_row, len(own.places) + 1, values)[:-1]

    in_threads(add_up, placed, thread_count(values.size * len(placed)))
    return sums


class _Grouping(Struct):
    rows: int
    width: int
    groups: Int32s
    values: Float64Matrix
    sums: Float64Matrix


def group_sums(groups: NDArray[np.integer], count: int, values: Floats) -> Floats:
    """Groups × kinds, of `values` that are rows × kinds."""
    rows, width = values.shape
    sums = np.zeros((count, width))
    _sum_groups(_Grouping(rows=rows, width=width, groups=groups.astype(np.int32), values=values, sums=sums))
    return sums


@KERNELS.entry
def _sum_groups(grouping: _Grouping) -> None:
    for row in range(grouping.rows):
        sums = grouping.sums[grouping.groups[row]]
        for kind in range(grouping.width):
            sums[kind] += grouping.values[row][kind]
