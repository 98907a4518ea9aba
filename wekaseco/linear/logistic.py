"""The logistic loss of one class against its rivals, and the softmax that is fitted by turns with it."""

import math
from functools import partial

import numpy as np

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.data.target import Classes
from wekaseco.linear.firing import Firing, own_tiles
from wekaseco.linear.loss import LOG, ROW_COST, Derivatives, Loss
from wekaseco.linear.newton import TOLERANCE, Solution, evaluate
from wekaseco.linear.regression import ByOutput, Offsets, Regression
from wekaseco.support.native import Bools, Float64s, Kernels, Struct, kernel
from wekaseco.support.threads import in_parts

KERNELS = Kernels("logistic")

_TILE_ROWS = 1024
_FOLDS = 5
_LEAST_LIKELIHOOD = 1e-9  # so that the product of 2 ** _FOLDS is still a double
_MOST_SWEEPS = 40
_SWEEP_TOLERANCE = 1e-4  # a share of the objective
_LEAST_RIVALS = 1e-12  # a share of the odds, below which subtracting from their total leaves only noise
_MISCALIBRATION = 0.03  # the share by which the rows expected of a class may differ from its real ones
_MOST_DOUBLINGS = 300  # of a row's odds against one class; beyond, the loss is a straight line


def probabilities(totals: Floats, doubling: float) -> Floats:
    """Rows × classes, from totals in points, of which so many double the odds."""
    odds = np.exp2((totals - totals.max(axis=1, keepdims=True)) / doubling)
    return odds / odds.sum(axis=1, keepdims=True)


def even_totals(totals: Floats, code: int, doubling: float) -> Floats:
    """For each row of totals in points, that at which one class would be as likely as all others together."""
    return doubling * np.logaddexp2.reduce(np.delete(totals, code, axis=1) / doubling, axis=1)


class _Outcome(Struct):
    is_positive: Bools
    weights: Float64s
    rival_odds: Float64s


class Logistic(Loss):
    """The rivals' own points stand still. That is a two-class problem, since in a softmax
    p = odds / (odds + the rivals' odds). Residuals are w(y − p), and curvatures wp(1 − p)."""

    link = LOG

    def __init__(self, is_positive: Mask, weights: Floats, rival_odds: Floats) -> None:
        self.outcome = _Outcome(is_positive=is_positive, weights=weights, rival_odds=rival_odds)

    @classmethod
    def beside(cls, totals: Floats, doubling: float, classes: Classes, code: int) -> "Logistic":
        """Of what is added to one class's totals, which are in points."""
        behind = (even_totals(totals, code, doubling) - totals[:, code]) / doubling
        return cls(
            classes.codes == code, classes.weights, np.exp2(behind.clip(-_MOST_DOUBLINGS, _MOST_DOUBLINGS))
        )

    def derivatives(self, scores: Floats) -> Derivatives:
        residuals = np.empty(len(scores))
        curvatures = np.empty(len(scores))
        derive = partial(_derive, self.outcome, scores, residuals, curvatures)
        deviances = in_parts(lambda first, end: derive(own_tiles()[0], first, end), len(scores), ROW_COST)
        return Derivatives(sum(deviances), residuals, curvatures)

    def deviances(self, scores: Floats, rows: Indexes) -> Floats:
        rivals = self.outcome.rival_odds[rows]
        against = np.where(self.outcome.is_positive[rows], rivals / scores, scores / rivals)
        return 2 * self.outcome.weights[rows] * np.log1p(against)


