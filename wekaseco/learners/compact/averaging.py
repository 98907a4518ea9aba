"""The squared error of rules that average their probabilities, and what one more rule would save.

A rule is taken to predict α·(its class) + (1 − α)·(the priors), which is exact for two classes. A row that no
rule fires on gets the classes' shares among such rows.
"""

from dataclasses import dataclass

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.pool import PoolState
from wekaseco.learners.compact.selecting import Selection
from wekaseco.learners.compact.teaching import confidences, span
from wekaseco.support.native import Float64s, Int64s, Kernels, Struct


@dataclass
class MeanSelection(Selection):
    priors: Floats
    m: float

    def __post_init__(self) -> None:
        classes, rows = self.lesson.shape
        weights = self.lesson.sum(axis=0)
        self._mean = _Mean(
            classes=classes,
            weights=weights,
            priors=self.priors,
            # Everything is measured from the priors, so a row's prediction is the mean of its rules' α·(e − π).
            excess=self.lesson - np.outer(self.priors, weights),
            alphas=confidences(self.pool, np.arange(len(self.pool)), self.priors, self.m),
            sums=np.zeros((classes, rows)),
            by_row=np.zeros((rows, _ROW_FIELDS)),
            unvoted=np.zeros(classes),
        )
        self._mean.by_row[:, _PRIOR_EXCESS] = self.priors @ self._mean.excess
        self.chosen = []
        self.adopt([])

    def adopt(self, chosen: list[int]) -> float:
        for sign, changed in ((-1, set(self.chosen) - set(chosen)), (1, set(chosen) - set(self.chosen))):
            for candidate in sorted(changed):
                KERNELS.apply(self.pool.state, self._mean, candidate, sign)
        self.chosen = chosen
        KERNELS.settle(self.pool.state, self._mean)
        return self._mean.loss

    def measure(self, candidates: Indexes) -> tuple[Floats, Indexes]:
        gains = np.empty(len(candidates))
        KERNELS.try_adding(
            self.pool.state, self._mean, len(candidates), candidates.ctypes.data, gains.ctypes.data
        )
        return gains, np.full(len(candidates), len(self.chosen))


# With v the sum of a row's votes and x its excess: the votes, v·v, v·x, v·π, x·π, and the row's loss.
_VOTES, _SQUARE, _MATCH, _PRIOR_VOTE, _PRIOR_EXCESS, _LOSS, _ROW_FIELDS = range(7)


class _Mean(Struct):
    classes: int
    weights: Float64s
    priors: Float64s
    excess: Float64s
    alphas: Float64s
    sums: Float64s
    by_row: Float64s
    unvoted: Float64s
    prior_square: float
    loss: float


def apply(s: PoolState, d: _Mean, candidate: int, sign: int) -> int:
    label, start, end = span(s, candidate)
    for at in range(start, end):
        row = s.fired[at]
        place, square, match, prior_vote = row * _ROW_FIELDS, 0.0, 0.0, 0.0
        for code in range(d.classes):
            d.sums[code * s.rows + row] += sign * d.alphas[candidate] * ((code == label) - d.priors[code])
            vote = d.sums[code * s.rows + row]
            square, match = square + vote * vote, match + vote * d.excess[code * s.rows + row]
            prior_vote += vote * d.priors[code]
        d.by_row[place + _VOTES] += sign
        d.by_row[place + _SQUARE], d.by_row[place + _MATCH], d.by_row[place + _PRIOR_VOTE] = (
            square,
            match,
            prior_vote,
        )
    return 0


def settle(s: PoolState, d: _Mean) -> int:
    by_row, weight, square = d.by_row, 1e-9, 0.0
    d.prior_square = d.loss = 0.0
    for row in range(s.rows):
        weight += d.weights[row] * (by_row[row * _ROW_FIELDS + _VOTES] == 0)
    for code in range(d.classes):
        excess = 0.0
        for row in range(s.rows):
            excess += d.excess[code * s.rows + row] * (by_row[row * _ROW_FIELDS + _VOTES] == 0)
        d.unvoted[code], square = excess / weight, square + (excess / weight) ** 2
        d.prior_square += d.priors[code] ** 2
    for row in range(s.rows):
        place, votes = row * _ROW_FIELDS, by_row[row * _ROW_FIELDS + _VOTES]
        if votes > 0:
            loss = (d.weights[row] * by_row[place + _SQUARE] / votes - 2 * by_row[place + _MATCH]) / votes
        else:
            loss = d.weights[row] * square
            for code in range(d.classes):
                loss -= 2 * d.unvoted[code] * d.excess[code * s.rows + row]
        by_row[place + _LOSS] = loss
        d.loss += loss
    return 0


def try_adding(s: PoolState, d: _Mean, count: int, candidates: Int64s, gains: Float64s) -> int:
    by_row, sums, excess, weights, fired = d.by_row, d.sums, d.excess, d.weights, s.fired
    for number in range(count):
        label, start, end = span(s, candidates[number])
        alpha, offset, gain = d.alphas[candidates[number]], label * s.rows, 0.0
        own_square = alpha * alpha * (1 - 2 * d.priors[label] + d.prior_square)
        for at in range(start, end):
            row = fired[at]
            place = row * _ROW_FIELDS
            share = 1 / (by_row[place + _VOTES] + 1)
            square = (
                by_row[place + _SQUARE]
                + 2 * alpha * (sums[offset + row] - by_row[place + _PRIOR_VOTE])
                + own_square
            )
            match = by_row[place + _MATCH] + alpha * (excess[offset + row] - by_row[place + _PRIOR_EXCESS])
            gain += by_row[place + _LOSS] - (weights[row] * square * share - 2 * match) * share
        gains[number] = gain
    return 0


KERNELS = Kernels("compact-averaging", apply, settle, try_adding)
