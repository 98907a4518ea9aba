"""From a ramp with a real coefficient to a slope: whole points for each round unit."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import is_slope
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.ties import levelled
from wekaseco.rules.shape_lines import SlopePoints
from wekaseco.rules.shapes import Slope
from wekaseco.search.cell_tests import Test

_LEAST_CURVATURE = 0.05  # a share of the mean, so that a slope fits also where the target is all but settled
_LEAST_VARIANCE = 1e-9
# What a slope must fit better for being harder to work by hand, in prices.
_UNITS = {"1": 0, "2": 0, "5": 0, "2.5": 0.2, "4": 0.4, "3": 0.4, "1.5": 0.8, "6": 0.8, "8": 0.8}
_PART_OF_A_UNIT_LEFT = 0.8
_EACH_STEP = 0.01


class Staircase(NamedTuple):
    """`by_row` has the rows' points."""

    slope: Slope
    points: SlopePoints
    by_row: Indexes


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
                self._choices[output] = {
                    at: _Choice(draft.problem, test, weights) for at, test in slopes.items()
                }

    def nearest(self, output: int, point: float) -> dict[int, Staircase]:
        """By place among the output's rules. A `point` is in units of the total."""
        coefficients = self._draft.regression.coefficients[output]
        return {
            at: own.nearest(coefficients[at], point, self._price) for at, own in self._choices[output].items()
        }

    def by_row(self, output: int, point: float) -> dict[int, Indexes]:
        return {place: own.by_row for place, own in self.nearest(output, point).items()}


class _Choice:
    """The slopes that can stand for one ramp, each with the regression of the ramp on its steps."""

    def __init__(self, problem: Problem, test: Test, row_weights: Floats) -> None:
        ramps = problem.ramps(test.column)
        self._ramps = ramps
        self._is_centred = problem.header.has_numbers
        weights = np.bincount(ramps.codes, row_weights, len(ramps.values) + 1)
        weights[np.searchsorted(ramps.values, ramps.median)] += weights[-1]
        weights = weights[:-1]
        ramp = problem.height(test) * ramps.by_cell(*test.cells)[:-1]
        ramp -= np.average(ramp, weights=weights)
        below = np.pad(np.cumsum([weights, weights * ramp], axis=1), ((0, 0), (1, 0)))
        low, high = ramps.knots[list(test.cells)].tolist()
        self._slopes, awkwardness = zip(*_slopes(low, high, ramps.are_whole, problem.constants), strict=True)
        self._awkwardness = np.array(awkwardness)
        moments = []
        for slope in self._slopes:
            by_step, ramp_by_step = np.diff(
                below[:, [0, *np.searchsorted(ramps.values, slope.edges), len(ramp)]]
            )
            steps = np.arange(len(by_step)) - np.average(np.arange(len(by_step)), weights=by_step)
            moments.append([by_step @ steps**2 + _LEAST_VARIANCE, ramp_by_step @ steps])
        self._variances, self._covariances = np.array(moments).T

    def nearest(self, coefficient: float, point: float, price: float) -> Staircase:
        points = np.rint(levelled(coefficient / point * self._covariances / self._variances))
        errors = (
            point * points
        ) ** 2 * self._variances - 2 * coefficient * point * points * self._covariances
        best = np.lexsort((levelled(errors + price * self._awkwardness), points == 0))[0]
        slope = self._slopes[best]
        each = int(points[best])
        steps = np.searchsorted(slope.edges, np.append(self._ramps.values, self._ramps.median), "right")
        if self._is_centred:  # so that the start is a typical row's
            slope = replace(slope, centre=steps.item(-1))
        by_cell = each * (steps - slope.centre)
        return Staircase(slope, SlopePoints(each, int(by_cell[-1])), by_cell[self._ramps.codes])


def _slopes(low: float, high: float, are_whole: bool, constants: Constants) -> Iterator[tuple[Slope, float]]:
    top = math.floor(math.log10(high - low))
    for exponent in range(top, top - 3, -1):
        for digits, awkwardness in _UNITS.items():
            slope = Slope(low, high, float(f"{digits}e{exponent}"))
            is_allowed = awkwardness <= constants.most_awkwardness and not (are_whole and slope.unit % 1)
            if is_allowed and 1 <= slope.steps <= constants.most_steps:
                is_part_left = slope.edges[-1] != high
                yield (
                    slope,
                    awkwardness + _PART_OF_A_UNIT_LEFT * is_part_left + _EACH_STEP * slope.steps,
                )
