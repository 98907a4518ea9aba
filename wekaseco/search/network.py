"""The kernel that scores a batch with a learned network, given as `Network.flattened()`."""

import math

from wekaseco.heuristics.formulas import ratio
from wekaseco.search.context import LENGTH, PARAMETERS, TOTAL_N, TOTAL_P
from wekaseco.support.native import Float64s, Kernels, kernel

_LINEAR, _NODE = 10, 11  # how many numbers each has


@kernel
def _terms(
    context: Float64s, first: int, logarithmic: bool
) -> tuple[float, float, float, float, float, float]:
    """A linear function of the features, as its constant for this batch and its factors of p and n, of those as
    the network takes counts, and of the precision."""
    P, N = context[TOTAL_P], context[TOTAL_N]
    constant = context[first] * (math.log1p(P) if logarithmic else P)
    constant += context[first + 1] * (math.log1p(N) if logarithmic else N)
    constant += (
        context[first + 2] * ratio(P, P + N) + context[first + 8] * context[LENGTH] + context[first + 9]
    )
    of_p, of_n = ratio(context[first + 5], P), ratio(context[first + 6], N)
    return constant, of_p, of_n, context[first + 3], context[first + 4], context[first + 7]


@kernel
def _weighed(terms: tuple[float, ...], p: float, n: float, logarithmic: bool) -> float:
    counts = (
        terms[3] * math.log(p + 1) + terms[4] * math.log(n + 1)
        if logarithmic
        else terms[3] * p + terms[4] * n
    )
    return terms[0] + terms[1] * p + terms[2] * n + counts + terms[5] * ratio(p, p + n)


def score_network(p: Float64s, n: Float64s, scores: Float64s, count: int, context: Float64s) -> int:
    logarithmic, first = context[PARAMETERS] != 0, PARAMETERS + 2
    terms = _terms(context, first, logarithmic)
    for at in range(count):
        scores[at] = _weighed(terms, p[at], n[at], logarithmic)
    for node in range(int(context[PARAMETERS + 1])):
        start = first + _LINEAR + node * _NODE
        terms, weight = _terms(context, start, logarithmic), context[start + _LINEAR]
        for at in range(count):
            scores[at] += weight / (1 + math.exp(-_weighed(terms, p[at], n[at], logarithmic)))
    return 1


KERNELS = Kernels("network", score_network)
