"""A scorecard in the making: each output's rules, with their real coefficients."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_joint
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.linear.regression import Regression
from wekaseco.search.cell_tests import Tests
from wekaseco.search.room import Room


class Draft:
    """`rules` has the outputs that may get points. Each list begins with the empty rule, for the intercept."""

    def __init__(self, problem: Problem, regression: Regression) -> None:
        self.problem = problem
        self.regression = regression
        regression.set_ridge(problem.constants.least_ridge)
        self.rules: dict[int, list[Tests]] = {output: [()] for output in regression.scored}

    @property
    def size(self) -> int:
        """An adjustment counts once, however many outputs have it."""
        rules = [rule for own in self.rules.values() for rule in own]
        adjustments = set(filter(is_joint, rules))
        return self.problem.size(rules, adjustments) + self.problem.size(adjustments)

    @property
    def rule_count(self) -> int:
        return sum(len(rules) - 1 for rules in self.rules.values())

    @property
    def is_too_large(self) -> bool:
        return not self.problem.room.holds(self.size, self.rule_count)

    def shared(self, output: int) -> dict[Tests, None]:
        """The other outputs' adjustments, in a fixed order."""
        others = (rule for other, rules in self.rules.items() if other != output for rule in rules)
        return dict.fromkeys(filter(is_joint, others))

    def room(self, output: int) -> Room:
        """What the limits leave to one output."""
        limits = self.problem.room
        own = self.rules[output]
        return Room(
            limits.size - self.size + self.problem.size(own, self.shared(output)),
            limits.rules - self.rule_count + len(own) - 1,
        )

    def put(self, output: int, rules: Sequence[Tests], start: Floats) -> None:
        """Rules whose points would break a constraint are left out."""
        kept = np.ones(len(rules), dtype=bool)
        signs = self.problem.signs(rules)
        coefficients = start.copy()
        while True:
            self.rules[output] = [rule for rule, is_kept in zip(rules, kept, strict=True) if is_kept]
            firing = self.problem.firing(self.rules[output])
            coefficients[kept] = self.regression.refit(output, firing, coefficients[kept]).coefficients
            violations = -signs * coefficients * kept
            if violations.max() <= 0:
                return
            kept[violations.argmax()] = False

    def drop(self, output: int, index: int) -> None:
        rules = self.rules[output]
        self.put(
            output, rules[:index] + rules[index + 1 :], np.delete(self.regression.coefficients[output], index)
        )

    def selection(self, output: int, pool: Sequence[Tests]) -> Selection:
        """At the output's current fit. The pool begins with its rules."""
        return Selection(
            self.problem,
            output,
            pool,
            self.regression.current(output),
            self.regression.ridge,
            self.shared(output),
        )

    def worth_by_condition(self, output: int) -> Floats:
        """Of each rule, with infinity for the intercept."""
        selection = self.selection(output, self.rules[output])
        return np.append(np.inf, selection.worth_by_condition(selection.fitted))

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
