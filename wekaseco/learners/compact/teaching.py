"""What the bagged rules, voting together, say about real rows and about invented ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.bagging import Bag
from wekaseco.learners.compact.pool import END, FIELDS, LABEL, START, Pool, PoolState
from wekaseco.support.native import Bytes, Float64s, Int64s, Kernels, Struct, kernel


def with_mixtures(
    cells: NDArray[np.int32], classes: Indexes, count: int, share: float, random: np.random.Generator
) -> NDArray[np.int32]:
    """Attributes × rows: the real rows, then `count` copies, each with a share of the cells of a random row of
    its class."""
    copied, sizes = np.arange(count) % len(classes), np.bincount(classes)
    places = (sizes.cumsum() - sizes)[classes[copied]] + random.integers(0, sizes[classes[copied]])
    mates = cells[:, np.argsort(classes, kind="stable")[places]]
    return np.hstack(
        [cells, np.where(random.random(mates.shape, dtype=np.float32) < share, mates, cells[:, copied])]
    )


class Verdict(NamedTuple):
    """`shares` is classes × rows. The others judge each real row by the bags that did not see it: the weight
    that they get wrong, and by how many standard errors they beat chance."""

    shares: Floats
    errors: float
    evidence: float


def confidences(pool: Pool, candidates: Indexes, priors: Floats, m: float) -> Floats:
    """For each candidate, the α for which α·(its class) + (1 − α)·(the priors) gives its class's m-estimate."""
    votes = _Votes(
        candidates=candidates, count=len(candidates), priors=priors, m=m, alphas=np.empty(len(candidates))
    )
    KERNELS.estimate(pool.state, votes)
    return votes.alphas


def vote(pool: Pool, candidates: Indexes, bags: Sequence[Bag], priors: Floats, m: float) -> Verdict:
    """`candidates` are the bags' rules, in order."""
    state = pool.state
    votes = _Votes(
        candidates=candidates,
        count=len(candidates),
        alphas=confidences(pool, candidates, priors, m),
        bag_of=np.repeat(np.arange(len(bags)), [len(bag.rules) for bag in bags]),
        unseen=np.array([bag.unseen for bag in bags], dtype=np.uint8),
        precisions=np.array([rule.p / (rule.p + rule.n + 2) for bag in bags for rule, _ in bag.rules]),
        sums=np.zeros((len(priors), state.rows)),
        voters=np.full(state.rows, 0.5),  # half a vote for the priors, which decide where no rule fires
        held_out=np.zeros((len(priors), state.real_rows)),
    )
    KERNELS.add_votes(state, votes)
    shares = (votes.sums + np.outer(priors, votes.voters - votes.sums.sum(axis=0))) / votes.voters
    classes, weights, held_out = state.group_of, state.weights, votes.held_out + 0.5 * priors[:, np.newaxis]
    held_out /= held_out.sum(axis=0)
    errors = weights @ (held_out.argmax(axis=0) != classes)
    held_out -= (held_out @ weights / weights.sum())[:, np.newaxis]
    by_chance = priors @ held_out
    lead, variance = (
        held_out[classes, np.arange(len(classes))] - by_chance,
        priors @ (held_out - by_chance) ** 2,
    )
    return Verdict(shares, float(errors), float(weights @ lead / np.sqrt(weights @ variance + 1e-18)))


class _Votes(Struct):
    candidates: Int64s
    count: int
    priors: Float64s
    m: float
    alphas: Float64s
    bag_of: Int64s
    unseen: Bytes
    precisions: Float64s
    sums: Float64s
    voters: Float64s
    held_out: Float64s


@kernel
def span(s: PoolState, candidate: int) -> tuple[int, int, int]:
    """A candidate's class, and where its rows begin and end in `fired`."""
    record = candidate * FIELDS
    return s.records[record + LABEL], s.records[record + START], s.records[record + END]


def estimate(s: PoolState, v: _Votes) -> int:
    for number in range(v.count):
        label, start, end = span(s, v.candidates[number])
        p = weight = 0.0
        for at in range(start, end):
            row = s.fired[at]
            if row >= s.real_rows:
                break
            p, weight = p + s.weights[row] * (s.group_of[row] == label), weight + s.weights[row]
        prior = v.priors[label]
        v.alphas[number] = max(0.0, ((p + v.m * prior) / (weight + v.m) - prior) / (1 - prior + 1e-12))
    return 0


def add_votes(s: PoolState, v: _Votes) -> int:
    for number in range(v.count):
        label, start, end = span(s, v.candidates[number])
        for at in range(start, end):
            row = s.fired[at]
            v.sums[label * s.rows + row] += v.alphas[number]
            v.voters[row] += 1
            if row < s.real_rows:
                v.held_out[label * s.real_rows + row] += (
                    v.precisions[number] * v.unseen[v.bag_of[number] * s.real_rows + row]
                )
    return 0


KERNELS = Kernels("compact-teaching", estimate, add_votes)
