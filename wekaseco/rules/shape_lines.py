"""From the points of a slope or a lookup to its lines, and back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wekaseco.data import Attribute
from wekaseco.rules.band_bodies import bands_of, is_other, range_tests
from wekaseco.rules.conditions import Body, Condition
from wekaseco.rules.pieces import Piece
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line


class SlopePoints(NamedTuple):
    """For `each` unit, and for a `blank`. Both come on top of the `base`, which is all that a special code gets."""

    each: int
    blank: int = 0
    base: int = 0


def slope_lines(attribute: Attribute, output: int, slope: Slope, points: SlopePoints) -> list[Line]:
    """Its steps from the lowest, and then any special codes. Blanks join a step that has their points."""
    name = attribute.name
    bodies = [*_steps(name, slope), *((Condition(name, "=", code),) for code in attribute.usage.special)]
    levels = [points.each * (step - slope.centre) for step in range(slope.steps + 1)]
    if points.blank in levels:
        step = levels.index(points.blank)
        bodies[step] = tuple(replace(test, or_missing=True) for test in bodies[step])
    else:
        bodies.append((Condition(name, "is missing"),))
    levels += [0] * len(attribute.usage.special) + [points.blank]
    return [
        Line(body, output, points.base + level, slope) for body, level in zip(bodies, levels, strict=False)
    ]


@lru_cache(maxsize=256)
def _steps(name: str, slope: Slope) -> list[Body]:
    """Kept, since a card has hundreds, and its shapes are checked whenever it is made."""
    attribute = Attribute(name)
    return [range_tests(attribute, low, high) for low, high in pairwise([None, *slope.edges, None])]


def slope_points(lines: Sequence[Line]) -> SlopePoints:
    slope = lines[0].shape
    base = lines[slope.centre if isinstance(slope, Slope) else 0].points
    blank = next((line.points for line in lines if line.body[0].passes_missing), base)
    return SlopePoints(lines[1].points - lines[0].points, blank - base, base)


def lookup_lines(attribute: Attribute, output: int, points: Mapping[str | None, int]) -> list[Line]:
    """A band for each number of points, from the most. `points` are by label, with None for a blank."""
    by_level: dict[int, list[str]] = {}
    for label in attribute.labels:
        by_level.setdefault(points.get(label, 0), []).append(label)
    pieces = [Piece("labels", attribute.codes[own[0]], labels=tuple(own)) for own in by_level.values()]
    pieces += [Piece("other", len(attribute.labels)), Piece("missing", math.nan)]
    levels = [*by_level, 0, points.get(None, 0)]
    bands = bands_of(attribute, pieces, levels, [-level for level in levels], output)
    return [band._replace(shape=Lookup()) for band in bands]


def lookup_points(lines: Sequence[Line]) -> dict[str | None, int]:
    """The entries, which are those that have any points."""
    entries: dict[str | None, int] = {}
    for body, _, points, _ in lines:
        if points and not is_other(body):
            entries |= dict.fromkeys([*body[0].labels, *[None] * body[0].passes_missing], points)
    return entries
