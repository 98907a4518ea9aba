"""From tests on cells to the fewest and roundest conditions that say the same of the training rows."""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_EVEN, Context, Decimal

import numpy as np

from wekaseco.data import Attribute
from wekaseco.learners.compact.pool import Tests
from wekaseco.rules import Body, Condition
from wekaseco.search.columns import Columns
from wekaseco.search.steps import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL, midpoint

_DECIMAL = Context(prec=40, rounding=ROUND_HALF_EVEN)  # more digits than a double and any of its steps need
_STEP_DIGITS = 18  # one more than a double has
_DATE_UNITS = "YMDhms"  # NumPy's, from the largest
_FARTHEST_DATE = 1e15  # milliseconds; beyond some 30,000 years, a calendar helps no reader


def merged(tests: Tests, columns: Columns) -> Tests:
    """Without the bounds that others imply, and the exclusions that an equality does."""
    kept: dict[tuple[int, int], int] = {}
    with_equality = {columns.owner(cell) for test, cell in tests if test == EQUAL}
    for test, cell in tests:
        attribute = columns.owner(cell)
        if test in (AT_LEAST, AT_MOST):
            tighter = max if test == AT_LEAST else min
            kept[test, attribute] = tighter(cell, kept.get((test, attribute), cell))
        elif test == EQUAL or attribute not in with_equality:
            kept[test, cell] = cell
    return tuple((test, cell) for (test, _), cell in kept.items())


def body(tests: Tests, columns: Columns, with_sets: bool, with_negations: bool) -> Body:
    """An attribute's exclusions stand together, where the first of them stood."""
    tests = merged(tests, columns)
    excluded: dict[int, list[str]] = {}
    for test, cell in tests:
        if test == NOT_EQUAL:
            excluded.setdefault(columns.owner(cell), []).append(columns.label(cell))
    conditions: list[Condition] = []
    for test, cell in tests:
        attribute = columns.attribute(cell)
        if test == EQUAL:
            conditions.append(Condition(attribute.name, "=", columns.label(cell)))
        elif test == AT_LEAST:
            conditions.append(Condition(attribute.name, ">=", _threshold_above(cell - 1, columns)))
        elif test == AT_MOST:
            conditions.append(Condition(attribute.name, "<", _threshold_above(cell, columns)))
        elif labels := excluded.pop(columns.owner(cell), None):
            conditions += _excluding(attribute, labels, with_sets, with_negations)
    return tuple(conditions)


def _threshold_above(cell: int, columns: Columns) -> float:
    between = roundest_date if columns.attribute(cell).kind == "date" else roundest
    return between(columns.value(cell), columns.value(cell + 1))


def _excluding(
    attribute: Attribute, labels: list[str], with_sets: bool, with_negations: bool
) -> list[Condition]:
    left = tuple(label for label in attribute.labels if label not in labels)
    if len(left) == 1:
        return [Condition(attribute.name, "=", left[0])]
    if with_sets and (len(left) <= len(labels) or not with_negations):
        return [Condition(attribute.name, "in", left)]
    return [Condition(attribute.name, "!=", label) for label in labels]


def roundest(low: float, high: float) -> float:
    """The number t with low < t <= high that is a multiple of the largest of …, 10, 5, 1, 0.5, 0.1, …; of several,
    the one nearest the middle."""
    if low < 0 <= high:
        return 0.0
    # An endless gap counts as one as wide as its finite end is large.
    if math.isinf(low):
        low = high - max(abs(high), 1)
    elif math.isinf(high):
        high = low + max(abs(low), 1)
    if math.isinf(low) or math.isinf(high):
        return high
    middle = Decimal(repr(midpoint(low, high)))
    for step in _steps(max(abs(low), abs(high))):
        nearest = _DECIMAL.multiply(_DECIMAL.to_integral_value(_DECIMAL.divide(middle, step)), step)
        for threshold in (float(nearest), float(_DECIMAL.add(nearest, step))):
            if low < threshold <= high:
                return threshold
    return high


def _steps(largest: float) -> Iterator[Decimal]:
    top = Decimal(repr(largest)).adjusted()
    for exponent in range(top, top - _STEP_DIGITS, -1):
        yield from (Decimal((0, (5,), exponent)), Decimal((0, (1,), exponent)))


def roundest_date(low: float, high: float) -> float:
    """Likewise the start of a year, a month, a day, an hour, a minute or a second."""
    middle = midpoint(low, high, whole=True)
    for unit in _DATE_UNITS if abs(middle) < _FARTHEST_DATE else "":
        start = np.datetime64(int(middle), "ms").astype(f"datetime64[{unit}]")
        for moment in (start, start + np.timedelta64(1, unit)):  # type: ignore[call-overload]
            if low < (threshold := float(moment.astype("datetime64[ms]").astype(np.int64))) <= high:
                return threshold
    return middle
