"""The patterns that let many bands of a column be said in one line."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

MOST_STEPS = 200  # of a slope


@dataclass(frozen=True)
class Slope:
    """The same points for each full `unit` by which a number is above `low`, up to `high`. All three are finite.

    The step with the number `centre` gets none, so that those below it count the other way.
    """

    low: float
    high: float
    unit: float
    centre: int = 0

    @cached_property
    def steps(self) -> int:
        return (_as_written(self.high) - _as_written(self.low)) // _as_written(self.unit)

    @cached_property
    def edges(self) -> tuple[float, ...]:
        """The least value of each step."""
        low = _as_written(self.low)
        unit = _as_written(self.unit)
        first = low.numerator * unit.denominator
        each = unit.numerator * low.denominator
        return tuple(
            (first + step * each) / (low.denominator * unit.denominator) for step in range(1, self.steps + 1)
        )

    @property
    def origin(self) -> float:
        """The least value of the step that gets no points."""
        return (self.low, *self.edges)[self.centre]

    @property
    def fault(self) -> str | None:
        """Why no card can have it, if none can."""
        if not all(map(math.isfinite, (self.low, self.high, self.unit))):
            return "needs finite numbers"
        if self.unit <= 0:
            return "needs a unit above 0"
        if self.high < self.low:
            return "has its bounds reversed"
        if not self.steps:
            return "has less than one unit between its bounds"
        if self.steps > MOST_STEPS:
            return f"has more than {MOST_STEPS} steps, so it needs a larger unit"
        if not 0 <= self.centre <= self.steps:
            return "counts from outside its bounds"
        if any(math.nextafter(low, math.inf) >= high for low, high in pairwise((self.low, *self.edges))):
            return "has steps too fine to be told apart in numbers so large"
        return None


@lru_cache(maxsize=1024)
def _as_written(number: float) -> Fraction:
    """So that three units of 0.1 make 0.3, as they do by hand."""
    return Fraction(repr(float(number)))


@dataclass(frozen=True)
class Lookup:
    """A table of points for labels. A label that it does not list gets none."""


Shape = Slope | Lookup | None
