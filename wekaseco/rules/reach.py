"""How far the total of a card for a number may go."""

import math
from collections.abc import Sequence
from typing import assert_never

import numpy as np

from wekaseco.data import Header
from wekaseco.rules.arithmetic import LOG_POINTS, Adding, Arithmetic, Multiplying
from wekaseco.rules.bands import by_column
from wekaseco.rules.pieces import passes, pieces_of
from wekaseco.rules.terms import Line

MOST_TOTAL = 2**53  # of points; a double holds any total up to it
MOST_RESULT = 1e150  # whose square is still finite
LEAST_EXPONENT = -300
MOST_EXPONENT = 100


def is_within_reach(lines: Sequence[Line], start: int, arithmetic: Arithmetic, header: Header) -> bool:
    """Whether every total is exact, and gives a result that can be computed with."""
    sizes = {place: abs(line.points) for place, line in enumerate(lines)}
    for name, _, places, _ in by_column([line._replace(shape=None) for line in lines]):
        bodies = [lines[at].body for at in places]
        points = np.array([lines[at].points for at in places], dtype=np.float64)
        levels = points @ passes(bodies, header[name], pieces_of(header[name], bodies))
        sizes |= dict.fromkeys(places, 0) | {places[0]: int(np.abs(levels).max())}
    reach = abs(start) + sum(sizes.values())
    match arithmetic:
        case Adding(exponent):
            return reach <= MOST_TOTAL and LEAST_EXPONENT <= exponent <= MOST_EXPONENT
        case Multiplying():
            return reach <= math.log(MOST_RESULT) * LOG_POINTS
        case _:
            assert_never(arithmetic)
