"""A scorecard in the making: each output's rules, with their real coefficients."""

from collections import Counter

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_joint
from wekaseco.learners.scorecard.pool import Pool
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.sample import Sample, drawn
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.linear.firing import Firing
from wekaseco.linear.newton import Solution
from wekaseco.linear.regression import Regression
from wekaseco.linear.ties import levelled
from wekaseco.linear.wald import Wald
from wekaseco.search.cell_tests import Tests
from wekaseco.search.room import Room


class Draft:
    """`rules` has the outputs that may get points. Each list begins with the empty rule, for the intercept. In the
    `size`, an adjustment counts once, however many outputs have it."""

    def __init__(self, problem: Problem, regression: Regression) -> None:
        self.problem = problem
        self.regression = regression
        regression.set_ridge(problem.constants.least_ridge)
        self.rules: dict[int, list[Tests]] = {output: [()] for output in regression.scored}
        self.size = 0
        self._adjustments: Counter[Tests] = Counter()  # how many outputs have each

    @property
    def rule_count(self) -> int:
        return sum(len(rules) - 1 for rules in self.rules.values())

    @property
    def is_too_large(self) -> bool:
        return not self.problem.room.holds(self.size, self.rule_count)

    def shared(self, output: int) -> list[Tests]:
        """The other outputs' adjustments."""
        own = set(self.rules[output])
        return [rule for rule, count in self._adjustments.items() if count > (rule in own)]

    def _own_size(self, output: int) -> int:
        return self.problem.size([rule for rule in self.rules[output] if self._adjustments[rule] < 2])

    def room(self, output: int) -> Room:
        """What the limits leave to one output."""
        limits = self.problem.room
        return Room(
            limits.size - self.size + self._own_size(output),
            limits.rules - self.rule_count + len(self.rules[output]) - 1,
        )

    def adopt(self, output: int, rules: list[Tests], firing: Firing, solution: Solution) -> None:
        self.size -= self._own_size(output)
        self._adjustments -= Counter(filter(is_joint, self.rules[output]))
        self.rules[output] = rules
        self._adjustments.update(filter(is_joint, rules))
        self.size += self._own_size(output)
        self.regression.adopt(output, firing, solution)

    def put(self, output: int, rules: list[Tests], start: Floats, gram: Floats | None = None) -> None:
        """Rules whose points would break a constraint are left out."""
        firing = self.problem.firing(rules)
        solution = self.regression.trial(output, firing, start, gram)
        self.adopt(output, rules, firing, solution)
        violations = -self.problem.signs(rules) * solution.fit.coefficients
        if violations.max() > 0:
            self.drop(output, int(violations.argmax()))

    def put_by_rule(self, output: int, coefficients: dict[Tests, float]) -> None:
        """Unless these are its rules already."""
        if coefficients.keys() != set(self.rules[output]):
            self.put(output, list(coefficients), np.array(list(coefficients.values())))

    def by_rule(self, output: int) -> dict[Tests, float]:
        """Its coefficients."""
        return dict(zip(self.rules[output], self.regression.coefficients[output].tolist(), strict=True))

    def drop(self, output: int, index: int) -> None:
        rules = self.rules[output]
        start = np.delete(self.regression.coefficients[output], index)
        self.put(output, rules[:index] + rules[index + 1 :], start)

    def sample(self, output: int, sure_size: float = 0) -> Sample:
        """At the output's current fit."""
        target = self.problem.target
        fit = self.regression.current(output)
        variances = self.regression.variances(fit)
        values = [
            fit.residuals,
            target.weights,
            self.problem.weighted_observations(output),
            variances,
            fit.curvatures,
        ]
        fewest = self.problem.constants.least_sample
        return drawn(
            self.problem.columns.cells,
            self.problem.lots,
            [own for own in values if own is not None],
            sure_size,
            fewest,
        )

    def selection(self, output: int, pool: Pool, price: float = 0) -> Selection:
        """On a sample that suits the price. The pool begins with the output's rules."""
        coefficients = self.regression.coefficients[output]
        sample = self.sample(output, self.problem.constants.sampling_noise * price / 2)
        return Selection(
            self.problem, pool, sample, coefficients, self.regression.ridge, self._shared_places(output)
        )

    def _shared_places(self, output: int) -> list[int]:
        return [place for place, rule in enumerate(self.rules[output]) if self._adjustments[rule] > 1]

    def wald(self, output: int) -> Wald:
        return Wald(self.regression.current(output), self.regression.gram(output))

    def worth_by_condition(self, output: int) -> Floats:
        """Of each rule, with infinity for the intercept."""
        costs = self.problem.costs(self.rules[output])
        costs[self._shared_places(output)] = self.problem.constants.shared_cost
        return np.append(np.inf, levelled(self.wald(output).worth[1:] / costs[1:]))

    def drop_weak(self, output: int, least_worth: float) -> None:
        while (worth := self.worth_by_condition(output)).min() < least_worth:
            self.drop(output, int(worth.argmin()))

    def drop_weakest(self) -> None:
        """The weakest rule of all outputs, and further ones until the limits hold."""
        worth = {output: self.worth_by_condition(output) for output in self.rules}
        while True:
            output = min(worth, key=lambda output: worth[output].min())
            self.drop(output, int(worth[output].argmin()))
            if not self.is_too_large:
                return
            worth[output] = self.worth_by_condition(output)
