"""The kernel that scores a batch with a learned network, whose parameters are `Network.flattened()`."""

import math

from wekaseco.heuristics.formulas import ratio
from wekaseco.search.batch import Batch
from wekaseco.support.native import Kernels, kernel

KERNELS = Kernels("network")

# Places among the parameters.
_IS_LOGARITHMIC, _NODE_COUNT, _LINEAR_PART = range(3)
# Places within the linear part and within each node: the features in the order of `FEATURES`, and the constant.
# Only a node has a weight of its own.
_TOTAL_P, _TOTAL_N, _PRIOR, _P, _N, _TPR, _FPR, _PRECISION, _LENGTH, _CONSTANT, _NODE_WEIGHT = range(11)
_FIRST_NODE = _LINEAR_PART + _CONSTANT + 1
_NODE_SIZE = _NODE_WEIGHT + 1

_MAX_EXPONENT = 709.0  # above this, exp overflows

# A linear function within one batch: its constant, and its factors of p and n as rates, of p and n as the network
# takes counts, and of the precision.
_Terms = tuple[float, float, float, float, float, float]


@KERNELS.entry
def score_network(batch: Batch) -> None:
    is_logarithmic = batch.parameters[_IS_LOGARITHMIC] != 0
    terms = _terms(batch, _LINEAR_PART, is_logarithmic)
    for at in range(batch.size):
        batch.scores[at] = _linear(terms, batch.p[at], batch.n[at], is_logarithmic)
    for node in range(int(batch.parameters[_NODE_COUNT])):
        start = _FIRST_NODE + node * _NODE_SIZE
        terms = _terms(batch, start, is_logarithmic)
        weight = batch.parameters[start + _NODE_WEIGHT]
        for at in range(batch.size):
            activation = _linear(terms, batch.p[at], batch.n[at], is_logarithmic)
            odds_against = math.inf if -activation > _MAX_EXPONENT else math.exp(-activation)
            batch.scores[at] += weight / (1 + odds_against)


@kernel
def _terms(batch: Batch, start: int, is_logarithmic: bool) -> _Terms:
    weights = batch.parameters
    P = batch.total_p
    N = batch.total_n
    constant = weights[start + _TOTAL_P] * (math.log1p(P) if is_logarithmic else P)
    constant += weights[start + _TOTAL_N] * (math.log1p(N) if is_logarithmic else N)
    by_prior = weights[start + _PRIOR] * ratio(P, P + N)
    constant += by_prior + weights[start + _LENGTH] * batch.length + weights[start + _CONSTANT]
    per_p = ratio(weights[start + _TPR], P)
    per_n = ratio(weights[start + _FPR], N)
    return constant, per_p, per_n, weights[start + _P], weights[start + _N], weights[start + _PRECISION]


@kernel
def _linear(terms: _Terms, p: float, n: float, is_logarithmic: bool) -> float:
    constant, per_p, per_n, of_p, of_n, of_precision = terms
    by_counts = of_p * math.log(p + 1) + of_n * math.log(n + 1) if is_logarithmic else of_p * p + of_n * n
    return constant + per_p * p + per_n * n + by_counts + of_precision * ratio(p, p + n)
