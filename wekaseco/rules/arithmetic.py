"""How the whole points of a card for numbers stand for the amounts or factors that it prints.

Either way the points are added. So bands, slopes, lookups and reasons are those of any card, and their sums are exact.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, Literal, get_args

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.support.errors import no_such

LossName = Literal["squared", "poisson"]

MOST_DIGITS = (
    14  # from an additive card's largest amount down to its last place; a double holds any such total
)
FACTOR_DIGITS = 9  # of a factor or a start, that its points keep
LOG_POINTS = 10**13  # to a factor of e

_PRODUCT_DIGITS = 11  # beyond them lies the rounding of the logarithms
_POWERS = np.array([float(10**exponent) for exponent in range(23)])  # those that a double holds exactly


@dataclass(frozen=True)
class Adding:
    """A point is 10 ** `exponent` of the target's unit."""

    exponent: int

    loss: ClassVar[LossName] = "squared"

    @classmethod
    def of(cls, amounts: Iterable[float]) -> "Adding":
        """That in which these amounts, as they are written, are whole points."""
        places = (
            Decimal(repr(float(amount))).normalize().as_tuple().exponent for amount in amounts if amount
        )
        return cls(min(map(int, places), default=0))

    def points(self, amount: float) -> int:
        return round(Decimal(repr(float(amount))).scaleb(-self.exponent))

    def value(self, points: int) -> float:
        return float(Decimal(int(points)).scaleb(self.exponent))

    def values(self, totals: Indexes) -> Floats:
        """One division is rounded as the decimal is, which a product with 0.01 is not."""
        power = 10.0 ** abs(self.exponent)
        values = totals.astype(np.float64)
        return values / power if self.exponent < 0 else values * power


@dataclass(frozen=True)
class Multiplying:
    """Points are a factor's logarithm, so finely that the factor comes back as it was written."""

    loss: ClassVar[LossName] = "poisson"

    def points(self, factor: float) -> int:
        return round(math.log(factor) * LOG_POINTS)

    def value(self, points: int) -> float:
        return float(f"{math.exp(points / LOG_POINTS):.{_PRODUCT_DIGITS}g}")

    def values(self, totals: Indexes) -> Floats:
        """The same as `value` gives. That is asked only where the last digit is in doubt."""
        with np.errstate(all="ignore"):
            products = np.exp(totals / LOG_POINTS)
            places = _PRODUCT_DIGITS - 1 - np.floor(np.log10(products))
            powers = _POWERS[np.clip(places, 0, len(_POWERS) - 1).astype(np.intp)]
            digits = products * powers
            values = np.rint(digits) / powers
            is_sure = (np.abs(digits - np.rint(digits)) < 0.499) & (places >= 0) & (places < len(_POWERS))
        values[~is_sure] = [self.value(total) for total in totals[~is_sure].tolist()]
        return values


Arithmetic = Adding | Multiplying


def checked_loss(name: Any) -> LossName:
    if name not in get_args(LossName):
        raise no_such("loss", name, get_args(LossName))
    return name


def default_loss(has_exposure: bool) -> LossName:
    """For given rules, where no search chooses one."""
    return "poisson" if has_exposure else "squared"
