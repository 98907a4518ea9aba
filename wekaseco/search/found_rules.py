"""The rules of a running search, as Python sees them."""

from functools import partial
from typing import NamedTuple

from wekaseco.search.beam import EMPTY_RULE, Beam, Node
from wekaseco.search.state import Search, step_of
from wekaseco.search.steps import Step

# From a node as a tuple, which is quicker to read than NumPy's record.
_FIGURES = Node.getter("p", "n", "score", "head")
_STEP = Node.getter("test", "cell", "neighbour")
_PARENT = Node.getter("parent")


class Found(NamedTuple):
    """A rule, with the positive and negative weight that it covers among the remaining rows. `head` is the group of
    rows that it takes as positive."""

    steps: tuple[Step, ...]
    p: float
    n: float
    score: float
    head: int


# Named tuples from plain ones, at a third of the cost of calling their classes.
_step = partial(tuple.__new__, Step)
_found = partial(tuple.__new__, Found)


def node_at(beam: Beam, index: int) -> Found:
    node_of = beam.nodes.item
    last = node = node_of(index)
    steps = []
    while index != EMPTY_RULE:
        steps.append(_step(_STEP(node)))
        if (index := _PARENT(node)) != EMPTY_RULE:
            node = node_of(index)
    steps.reverse()
    return _found((tuple(steps), *_FIGURES(last)))


def candidate_at(search: Search, at: int) -> Found:
    """One of the batch that has just been scored."""
    parent = search.beam.layer_start
    tally = search.counter.root if parent == EMPTY_RULE else search.counter.rule
    step = Step(*map(int, step_of(tally, search.keys.item(at))))
    batch = search.batch
    steps = (*node_at(search.beam, parent).steps, step)
    return Found(steps, batch.p.item(at), batch.n.item(at), batch.scores.item(at), search.head)
