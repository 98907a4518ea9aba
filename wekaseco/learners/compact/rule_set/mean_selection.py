"""The squared error of rules that average their probabilities, and what one more rule would save.

A rule is taken to predict α·e + (1 − α)·π, where e is its class as a unit vector and π the priors. That is exact
for two classes. A row that no rule fires on gets the classes' shares among such rows.

Everything is measured from the priors. A rule then votes α·(e − π). A row of weight w has the excess
x = targets − w·π, and with k votes that sum to v it loses w·(v·v)/k² − 2·(v·x)/k, less a constant. One more vote
changes v·v and v·x by terms that need only v·π, x·π and its own class's entries, however many classes there are.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.ensemble.ensemble_vote import confidences
from wekaseco.learners.compact.pool import Candidates
from wekaseco.learners.compact.selection import TINY_WEIGHT, Selection
from wekaseco.support.native import Array, Float64Matrix, Float64s, Int64s, Kernels, Record, Struct, kernel

KERNELS = Kernels("compact-mean")


@dataclass
class MeanSelection(Selection):
    """The mean is of the population's probabilities, so the `targets` and `priors` are the population's."""

    priors: Floats
    m: float
    sample_priors: Floats

    def __post_init__(self) -> None:
        classes, rows = self.targets.shape
        weights = self.targets.sum(axis=0)
        excess = self.targets - np.outer(self.priors, weights)
        by_row = np.zeros(rows, dtype=_Row.dtype)
        by_row["excess_prior"] = self.priors @ excess
        self._mean = _Mean(
            candidates=self.pool.candidates,
            alphas=confidences(self.pool, np.arange(len(self.pool)), self.sample_priors, self.m, self.priors),
            classes=classes,
            priors=self.priors,
            weights=weights,
            excess=excess,
            sums=np.zeros((classes, rows)),
            by_row=by_row,
            default=np.zeros(classes),
        )
        self.adopt(self.chosen)

    def adopt(self, chosen: Indexes) -> None:
        old = set(self.chosen.tolist())
        new = set(chosen.tolist())
        for candidate in sorted(old - new):
            _add_vote(self._mean, candidate, -1)
        for candidate in sorted(new - old):
            _add_vote(self._mean, candidate, 1)
        self.chosen = chosen
        self.loss = _settle(self._mean)

    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        gains = np.empty(len(candidates))
        _try_adding(self._mean, candidates, len(candidates), gains)
        return gains, np.full(len(candidates), len(self.chosen))


class _Row(Record):
    votes: float  # k
    vote_vote: float  # v·v
    vote_excess: float  # v·x
    vote_prior: float  # v·π
    excess_prior: float  # x·π
    loss: float


class _Mean(Struct):
    candidates: Candidates
    alphas: Float64s  # by candidate
    classes: int
    priors: Float64s
    weights: Float64s
    excess: Float64Matrix  # x, as classes × rows
    sums: Float64Matrix  # v, likewise
    by_row: Annotated[Any, Array(_Row.dtype)]
    default: Float64s  # the prediction for a row with no vote


@KERNELS.entry
def _add_vote(mean: _Mean, candidate: int, sign: int) -> None:
    item = mean.candidates.items[candidate]
    alpha = sign * mean.alphas[candidate]
    for at in range(item.start, item.end):
        row = mean.candidates.fired[at]
        state = mean.by_row[row]
        state.votes += sign
        state.vote_vote = 0.0
        state.vote_excess = 0.0
        state.vote_prior = 0.0
        for code in range(mean.classes):
            vote = mean.sums[code][row] + alpha * ((code == item.label) - mean.priors[code])
            mean.sums[code][row] = vote
            state.vote_vote += vote * vote
            state.vote_excess += vote * mean.excess[code][row]
            state.vote_prior += vote * mean.priors[code]


@KERNELS.entry
def _settle(mean: _Mean) -> float:
    """Work out the default and each row's loss. Returns their sum."""
    default_square = _fit_default(mean)
    total = 0.0
    for row in range(mean.candidates.cells.rows):
        state = mean.by_row[row]
        if state.votes > 0:
            state.loss = (
                mean.weights[row] * state.vote_vote / state.votes - 2 * state.vote_excess
            ) / state.votes
        else:
            state.loss = mean.weights[row] * default_square
            for code in range(mean.classes):
                state.loss -= 2 * mean.default[code] * mean.excess[code][row]
        total += state.loss
    return total


@kernel
def _fit_default(mean: _Mean) -> float:
    """Returns its square."""
    rows = mean.candidates.cells.rows
    weight = TINY_WEIGHT
    for row in range(rows):
        weight += mean.weights[row] * (mean.by_row[row].votes == 0)
    square = 0.0
    for code in range(mean.classes):
        excess = 0.0
        for row in range(rows):
            excess += mean.excess[code][row] * (mean.by_row[row].votes == 0)
        mean.default[code] = excess / weight
        square += mean.default[code] * mean.default[code]
    return square


@KERNELS.entry
def _try_adding(mean: _Mean, tried: Int64s, count: int, gains: Float64s) -> None:
    prior_square = 0.0
    for code in range(mean.classes):
        prior_square += mean.priors[code] * mean.priors[code]
    for number in range(count):
        item = mean.candidates.items[tried[number]]
        alpha = mean.alphas[tried[number]]
        own_square = alpha * alpha * (1 - 2 * mean.priors[item.label] + prior_square)
        sums = mean.sums[item.label]
        excess = mean.excess[item.label]
        gain = 0.0
        for at in range(item.start, item.end):
            row = mean.candidates.fired[at]
            state = mean.by_row[row]
            share = 1 / (state.votes + 1)
            vote_vote = state.vote_vote + 2 * alpha * (sums[row] - state.vote_prior) + own_square
            vote_excess = state.vote_excess + alpha * (excess[row] - state.excess_prior)
            gain += state.loss - (mean.weights[row] * vote_vote * share - 2 * vote_excess) * share
        gains[number] = gain
