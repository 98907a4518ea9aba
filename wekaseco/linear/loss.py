"""What a loss must tell. The fit, the rounding and the scorecard's search know nothing else of one.

A row's *total* is the sum of the coefficients of its terms. Its *score* is that total with the link undone: the odds
of a class, or the very number that is predicted.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.firing import Firing

ROW_COST = 8  # of its derivatives, in values visited


class Link(NamedTuple):
    """Under a logarithmic link, terms multiply."""

    is_logarithmic: bool
    unit: float  # of the total; the scale of whole points is so many to one of these
    longest_step: float  # of a coefficient; farther, the quadratic model means nothing

    def scores(self, firing: Firing, coefficients: Floats, offset: Floats | None = None) -> Floats:
        """The `offset` is by row, and is added to the totals."""
        return firing.totals(coefficients, offset, self.is_logarithmic)

    def shifted(self, scores: Floats, amount: Floats | float) -> Floats:
        """Once this is added to the totals."""
        return scores * np.exp(amount) if self.is_logarithmic else scores + amount


IDENTITY = Link(is_logarithmic=False, unit=1.0, longest_step=math.inf)
LOG = Link(is_logarithmic=True, unit=math.log(2), longest_step=4.0)


class Derivatives(NamedTuple):
    """The deviance of all rows. By row and with respect to its total, `residuals` are minus the gradient of half
    of that, and `curvatures` the second derivative."""

    deviance: float
    residuals: Floats
    curvatures: Floats


class Loss(ABC):
    """Of one total for each row, against a target and with the rows' weights."""

    link: ClassVar[Link]

    @abstractmethod
    def derivatives(self, scores: Floats) -> Derivatives: ...

    @abstractmethod
    def deviances(self, scores: Floats, rows: Indexes) -> Floats:
        """Of each of these rows, whose scores these are."""
