"""The rules that a search holds, and which of two is better.

Rules are nodes of a tree: node 0 is the empty rule, and every other adds one condition to its parent.
The nodes from `layer_start` to `layer_end` are being refined, and those up to `node_count` are the best
refinements so far.
"""

import numpy as np

from wekaseco.search.columns import mix
from wekaseco.search.context import TOTAL_N, TOTAL_P
from wekaseco.search.counting import Counter, cell_range
from wekaseco.support.native import Float64s, Int64s, UInt64s, kernel

NEGATIVE, POSITIVE = 0, 1

# A node's whole numbers. NEIGHBOUR is the occupied cell on the other side of a threshold, and GROUP
# the group of rows that the rule takes as positive.
PARENT, TEST, CELL, NEIGHBOUR, GROUP, DRAW, NODE_INTS = range(7)
# A node's real numbers.
SCORE, P, N, NODE_FLOATS = range(4)


class Search(Counter):
    value_bits: UInt64s

    # What the learner asks for.
    seed: int
    beam_width: int
    any_group: int  # a rule is about whichever group it covers most of
    at_values: int  # a test may keep all known values of a number, as thresholds at values can
    negates: int  # an attribute with more than two labels may be tested by !=
    least_p: float  # above zero
    most_depth: int
    attribute_share: float  # the chance that a step tries an attribute
    only_boundaries: int
    is_bounded: int  # by h(p, 0)
    is_relative: int  # every step must score above 0, and the last rule is the best
    prefers_p: int
    draws_lots: int
    least_winner: float  # a step to fewer positives than this ends the search
    least_error: float  # a rule with no more than this share of negatives is not refined
    least_ratio: float  # the likelihood ratio statistic that a result must reach

    # A batch of candidates. A key is 4 × (the place in the list of occupied cells) + the test.
    scorer: int
    context: Float64s
    batch_p: Float64s
    batch_n: Float64s
    batch_scores: Float64s
    batch_keys: Int64s
    failed: int
    # With `any_group`: candidates that wait to be sorted by group, and a threshold's running counts.
    waiting_p: Float64s
    waiting_n: Float64s
    waiting_keys: Int64s
    waiting_groups: Int64s
    running: Float64s
    totals: Float64s  # by group, those that the heuristic gets
    total: float

    rule_number: int
    depth: int
    ints: Int64s
    floats: Float64s
    node_capacity: int
    node_count: int
    layer_start: int
    layer_end: int
    best: int
    worst: int  # of the next layer, once that is full
    tallied: int  # the node that the rule tally belongs to


@kernel
def _lot(s: Search, attribute: int, test: int, value_bits: np.uint64) -> int:
    bits = np.uint64(s.seed)
    for part in (s.rule_number, s.depth, np.int64(attribute), np.int64(test)):
        bits = mix(bits + np.uint64(0x9E3779B97F4A7C15)) ^ np.uint64(part)
    return np.int64(mix(mix(bits) ^ value_bits) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def draw(s: Search, test: int, cell: int) -> int:
    """A number for breaking ties, which does not depend on the order in which candidates come."""
    if not s.draws_lots:
        return -(4 * cell + test)
    return _lot(s, s.owners[cell], test, s.value_bits[cell])


@kernel
def tries(s: Search, attribute: int) -> bool:
    return s.attribute_share >= 1 or _lot(s, attribute, 4, np.uint64(0)) < s.attribute_share * 2.0**63


@kernel
def is_better(s: Search, node: int, other: int) -> bool:
    """The higher score wins, then the larger p, then the draw."""
    for field in (SCORE, P):
        mine, theirs = s.floats[node * NODE_FLOATS + field], s.floats[other * NODE_FLOATS + field]
        if mine != theirs and (field == SCORE or s.prefers_p):
            return mine > theirs
    return s.ints[node * NODE_INTS + DRAW] > s.ints[other * NODE_INTS + DRAW]


@kernel
def copy_node(s: Search, source: int, target: int) -> None:
    for field in range(NODE_INTS):
        s.ints[target * NODE_INTS + field] = s.ints[source * NODE_INTS + field]
    for field in range(NODE_FLOATS):
        s.floats[target * NODE_FLOATS + field] = s.floats[source * NODE_FLOATS + field]


@kernel
def _covers(s: Search, node: int, row: int) -> bool:
    while node != 0:
        offset, first, last, hole = cell_range(
            s, s.ints[node * NODE_INTS + TEST], s.ints[node * NODE_INTS + CELL]
        )
        code = s.by_column[offset + row]
        if code < first or code > last or code == hole:
            return False
        node = s.ints[node * NODE_INTS + PARENT]
    return True


@kernel
def _are_twins(s: Search, node: int, other: int) -> bool:
    """Whether two rules cover the same rows. A beam full of twins would be no wider than one rule."""
    for field in (P, N):
        if s.floats[node * NODE_FLOATS + field] != s.floats[other * NODE_FLOATS + field]:
            return False
    at = 0
    while at < s.root_size and _covers(s, node, s.root_rows[at]) == _covers(s, other, s.root_rows[at]):
        at += 1
    return at == s.root_size


@kernel
def admit(s: Search) -> None:
    """Let the candidate written at `node_count` into the next layer, if it is good enough."""
    candidate, is_full = s.node_count, s.node_count - s.layer_end == s.beam_width
    if is_full and not is_better(s, candidate, s.worst):
        return
    rival = s.worst if is_full else candidate
    if s.beam_width > 1:
        for member in range(s.layer_end, candidate):
            if _are_twins(s, candidate, member):
                rival = member
                break
    if rival == candidate:
        s.node_count += 1
    elif is_better(s, candidate, rival):
        copy_node(s, candidate, rival)
    if s.node_count - s.layer_end == s.beam_width:
        s.worst = s.layer_end
        for member in range(s.layer_end + 1, s.node_count):
            if is_better(s, s.worst, member):
                s.worst = member


@kernel
def entry_score(s: Search) -> float:
    """Candidates below this score cannot enter the next layer."""
    if s.node_count - s.layer_end == s.beam_width:
        return s.floats[s.worst * NODE_FLOATS + SCORE]
    return 5e-324 if s.is_relative else -np.inf


@kernel
def aim_at(s: Search, group: int) -> None:
    """Have the heuristic take this group as the positive one."""
    s.context[TOTAL_P], s.context[TOTAL_N] = s.totals[group], s.total - s.totals[group]
