"""The statistics that Weka gives only on request. Rows count by weight, and unclassified ones not at all."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.evaluation.predictions import Predictions

_LEAST_PROBABILITY = 5e-324
_CONFIDENCE = 0.95
_MARGIN_BINS = 500


class _Rows(NamedTuple):
    distributions: Floats
    actual: Indexes
    weights: Floats
    folds: Indexes

    @classmethod
    def of(cls, run: Predictions) -> "_Rows":
        kept = (run.actual >= 0) & (run.predicted >= 0)
        return cls(run.distributions[kept], run.actual[kept], run.weights[kept], run.folds[kept])

    @property
    def own(self) -> Floats:
        """The probability of each row's true class."""
        return self.distributions[np.arange(len(self.actual)), self.actual]


class Information(NamedTuple):
    """In bits, over all rows: Kononenko and Bratko's score, and the classes' code length under the training rows'
    shares and under the model."""

    score: float
    prior_entropy: float
    scheme_entropy: float


def information(run: Predictions) -> Information:
    rows = _Rows.of(run)
    smoothed = run.train_class_weights + 1
    prior = (smoothed / smoothed.sum(axis=1, keepdims=True))[rows.folds, rows.actual]
    given = np.maximum(rows.own, _LEAST_PROBABILITY)
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.where(
            given >= prior, np.log2(given) - np.log2(prior), np.log2(1 - prior) - np.log2(1 - given)
        )
    return Information(*(float(rows.weights @ bits) for bits in (scores, -np.log2(prior), -np.log2(given))))


def prediction_regions(run: Predictions) -> tuple[float, float]:
    """A row's region has its likeliest classes, up to 95% of the probability. This gives the weight of the rows whose
    region has their class, and that of all rows times their regions' share of the classes."""
    rows = _Rows.of(run)
    count = len(run.classes)
    ranked = np.argsort(rows.distributions, axis=1, kind="stable")[:, ::-1]
    reached = np.take_along_axis(rows.distributions, ranked, axis=1).cumsum(axis=1)
    sizes = np.minimum((reached < _CONFIDENCE).sum(axis=1) + 1, count)
    places = (ranked == rows.actual[:, np.newaxis]).argmax(axis=1)
    return float(rows.weights @ (places < sizes)), float(rows.weights @ sizes / count)


def margin_distribution(run: Predictions) -> list[tuple[float, float]]:
    """A margin is the true class's probability less the next highest. For each that occurs, in steps of 1/250, this
    has the weight of the rows with at most that."""
    rows = _Rows.of(run)
    others = rows.distributions.copy()
    others[np.arange(len(others)), rows.actual] = 0
    bins = ((rows.own - others.max(axis=1) + 1) / 2 * _MARGIN_BINS).astype(np.intp)
    weights = np.bincount(bins, rows.weights, _MARGIN_BINS + 1)
    return [
        (2 * place / _MARGIN_BINS - 1, total)
        for place, total in enumerate(weights.cumsum().tolist())
        if weights[place] or place == 0
    ]
