"""A card's terms and real coefficients, with a total for each output, fitted one output at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from wekaseco.data import Floats
from wekaseco.linear.credibility import Effects, Labels, credible
from wekaseco.linear.firing import Firing
from wekaseco.linear.loss import Loss
from wekaseco.linear.newton import Fit, evaluate, newton, ridges_for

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
        self.coefficients = intercepts
        self.lookups: dict[int, dict[int, Effects]] = {output: {} for output in intercepts}
        self.offsets: Offsets = dict.fromkeys(intercepts)
        self.ridge = self._least_ridge = _LEAST_RIDGE * float(weights.max())

    def set_ridge(self, ridge: float) -> None:
        self.ridge = max(ridge, self._least_ridge)

    @abstractmethod
    def loss(self, output: int) -> Loss:
        """Of this output's total, while the others stand still."""

    @abstractmethod
    def deviance(self) -> float: ...

    @abstractmethod
    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        """The deviance of other coefficients and offsets for the same terms, and whether they are calibrated."""

    @abstractmethod
    def converge(self) -> None:
        """Fit all outputs, until none moves another."""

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
        own = self.coefficients[output]
        return evaluate(
            self.firings[output],
            self.loss(output),
            own,
            ridges_for(len(own), self.ridge),
            self.offsets[output],
        )

    def trial(self, output: int, firing: Firing, start: Floats) -> Fit:
        return newton(
            firing, self.loss(output), start, ridges_for(len(start), self.ridge), self.offsets[output]
        )

    def adopt(self, output: int, firing: Firing, fit: Fit) -> None:
        self.firings[output] = firing
        self.coefficients[output] = fit.coefficients

    def refit(self, output: int, firing: Firing | None = None, start: Floats | None = None) -> Fit:
        """Give an output these terms, or fit its own again."""
        firing = firing or self.firings[output]
        fit = self.trial(output, firing, self.coefficients[output] if start is None else start)
        self.adopt(output, firing, fit)
        return fit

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
        return self.judge(self.coefficients, self.offsets)[0]

    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        scores = self._loss.link.scores(self.firings[0], coefficients[0], offsets[0])
        return self._loss.derivatives(scores).deviance, True

    def converge(self) -> None:
        self.refit(0)