class Softmax(Regression):
    """The outputs are the classes that occur. If there is a `subject`, it alone gets terms.

    The rows may hold each class in another share than the population does. `odds_factors` turn their odds into the
    population's, which moves the intercepts alone (Prentice and Pyke), and does so in what is `identified`.
    """

    def __init__(self, classes: Classes, subject: int | None, odds_factors: Floats | None = None) -> None:
        self._classes = classes
        factors = np.ones(classes.count) if odds_factors is None else odds_factors
        present = np.flatnonzero(classes.sums).tolist()
        self.reference = max(present, key=lambda code: (code != subject, classes.sums[code] * factors[code]))
        self._odds_factors = factors / factors[self.reference]
        prior_odds = classes.sums / classes.sums[self.reference]
        intercepts = {code: np.log(prior_odds[[code]]) for code in present}
        super().__init__(intercepts, present if subject is None else [subject], classes.weights)
        self.null_deviance = -2 * float(
            classes.sums[present] @ np.log(classes.sums[present] / classes.sums.sum())
        )
        self._begin(prior_odds)

    def _begin(self, prior_odds: Floats) -> None:
        self._odds = np.repeat(prior_odds[:, np.newaxis], len(self._classes.codes), axis=1)
        self._add_up()

    def _add_up(self) -> None:
        self._total_odds = self._odds.sum(axis=0)
        self._last_loss: dict[int, Logistic] = {}

    def loss(self, output: int) -> Logistic:
        if output not in self._last_loss:
            rival_odds = np.maximum(self._total_odds - self._odds[output], _LEAST_RIVALS * self._total_odds)
            self._last_loss = {
                output: Logistic(self._classes.codes == output, self._classes.weights, rival_odds)
            }
        return self._last_loss[output]

    def adopt(self, output: int, firing: Firing, solution: Solution) -> None:
        scores = solution.fit.scores
        if solution.fit.coefficients is not self.coefficients[output]:
            self._total_odds = self.loss(output).outcome.rival_odds + scores
            self._odds[output] = scores
        super().adopt(output, firing, solution)

    def converge(self) -> None:
        free = [code for code, firing in self.firings.items() if code != self.reference or firing.count > 1]
        objective = np.inf
        for _ in range(_MOST_SWEEPS):
            self._add_up()  # so that errors of rounding do not pile up
            for code in free:
                self.refit(code)
            previous = objective
            squares = sum(float(own[1:] @ own[1:]) for own in self.coefficients.values())
            objective = self.deviance() + self.ridge * squares
            if previous - objective < TOLERANCE + _SWEEP_TOLERANCE * objective:
                break

    def identified(self) -> ByOutput:
        """The reference class starts at 0."""
        shifts = np.log(self._odds_factors) - self.coefficients[self.reference][0]
        return {code: np.append(own[0] + shifts[code], own[1:]) for code, own in self.coefficients.items()}

    def deviance(self) -> float:
        return self._deviance(self._odds, self._total_odds)

    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        odds = np.zeros_like(self._odds)
        for code, firing in self.firings.items():
            odds[code] = LOG.scores(firing, coefficients[code], offsets[code]) / self._odds_factors[code]
        total_odds = odds.sum(axis=0)
        errors = odds @ (self._classes.weights / total_odds) - self._classes.sums
        return self._deviance(odds, total_odds), _is_calibrated(errors, self._classes.sums)

    def _deviance(self, odds: Floats, total_odds: Floats) -> float:
        own_odds = odds[self._classes.codes, np.arange(len(total_odds))]
        return float(2 * self._classes.weights @ np.log(total_odds / own_odds))


class _TwoClasses(Softmax):
    """The subject's one rival has the odds 1 throughout, so none need be kept."""

    def _begin(self, prior_odds: Floats) -> None:
        classes = self._classes
        self._loss = Logistic(classes.codes == self.scored[0], classes.weights, np.ones(len(classes.codes)))

    def loss(self, output: int) -> Logistic:
        return self._loss

    def adopt(self, output: int, firing: Firing, solution: Solution) -> None:
        Regression.adopt(self, output, firing, solution)

    def converge(self) -> None:
        Regression.converge(self)

    def deviance(self) -> float:
        return self.current(self.scored[0]).deviance

    def judge(self, coefficients: ByOutput, offsets: Offsets) -> tuple[float, bool]:
        (subject,) = self.scored
        own = coefficients[subject].copy()
        own[0] -= np.log(self._odds_factors[subject])
        fit = evaluate(self.firings[subject], self._loss, own, 0 * own, offsets[subject])
        return fit.deviance, _is_calibrated(fit.gradient[0], self._classes.sums[list(self.firings)])


def logistic_regression(classes: Classes, subject: int | None, odds_factors: Floats) -> Softmax:
    is_binary = subject is not None and np.count_nonzero(classes.sums) == 2
    return (_TwoClasses if is_binary else Softmax)(classes, subject, odds_factors)


def _is_calibrated(errors: Floats, real: Floats) -> bool:
    """Of the rows that are expected of each class."""
    return bool((np.abs(errors) <= _MISCALIBRATION * real + np.sqrt(real) / 4).all())


@KERNELS.entry
def _derive(
    outcome: _Outcome,
    odds: Float64s,
    residuals: Float64s,
    curvatures: Float64s,
    tile: Float64s,
    first: int,
    end: int,
) -> float:
    """Returns the deviance."""
    log_likelihood = 0.0
    for start in range(first, end, _TILE_ROWS):
        size = min(_TILE_ROWS, end - start)
        are_units = True
        for at in range(size):
            row = start + at
            share = 1 / (odds[row] + outcome.rival_odds[row])
            p = odds[row] * share
            q = outcome.rival_odds[row] * share
            residuals[row] = outcome.weights[row] * (q if outcome.is_positive[row] else -p)
            curvatures[row] = outcome.weights[row] * p * q
            tile[at] = p if outcome.is_positive[row] else q
            are_units &= (outcome.weights[row] == 1) & (tile[at] > _LEAST_LIKELIHOOD)
        if are_units:
            log_likelihood += _log_of_product(tile, size)
        else:
            for at in range(size):
                log_likelihood += outcome.weights[start + at] * math.log(tile[at])
    return -2 * log_likelihood


@kernel
def _log_of_product(likelihoods: Float64s, size: int) -> float:
    """Folding them in halves first saves most logarithms."""
    for _ in range(_FOLDS):
        half = size >> 1
        for at in range(half):
            likelihoods[at] *= likelihoods[size - half + at]
        size -= half
    total = 0.0
    for at in range(size):
        total += math.log(likelihoods[at])
    return total
