"""Kernels that search for one rule, from the empty rule downwards."""

from wekaseco.search import beam, counting, scoring
from wekaseco.search.beam import NEGATIVE, NODE_FLOATS, NODE_INTS, POSITIVE, Search
from wekaseco.search.native import Kernels, kernel
from wekaseco.search.refining import offer_refinements, score_batch

DONE, PAUSED, NEEDS_NODES, FAILED = range(4)

# Cells to count before pausing, so that Python can answer Ctrl-C.
_WORK_PER_CALL = 20_000_000


@kernel
def _score(s: Search, p: float, n: float) -> float:
    s.batch_p[0], s.batch_n[0] = p, n
    score_batch(s, 1)
    return s.batch_scores[0]


@kernel
def _select_rows(s: Search, node: int) -> None:
    """Make `rule_rows` the remaining rows that a node covers."""
    source, size = s.root_rows, s.root_size
    while node != 0:
        at = node * NODE_INTS
        size = counting.partition(s, source, size, s.ints[at + beam.TEST], s.ints[at + beam.CELL])
        source, node = s.rule_rows, s.ints[at + beam.PARENT]


@kernel
def _is_worth_refining(s: Search, node: int) -> bool:
    if s.floats[node * NODE_FLOATS + beam.N] == 0:
        return False
    best = s.floats[s.best * NODE_FLOATS + beam.SCORE]
    return not s.monotone or _score(s, s.floats[node * NODE_FLOATS + beam.P], 0.0) > best


@kernel
def _refine(s: Search, node: int) -> int:
    """Offer a node's refinements. Returns a measure of the work."""
    s.context[scoring.PARENT_P] = s.floats[node * NODE_FLOATS + beam.P]
    s.context[scoring.PARENT_N] = s.floats[node * NODE_FLOATS + beam.N]
    counts, cells, cell_count, totals = s.root_counts, s.root_cells, s.root_cell_count, s.root_totals
    if node != 0:
        test, cell = s.ints[node * NODE_INTS + beam.TEST], s.ints[node * NODE_INTS + beam.CELL]
        if s.depth == 1:
            counting.narrow_root(s, test, cell)
        else:
            counting.narrow_rule(s, test, cell)
        counts, cells, cell_count, totals = s.rule_counts, s.rule_cells, s.rule_cell_count, s.rule_totals
    offer_refinements(s, node, counts, cells, cell_count, totals)
    return s.rule_size * s.width + cell_count


@kernel
def climb(s: Search) -> int:
    """Refine layer by layer, keeping the best rule seen. Call again unless the result is DONE or FAILED."""
    work = 0
    while s.layer_start < s.layer_end:
        if s.failed or work > _WORK_PER_CALL:
            return FAILED if s.failed else PAUSED
        if s.node_count + 2 > s.node_capacity:
            return NEEDS_NODES
        s.context[scoring.LENGTH] = s.depth + 1
        if _is_worth_refining(s, s.layer_start):
            work += _refine(s, s.layer_start)
        s.layer_start, s.layer_end = s.layer_end, s.node_count
        s.depth += 1
        if s.layer_start < s.layer_end:
            score = s.floats[s.layer_start * NODE_FLOATS + beam.SCORE]
            if score > s.floats[s.best * NODE_FLOATS + beam.SCORE]:
                s.best = s.layer_start
    return FAILED if s.failed else DONE


def begin(s: Search, rule_number: int) -> int:
    """Start from the empty rule."""
    p, n = s.root_totals[POSITIVE], s.root_totals[NEGATIVE]
    s.context[scoring.TOTAL_P] = s.context[scoring.PARENT_P] = s.floats[beam.P] = p
    s.context[scoring.TOTAL_N] = s.context[scoring.PARENT_N] = s.floats[beam.N] = n
    s.context[scoring.LENGTH] = 0
    s.floats[beam.SCORE] = _score(s, p, n)
    s.rule_number = rule_number
    s.depth = s.best = s.layer_start = 0
    s.layer_end = s.node_count = 1
    return 0


def count_root(s: Search) -> int:
    counting.count_root(s)
    return 0


def remove_best(s: Search) -> int:
    """Take the rows that the best rule covers out of the root."""
    if s.best == 0:
        s.root_size = 0
        counting.count_root(s)
    else:
        _select_rows(s, s.best)
        counting.remove_rule_rows(s)
    return 0


KERNELS = Kernels("climbing", begin, climb, count_root, remove_best)
