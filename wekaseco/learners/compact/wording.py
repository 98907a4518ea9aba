"""From tests on cells to the fewest and roundest conditions that say the same of the training rows."""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_EVEN, Context, Decimal

import numpy as np

from wekaseco.data import Attribute
from wekaseco.learners.compact.pool import Tests
from wekaseco.rules import Body, Condition
from wekaseco.search.columns import Columns, midpoint
from wekaseco.search.counting import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL

_DECIMAL = Context(prec=40, rounding=ROUND_HALF_EVEN)


def merged(tests: Tests, columns: Columns) -> Tests:
    """Without the bounds that others imply, and the exclusions that an equality does."""
    kept: dict[tuple[int, int], int] = {}
    equal = {columns.owners.item(cell) for test, cell in tests if test == EQUAL}
    for test, cell in tests:
        attribute = columns.owners.item(cell)
        if test in (AT_LEAST, AT_MOST):
            kept[test, attribute] = (max if test == AT_LEAST else min)(
                cell, kept.get((test, attribute), cell)
            )
        elif test == EQUAL or attribute not in equal:
            kept[test, cell] = cell
    return tuple((test, cell) for (test, _), cell in kept.items())


def body(tests: Tests, columns: Columns, with_sets: bool, with_negations: bool) -> Body:
    conditions: list[Condition] = []
    excluded: dict[int, list[str]] = {}
    tests = merged(tests, columns)
    for test, cell in tests:
        if test == NOT_EQUAL:
            excluded.setdefault(columns.owners.item(cell), []).append(_label(columns, cell))
    for test, cell in tests:
        attribute = columns.attributes[columns.owners.item(cell)]
        if test == EQUAL:
            conditions.append(Condition(attribute.name, "=", _label(columns, cell)))
        elif test != NOT_EQUAL:
            low, high = columns.values[cell - (test == AT_LEAST) :][:2].tolist()
            threshold = roundest_date(low, high) if attribute.kind == "date" else roundest(low, high)
            conditions.append(Condition(attribute.name, ">=" if test == AT_LEAST else "<", threshold))
        elif labels := excluded.pop(columns.owners.item(cell), None):
            conditions += _excluding(attribute, labels, with_sets, with_negations)
    return tuple(conditions)


def _label(columns: Columns, cell: int) -> str:
    return columns.attributes[columns.owners.item(cell)].labels[int(columns.values[cell])]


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
    if math.isinf(low) or math.isinf(high):
        finite = high if math.isinf(low) else low
        low, high = (high - max(abs(high), 1), high) if math.isinf(low) else (low, low + max(abs(finite), 1))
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
    for exponent in range(top, top - 18, -1):
        yield from (Decimal((0, (5,), exponent)), Decimal((0, (1,), exponent)))


def roundest_date(low: float, high: float) -> float:
    """Likewise the start of a year, a month, a day, an hour, a minute or a second."""
    middle = midpoint(low, high, whole=True)
    for unit in "YMDhms" if abs(middle) < 1e15 else "":
        start = np.datetime64(int(middle), "ms").astype(f"datetime64[{unit}]")
        for moment in (start, start + np.timedelta64(1, unit)):  # type: ignore[call-overload]
            if low < (threshold := float(moment.astype("datetime64[ms]").astype(np.int64))) <= high:
                return threshold
    return middle
