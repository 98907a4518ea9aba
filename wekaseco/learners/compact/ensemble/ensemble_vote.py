"""The bagged rules as an ensemble: its vote on every row, and its out-of-bag vote on the real ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.ensemble.bagging import Bag, Jury
from wekaseco.learners.compact.pool import Candidates, Pool
from wekaseco.support.native import BoolMatrix, Float64Matrix, Float64s, Int64s, Kernels, Struct

KERNELS = Kernels("compact-vote")

_PRIOR_VOTES = 0.5  # the priors decide where no rule fires, and give way to any one rule
_CLASS_PSEUDO_ROWS = 2  # an out-of-bag vote weighs p / (p + n + this), so that tiny rules count less
# These keep divisors above zero.
_TINY_SHARE = 1e-12
_TINY_VARIANCE = 1e-18


class EnsembleVote(NamedTuple):
    shares: Floats  # classes × rows
    out_of_bag_errors: float  # the weight of the real rows that the bags without them get wrong
    out_of_bag_z: float  # by how many standard errors those bags beat chance


def confidences(pool: Pool, chosen: Indexes, priors: Floats, m: float, population: Floats) -> Floats:
    """For each candidate, the α for which α·(its class) + (1 − α)·(the priors) gives its class's m-estimate, in a
    `population` whose priors may differ from those of the rows."""
    weights, p = pool.real_weights
    own_priors = priors[pool.labels[chosen]]
    m_estimates = (p[chosen] + m * own_priors) / (weights[chosen] + m)
    if not np.array_equal(population, priors):
        own_shares = population[pool.labels[chosen]]
        own = m_estimates * own_shares / own_priors
        m_estimates = own / (own + (1 - m_estimates) * (1 - own_shares) / (1 - own_priors))
        own_priors = own_shares
    return np.maximum((m_estimates - own_priors) / (1 - own_priors + _TINY_SHARE), 0)


def vote(
    pool: Pool, voters: Indexes, bags: Sequence[Bag], priors: Floats, m: float, jury: Jury
) -> EnsembleVote:
    """`voters` are the candidates of the bags' rules, in order. The real rows that may judge stand for all."""
    candidates = pool.candidates
    rules = [rule for bag in bags for rule in bag.rules]
    ballot = _Ballot(
        voters=voters,
        voter_count=len(voters),
        alphas=confidences(pool, voters, priors, m, priors),
        precisions=np.array([rule.p / (rule.p + rule.n + _CLASS_PSEUDO_ROWS) for rule in rules]),
        bag_of=np.repeat(np.arange(len(bags)), [len(bag.rules) for bag in bags]),
        is_out_of_bag=np.array([bag.is_out_of_bag for bag in bags]),
        sums=np.zeros((len(priors), candidates.cells.rows)),
        vote_counts=np.full(candidates.cells.rows, _PRIOR_VOTES),
        out_of_bag_sums=np.zeros((len(priors), candidates.real_rows)),
    )
    _add_votes(candidates, ballot)
    # The arrays are large where there are many classes, so they are changed in place.
    shares = ballot.sums
    left_to_priors = ballot.vote_counts - shares.sum(axis=0)
    for own_shares, prior in zip(shares, priors, strict=True):
        own_shares += prior * left_to_priors
    shares /= ballot.vote_counts

    out_of_bag = ballot.out_of_bag_sums
    out_of_bag += _PRIOR_VOTES * priors[:, np.newaxis]
    out_of_bag /= out_of_bag.sum(axis=0)
    own_shares = out_of_bag[candidates.classes, np.arange(candidates.real_rows)]
    weights = candidates.weights * jury.may_judge
    errors = weights @ (own_shares < out_of_bag.max(axis=0)) * (candidates.weights.sum() / weights.sum())
    return EnsembleVote(shares, float(errors), _z_score(out_of_bag, candidates, weights, priors, jury.groups))


def _z_score(
    shares: Floats, candidates: Candidates, weights: Floats, priors: Floats, groups: Indexes | None
) -> float:
    """How far the shares of the rows' own classes lie above those of classes drawn from the priors. This overwrites
    them."""
    shares -= (shares @ weights / weights.sum())[:, np.newaxis]
    shares -= priors @ shares
    lead = shares[candidates.classes, np.arange(len(weights))]
    shares *= shares
    variance = weights @ (priors @ shares)
    if groups is not None:  # whose rows are lucky together, which Liang and Zeger's sandwich shows
        deviations = np.bincount(groups, weights * (lead - weights @ lead / weights.sum()))
        variance = np.maximum(variance, deviations @ deviations)
    return float(weights @ lead / np.sqrt(variance + _TINY_VARIANCE))


class _Ballot(Struct):
    # By bagged rule:
    voters: Int64s
    voter_count: int
    alphas: Float64s
    precisions: Float64s  # in its own bag
    bag_of: Int64s

    is_out_of_bag: BoolMatrix  # bags × real rows
    sums: Float64Matrix  # classes × rows
    vote_counts: Float64s  # by row
    out_of_bag_sums: Float64Matrix  # classes × real rows


@KERNELS.entry
def _add_votes(candidates: Candidates, ballot: _Ballot) -> None:
    for number in range(ballot.voter_count):
        item = candidates.items[ballot.voters[number]]
        alpha = ballot.alphas[number]
        precision = ballot.precisions[number]
        is_out_of_bag = ballot.is_out_of_bag[ballot.bag_of[number]]
        for at in range(item.start, item.end):
            row = candidates.fired[at]
            ballot.sums[item.label][row] += alpha
            ballot.vote_counts[row] += 1
            if row < candidates.real_rows:
                ballot.out_of_bag_sums[item.label][row] += precision * is_out_of_bag[row]
