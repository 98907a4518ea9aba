"""Kernels that list refinements which are each about the group of rows that they cover most of."""

from wekaseco.search import beam
from wekaseco.search.beam import Search
from wekaseco.search.context import BATCH
from wekaseco.search.counting import AT_LEAST, AT_MOST, EQUAL
from wekaseco.search.refining import end_of_known, offer_batch
from wekaseco.support.native import Float64s, Int32s, kernel


@kernel
def _offer_waiting(s: Search, parent: int, cells: Int32s, waiting: int) -> int:
    """A batch has one P and N, so each group's candidates go together. Returns how many still wait."""
    for group in range(s.groups):
        size = 0
        for at in range(waiting if s.totals[group] > 0 else 0):
            s.batch_p[size], s.batch_n[size], s.batch_keys[size] = (
                s.waiting_p[at],
                s.waiting_n[at],
                s.waiting_keys[at],
            )
            size += s.waiting_groups[at] == group
        beam.aim_at(s, group)
        offer_batch(s, parent, cells, size, group)
    return 0


@kernel
def _add(s: Search, waiting: int, counts: Float64s, first: int, key: int, parent_weight: float) -> int:
    """List the candidate whose counts by group begin at `first`, if it excludes any row."""
    group, p, weight = 0, 0.0, 0.0
    for other in range(s.groups):
        weight += counts[first + other]
        if counts[first + other] > p:
            group, p = other, counts[first + other]
    s.waiting_p[waiting], s.waiting_n[waiting] = p, weight - p
    s.waiting_keys[waiting], s.waiting_groups[waiting] = key, group
    return waiting + (p >= s.least_p and weight < parent_weight)


@kernel
def offer_majority_refinements(
    s: Search, parent: int, counts: Float64s, cells: Int32s, cell_count: int, weight: float
) -> None:
    groups, running = s.groups, s.running  # the counts below a threshold, then those above it
    waiting = start = 0
    while start < cell_count:
        attribute, end = s.owners[cells[start]], end_of_known(s, cells, start, cell_count)
        for group in range(groups):
            running[group] = running[groups + group] = 0.0
            for place in range(start, end):
                running[groups + group] += counts[cells[place] * groups + group]
        for place in range(start, end - 1 if s.ordered[attribute] else end):
            if s.ordered[attribute]:
                for group in range(groups):
                    running[group] += counts[cells[place] * groups + group]
                    running[groups + group] -= counts[cells[place] * groups + group]
                waiting = _add(s, waiting, running, 0, 4 * place + AT_MOST, weight)
                waiting = _add(s, waiting, running, groups, 4 * (place + 1) + AT_LEAST, weight)
            else:
                waiting = _add(s, waiting, counts, cells[place] * groups, 4 * place + EQUAL, weight)
            if waiting >= BATCH:
                waiting = _offer_waiting(s, parent, cells, waiting)
        start = max(end, start + 1)
    _offer_waiting(s, parent, cells, waiting)
