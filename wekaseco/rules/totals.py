"""The totals that a card's lines can add up to, found column by column as in variable elimination."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Header, Indexes
from wekaseco.rules.conditions import condensed
from wekaseco.rules.pieces import Piece, passes
from wekaseco.rules.terms import Line

# Hundreds of entangled rules have more of each. The totals that are then kept can all occur, but some are left out.
_MOST_STATES = 256
_MOST_TOTALS = 2_000

Row = dict[str, Piece]


class Reachable(NamedTuple):
    """The `totals` ascend, and a row with the `lowest` has the first."""

    totals: Indexes
    lowest: Row


def reachable(lines: Sequence[Line], pieces: Mapping[str, Sequence[Piece]], header: Header) -> Reachable:
    """Of rows made of these pieces. A state has the lines that a row has failed, with columns still to come."""
    bodies = [condensed(line.body) for line in lines]
    points = np.array([line.points for line in lines], dtype=np.intp)
    places = {name: place for place, name in enumerate(pieces)}
    ends = np.array([max((places[test.attribute] for test in body), default=-1) for body in bodies])
    states = {bytes(len(lines)): Reachable(points[ends < 0].sum(keepdims=True), {})}
    for place, (name, own) in enumerate(pieces.items()):
        fails = ~passes(bodies, header[name], own).T
        arrivals: dict[bytes, list[Reachable]] = {}
        for state, (totals, row) in states.items():
            failed = fails | np.frombuffer(state, dtype=bool)
            gains = (~failed & (ends == place)) @ points
            for piece, left, gain in zip(own, failed & (ends > place), gains, strict=True):
                arrivals.setdefault(left.tobytes(), []).append(Reachable(totals + gain, row | {name: piece}))
        kept = _thinned(
            np.argsort([min(one.totals[0] for one in each) for each in arrivals.values()]), _MOST_STATES
        )
        ways = list(arrivals.items())
        states = {ways[at][0]: _joined(ways[at][1]) for at in sorted(kept)}
    return _joined(list(states.values()))


def _joined(ways: Sequence[Reachable]) -> Reachable:
    totals = np.unique(np.concatenate([way.totals for way in ways]))
    return Reachable(_thinned(totals, _MOST_TOTALS), min(ways, key=lambda way: way.totals[0]).lowest)


def _thinned(values: Indexes, most: int) -> Indexes:
    """With both ends."""
    return values if len(values) <= most else values[np.linspace(0, len(values) - 1, most).astype(np.intp)]
