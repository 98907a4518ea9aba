"""A card's terms and real coefficients, with a total for each output, fitted one output at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from wekaseco.data import Floats
from wekaseco.linear.credibility import Effects, Labels, credible
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import Loss
from wekaseco.linear.newton import LAST_TOLERANCE, TOLERANCE, Fit, Solution, evaluate, newton, ridges_for

_LEAST_RIDGE = 1e-3  # for each unit of the heaviest row's weight, so that a pure rule's points stay finite

ByOutput = dict[int, Floats]
Offsets = dict[int, Floats | None]


class Regression(ABC):
    """Every row has a target and a weight above 0. `firings` and `coefficients` are by output, and begin with the
    intercept. Only the outputs in `scored` get further terms. `lookups` are by output and then by column, and their
    sum is the output's offset, which stands still while the coefficients are fitted."""

    null_deviance: float

    def __init__(self, intercepts: ByOutput, scored: list[int], weights: Floats) -> None:
        self.scored = scored
        self.firings = dict.fromkeys(intercepts, Firing.always(len(weights)))
        self._intercepts = intercepts
        self.coefficients = dict(intercepts)
        self.lookups: dict[int, dict[int, Effects]] = {output: {} for output in intercepts}
        self.offsets: Offsets = dict.fromkeys(intercepts)
        self.tolerance = TOLERANCE  # of a refit
        self._grams: dict[int, Floats] = {}
        self._exact_at: dict[int, Floats] = {}  # the gradient of the fit at which such a Gram matrix is exact
        self._last_fit: dict[int, Fit] = {}  # of one output, since a change of any other outdates it
        self.ridge = self._least_ridge = _LEAST_RIDGE * float(weights.max())

    def set_ridge(self, ridge: float) -> None:
        self.ridge = max(ridge, self._least_ridge)
        for output, fit in self._last_fit.items():
            self._last_fit[output] = fit._replace(ridges=ridges_for(len(fit.ridges), self.ridge))

    @abstractmethod
    def loss(self, output: int) -> Loss:
        """Of this output's total, while the others stand still."""

    @abstractmethod
    def deviance(self) -> float: ...

    @abstractmethod
    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        """The deviance of other coefficients and offsets for the same terms, and whether they are calibrated."""

    def converge(self) -> None:
        """Fit all outputs, until none moves another."""
        self.tolerance = LAST_TOLERANCE
        self.refit(self.scored[0])
        self.tolerance = TOLERANCE

    def rescale(self) -> float:
        """Estimate the dispersion anew, if the loss has one. Returns the factor by which all deviances grow."""
        return 1.0

    def variances(self, fit: Fit) -> Floats | None:
        """Of the rows' residuals, if the curvatures cannot be trusted to tell them."""
        return None

    def identified(self) -> ByOutput:
        """The coefficients in the one form that is printed, if several give the same predictions."""
        return self.coefficients

    def current(self, output: int) -> Fit:
        """Its arrays must not be changed."""
        if output not in self._last_fit:
            self._last_fit = {output: self._evaluate(output, self.firings[output], self.coefficients[output])}
        return self._last_fit[output]

    def _evaluate(self, output: int, firing: Firing, coefficients: Floats) -> Fit:
        ridges = ridges_for(len(coefficients), self.ridge)
        return evaluate(firing, self.loss(output), coefficients, ridges, self.offsets[output])

    def trial(self, output: int, firing: Firing, start: Floats, gram: Floats | None = None) -> Solution:
        """Of other terms, with their Gram matrix if that is roughly known."""
        fit = self._evaluate(output, firing, start)
        if fit.objective <= self.null_deviance:
            return self._solved(output, firing, fit, gram)
        # For a rare class, a quadratic model may overshoot further than Newton's steps could come back.
        start = np.append(self._intercepts[output], np.zeros(firing.count - 1))
        return self._solved(output, firing, self._evaluate(output, firing, start), None)

    def _solved(self, output: int, firing: Firing, fit: Fit, gram: Floats | None) -> Solution:
        return newton(firing, self.loss(output), fit, self.offsets[output], self.tolerance, gram)

    def adopt(self, output: int, firing: Firing, solution: Solution) -> None:
        self.firings[output] = firing
        self.coefficients[output] = solution.fit.coefficients
        self._grams[output] = solution.gram
        self._last_fit = {output: solution.fit}
        if solution.is_exact:
            self._exact_at[output] = solution.fit.gradient

    def gram(self, output: int) -> Floats:
        """At the current fit."""
        fit = self.current(output)
        if self._exact_at.get(output) is not fit.gradient:
            self._grams[output] = self.firings[output].gram(fit.curvatures)
            self._exact_at[output] = fit.gradient
        return self._grams[output]

    def put(self, output: int, firing: Firing, start: Floats, gram: Floats | None = None) -> Fit:
        """Give an output these terms."""
        solution = self.trial(output, firing, start, gram)
        self.adopt(output, firing, solution)
        return solution.fit

    def refit(self, output: int) -> Fit:
        firing = self.firings[output]
        solution = self._solved(output, firing, self.current(output), self._grams.get(output))
        self.adopt(output, firing, solution)
        return solution.fit

    def effects(self, output: int, column: int, labels: Labels, most: int) -> Effects:
        """The column's lookup as it should be, given all else."""
        offset = _total(own for other, own in self.lookups[output].items() if other != column)
        loss = self.loss(output)
        return credible(
            labels, loss, loss.link.scores(self.firings[output], self.coefficients[output], offset), most
        )

    def put_lookup(self, output: int, column: int, effects: Effects | None) -> None:
        lookups = self.lookups[output]
        if effects is None:
            del lookups[column]
        else:
            lookups[column] = effects
        self.offsets[output] = _total(lookups.values())
        self._last_fit = {}
        self.refit(output)


def _total(lookups: Iterable[Effects]) -> Floats | None:
    by_row = [effects.by_row for effects in lookups]
    return np.add.reduce(by_row) if by_row else None


class OneTotal(Regression):
    """For a loss with a single output."""

    def __init__(self, loss: Loss, weights: Floats) -> None:
        super().__init__({0: np.zeros(1)}, [0], weights)
        self._loss = loss
        self.converge()
        self.null_deviance = self.deviance()

    def loss(self, output: int) -> Loss:
        return self._loss

    def deviance(self) -> float:
        return self.current(0).deviance

    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        scores = self._loss.link.scores(self.firings[0], coefficients[0], offsets[0])
        return self._loss.derivatives(scores).deviance, True
