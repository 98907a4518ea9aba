"""The roundest threshold between two values."""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_EVEN, Context, Decimal

import numpy as np

from wekaseco.data import Attribute
from wekaseco.search.steps import midpoint

_DECIMAL = Context(prec=40, rounding=ROUND_HALF_EVEN)  # more digits than a double and any of its steps need
_STEP_DIGITS = 18  # one more than a double has
_DATE_UNITS = "YMDhms"  # NumPy's, from the largest
_FARTHEST_DATE = 1e15  # milliseconds; beyond some 30,000 years, a calendar helps no reader


def round_threshold(attribute: Attribute, low: float, high: float) -> float:
    return roundest_date(low, high) if attribute.kind == "date" else roundest(low, high)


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
