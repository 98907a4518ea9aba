"""The rules that a search holds, and which of two is better.

Rules are nodes of a tree: node 0 is the empty rule, and every other adds one condition to its parent.
The nodes from `layer_start` to `layer_end` are being refined, and those up to `node_count` are the best
refinements so far.
"""

import numpy as np

from wekaseco.search.columns import mix
from wekaseco.search.counting import Counter
from wekaseco.search.native import Float64s, Int64s, UInt64s, kernel

NEGATIVE, POSITIVE = 0, 1

# A node's whole numbers. NEIGHBOUR is the occupied cell on the other side of a threshold.
PARENT, TEST, CELL, NEIGHBOUR, DRAW, NODE_INTS = range(6)
# A node's real numbers.
SCORE, P, N, NODE_FLOATS = range(4)


class Search(Counter):
    value_bits: UInt64s

    # What the learner asks for.
    seed: int
    monotone: int

    # A batch of candidates. A key is 4 × (the place in the list of occupied cells) + the test.
    scorer: int
    context: Float64s
    batch_p: Float64s
    batch_n: Float64s
    batch_scores: Float64s
    batch_keys: Int64s
    failed: int

    rule_number: int
    depth: int
    ints: Int64s
    floats: Float64s
    node_capacity: int
    node_count: int
    layer_start: int
    layer_end: int
    best: int
    tallied: int  # the node that the rule tally belongs to


@kernel
def draw(s: Search, test: int, cell: int) -> int:
    """A random number for breaking ties, which does not depend on the order in which candidates come."""
    bits = np.uint64(s.seed)
    for part in (s.rule_number, s.depth, np.int64(s.owners[cell]), test):
        bits = mix(bits + np.uint64(0x9E3779B97F4A7C15)) ^ np.uint64(part)
    return np.int64(mix(mix(bits) ^ s.value_bits[cell]) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def is_better(s: Search, node: int, other: int) -> bool:
    """The higher score wins, then the larger p, then the draw."""
    for field in (SCORE, P):
        mine, theirs = s.floats[node * NODE_FLOATS + field], s.floats[other * NODE_FLOATS + field]
        if mine != theirs:
            return mine > theirs
    return s.ints[node * NODE_INTS + DRAW] > s.ints[other * NODE_INTS + DRAW]


@kernel
def copy_node(s: Search, source: int, target: int) -> None:
    for field in range(NODE_INTS):
        s.ints[target * NODE_INTS + field] = s.ints[source * NODE_INTS + field]
    for field in range(NODE_FLOATS):
        s.floats[target * NODE_FLOATS + field] = s.floats[source * NODE_FLOATS + field]


@kernel
def admit(s: Search) -> None:
    """Let the candidate written at `node_count` into the next layer, if it is good enough."""
    if s.node_count == s.layer_end:
        s.node_count += 1
    elif is_better(s, s.node_count, s.layer_end):
        copy_node(s, s.node_count, s.layer_end)


@kernel
def entry_score(s: Search) -> float:
    """Candidates below this score cannot enter the next layer."""
    return -np.inf if s.node_count == s.layer_end else s.floats[s.layer_end * NODE_FLOATS + SCORE]
