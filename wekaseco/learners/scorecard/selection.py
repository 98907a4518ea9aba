"""Choosing among a pool's rules, on the quadratic model of the loss around a fit. `moves.py` has the arithmetic."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats, Mask
from wekaseco.learners.scorecard import moves
from wekaseco.learners.scorecard.moves import NO_MOVE, NOTHING, Moves, Standing
from wekaseco.learners.scorecard.pool import Pool
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.sample import CURVATURE, OBSERVED, RESIDUAL, VARIANCE, WEIGHT, Sample
from wekaseco.learners.scorecard.tester import firing_of
from wekaseco.linear.firing import own_tiles
from wekaseco.linear.sweep import new_tableau
from wekaseco.linear.ties import levelled
from wekaseco.search.room import SUPPORT_ROUNDING, Room
from wekaseco.support.timers import timed


class Selection:
    """A choice is a list of places in the pool. The pool begins with the rules that were fitted, and have these
    `coefficients`. The `shared` rules are on the card already, for other outputs."""

    @timed("choosing")
    def __init__(
        self,
        problem: Problem,
        pool: Pool,
        sample: Sample,
        coefficients: Floats,
        ridge: float,
        shared: Sequence[int],
    ) -> None:
        self._problem = problem
        self._sample = sample
        self.firing = firing_of(pool, range(pool.count), sample.cells)
        self.fitted = list(range(len(coefficients)))
        self._traits = pool.traits[: pool.count].copy()
        self.sizes = self._traits["size"]
        self.costs = self._traits["cost"]
        if shared:
            self.sizes[shared] = 0
            self.costs[shared] = problem.constants.shared_cost

        sums = self.firing.joint_sums(sample.values, len(coefficients))
        gram = sums[len(sample.values) - 1 :]
        self._sums = sums[: len(sample.values)]
        self._moments = self._sums[RESIDUAL] + coefficients @ gram
        self._standings = self._standings_of(pool)
        self._tableau = new_tableau(pool.count, ridge)
        self._tableau.gram[: len(gram)] = gram
        self._tableau.solution[:] = self._moments
        self._tableau.variances[:] = self._standings["square"]
        self._has_gram = set(self.fitted)
        self._moves = self._new_moves()
        self._choice: list[int] = []

    def _squares(self, kind: int) -> Floats:
        return self.firing.squares(self._sample.values[kind], self._sums[kind])

    def _standings_of(self, pool: Pool) -> np.ndarray:
        problem = self._problem
        rows = self._sums[WEIGHT]
        observed = self._sums[OBSERVED]
        standings = np.zeros(pool.count, dtype=Standing.dtype)
        standings["square"] = self._squares(CURVATURE)
        standings["share"] = shares = rows / rows[NOTHING]
        standings["variance"] = self._squares(WEIGHT) / rows[NOTHING] - shares**2
        standings["may_add"] = self._traits["sign"] >= 0
        standings["may_subtract"] = self._traits["sign"] <= 0
        if problem.support:
            least = problem.support * (1 - SUPPORT_ROUNDING)
            for_more, for_less = problem.target.support(rows, observed)
            standings["may_add"] &= for_more >= least
            standings["may_subtract"] &= for_less >= least
        standings["leaning"] = (observed - shares * observed[NOTHING]) * (self._traits["length"] > 1)
        return standings

    def _new_moves(self) -> Moves:
        constants = self._problem.constants
        count = self.firing.count
        return Moves(
            tableau=self._tableau,
            traits=self._traits,
            standings=self._standings,
            terms=self.firing.terms,
            weights=self._sample.values[WEIGHT],
            total_weight=self._sums[WEIGHT][NOTHING],
            least_saving=constants.least_saving,
            rule_discount=constants.rule_discount,
            contrary_worth=constants.contrary_worth,
            opposed_correlation=constants.opposed_correlation,
            most_correlation=constants.most_correlation,
            slope_correlation=constants.slope_correlation,
            savings=np.empty((2 * count, count + 1)),
            clashes=np.empty(count),
            tile=own_tiles()[0],
        )

    @property
    def merits(self) -> Floats:
        """Of adding each rule to the last choice of the path, for each condition."""
        return levelled(self._standings["merit"])

    def distrust(self, price: float) -> None:
        """Where residuals vary more than the loss expects, as in a long tail, a few rows can make any rule look good.
        So a new rule must also pay this price by Huber and White's variance of its own rows."""
        sums = self._sums[VARIANCE]
        curvatures = self._sums[CURVATURE]
        means = curvatures / curvatures[NOTHING]
        robust = self._squares(VARIANCE) - 2 * means * sums + means**2 * sums[NOTHING]
        variances = np.maximum(self._standings["square"] - means * curvatures, 0) + self._tableau.ridge
        self._standings["least_gain"] = (
            price * robust / variances * (self.costs - self._problem.constants.rule_discount)
        )

    def bar(self, rules: Sequence[int]) -> None:
        self._standings["least_gain"][rules] = np.inf

    def _choose(self, choice: list[int]) -> None:
        if choice != self._choice:
            self._complete_gram(choice)
            moves.choose(self._moves, np.array(choice, dtype=np.int64), len(choice))
            self._choice = choice

    def _complete_gram(self, rules: Sequence[int]) -> None:
        for rule in rules:
            if rule not in self._has_gram:
                self._tableau.gram[rule] = self.firing.sums(self._sample.values[CURVATURE], rule)
                self._has_gram.add(rule)

    def _move(self, added: int, leaving: int) -> list[int]:
        self._complete_gram([added])
        moves.make_move(self._moves, added, leaving)
        self._choice = self._tableau.choice[: self._tableau.count].tolist()
        return self._choice

    def coefficients(self, choice: list[int]) -> Floats:
        self._choose(choice)
        return self._tableau.solution[choice]

    def gram(self, choice: list[int]) -> Floats:
        self._complete_gram(choice)
        return self._tableau.gram[choice][:, choice]

    def _inverse_diagonal(self, choice: list[int]) -> Floats:
        self._choose(choice)
        return self._tableau.swept.diagonal()[choice]

    @timed("choosing")
    def path(self, price: float, room: Room) -> list[list[int]]:
        """The choice after each move."""
        self._choose(self.fitted)
        path: list[list[int]] = []
        for _ in range(self._problem.constants.moves):
            added = moves.best_move(self._moves, price, room.size, room.rules)
            if added == NO_MOVE:
                break
            path.append(self._move(added, self._moves.leaving))
        return path

    def pruned(self, choice: list[int], room: Room) -> list[int]:
        while not room.holds(self.sizes[choice].sum(), len(choice) - 1):
            choice = self._move(NOTHING, choice[1 + self.worth_by_condition(choice).argmin()])
        return choice

    def worth_by_condition(self, choice: list[int]) -> Floats:
        """Of each rule but the intercept: what it saves, which is its Wald statistic."""
        worth = self.coefficients(choice) ** 2 / self._inverse_diagonal(choice)
        return levelled(worth[1:] / self.costs[choice[1:]])

    def saving(self, choice: list[int]) -> float:
        return float(self.coefficients(choice) @ self._moments[choice])

    def without_weak(self, choice: list[int], price: float) -> list[int]:
        while len(choice) > 1 and (worth := self.worth_by_condition(choice)).min() < price:
            weakest = 1 + worth.argmin()
            choice = [*choice[:weakest], *choice[weakest + 1 :]]
        return choice

    def is_readable(self, choice: list[int]) -> bool:
        """Whether all points are on an allowed side, and the last rule clashes with no other."""
        if self.forbidden(choice, self.coefficients(choice)).any():
            return False
        if len(choice) == 1:
            return True
        self._choose(choice[:-1])
        return not moves.clashes_with_choice(self._moves, choice[-1])

    def forbidden(self, choice: list[int], coefficients: Floats) -> Mask:
        """Which rules of the choice have points on a side that the constraints or the support rule out."""
        standings = self._standings[choice]
        is_forbidden = np.where(coefficients > 0, standings["may_add"], standings["may_subtract"]) == 0
        is_forbidden[NOTHING] = False
        return is_forbidden
