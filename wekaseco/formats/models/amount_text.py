"""The numbers of a card for a number, as users read them."""

import math
from decimal import Decimal
from typing import assert_never

from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying

TIMES = "×"


def exact_text(value: float) -> str:
    """All its digits, with the thousands marked."""
    return f"{Decimal(repr(value + 0.0)).normalize():,f}"


def figure_text(value: float, digits: int = 4) -> str:
    """A mean or a prediction: so many digits, but all of those before the point."""
    if not math.isfinite(value):
        return "-"
    return exact_text(float(round(value)) if abs(value) >= 10**digits else float(f"{value:.{digits}g}"))


def effect_text(arithmetic: Arithmetic, points: int, is_rough: bool = False) -> str:
    """As in +12,000 or × 1.25. A factor has no commas, which could pass for a decimal mark. It `is_rough` where it only
    sums up a product of others."""
    value = arithmetic.value(points)
    match arithmetic:
        case Adding():
            return "+" * (value > 0) + exact_text(value)
        case Multiplying():
            return f"{TIMES} {figure_text(value) if is_rough else exact_text(value)}".replace(",", "")
        case _:
            assert_never(arithmetic)
