"""In a large table, a column of very many distinct numbers gets some thousands of cells between round numbers.

A cell for each number would take several times the table's memory, and no threshold would be better for it.
"""

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.data.arrays import distinct_of
from wekaseco.learners.scorecard.ramps import roundest_double
from wekaseco.support.native import Float64s, Kernels
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("scorecard-edges")

FEWEST_ROWS = 200_000
_GLANCED_ROWS = 20_000
_FEWEST_DISTINCT = 8_000  # among those
_SAMPLED_ROWS = 40_000  # more, in which the classes count alike
_MERGED = 8  # of the sample's numbers, in a cell
_TAIL = 100  # numbers at each end, which are not merged
_HEAVY = 3  # rows of the sample; nor is such a number


def cell_edges(table: Table, balanced_weights: Floats) -> dict[int, Floats]:
    """By position, the least value of each cell. The sample has all rows of a rare class, so that a cut can still
    part them from the others."""
    if len(table) < FEWEST_ROWS:
        return {}
    threads = thread_count(table.values.size)
    spread = table.values[:: len(table) // _GLANCED_ROWS]
    ordered = [at for at in table.header.in_role("input") if table.attributes[at].is_ordered]
    sizes = in_threads(
        lambda at: len(distinct_of(spread[:, at][np.isfinite(spread[:, at])])), ordered, threads
    )
    if not (positions := [at for at, size in zip(ordered, sizes, strict=True) if size >= _FEWEST_DISTINCT]):
        return {}
    cumulative = balanced_weights.cumsum()
    balanced = cumulative.searchsorted(np.linspace(0, cumulative[-1], _SAMPLED_ROWS, endpoint=False))
    rows = np.union1d(balanced, np.arange(len(spread)) * (len(table) // _GLANCED_ROWS))
    return dict(
        zip(positions, in_threads(lambda at: _edges(table.values[rows, at]), positions, threads), strict=True)
    )


def _edges(sample: Floats) -> Floats:
    distinct, counts = np.unique(sample[np.isfinite(sample)], return_counts=True)
    places = np.arange(len(distinct))
    is_alone = (counts >= _HEAVY) | (np.minimum(places, places[::-1]) < _TAIL)
    firsts = np.flatnonzero(is_alone | np.roll(is_alone, 1) | (places % _MERGED == 0))
    edges = distinct[firsts]
    _round_down(edges, distinct[firsts - 1], len(edges))
    return edges


@KERNELS.entry
def _round_down(edges: Float64s, befores: Float64s, count: int) -> None:
    """Each but the first becomes the roundest number above the one before it in the sample."""
    for at in range(1, count):
        edges[at] = roundest_double(befores[at], edges[at])
