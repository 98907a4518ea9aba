"""Choosing among proposed rules, on the quadratic model of the loss.

With the Gram matrix H of the rules under the rows' curvatures, and b = gradient + H × current coefficients, a
choice S has the coefficients H[S, S]⁻¹ b[S] and saves b[S] times them. So the worth of adding, dropping or
swapping any rule, after all others have adjusted, takes no pass over the rows (Yang, Le Bodic, Kamp and Boley).
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Mask
from wekaseco.learners.scorecard.cell_rules import is_slope, is_step
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.newton import Fit, ridges_for
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import Tests
from wekaseco.search.room import SUPPORT_ROUNDING, Room

NOTHING = 0  # the intercept's place, which is never added or dropped

_LEAST_SAVING = 1e-6
_PRESENCE_DISCOUNT = 0.5
_LEAST_VARIANCE = 1e-12  # stands for the 0 of a rule that always fires
_COLLINEAR = 1e-7  # the share of a rule's curvature that others leave unexplained


class _Solved(NamedTuple):
    gram: Floats  # the choice × the pool
    inverse: Floats
    coefficients: Floats

    @property
    def worth(self) -> Floats:
        """What each rule saves: its Wald statistic."""
        return self.coefficients**2 / self.inverse.diagonal()


class Selection:
    """A choice is a list of places in the pool. The pool begins with the rules that were fitted. The `shared`
    rules are on the card already, for other outputs."""

    def __init__(
        self,
        problem: Problem,
        output: int,
        pool: Sequence[Tests],
        fit: Fit,
        ridge: float,
        shared: Collection[Tests],
    ) -> None:
        target = problem.target
        self._problem = problem
        self._pool = pool
        self._fit = fit
        self._ridge = ridge
        self._weights = target.weights
        self._firing = problem.firing(pool)
        self.fitted = list(range(len(fit.coefficients)))
        fitted_rows = self._firing.joint_sums(fit.curvatures, self.fitted)
        self._gram_rows = dict(enumerate(fitted_rows))
        residuals, self._rows, observed = self._firing.three_sums(
            fit.residuals, target.weights, target.weights * target.observed(output)
        )
        self._squares = self._firing.squares(fit.curvatures, fitted_rows[NOTHING])
        self._row_squares = self._firing.squares(target.weights, self._rows)
        self._moments = residuals + fit.coefficients @ fitted_rows
        self._ridges = ridges_for(len(pool), ridge)
        self._sizes, signs, self._step_columns = np.array(list(zip(*map(problem.traits, pool), strict=True)))
        self._are_rules = np.sign(self._sizes)
        self._sizes *= [rule not in shared for rule in pool]
        self._costs = problem.costs(pool, shared)
        self._joint_rows: dict[int, Floats] = {}
        self._solutions: dict[tuple[int, ...], _Solved] = {}
        self._may_add = signs >= 0
        self._may_subtract = signs <= 0
        if problem.support:
            least = problem.support * (1 - SUPPORT_ROUNDING)
            for_more, for_less = target.support(self._rows, observed)
            self._may_add &= for_more >= least
            self._may_subtract &= for_less >= least
        # The side on which a reader expects a combination's points, from the mean that is printed beside it.
        self._leanings = np.sign(observed * self._rows[NOTHING] - self._rows * observed[NOTHING])
        self._leanings *= [len(rule) > 1 for rule in pool]
        self.is_barred = np.zeros(len(pool), dtype=bool)
        self._least_gains: Floats | None = None
        self.merits = np.zeros(len(pool))  # of adding each rule to the last choice, for each condition

    def distrust(self, variances: Floats, price: float) -> None:
        """Where residuals vary more than the loss expects, as in a long tail, a few rows can make any rule look good.
        So a new rule must also pay this price by Huber and White's variance of its own rows."""
        sums = self._firing.sums(variances)
        curvatures = self._gram_rows[NOTHING]
        means = curvatures / curvatures[NOTHING]
        robust = self._firing.squares(variances, sums) - 2 * means * sums + means**2 * sums[NOTHING]
        inflations = robust / (np.maximum(self._squares - means * curvatures, 0) + self._ridge)
        self._least_gains = price * inflations * (self._costs - self._problem.constants.rule_discount)

    def coefficients(self, choice: list[int]) -> Floats:
        return self._solved(choice).coefficients

    def path(self, price: float, room: Room) -> list[list[int]]:
        """The choice after each move."""
        choice = self.fitted
        path: list[list[int]] = []
        while len(path) < self._problem.constants.moves and (moved := self._best_move(choice, price, room)):
            choice = self._with_allowed_signs(moved)
            path.append(choice)
        return path

    def pruned(self, choice: list[int], room: Room) -> list[int]:
        while not room.holds(self._sizes[choice].sum(), len(choice) - 1):
            weakest = 1 + self.worth_by_condition(choice).argmin()
            choice = self._with_allowed_signs([*choice[:weakest], *choice[weakest + 1 :]])
        return choice

    def worth_by_condition(self, choice: list[int]) -> Floats:
        """Of each rule but the intercept."""
        return levelled(self._solved(choice).worth[1:] / self._costs[choice[1:]])

    def contrast_worth(self, factors: Floats) -> float:
        """Wald's statistic of this weighted sum of the fitted coefficients."""
        solved = self._solved(self.fitted)
        return float((factors @ solved.coefficients) ** 2 / (factors @ solved.inverse @ factors))

    def inflations(self, choice: list[int]) -> Floats:
        """Of each rule but the intercept: by what factor the other rules inflate its variance."""
        solved = self._solved(choice)
        curvatures = solved.gram[NOTHING, choice]
        return (solved.inverse.diagonal() * (self._squares[choice] - curvatures**2 / curvatures[NOTHING]))[1:]

    def conditions(self, choice: list[int]) -> float:
        """With their surcharges, and less for a test of presence, which has no threshold to believe."""
        tests = (test for at in choice if not is_slope(self._pool[at]) for test in self._pool[at])
        presences = sum(test.cells[0] == self._problem.missing_cell(test.column) for test in tests)
        return float(self._costs[choice].sum() - _PRESENCE_DISCOUNT * presences)

    def profit(self, choice: list[int], price: float) -> float:
        saving = self.coefficients(choice) @ self._moments[choice]
        return float(levelled(saving - price * self.conditions(choice)))

    def without_weak(self, choice: list[int], price: float) -> list[int]:
        while (
            len(choice) > 1
            and (worth := self._solved(choice).worth[1:] / self._costs[choice[1:]]).min() < price
        ):
            weakest = 1 + levelled(worth).argmin()
            choice = [*choice[:weakest], *choice[weakest + 1 :]]
        return choice

    def is_readable(self, choice: list[int]) -> bool:
        """Whether all points are on an allowed side, and the last rule clashes with no other."""
        is_allowed = not self.forbidden(choice, self.coefficients(choice)).any()
        return is_allowed and (len(choice) == 1 or not self._clashing(choice[:-1], choice[-1]).any())

    def forbidden(self, choice: list[int], coefficients: Floats) -> Mask:
        """Which rules of the choice have points on a side that the constraints or the support rule out."""
        is_forbidden = ~np.where(coefficients > 0, self._may_add[choice], self._may_subtract[choice])
        is_forbidden[NOTHING] = False
        return is_forbidden

    def _with_allowed_signs(self, choice: list[int]) -> list[int]:
        while (is_forbidden := self.forbidden(choice, self.coefficients(choice))).any():
            dropped = choice[is_forbidden.argmax()]
            self.is_barred[dropped] = True
            choice = [at for at in choice if at != dropped]
        return choice

    def _gram(self, choice: list[int]) -> Floats:
        for at in choice:
            if at not in self._gram_rows:
                self._gram_rows[at] = self._firing.joint_sums(self._fit.curvatures, [at])[0]
        return np.array([self._gram_rows[at] for at in choice])

    def _solved(self, choice: list[int]) -> _Solved:
        if (key := tuple(choice)) not in self._solutions:
            gram = self._gram(choice)
            inverse = np.linalg.inv(gram[:, choice] + np.diag(self._ridges[choice])).astype(np.float64)
            self._solutions[key] = _Solved(gram, inverse, inverse @ self._moments[choice])
        return self._solutions[key]

    def _best_move(self, choice: list[int], price: float, room: Room) -> list[int] | None:
        savings = levelled(self._savings(choice, price, room))
        while True:
            place, added = divmod(int(savings.argmax()), len(self._pool))
            if not savings[place, added] > _LEAST_SAVING:
                return None
            kept = [at for at in choice if at == NOTHING or at != choice[place]]
            if added == NOTHING:
                return kept
            clashing = self._clashing(choice, added)
            if not np.delete(clashing, place).any() and not self._is_collinear(kept, added):
                return [*kept, added]
            savings[place, added] = -np.inf
            if clashing.any():
                savings[clashing.sum() > clashing, added] = -np.inf

    def _savings(self, choice: list[int], price: float, room: Room) -> Floats:
        """The choice × the pool: what it saves, after prices, to put the one rule in the place of the other."""
        solved = self._solved(choice)
        gram = solved.gram
        regressions = solved.inverse @ gram
        excesses = self._moments - solved.coefficients @ gram
        variances = np.maximum(self._squares - (gram * regressions).sum(axis=0), 0) + self._ridge
        self.merits = levelled(excesses**2 / variances / np.maximum(self._costs, 1))
        self.merits[choice] = 0

        shifts = regressions / solved.inverse.diagonal()[:, np.newaxis]
        shifts[NOTHING] = 0
        excesses = excesses + shifts * solved.coefficients[:, np.newaxis]
        gains = excesses**2 / (variances + shifts * regressions)
        np.multiply(
            gains, self._problem.constants.contrary_worth, out=gains, where=excesses * self._leanings < 0
        )
        if not (self._may_add.all() and self._may_subtract.all()):
            gains[~np.where(excesses > 0, self._may_add, self._may_subtract)] = -np.inf
        if self._least_gains is not None:
            gains[gains < self._least_gains] = -np.inf
        gains[:, self.is_barred] = -np.inf
        gains[:, choice] = -np.inf
        gains[:, NOTHING] = 0
        losses = solved.worth
        losses[solved.coefficients * self._leanings[choice] < 0] *= self._problem.constants.contrary_worth
        losses[NOTHING] = 0

        growth = self._sizes - self._sizes[choice, np.newaxis]
        more_rules = self._are_rules - self._are_rules[choice, np.newaxis]
        size = self._sizes[choice].sum()
        gains[
            (growth > max(room.size - size, 0)) | (more_rules > max(room.rules + 1 - len(choice), 0))
        ] = -np.inf
        costs = (
            self._costs - self._costs[choice, np.newaxis] - self._problem.constants.rule_discount * more_rules
        )
        return gains - losses[:, np.newaxis] - price * costs

    def _clashing(self, choice: list[int], added: int) -> Mask:
        """The rules that would nearly cancel the new one, or nearly repeat it. Steps and slopes of one column may,
        since they are put side by side."""
        constants = self._problem.constants
        total = self._rows[NOTHING]
        shares = self._rows / total
        if added not in self._joint_rows:
            self._joint_rows[added] = self._firing.joint_sums(self._weights, [added])[0]
        joint_shares = self._joint_rows[added][choice] / total
        variances = np.maximum(self._row_squares / total - shares**2, _LEAST_VARIANCE)
        correlations = (joint_shares - shares[choice] * shares[added]) / np.sqrt(
            variances[choice] * variances[added]
        )
        clashing = np.abs(correlations) > constants.opposed_correlation
        if is_step(self._pool[added]) or is_slope(self._pool[added]):
            clashing &= self._step_columns[choice] != self._step_columns[added]
        if is_slope(self._pool[added]):
            are_steps = np.array([not is_slope(self._pool[at]) for at in choice])
            clashing &= are_steps | (np.abs(correlations) > constants.slope_correlation)
        if clashing.any():
            coefficients = self.coefficients([*choice, added])
            is_opposed = coefficients[:-1] * coefficients[-1] * correlations < 0
            clashing &= is_opposed | (np.abs(correlations) > constants.most_correlation)
        return clashing

    def _is_collinear(self, kept: list[int], added: int) -> bool:
        """Such a rule says nothing new, and would only spread the ridge's penalty."""
        gram = self._gram(kept)
        own = self._squares[added]
        jitter = _COLLINEAR**2 * gram[NOTHING, NOTHING] * np.eye(len(kept))
        explained = gram[:, added] @ np.linalg.solve(gram[:, kept] + jitter, gram[:, added])
        return bool(own - explained <= _COLLINEAR * own)
