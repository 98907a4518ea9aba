"""The refinement operator for one class against the rest: every condition that can be added to a rule.

A candidate is written into the batch, and kept by advancing its size, which spares a branch that would mispredict.
"""

from wekaseco.search.batch import BATCH_SIZE
from wekaseco.search.beam import CANNOT_IMPROVE
from wekaseco.search.columns import missing_cell
from wekaseco.search.state import (
    Search,
    aim_at,
    can_improve,
    end_of_known,
    is_drawn,
    key_of,
    offer_batch,
    tally_of,
)
from wekaseco.search.steps import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL
from wekaseco.search.tallies import NEGATIVE, POSITIVE, Tally
from wekaseco.support.native import Kernels, kernel

KERNELS = Kernels("refinement")


@KERNELS.entry
def refine(search: Search) -> None:
    parent = search.beam.layer_start
    aim_at(search, POSITIVE)
    if not can_improve(search, search.beam.nodes[parent].p):
        search.beam.nodes[parent].fate = CANNOT_IMPROVE
        return
    cells = search.counter.cells
    tally = tally_of(search, parent)
    size = 0
    first = 0
    while first < tally.occupied_count:
        attribute = cells.owners[tally.occupied[first]]
        end = end_of_known(cells, tally, first)
        if first < end and is_drawn(search, attribute):
            if cells.is_ordered[attribute]:
                size = _list_thresholds(search, tally, first, end, size)
            else:
                size = _list_labels(search, tally, first, end, size)
        elif first == end and _may_test_missing(search, attribute) and is_drawn(search, attribute):
            size = _list_labels(search, tally, first, first + 1, size)
        first = max(end, first + 1)  # past a missing cell too
    offer_batch(search, tally, size, POSITIVE)


@kernel
def _may_test_missing(search: Search, attribute: int) -> bool:
    return search.language.missing_tests and search.counter.cells.may_test_missing[attribute]


@kernel
def _write(search: Search, at: int, p: float, n: float, key: int) -> None:
    search.batch.p[at] = p
    search.batch.n[at] = n
    search.keys[at] = key


@kernel
def _known(search: Search, tally: Tally, first: int) -> tuple[float, float]:
    """The p and n of the rows that have a value for the attribute at this place."""
    cells = search.counter.cells
    missing = missing_cell(cells, cells.owners[tally.occupied[first]])
    known_p = tally.totals[POSITIVE] - tally.counts[POSITIVE][missing]
    known_n = tally.totals[NEGATIVE] - tally.counts[NEGATIVE][missing]
    return known_p, known_n


@kernel
def _counts_at(tally: Tally, place: int) -> tuple[float, float]:
    """The p and n of an occupied cell."""
    cell = tally.occupied[place]
    return tally.counts[POSITIVE][cell], tally.counts[NEGATIVE][cell]


@kernel
def _list_labels(search: Search, tally: Tally, first: int, end: int, size: int) -> int:
    """The candidates of the occupied cells from `first` to `end`. Returns the batch's new size."""
    known_p, known_n = _known(search, tally, first)
    weight = tally.totals[POSITIVE] + tally.totals[NEGATIVE]
    min_p = search.language.min_positives
    negates = search.language.negations and end - first > 2  # of two labels, != says what = does
    for place in range(first, end):
        p, n = _counts_at(tally, place)
        _write(search, size, p, n, key_of(place, EQUAL))
        size += (p >= min_p) & (p + n < weight)
        if negates:
            _write(search, size, known_p - p, known_n - n, key_of(place, NOT_EQUAL))
            size += known_p - p >= min_p
        if size >= BATCH_SIZE:
            offer_batch(search, tally, size, POSITIVE)
            size = 0
    return size


@kernel
def _list_thresholds(search: Search, tally: Tally, first: int, end: int, size: int) -> int:
    """Each gap between two occupied cells gives two candidates, from one running sum. Returns the batch's new size.

        value           1       2       3       4
        its p, n       1,0     1,0     0,2     1,1
        gap                 |       |       |
        at most            1,0     2,0*    2,2
        at least           2,3*    1,3     1,1*

    With `only_boundaries` just the starred ones are listed. A monotone heuristic gains if a threshold moves to
    drop only negatives, or to take in only positives, unless it then excludes no value at all.
    """
    known_p, known_n = _known(search, tally, first)
    min_p = search.language.min_positives
    anywhere = not search.language.only_boundaries
    excludes_missing = known_p + known_n < tally.totals[POSITIVE] + tally.totals[NEGATIVE]
    if search.language.observed_thresholds and known_p >= min_p and excludes_missing:
        _write(search, size, known_p, known_n, key_of(first, AT_LEAST))
        size += 1
    below_p, below_n = _counts_at(tally, first)
    # Of the cell below the gap:
    low_has_p = below_p > 0
    low_has_n = True  # so that the first gap counts as a boundary
    for place in range(first + 1, end):
        if size >= BATCH_SIZE:
            offer_batch(search, tally, size, POSITIVE)
            size = 0
        p, n = _counts_at(tally, place)
        has_p = p > 0
        has_n = n > 0
        lists_below = anywhere | (low_has_p & (has_n | (place == end - 1)))
        lists_above = anywhere | (has_p & low_has_n)
        if lists_below | lists_above:
            _write(search, size, below_p, below_n, key_of(place - 1, AT_MOST))
            size += lists_below & (below_p >= min_p)
            _write(search, size, known_p - below_p, known_n - below_n, key_of(place, AT_LEAST))
            size += lists_above & (known_p - below_p >= min_p)
            if below_p == known_p and not anywhere:
                break  # only negatives follow
        below_p += p
        below_n += n
        low_has_p = has_p
        low_has_n = has_n
    if size >= BATCH_SIZE:
        offer_batch(search, tally, size, POSITIVE)
        size = 0
    return size
