"""From a ramp with a real coefficient to a slope: whole points for each round unit."""

import math
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_slope
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.rounding import Stairs
from wekaseco.linear.ties import levelled
from wekaseco.rules.shape_lines import SlopePoints
from wekaseco.rules.shapes import Slope
from wekaseco.search.cell_tests import Test
from wekaseco.search.line_rows import steps_of
from wekaseco.support.threads import in_threads, thread_count

_LEAST_CURVATURE = 0.05  # a share of the mean, so that a slope fits also where the target is all but settled
_LEAST_VARIANCE = 1e-9
_ROUNDING = 1e-9  # of a number of units
# What a slope must fit better for being harder to work by hand, in prices.
_UNITS = {"1": 0, "2": 0, "5": 0, "2.5": 0.2, "4": 0.4, "3": 0.4, "1.5": 0.8, "6": 0.8, "8": 0.8}
_PART_OF_A_UNIT_LEFT = 0.8
_EACH_STEP = 0.01


class Staircase(NamedTuple):
    """`by_cell` has the points of its column's cells."""

    slope: Slope
    points: SlopePoints
    by_cell: Indexes


class Staircases:
    """For a draft as it is fitted now."""

    def __init__(self, draft: Draft, price: float) -> None:
        self._draft = draft
        self._price = price
        self._choices: dict[int, dict[int, _Choice]] = {output: {} for output in draft.regression.firings}
        for output, rules in draft.rules.items():
            if slopes := {place: rule[0] for place, rule in enumerate(rules) if is_slope(rule)}:
                curvatures = draft.regression.current(output).curvatures
                weights = curvatures + _LEAST_CURVATURE * curvatures.mean()
                sloping = list({test.column for test in slopes.values()})
                weigh = partial(_Column.of, draft.problem, row_weights=weights)
                threads = thread_count(len(sloping) * len(weights))
                columns = dict(zip(sloping, in_threads(weigh, sloping, threads), strict=True))
                self._choices[output] = {
                    at: _Choice(draft.problem, test, columns[test.column]) for at, test in slopes.items()
                }

    def nearest(self, output: int, point: float) -> dict[int, Staircase]:
        """By place among the output's rules. A `point` is in units of the total."""
        coefficients = self._draft.regression.coefficients[output]
        return {
            at: own.nearest(coefficients[at], point, self._price) for at, own in self._choices[output].items()
        }

    def stairs(self, output: int, point: float) -> dict[int, Stairs]:
        nearest = self.nearest(output, point)
        threads = thread_count(len(nearest) * self._draft.problem.columns.cells.rows)
        stairs = in_threads(lambda at: self._choices[output][at].stairs(nearest[at]), list(nearest), threads)
        return dict(zip(nearest, stairs, strict=True))


class _Column(NamedTuple):
    """`codes` are by row, and count the cells from its first. Blanks weigh as the median."""

    codes: NDArray[np.int32]
    values: Floats
    weights: Floats
    median: float
    are_whole: bool

    @classmethod
    def of(cls, problem: Problem, column: int, row_weights: Floats) -> "_Column":
        known = problem.columns.known_cells(column)
        codes = problem.columns.cells.by_column[column] - known.start
        values = problem.columns.cells.values[known.start : known.stop]
        median = problem.ramps.medians.item(column)
        weights = np.bincount(codes, row_weights, len(known) + 1).astype(np.float64, copy=False)
        weights[values.searchsorted(median)] += weights[-1]
        knots = problem.ramps.knots[column, : problem.ramps.counts[column]]
        inner = np.append(knots, values[slice(*values.searchsorted(knots[[0, -1]]))])
        return cls(codes, values, weights[:-1], median, bool((inner == np.rint(inner)).all()))


class _Choice:
    """The units that can stand for one ramp, each with the regression of the ramp on its steps."""

    def __init__(self, problem: Problem, test: Test, column: _Column) -> None:
        self._column = column
        self._is_centred = problem.header.has_numbers
        self._low, self._high = low, high = problem.bounds(test)
        units, awkwardness = _round_units(math.floor(math.log10(high - low)))
        spans = (high - low) / units
        counts = np.floor(spans + _ROUNDING)
        is_allowed = (awkwardness <= problem.constants.most_awkwardness) & (
            counts <= problem.constants.most_steps
        )
        is_allowed &= (counts >= 1) & ~(column.are_whole & (units % 1 > 0))
        self._units = units[is_allowed]
        awkwardness = awkwardness + _PART_OF_A_UNIT_LEFT * (spans - counts > _ROUNDING) + _EACH_STEP * counts
        self._awkwardness = awkwardness[is_allowed]

        # Units × steps: the sums from each edge up. A step's number is that of the edges which it has passed.
        ramp = problem.height(test) * (column.values.clip(low, high) - low) / (high - low)
        total = column.weights.sum()
        by_cell = np.zeros((2, len(ramp) + 1))
        by_cell[:, :-1] = column.weights, column.weights * (ramp - column.weights @ ramp / total)
        from_top = by_cell[:, ::-1].cumsum(axis=1)[:, ::-1]
        numbers = np.arange(1, counts[is_allowed].max() + 1)
        edges = low + self._units[:, np.newaxis] * (numbers - _ROUNDING)
        weights, moments = from_top[:, column.values.searchsorted(edges)] * (
            numbers <= counts[is_allowed, np.newaxis]
        )
        self._variances = np.maximum(
            weights @ (2 * numbers - 1) - weights.sum(axis=1) ** 2 / total, _LEAST_VARIANCE
        )
        self._covariances = moments.sum(axis=1)
        self._steps: dict[float, tuple[Slope, Indexes]] = {}

    def nearest(self, coefficient: float, point: float, price: float) -> Staircase:
        points = np.rint(levelled(coefficient / point * self._covariances / self._variances))
        errors = point * points * (point * points * self._variances - 2 * coefficient * self._covariances)
        ranked = np.lexsort((levelled(errors + price * self._awkwardness), points == 0)).tolist()
        best = next(at for at in ranked if self._stepped(self._units.item(at))[0].steps)
        slope, units = self._stepped(self._units.item(best))
        each = int(points[best])
        return Staircase(slope, SlopePoints(each, each * units.item(-1)), each * units)

    def stairs(self, staircase: Staircase) -> Stairs:
        slope, units = self._stepped(staircase.slope.unit)
        steps = (units + slope.centre).astype(np.uint8).take(self._column.codes)
        return Stairs(steps, staircase.points.each, slope.centre)

    def _stepped(self, unit: float) -> tuple[Slope, Indexes]:
        """With the units that each cell counts."""
        if unit not in self._steps:
            slope = Slope(self._low, self._high, unit)
            steps = steps_of(np.append(self._column.values, self._column.median), slope, 0).astype(np.intp)
            if self._is_centred:  # so that the start is a typical row's
                slope = replace(slope, centre=steps.item(-1))
            self._steps[unit] = slope, steps - slope.centre
        return self._steps[unit]


@cache
def _round_units(top: int) -> Floats:
    """From that power of ten down, and their awkwardness."""
    exponents = range(top, top - 3, -1)
    return np.array(
        [(float(f"{digits}e{power}"), own) for power in exponents for digits, own in _UNITS.items()]
    ).T
