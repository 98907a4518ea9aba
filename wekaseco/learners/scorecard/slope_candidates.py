"""The slopes that would add most to a column's own terms, or take the place of one, judged from its histogram."""

from collections.abc import Iterator, Sequence

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import SLOPE, is_slope, only_column
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.newton import ridges_for
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import BELOW, Test, Tests

_NARROWEST = 0.12  # a share of the knots; anything steeper is a step


def slope_proposals(
    problem: Problem,
    rules: Sequence[Tests],
    coefficients: Floats,
    histogram: Floats,
    step_gains: Floats,
    price: float,
    ridge: float,
) -> list[Tests]:
    """`histogram` is that of all rows. Of the columns without terms, those are tried whose best step gains most."""
    places: dict[int, list[int]] = {}
    for place, rule in enumerate(rules):
        if (column := only_column(rule)) in problem.sloping:
            places.setdefault(column, []).append(place)
    fresh = sorted(problem.sloping - places.keys(), key=lambda column: (-step_gains[column], column))
    places |= {column: [] for column in fresh[: problem.constants.new_slopes]}
    profits: dict[Tests, float] = {}
    steps: list[Tests] = []
    for column, own in places.items():
        if not len(problem.ramps(column).knots):
            continue
        scan = _ColumnScan(problem, column, [rules[at] for at in own], coefficients[own], histogram, ridge)
        profits |= dict(scan.best_slopes(price))
        steps += scan.steps_for_slopes()
    ranked = sorted(profits.keys() - set(rules), key=lambda rule: (-profits[rule], rule))
    return [*ranked[: problem.constants.slope_candidates], *steps]


class _ColumnScan:
    """The column's terms and the intercept adjust to a new slope, and all others stand still."""

    def __init__(
        self,
        problem: Problem,
        column: int,
        rules: list[Tests],
        coefficients: Floats,
        histogram: Floats,
        ridge: float,
    ) -> None:
        first, end = problem.bins.starts[column : column + 2]
        self._problem = problem
        self._column = column
        self._rules = rules
        self._ridge = ridge
        self._ramps = problem.ramps(column)
        self._cells = problem.bins.first_cells[first:end]
        self._residuals, self._curvatures = histogram[2 * first : 2 * end].reshape(-1, 2).T
        self._terms = np.array([np.ones(end - first), *map(self._by_bin, rules)])
        self._coefficients = np.append(0, coefficients)

    def _by_bin(self, rule: Tests) -> Floats:
        if is_slope(rule):
            return self._problem.height(rule[0]) * self._ramps.by_bin(*rule[0].cells)
        return np.all([test.passes(self._cells, self._cells[-1]) for test in rule], axis=0).astype(np.float64)

    def best_slopes(self, price: float) -> Iterator[tuple[Tests, float]]:
        """One to add, and one in the place of each term; with what it would save after prices."""
        problem = self._problem
        ramps = self._ramps
        hinges = ramps.hinges()
        weighted = self._terms * self._curvatures
        inverse = np.linalg.inv(weighted @ self._terms.T + np.diag(ridges_for(len(weighted), self._ridge)))
        crossed = weighted @ hinges.T
        regressions = inverse @ crossed
        gram = (hinges * self._curvatures) @ hinges.T - crossed.T @ regressions
        shifts = regressions / inverse.diagonal()[:, np.newaxis]
        shifts[0] = 0
        excesses = hinges @ self._residuals + shifts * self._coefficients[:, np.newaxis]

        low, high = np.triu_indices(len(hinges), max(2, round(_NARROWEST * len(hinges))))
        widths = (ramps.knots[high] - ramps.knots[low]) / (ramps.knots[-1] - ramps.knots[0])
        variances = np.maximum(gram[low, low] + gram[high, high] - 2 * gram[low, high], 0)
        freed = (shifts[:, high] - shifts[:, low]) * (regressions[:, high] - regressions[:, low])
        rises = excesses[:, high] - excesses[:, low]
        gains = rises**2 / (variances + freed + self._ridge * (widths / ramps.height(low, high)) ** 2)
        gains[rises * problem.directions[self._column] < 0] = -np.inf
        knot_costs = problem.knot_surcharges(self._column)
        profits = levelled(gains - price * (knot_costs[low] + knot_costs[high]))
        losses = self._coefficients**2 / inverse.diagonal()
        losses[0] = price
        for own, loss in zip(profits, losses.tolist(), strict=True):
            if own[best := own.argmax()] > -np.inf:
                rule = (Test(self._column, SLOPE, (low.item(best), high.item(best))),)
                yield rule, float(levelled(own[best] - loss))

    def steps_for_slopes(self) -> Iterator[Tests]:
        """For each slope, the best cut if it were gone."""
        curvatures = self._curvatures
        for rule, term, coefficient in zip(self._rules, self._terms[1:], self._coefficients[1:], strict=True):
            if is_slope(rule):
                residuals = self._residuals + coefficient * term * curvatures
                below = curvatures.cumsum()[:-3]
                shares = below / curvatures.sum()
                gains = (residuals.cumsum()[:-3] - shares * residuals.sum()) ** 2 / (
                    below * (1 - shares) + self._ridge
                )
                yield (Test(self._column, BELOW, (self._cells.item(1 + levelled(gains).argmax()),)),)
