"""Kernels that list a rule's refinements from its tally, score them in batches and offer them to the beam.

Every candidate is written into the batch, and kept by advancing its size: branches there would mispredict.
"""

from wekaseco.search import beam
from wekaseco.search.beam import NEGATIVE, NODE_FLOATS, NODE_INTS, POSITIVE, Search
from wekaseco.search.context import BATCH
from wekaseco.search.counting import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL
from wekaseco.support.native import Float64s, Int32s, call_scorer, kernel


@kernel
def score_batch(s: Search, size: int) -> None:
    if not s.failed and call_scorer(s.scorer, s.batch_p, s.batch_n, s.batch_scores, size, s.context) != 1:
        s.failed = 1


@kernel
def offer_batch(s: Search, parent: int, cells: Int32s, size: int, group: int) -> int:
    """Returns the size of the batch, now empty."""
    if size == 0:
        return 0
    score_batch(s, size)
    scores = s.batch_scores
    least = beam.entry_score(s)
    if s.beam_width == 1:
        for at in range(size):
            least = max(least, scores[at])
    for at in range(size):
        if scores[at] >= least:
            place, test = s.batch_keys[at] >> 2, s.batch_keys[at] & 3
            ints, floats = s.node_count * NODE_INTS, s.node_count * NODE_FLOATS
            s.ints[ints + beam.PARENT] = parent
            s.ints[ints + beam.TEST] = test
            s.ints[ints + beam.CELL] = cells[place]
            s.ints[ints + beam.NEIGHBOUR] = cells[max(0, place + (test == AT_MOST) - (test == AT_LEAST))]
            s.ints[ints + beam.GROUP] = group
            s.ints[ints + beam.DRAW] = beam.draw(s, test, cells[place])
            s.floats[floats + beam.SCORE] = scores[at]
            s.floats[floats + beam.P] = s.batch_p[at]
            s.floats[floats + beam.N] = s.batch_n[at]
            beam.admit(s)
            least = max(least, beam.entry_score(s))
    return 0


@kernel
def _list_labels(
    s: Search, parent: int, counts: Float64s, cells: Int32s, first: int, end: int, totals: Float64s, size: int
) -> int:
    ps, ns, keys, groups, least_p = s.batch_p, s.batch_n, s.batch_keys, s.groups, s.least_p
    missing = (s.starts[s.owners[cells[first]] + 1] - 1) * groups
    all_p, all_n = totals[POSITIVE], totals[NEGATIVE]
    known_p, known_n = all_p - counts[missing + POSITIVE], all_n - counts[missing + NEGATIVE]
    negates = s.negates and end - first > 2
    for place in range(first, end):
        p, n = counts[cells[place] * groups + POSITIVE], counts[cells[place] * groups + NEGATIVE]
        ps[size], ns[size], keys[size] = p, n, 4 * place + EQUAL
        size += (p >= least_p) & (p + n < all_p + all_n)
        if negates:
            ps[size], ns[size], keys[size] = known_p - p, known_n - n, 4 * place + NOT_EQUAL
            size += known_p - p >= least_p
        if size >= BATCH:
            size = offer_batch(s, parent, cells, size, POSITIVE)
    return size


@kernel
def _list_thresholds(
    s: Search, parent: int, counts: Float64s, cells: Int32s, first: int, end: int, totals: Float64s, size: int
) -> int:
    ps, ns, keys, groups, least_p = s.batch_p, s.batch_n, s.batch_keys, s.groups, s.least_p
    missing = (s.starts[s.owners[cells[first]] + 1] - 1) * groups
    known_p, known_n = (
        totals[POSITIVE] - counts[missing + POSITIVE],
        totals[NEGATIVE] - counts[missing + NEGATIVE],
    )
    if s.at_values and known_p >= least_p and known_p + known_n < totals[POSITIVE] + totals[NEGATIVE]:
        ps[size], ns[size], keys[size] = known_p, known_n, 4 * first + AT_LEAST
        size += 1
    p = low_p = counts[cells[first] * groups + POSITIVE]
    n = low_n = counts[cells[first] * groups + NEGATIVE]
    anywhere = not s.only_boundaries
    for place in range(first + 1, end):
        if size >= BATCH:
            size = offer_batch(s, parent, cells, size, POSITIVE)
        high_p, high_n = counts[cells[place] * groups + POSITIVE], counts[cells[place] * groups + NEGATIVE]
        # A monotone heuristic gains if a threshold moves to drop only negatives, or to take in only positives,
        # unless it then excludes no value at all.
        ps[size], ns[size], keys[size] = p, n, 4 * (place - 1) + AT_MOST
        size += (p >= least_p) & (anywhere | ((low_p > 0) & ((high_n > 0) | (place == end - 1))))
        ps[size], ns[size], keys[size] = known_p - p, known_n - n, 4 * place + AT_LEAST
        size += (known_p - p >= least_p) & (anywhere | ((high_p > 0) & ((low_n > 0) | (place == first + 1))))
        p, n, low_p, low_n = p + high_p, n + high_n, high_p, high_n
    return offer_batch(s, parent, cells, size, POSITIVE) if size >= BATCH else size


@kernel
def end_of_known(s: Search, cells: Int32s, first: int, cell_count: int) -> int:
    """The place after the occupied cells, other than the missing one, of the attribute at `first`."""
    missing = s.starts[s.owners[cells[first]] + 1] - 1
    high = min(cell_count, first + missing - cells[first])
    while first < high:
        middle = (first + high) >> 1
        first, high = (middle + 1, high) if cells[middle] < missing else (first, middle)
    return first


@kernel
def offer_refinements(
    s: Search, parent: int, counts: Float64s, cells: Int32s, cell_count: int, totals: Float64s
) -> None:
    size = first = 0
    while first < cell_count:
        attribute, end = s.owners[cells[first]], end_of_known(s, cells, first, cell_count)
        if first < end and beam.tries(s, attribute):
            if s.ordered[attribute]:
                size = _list_thresholds(s, parent, counts, cells, first, end, totals, size)
            else:
                size = _list_labels(s, parent, counts, cells, first, end, totals, size)
        first = max(end, first + 1)
    offer_batch(s, parent, cells, size, POSITIVE)
