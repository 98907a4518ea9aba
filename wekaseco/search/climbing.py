"""Kernels that search for one rule, from the empty rule downwards."""

import math

from wekaseco.search import beam, context, counting
from wekaseco.search.beam import NEGATIVE, NODE_FLOATS, NODE_INTS, POSITIVE, Search
from wekaseco.search.majority import offer_majority_refinements
from wekaseco.search.refining import offer_refinements, score_batch
from wekaseco.support.native import Kernels, kernel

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
    if node == 0:
        s.rule_size = size
        for at in range(size):
            s.rule_rows[at] = source[at]
    done = 0
    while done != node:  # the first conditions go first, since they exclude most
        step = node
        while s.ints[step * NODE_INTS + beam.PARENT] != done:
            step = s.ints[step * NODE_INTS + beam.PARENT]
        at = step * NODE_INTS
        size = counting.partition(s, source, size, s.ints[at + beam.TEST], s.ints[at + beam.CELL])
        source, done = s.rule_rows, step


@kernel
def _can_improve(s: Search, p: float, group: int) -> bool:
    beam.aim_at(s, group)
    return not s.is_bounded or _score(s, p, 0.0) > s.floats[s.best * NODE_FLOATS + beam.SCORE]


@kernel
def _tally(s: Search, node: int) -> None:
    parent = s.ints[node * NODE_INTS + beam.PARENT]
    test, cell = s.ints[node * NODE_INTS + beam.TEST], s.ints[node * NODE_INTS + beam.CELL]
    if parent == 0:
        counting.narrow_root(s, test, cell)
    elif parent == s.tallied:
        counting.narrow_rule(s, test, cell)
    else:
        _select_rows(s, node)
        counting.count_rule(s, s.root_cells, s.root_cell_count)
    s.tallied = node


@kernel
def _refine(s: Search, node: int) -> int:
    """Offer a node's refinements, if any could win. Returns a measure of the work."""
    p, n = s.floats[node * NODE_FLOATS + beam.P], s.floats[node * NODE_FLOATS + beam.N]
    s.context[context.PARENT_P], s.context[context.PARENT_N] = p, n
    if s.depth >= s.most_depth:
        return 0
    if n <= s.least_error * (p + n + 1) or not (s.any_group or _can_improve(s, p, POSITIVE)):
        return 0
    counts, cells, cell_count, totals = s.root_counts, s.root_cells, s.root_cell_count, s.root_totals
    if node != 0:
        _tally(s, node)
        counts, cells, cell_count, totals = s.rule_counts, s.rule_cells, s.rule_cell_count, s.rule_totals
    if not s.any_group:
        offer_refinements(s, node, counts, cells, cell_count, totals)
        return s.root_size + s.rule_size * s.width + cell_count
    for group in range(s.groups):
        if totals[group] > 0 and _can_improve(s, totals[group], group):
            offer_majority_refinements(s, node, counts, cells, cell_count, p + n)
            break
    return s.root_size + s.rule_size * s.width + cell_count * s.groups


@kernel
def _is_significant(s: Search, node: int) -> bool:
    p, n = s.floats[node * NODE_FLOATS + beam.P], s.floats[node * NODE_FLOATS + beam.N]
    prior = s.totals[s.ints[node * NODE_INTS + beam.GROUP]] / s.total
    statistic = 2 * p * math.log(p / ((p + n) * prior))
    if n > 0:
        statistic += 2 * n * math.log(n / ((p + n) * (1 - prior)))
    return statistic >= s.least_ratio


@kernel
def _next_layer(s: Search) -> None:
    """Make the best refinements the layer to refine, and keep the best of them if it beats all before."""
    s.layer_start, s.layer_end = s.layer_end, s.node_count
    s.depth += 1
    winner = -1
    for node in range(s.layer_start, s.layer_end):
        if (s.least_ratio == 0 or _is_significant(s, node)) and (
            winner < 0 or beam.is_better(s, node, winner)
        ):
            winner = node
    if winner < 0:
        return
    if s.floats[winner * NODE_FLOATS + beam.P] < s.least_winner:
        s.layer_start = s.layer_end
    elif (
        s.is_relative
        or s.floats[winner * NODE_FLOATS + beam.SCORE] > s.floats[s.best * NODE_FLOATS + beam.SCORE]
    ):
        s.best = winner


def climb(s: Search) -> int:
    """Refine layer by layer, keeping the best rule seen. Call again unless the result is DONE or FAILED."""
    work = 0
    while s.layer_start < s.layer_end and not s.failed:
        if work > _WORK_PER_CALL:
            return PAUSED
        if s.layer_end + s.beam_width >= s.node_capacity:
            return NEEDS_NODES
        s.context[context.LENGTH] = s.depth + 1
        work += _refine(s, s.layer_start)
        s.layer_start += 1
        if s.layer_start == s.layer_end:
            _next_layer(s)
    return FAILED if s.failed else DONE


def begin(s: Search, rule_number: int, keeps_totals: int, depth: int) -> int:
    """Start from the empty rule. The heuristic's totals become those of the root, unless they are kept."""
    best, weight = POSITIVE, 0.0
    groups = s.groups if s.any_group else 2
    for group in range(groups):
        weight += s.root_totals[group]
        if s.any_group and (group == 0 or s.root_totals[group] > s.root_totals[best]):
            best = group
        if not keeps_totals:
            s.totals[group], s.total = s.root_totals[group], weight
    p, n = s.root_totals[best], weight - s.root_totals[best]
    beam.aim_at(s, best)
    s.context[context.PARENT_P], s.context[context.PARENT_N], s.context[context.LENGTH] = p, n, depth
    s.floats[beam.P], s.floats[beam.N], s.floats[beam.SCORE] = p, n, _score(s, p, n)
    s.ints[beam.GROUP], s.rule_number = best, rule_number
    s.depth = depth
    s.best = s.layer_start = s.tallied = 0
    s.layer_end = s.node_count = 1
    return 0


def count_root(s: Search, size: int) -> int:
    s.root_size = size
    counting.count_root(s)
    return 0


def remove_best(s: Search, only_positives: int) -> int:
    """Take the rows that the best rule covers out of the root."""
    _select_rows(s, s.best)
    if only_positives:
        kept = 0
        for at in range(s.rule_size):
            s.rule_rows[kept] = row = s.rule_rows[at]
            kept += s.group_of[row] == POSITIVE
        s.rule_size = kept
    counting.remove_rule_rows(s)
    return 0


def trace(s: Search, steps: int, size: int) -> int:
    """Narrow the first `size` of `rule_rows` by each (test, cell) in `ints`, and put the positive and negative
    weight of every prefix in `floats`. Returns how many rows are left."""
    rows, group_of, weights = s.rule_rows, s.group_of, s.weights
    for step in range(steps + 1):
        if step > 0:
            size = counting.partition(s, rows, size, s.ints[2 * step - 2], s.ints[2 * step - 1])
        p = n = 0.0
        for at in range(size):
            p += weights[rows[at]] * (group_of[rows[at]] == POSITIVE)
            n += weights[rows[at]] * (group_of[rows[at]] == NEGATIVE)
        s.floats[2 * step], s.floats[2 * step + 1] = p, n
    return size


KERNELS = Kernels("climbing", begin, climb, count_root, remove_best, trace)
