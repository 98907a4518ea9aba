"""The statistics that Weka gives only on request. Rows count by weight, and unclassified ones not at all."""

from typing import NamedTuple

import numpy as np

from wekaseco.evaluation.metrics import Metrics

_LEAST_PROBABILITY = 5e-324
_CONFIDENCE = 0.95
_MARGIN_BINS = 500


class Information(NamedTuple):
    """In bits, over all rows: Kononenko and Bratko's score, and the classes' code length under the training rows'
    shares and under the model."""

    score: float
    prior_entropy: float
    scheme_entropy: float


def information(metrics: Metrics) -> Information:
    true_class = np.arange(len(metrics.actual)), metrics.actual
    prior = metrics.priors[true_class]
    given = np.maximum(metrics.distributions[true_class], _LEAST_PROBABILITY)
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.where(
            given >= prior, np.log2(given) - np.log2(prior), np.log2(1 - prior) - np.log2(1 - given)
        )
    return Information(
        *(float(metrics.weights @ bits) for bits in (scores, -np.log2(prior), -np.log2(given)))
    )


def prediction_regions(metrics: Metrics) -> tuple[float, float]:
    """A row's region has its likeliest classes, up to 95% of the probability. This gives the weight of the rows whose
    region has their class, and that of all rows times their regions' share of the classes."""
    distributions = metrics.distributions
    count = len(metrics.classes)
    ranked = np.argsort(distributions, axis=1, kind="stable")[:, ::-1]
    reached = np.take_along_axis(distributions, ranked, axis=1).cumsum(axis=1)
    sizes = np.minimum((reached < _CONFIDENCE).sum(axis=1) + 1, count)
    places = (ranked == metrics.actual[:, np.newaxis]).argmax(axis=1)
    return float(metrics.weights @ (places < sizes)), float(metrics.weights @ sizes / count)


def margin_distribution(metrics: Metrics) -> list[tuple[float, float]]:
    """A margin is the true class's probability less the next highest. For each that occurs, in steps of 1/250, this
    has the weight of the rows with at most that."""
    true_class = np.arange(len(metrics.actual)), metrics.actual
    others = metrics.distributions
    own = others[true_class]
    others[true_class] = 0
    bins = ((own - others.max(axis=1) + 1) / 2 * _MARGIN_BINS).astype(np.intp)
    weights = np.bincount(bins, metrics.weights, _MARGIN_BINS + 1)
    return [
        (2 * place / _MARGIN_BINS - 1, total)
        for place, total in enumerate(weights.cumsum().tolist())
        if weights[place] or place == 0
    ]
