"""An effect for each label of a column, shrunk towards zero by how little is known of it.

The effects have a normal prior, whose variance is the one that makes the residuals likeliest: Bühlmann's credibility,
or empirical Bayes.
"""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.linear.loss import Loss
from wekaseco.linear.ties import levelled

_RIDGES = np.geomspace(2000, 0.25, 40)  # the inverses of the variances that are tried
_NEWTON_STEPS = 3


class Labels(NamedTuple):
    """`codes` are by row, from 0 to below `size`. Rows of one label that are a single witness have one number in
    `clusters`. So many rows tell as much as an independent one as `dearness` says."""

    codes: Indexes
    size: int
    weights: Floats
    clusters: Indexes | None = None
    dearness: float = 1.0

    def sums(self, values: Floats) -> Floats:
        return np.bincount(self.codes, values, self.size).astype(np.float64)


class Effects(NamedTuple):
    """`values` are by label. `evidence` is the deviance by which they make the rows likelier, after Occam's factor."""

    labels: Labels
    values: Floats
    ridge: float
    evidence: float

    @property
    def by_row(self) -> Floats:
        return self.values[self.labels.codes]


def credible(labels: Labels, loss: Loss, scores: Floats, most: int) -> Effects:
    """`scores` are those without the effects, of which at most so many are not 0."""
    _, residuals, curvatures = loss.derivatives(scores)
    ridge, evidence = _likeliest_ridge(labels, residuals, curvatures)
    values = np.zeros(labels.size)
    for step in range(_NEWTON_STEPS):
        if step:
            _, residuals, curvatures = loss.derivatives(loss.link.shifted(scores, values[labels.codes]))
        precisions = labels.sums(curvatures) + ridge
        moves = (labels.sums(residuals) - ridge * values) / precisions
        values += moves.clip(-loss.link.longest_step / 2, loss.link.longest_step / 2)
    values[np.argsort(-levelled(values**2 * precisions), kind="stable")[most:]] = 0
    return Effects(labels, values, ridge, evidence)


def _likeliest_ridge(labels: Labels, residuals: Floats, curvatures: Floats) -> tuple[float, float]:
    """Only the agreement of different witnesses counts, so a label that has just one tells nothing."""
    information = labels.sums(curvatures) / labels.dearness
    agreement = (labels.sums(residuals) ** 2 - _own_squares(labels, residuals)) / labels.dearness**2
    is_seen = information > 0
    ratios = information[is_seen] / _RIDGES[:, np.newaxis]
    squares = (agreement + information)[is_seen]
    evidence = levelled((squares / _RIDGES[:, np.newaxis] / (1 + ratios) - np.log1p(ratios)).sum(axis=1))
    best = evidence.argmax()
    return float(_RIDGES[best] * labels.dearness), float(evidence[best])


def _own_squares(labels: Labels, residuals: Floats) -> Floats:
    """By label, the sum of its witnesses' squared residuals. A row that weighs 2 is two of them."""
    if labels.clusters is None:
        return labels.sums(residuals**2 / np.maximum(labels.weights, 1))
    return labels.sums(residuals * np.bincount(labels.clusters, residuals)[labels.clusters])
