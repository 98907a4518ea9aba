"""Conditions as the search has them: tests of cells."""

import math
from decimal import Context, Decimal
from typing import NamedTuple

from wekaseco.rules import Condition
from wekaseco.search.columns import Cells, Columns, missing_cell
from wekaseco.support.native import Int32s, kernel

# What a step asks of a row's cell. The order is that in which Weka's JRip tries them, and settles ties.
EQUAL, NOT_EQUAL, AT_LEAST, AT_MOST = range(4)
TEST_COUNT = 4

_NO_CELL = -1
_DECIMAL = Context(prec=40)  # more digits than the sum of two doubles' 17 needs
_MILLION = 10**6
_MOST_MILLIONTHS = 1e8  # below this, a number of six decimals is written with just those


class Step(NamedTuple):
    """`neighbour` is the occupied cell on the other side of a threshold."""

    test: int
    cell: int
    neighbour: int


@kernel
def passing_cells(cells: Cells, test: int, cell: int) -> tuple[int, int, int]:
    """The first and the last cell that pass, and any one between that does not. The missing cell never passes."""
    attribute = cells.owners[cell]
    first = cell if test in (EQUAL, AT_LEAST) else cells.starts[attribute]
    last = cell if test in (EQUAL, AT_MOST) else missing_cell(cells, attribute) - 1
    excepted = cell if test == NOT_EQUAL else _NO_CELL
    return first, last, excepted


@kernel
def passes(cell: int, passing: tuple[int, int, int]) -> bool:
    first, last, excepted = passing
    return (first <= cell) & (cell <= last) & (cell != excepted)


@kernel
def keep_passing(cells: Cells, test: int, cell: int, source: Int32s, size: int, kept: Int32s) -> int:
    """Put those of the source's rows that pass into `kept`, which may be the source. Returns how many."""
    column = cells.by_column[cells.owners[cell]]
    passing = passing_cells(cells, test, cell)
    count = 0
    for at in range(size):
        row = source[at]
        kept[count] = row  # writing every row avoids a branch that cannot be predicted
        count += passes(column[row], passing)
    return count


def condition_of(columns: Columns, observed_thresholds: bool, step: Step) -> Condition:
    test, cell, neighbour = step
    cells = columns.cells
    attribute = columns.attributes[cells.owners.item(cell)]
    value = cells.values.item(cell)
    if test in (EQUAL, NOT_EQUAL):
        return Condition(attribute.name, "=" if test == EQUAL else "!=", attribute.labels[int(value)])
    if observed_thresholds:
        return Condition(attribute.name, ">=" if test == AT_LEAST else "<=", value)
    low, high = sorted((value, cells.values.item(neighbour)))
    threshold = midpoint(low, high, attribute.kind == "date")
    if attribute.notation.limits and low < (short := float(f"{threshold:.12g}")) <= high:
        threshold = short  # halfway between <15 and 17 is 16
    return Condition(attribute.name, ">=" if test == AT_LEAST else "<", threshold)


def midpoint(low: float, high: float, whole: bool = False) -> float:
    """A threshold t with low < t <= high: their mean as written in decimal, so 0.15 for 0.1 and 0.2."""
    if math.isinf(low) or math.isinf(high):
        return high
    if not whole and abs(low) + abs(high) < _MOST_MILLIONTHS:
        millionths = round(low * _MILLION), round(high * _MILLION)
        if millionths[0] / _MILLION == low and millionths[1] / _MILLION == high:
            return sum(millionths) / (2 * _MILLION)
    middle = float(_DECIMAL.divide(_DECIMAL.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    if whole:
        middle = float(math.ceil(middle))
    return middle if low < middle <= high else high
