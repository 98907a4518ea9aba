"""A scorecard in the making: each class's rules, with their real coefficients."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.selection import Room, Selection
from wekaseco.points.regression import Regression
from wekaseco.search.cell_tests import Tests


class Draft:
    """`rules` has the classes that may get points. Each list begins with the empty rule, for the intercept."""

    def __init__(self, problem: Problem, subject: int | None) -> None:
        self.problem = problem
        self.regression = Regression(problem.table, subject, problem.constants.least_ridge)
        scored = self.regression.classes if subject is None else [subject]
        self.rules: dict[int, list[Tests]] = {code: [()] for code in scored}

    @property
    def size(self) -> int:
        return sum(map(self.problem.size, self.rules.values()))

    @property
    def rule_count(self) -> int:
        return sum(len(rules) - 1 for rules in self.rules.values())

    @property
    def is_too_large(self) -> bool:
        return self.size > self.problem.limits.size or self.rule_count > self.problem.limits.rules

    def room(self, code: int) -> Room:
        """What the limits leave to one class."""
        limits = self.problem.limits
        own = self.rules[code]
        return Room(
            limits.size - self.size + self.problem.size(own), limits.rules - self.rule_count + len(own) - 1
        )

    def put(self, code: int, rules: Sequence[Tests], start: Floats) -> None:
        """Rules whose points would break a constraint are left out."""
        kept = np.ones(len(rules), dtype=bool)
        signs = self.problem.signs(rules)
        coefficients = start.copy()
        while True:
            self.rules[code] = [rule for rule, is_kept in zip(rules, kept, strict=True) if is_kept]
            firing = self.problem.tester.firing(self.rules[code])
            coefficients[kept] = self.regression.refit(code, firing, coefficients[kept]).coefficients
            violations = -signs * coefficients * kept
            if violations.max() <= 0:
                return
            kept[violations.argmax()] = False

    def drop(self, code: int, index: int) -> None:
        rules = self.rules[code]
        self.put(
            code, rules[:index] + rules[index + 1 :], np.delete(self.regression.coefficients[code], index)
        )

    def selection(self, code: int, pool: Sequence[Tests]) -> Selection:
        """At the class's current fit. The pool begins with its rules."""
        outcome = self.regression.outcome(code)
        return Selection(self.problem, pool, outcome, self.regression.current(code, outcome))

    def worth_by_condition(self, code: int) -> Floats:
        """Of each rule, with infinity for the intercept."""
        selection = self.selection(code, self.rules[code])
        return np.append(np.inf, selection.worth_by_condition(selection.fitted))

    def drop_weak(self, code: int, least_worth: float) -> None:
        while (worth := self.worth_by_condition(code)).min() < least_worth:
            self.drop(code, int(worth.argmin()))

    def drop_weakest(self) -> None:
        """The weakest rule of all classes, and further ones until the limits hold."""
        worth = {code: self.worth_by_condition(code) for code in self.rules}
        while True:
            code = min(worth, key=lambda code: worth[code].min())
            self.drop(code, int(worth[code].argmin()))
            if not self.is_too_large:
                return
            worth[code] = self.worth_by_condition(code)
