"""The patterns that let many bands of a column be said in one line."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

MOST_STEPS = 200  # of a slope


@dataclass(frozen=True)
class Slope:
    """The same points for each full `unit` by which a number is above `low`, up to `high`. All three are finite."""

    low: float
    high: float
    unit: float

    @property
    def steps(self) -> int:
        return (_as_written(self.high) - _as_written(self.low)) // _as_written(self.unit)

    @cached_property
    def edges(self) -> tuple[float, ...]:
        """The least value of each step."""
        low = _as_written(self.low)
        unit = _as_written(self.unit)
        return tuple(float(low + step * unit) for step in range(1, self.steps + 1))


def _as_written(number: float) -> Fraction:
    """So that three units of 0.1 make 0.3, as they do by hand."""
    return Fraction(repr(float(number)))


@dataclass(frozen=True)
class Lookup:
    """A table of points for labels. A label that it does not list gets none."""


Shape = Slope | Lookup | None
