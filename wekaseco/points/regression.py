"""A softmax in which each class has rules of its own, fitted one class at a time."""

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.points.firing import Firing
from wekaseco.points.logistic import Fit, Outcome, evaluate, newton

TOLERANCE = 0.05  # of deviance; far less than any decision turns on

_LEAST_RIDGE = 1e-3  # for each unit of the heaviest row's weight, so that a pure rule's points stay finite
_MOST_SWEEPS = 40
_SWEEP_TOLERANCE = 1e-4  # a share of the loss
_LEAST_RIVALS = 1e-12  # a share of the odds, below which subtracting from their total leaves only noise


class Regression:
    """Every row of the table has a class and a weight above 0. Only the classes that occur take part.

    `firings` and `coefficients` are by class, and begin with the intercept. `subject` is the only class that will
    have rules, if there is such a one.
    """

    def __init__(self, table: Table, subject: int | None, ridge: float) -> None:
        self.table = table
        self._least_ridge = _LEAST_RIDGE * float(table.weights.max())
        self.set_ridge(ridge)
        self.class_weights = table.class_weights()
        self.classes = np.flatnonzero(self.class_weights).tolist()
        self.reference = max(self.classes, key=lambda code: (code != subject, self.class_weights[code]))
        always = Firing(np.ones((len(table), 1), dtype=np.uint8), 1)
        prior_odds = self.class_weights / self.class_weights[self.reference]
        self.firings = dict.fromkeys(self.classes, always)
        self.coefficients = {code: np.log(prior_odds[[code]]) for code in self.classes}
        self._class_codes = table.class_codes
        self._odds = np.repeat(prior_odds[:, np.newaxis], len(table), axis=1)
        self._total_odds = self._odds.sum(axis=0)
        self.null_deviance = self.deviance()

    def set_ridge(self, ridge: float) -> None:
        self.ridge = max(ridge, self._least_ridge)

    def outcome(self, code: int) -> Outcome:
        rival_odds = np.maximum(self._total_odds - self._odds[code], _LEAST_RIVALS * self._total_odds)
        return Outcome(
            is_positive=self._class_codes == code, weights=self.table.weights, rival_odds=rival_odds
        )

    def current(self, code: int, outcome: Outcome) -> Fit:
        return evaluate(self.firings[code], outcome, self.coefficients[code], self.ridge)

    def adopt(self, code: int, firing: Firing, outcome: Outcome, fit: Fit) -> None:
        self.firings[code] = firing
        self.coefficients[code] = fit.coefficients
        self._odds[code] = fit.odds
        self._total_odds = outcome.rival_odds + fit.odds

    def refit(self, code: int, firing: Firing, start: Floats) -> Fit:
        """Give a class these rules."""
        outcome = self.outcome(code)
        fit = newton(firing, outcome, start, self.ridge, TOLERANCE)
        self.adopt(code, firing, outcome, fit)
        return fit

    def converge(self) -> None:
        free = [code for code in self.classes if code != self.reference or self.firings[code].count > 1]
        loss = np.inf
        for _ in range(_MOST_SWEEPS if len(free) > 1 else 1):
            self._total_odds = self._odds.sum(axis=0)  # so that errors of rounding do not add up
            for code in free:
                self.refit(code, self.firings[code], self.coefficients[code])
            previous = loss
            loss = self.deviance() + self.ridge * sum(own[1:] @ own[1:] for own in self.coefficients.values())
            if previous - loss < TOLERANCE + _SWEEP_TOLERANCE * loss:
                break

    def deviance(self) -> float:
        return self._deviance(self._odds, self._total_odds)

    def judge(self, coefficients: dict[int, Floats]) -> tuple[float, Floats]:
        """The deviance of other coefficients for the same rules, and the weight that they expect of each class."""
        odds = np.zeros_like(self._odds)
        for code in self.classes:
            odds[code] = evaluate(self.firings[code], self.outcome(code), coefficients[code], self.ridge).odds
        total_odds = odds.sum(axis=0)
        return self._deviance(odds, total_odds), odds @ (self.table.weights / total_odds)

    def _deviance(self, odds: Floats, total_odds: Floats) -> float:
        own_odds = odds[self._class_codes, np.arange(len(total_odds))]
        return float(2 * self.table.weights @ np.log(total_odds / own_odds))
