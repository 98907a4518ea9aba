"""Kernels that list a rule's refinements from its tally, score them in batches and offer them to the beam."""

from wekaseco.search import beam
from wekaseco.search.beam import NEGATIVE, NODE_FLOATS, NODE_INTS, POSITIVE, Search
from wekaseco.search.context import BATCH
from wekaseco.search.counting import AT_LEAST, AT_MOST, EQUAL
from wekaseco.search.native import Float64s, Int32s, call_scorer, kernel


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
def offer_refinements(
    s: Search, parent: int, counts: Float64s, cells: Int32s, cell_count: int, totals: Float64s
) -> None:
    """Every candidate is written, and kept by advancing `size`: branches here would mispredict."""
    ps, ns, keys, groups = s.batch_p, s.batch_n, s.batch_keys, s.groups
    all_p, all_n = totals[POSITIVE], totals[NEGATIVE]
    anywhere = not s.only_boundaries
    size = place = 0
    while place < cell_count:
        attribute = s.owners[cells[place]]
        missing = s.starts[attribute + 1] - 1
        if not s.ordered[attribute]:
            while place < cell_count and cells[place] < missing:
                p, n = counts[cells[place] * groups + POSITIVE], counts[cells[place] * groups + NEGATIVE]
                ps[size], ns[size], keys[size] = p, n, 4 * place + EQUAL
                size += (p > 0) & (p + n < all_p + all_n)
                if size >= BATCH:
                    size = offer_batch(s, parent, cells, size, POSITIVE)
                place += 1
        elif cells[place] < missing:
            known_p = all_p - counts[missing * groups + POSITIVE]
            known_n = all_n - counts[missing * groups + NEGATIVE]
            low_p, low_n = counts[cells[place] * groups + POSITIVE], counts[cells[place] * groups + NEGATIVE]
            p, n, first = low_p, low_n, place
            if s.at_values and known_p > 0 and known_p + known_n < all_p + all_n:
                ps[size], ns[size], keys[size] = known_p, known_n, 4 * place + AT_LEAST
                size += 1
                if size >= BATCH:
                    size = offer_batch(s, parent, cells, size, POSITIVE)
            place += 1
            while place < cell_count and cells[place] < missing:
                high_p, high_n = (
                    counts[cells[place] * groups + POSITIVE],
                    counts[cells[place] * groups + NEGATIVE],
                )
                # A monotone heuristic gains if a threshold moves to drop only negatives, or to take in only
                # positives, unless it then excludes no value at all.
                is_last = p + n + high_p + high_n == known_p + known_n
                ps[size], ns[size], keys[size] = p, n, 4 * (place - 1) + AT_MOST
                size += (p > 0) & (anywhere | ((low_p > 0) & ((high_n > 0) | is_last)))
                ps[size], ns[size], keys[size] = known_p - p, known_n - n, 4 * place + AT_LEAST
                size += (known_p > p) & (anywhere | ((high_p > 0) & ((low_n > 0) | (place == first + 1))))
                if size >= BATCH:
                    size = offer_batch(s, parent, cells, size, POSITIVE)
                p, n, low_p, low_n = p + high_p, n + high_n, high_p, high_n
                place += 1
        if place < cell_count and cells[place] == missing:
            place += 1
    offer_batch(s, parent, cells, size, POSITIVE)
