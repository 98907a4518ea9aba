"""The rules of a running search, as Python sees them."""

from functools import partial
from typing import NamedTuple

from wekaseco.search.beam import EMPTY_RULE, Beam, Node
from wekaseco.search.state import Search, step_of
from wekaseco.search.steps import Step

_FIGURES = Node.getter("p", "n", "score", "head")
_STEP = Node.getter("test", "cell", "neighbour")
_PARENT = Node.getter("parent")
_LAYOUT = Node.layout()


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
    nodes = beam.node_bytes.data
    last = node = _LAYOUT.unpack_from(nodes, index * _LAYOUT.size)
    steps = []
    while index != EMPTY_RULE:
        steps.append(_step(_STEP(node)))
        index = _PARENT(node)
        node = _LAYOUT.unpack_from(nodes, index * _LAYOUT.size)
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
