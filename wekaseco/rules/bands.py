"""A column's rules as a characteristic: bands that are disjoint and cover every value."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.rules.conditions import Body, Condition, body_size
from wekaseco.rules.pieces import Piece, passes, pieces_of
from wekaseco.rules.shapes import Lookup, Shape, Slope
from wekaseco.rules.syntax import upper_bound
from wekaseco.rules.terms import Line


class Characteristic(NamedTuple):
    """The places of a column's bands among a card's lines. Every row fits just one of them. A column has one
    characteristic for each of its slopes, and one for its other lines."""

    column: str
    output: int
    places: tuple[int, ...]
    shape: Shape = None


class SlopePoints(NamedTuple):
    """For `each` unit, and for a `blank`. Both come on top of the `base`, which is all that a special code gets."""

    each: int
    blank: int = 0
    base: int = 0


def by_column(lines: Sequence[Line], exempt: Collection[int] = ()) -> list[Characteristic]:
    """The lines that test one column alone, whether or not they are bands yet."""
    found: dict[tuple[str, int, Shape], list[int]] = {}
    for place, line in enumerate(lines):
        names = {test.attribute for test in line.body}
        if len(names) == 1 and place not in exempt:
            found.setdefault((names.pop(), line.output, line.shape), []).append(place)
    return [Characteristic(name, output, tuple(own), shape) for (name, output, shape), own in found.items()]


def characteristics(
    lines: Sequence[Line], header: Header, exempt: Collection[int] = ()
) -> list[Characteristic]:
    def are_bands(own: Characteristic) -> bool:
        written = [lines[place] for place in own.places]
        return own.shape is not None or _banded_column(written, header[own.column]) == written

    return list(filter(are_bands, by_column(lines, exempt)))


def banded(lines: Sequence[Line], header: Header, exempt: Collection[int] = ()) -> list[Line]:
    """The same points for every row. The `exempt` lines come first, as they are. Then each output has its
    characteristics, and its adjustments. A column's characteristics stand together. Lines lose a shape that they do
    not have."""
    lines = with_true_shapes(lines, header, exempt)
    columns = [own for each in of_each_column(by_column(lines, exempt)) for own in sorted(each, key=_rank)]
    taken = {*exempt, *(place for own in columns for place in own.places)}
    rest = [
        line
        for own in columns
        for line in _banded_column([lines[at] for at in own.places], header[own.column])
    ]
    rest += [line for place, line in enumerate(lines) if place not in taken]
    outputs = list(dict.fromkeys(line.output for place, line in enumerate(lines) if place not in exempt))
    return [
        *(lines[place] for place in sorted(exempt)),
        *sorted(rest, key=lambda line: outputs.index(line.output)),
    ]


def of_each_column(found: Sequence[Characteristic]) -> list[list[Characteristic]]:
    """Those of one column and output together, in the order of the first of each."""
    columns: dict[tuple[str, int], list[Characteristic]] = {}
    for own in found:
        columns.setdefault((own.column, own.output), []).append(own)
    return list(columns.values())


def _rank(own: Characteristic) -> tuple[float, ...]:
    """Bands come first, and slopes from the lowest."""
    match own.shape:
        case None:
            return (0,)
        case Lookup():
            return (1,)
        case Slope(low, high, unit):
            return (2, low, high, unit)
        case _:
            assert_never(own.shape)


def _banded_column(lines: Sequence[Line], attribute: Attribute) -> list[Line]:
    """Values share a band if they fit the same lines, so that no cut is lost to a later refit. Labels keep the order of
    their first lines."""
    if lines[0].shape is not None:
        return list(lines)
    bodies = [line.body for line in lines]
    pieces = pieces_of(attribute, bodies)
    fits = passes(bodies, attribute, pieces)
    levels = np.array([line.points for line in lines]) @ fits
    keys = np.unique(~fits.T, axis=0, return_inverse=True)[1].ravel()
    return bands_of(attribute, pieces, levels.tolist(), keys.tolist(), lines[0].output)


def with_true_shapes(lines: Sequence[Line], header: Header, exempt: Collection[int] = ()) -> list[Line]:
    true = {
        place
        for own in by_column(lines, exempt)
        if _has_its_shape([lines[at] for at in own.places], header[own.column])
        for place in own.places
    }
    return [line if place in true else line._replace(shape=None) for place, line in enumerate(lines)]


def _has_its_shape(lines: list[Line], attribute: Attribute) -> bool:
    match shape := lines[0].shape:
        case None:
            return True
        case Slope():
            is_possible = attribute.kind == "numeric" and len(lines) > shape.steps > 0
            return is_possible and lines == slope_lines(
                attribute, lines[0].output, shape, slope_points(lines)
            )
        case Lookup():
            is_possible = not (attribute.is_ordered or attribute.usage.ordered)
            return is_possible and lines == lookup_lines(attribute, lines[0].output, lookup_points(lines))
        case _:
            assert_never(shape)


def slope_lines(attribute: Attribute, output: int, slope: Slope, points: SlopePoints) -> list[Line]:
    """Its steps from the lowest, and then any special codes. Blanks join a step that has their points."""
    steps = [(Condition(attribute.name, ">=", edge),) for edge in slope.edges]
    pieces = pieces_of(attribute, steps)
    counts = passes(steps, attribute, pieces).sum(axis=0).tolist()
    levels = [points.each * count for count in counts[:-1]] + [points.blank]
    keys = [*counts[:-1], counts[levels.index(points.blank)] if points.blank in levels[:-1] else -1]
    bands = bands_of(attribute, pieces, levels, keys, output)
    return [Line(band.body, output, points.base + band.points, slope) for band in bands]


def slope_points(lines: Sequence[Line]) -> SlopePoints:
    base = lines[0].points
    blank = next((line.points for line in lines if line.body[0].passes_missing), base)
    return SlopePoints(lines[1].points - base, blank - base, base)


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


def bands_of(
    attribute: Attribute, pieces: Sequence[Piece], levels: Sequence[int], keys: Sequence[int], output: int
) -> list[Line]:
    """Pieces with equal keys share a band, where conditions can say that. Labels come in the order of their keys."""
    groups: list[list[int]] = []
    for place, piece in enumerate(pieces):
        alike = (own for own in groups if keys[own[0]] == keys[place])
        shared = next((own for own in alike if _joins(attribute, pieces, own, place)), None)
        if shared is None or (piece.kind == "missing" and len(groups) == 1):
            groups.append([place])
        else:
            shared.append(place)
    if not (attribute.is_ordered or attribute.usage.ordered):
        groups.sort(key=lambda own: (pieces[own[0]].kind == "missing", keys[own[0]]))
    members = [[pieces[place] for place in own] for own in groups]
    bodies = [_body(attribute, own, members) for own in members]
    return [Line(body, output, levels[own[0]]) for body, own in zip(bodies, groups, strict=True)]


def _joins(attribute: Attribute, pieces: Sequence[Piece], group: Sequence[int], place: int) -> bool:
    match pieces[place].kind:
        case "range":
            return group[-1] == place - 1
        case "labels":
            return group[-1] == place - 1 or not attribute.usage.ordered
        case "other":
            return pieces[group[0]].kind == "labels"
        case kind:
            return kind == "missing"


def _body(attribute: Attribute, band: Sequence[Piece], all_bands: Sequence[Sequence[Piece]]) -> Body:
    name = attribute.name
    known = [piece for piece in band if piece.kind != "missing"]
    if not known:
        return (Condition(name, "is missing"),)
    first, last = known[0], known[-1]
    if last.kind == "other":
        named = [piece for own in all_bands if own is not band for piece in own if piece.kind != "missing"]
        values: Sequence[str | float] = (
            [piece.value for piece in named] if attribute.is_ordered else _labels(attribute, named)
        )
        tests = [Condition(name, "!=", value) for value in values] or [Condition(name, "is not missing")]
    elif last.kind == "labels":
        labels = _labels(attribute, known)
        tests = [Condition(name, "in", labels) if len(labels) > 1 else Condition(name, "=", labels[0])]
    elif last.kind == "range":
        tests = list(range_tests(attribute, first.low, last.high))
    else:
        tests = [Condition(name, "=", first.value)]
    return tuple(replace(test, or_missing=len(known) < len(band)) for test in tests)


def range_tests(attribute: Attribute, low: float | None, high: float | None) -> Body:
    name = attribute.name
    if attribute.kind == "numeric" and low is not None and high == math.nextafter(low, math.inf) < math.inf:
        return (Condition(name, "=", low),)
    lower = Condition(name, ">=", -math.inf if low is None else low)
    if high is None:
        return (lower,)
    upper = Condition(name, *upper_bound(high, attribute))
    return (upper,) if low is None else (lower, upper)


def _labels(attribute: Attribute, pieces: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(
        sorted((label for piece in pieces for label in piece.labels), key=attribute.codes.__getitem__)
    )


def card_size(lines: Sequence[Line], found: Sequence[Characteristic], header: Header) -> int:
    """What a reader must take in: each cut once, each special code and blank that has a line, the labels of a set, each
    slope and lookup, and each adjustment in full."""
    taken = {place for own in found for place in own.places}
    size = sum(body_size(line.body, header) for place, line in enumerate(lines) if place not in taken)
    for own in found:
        attribute = header[own.column]
        bodies = [lines[place].body for place in own.places]
        if own.shape is not None:
            size += 1
        elif attribute.is_ordered or attribute.usage.ordered:
            size += len(bodies) - 1
        else:
            size += sum(body_size(body, header) for body in bodies if not is_other(body))
    return size


def entry_count(lines: Sequence[Line], found: Sequence[Characteristic]) -> int:
    """Of all lookups."""
    return sum(len(lookup_points([lines[at] for at in own.places])) for own in found if own.shape == Lookup())


def is_other(band: Body) -> bool:
    return band[0].operator in ("!=", "is not missing")
