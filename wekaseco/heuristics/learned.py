"""Heuristics that were learned from data, after Janssen and Fürnkranz."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wekaseco.data import Floats
from wekaseco.heuristics.families import Heuristic, StoredFormula

Target = Literal["immediate", "delayed", "coverage"]

FEATURES = ("P", "N", "prior", "p", "n", "tpr", "fpr", "precision", "length")
COUNTS = [FEATURES.index(name) for name in ("P", "N", "p", "n")]


def rule_features(p: Any, n: Any, P: Any, N: Any, length: Any) -> Floats:
    """The features of rules, along the last axis. A ratio with a zero denominator is 0."""
    p, n, P, N, length = np.broadcast_arrays(*(np.asarray(x, dtype=np.float64) for x in (p, n, P, N, length)))
    shares = [
        top / np.where(bottom == 0, np.inf, bottom)
        for top, bottom in ((P, P + N), (p, P), (n, N), (p, p + n))
    ]
    return np.stack([P, N, shares[0], p, n, *shares[1:], length], axis=-1)


def with_logarithms(features: Floats) -> Floats:
    """ln(x + 1) in place of each of the four counts."""
    changed = features.copy()
    changed[..., COUNTS] = np.log1p(features[..., COUNTS])
    return changed


@dataclass(frozen=True)
class Network:
    """A linear function of the features, plus a weighted sum of sigmoids of other linear functions.

    `linear` has a weight for each feature, then a constant. Each of `nodes` has the same, then its own weight.
    """

    linear: tuple[float, ...]
    nodes: tuple[tuple[float, ...], ...] = ()
    logarithmic: bool = False

    def predict(self, features: Floats) -> Floats:
        inputs = with_logarithms(features) if self.logarithmic else features
        total = inputs @ self.linear[:-1] + self.linear[-1]
        for *weights, constant, weight in self.nodes:
            total = total + weight * (0.5 + 0.5 * np.tanh(0.5 * (inputs @ weights + constant)))
        return total

    def flattened(self) -> tuple[float, ...]:
        return (
            float(self.logarithmic),
            float(len(self.nodes)),
            *self.linear,
            *(x for node in self.nodes for x in node),
        )


@dataclass(frozen=True)
class LearnedFormula(StoredFormula):
    """One network that predicts a rule's precision on unseen rows, or two that predict its p and n there for
    another heuristic to score. Those are held between 0 and P, and between 0 and N."""

    target: Target
    networks: tuple[Network, ...]
    wrapped: Heuristic | None = None

    def __call__(self, p: float, n: float, P: float, N: float, length: float = 1) -> float:
        first, *second = (float(net.predict(rule_features(p, n, P, N, length))) for net in self.networks)
        if self.wrapped is None:
            return first
        return self.wrapped(min(max(first, 0), P), min(max(second[0], 0), N), P, N)

    def fingerprint(self, heuristic: Heuristic) -> str:
        return repr(self.networks) + (self.wrapped.fingerprint() if self.wrapped else "")


def _published(target: Target, *weights: float, constant: float, logarithmic: bool = False) -> LearnedFormula:
    return LearnedFormula(target, (Network((*weights, 0.0, constant), logarithmic=logarithmic),))


PUBLISHED = {
    "meta-linear": _published(
        "immediate", 0.0001, 0.0001, 0.7485, -0.0001, -0.0009, 0.165, 0, 0.3863, constant=0.0267
    ),
    "meta-delayed": _published(
        "delayed", 0, 0.0002, 0.8772, -0.0002, 0.0002, 0.2103, -0.297, 0.1367, constant=0.2282
    ),
    "meta-log": _published(
        "delayed",
        0.0709,
        -0.0255,
        0.0521,
        0.1139,
        -0.0588,
        0.1379,
        -0.3673,
        -0.1032,
        constant=0.427,
        logarithmic=True,
    ),
}
