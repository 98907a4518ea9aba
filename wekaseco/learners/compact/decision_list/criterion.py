"""What one rule of a list is worth.

Take a rule that decides rows of weight t, of which p have its class, whose prior is π. Its *merit* is the deviance
that its rate θ saves against the prior, 2p·ln(θ/π) + 2(t − p)·ln((1 − θ)/(1 − π)), as in Smyth and Goodman's
J-measure, plus the cost of the errors that it avoids. The first part rewards a rule that only moves a risk, and the
second one that puts its bounds where the prediction turns.

A rule predicts its class or a rival: the other of two classes, or else the base class.
"""

import math

from wekaseco.support.native import Float64s, Struct, kernel

_ROUNDING = 1e-6  # in rows


class Criterion(Struct):
    class_count: int
    priors: Float64s
    costs: Float64s  # of an error on a row of each class, in deviance
    base: int  # the class that is best left to the default rule
    m: float  # of the m-estimate of a rule's rates
    exception_price: float  # of a rule that has more of the base class than the rows that it passes on

    # Limits, on real rows.
    has_limits: bool
    supports: Float64s  # by class, the least weight under a rule that speaks for it
    needs_lift: bool  # every rule must have more of its class than the prior says


@kernel
def estimate(criterion: Criterion, label: int, weight: float, p: float) -> float:
    return (p + criterion.m * criterion.priors[label]) / (weight + criterion.m)


@kernel
def merit_of(criterion: Criterion, label: int, weight: float, p: float, base: float) -> float:
    """`base` is the weight of the base class."""
    prior = criterion.priors[label]
    rate = estimate(criterion, label, weight, p)
    information = p * math.log(rate / prior) + (weight - p) * math.log((1 - rate) / (1 - prior))
    rival_weight = weight - p if criterion.class_count == 2 else base
    avoided = max(criterion.costs[label] * p, criterion.costs[_rival(criterion, label)] * rival_weight)
    return 2 * information + avoided


@kernel
def slopes(criterion: Criterion, label: int, rate: float, base_rate: float) -> tuple[float, float, float]:
    """At fixed rates, the merit is linear in the weight, in p and in the weight of the base class."""
    prior = criterion.priors[label]
    rival = _rival(criterion, label)
    per_weight = 2 * math.log((1 - rate) / (1 - prior))
    per_own = 2 * math.log(rate / prior) - per_weight
    rival_rate = 1 - rate if criterion.class_count == 2 else base_rate
    if criterion.costs[label] * rate >= criterion.costs[rival] * rival_rate:
        return per_weight, per_own + criterion.costs[label], 0.0
    if rival == criterion.base:
        return per_weight, per_own, criterion.costs[rival]
    return per_weight + criterion.costs[rival], per_own - criterion.costs[rival], 0.0


@kernel
def exception_cost(
    criterion: Criterion, weight: float, base: float, reach_weight: float, reach_base: float
) -> float:
    """The last two are of all rows that reach the rule."""
    is_exception = base > weight * reach_base / (reach_weight + _ROUNDING) + _ROUNDING
    return criterion.exception_price * is_exception


@kernel
def breaks_limits(criterion: Criterion, label: int, weight: float, p: float) -> bool:
    if p > criterion.priors[label] * weight:
        return p < criterion.supports[label]
    return criterion.needs_lift or weight - p < criterion.supports[_rival(criterion, label)]


@kernel
def _rival(criterion: Criterion, label: int) -> int:
    return 1 - label if criterion.class_count == 2 else criterion.base
