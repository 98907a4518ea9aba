"""A column's rules as a characteristic: bands that are disjoint and cover every value."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.rules.conditions import Body, Condition, body_size
from wekaseco.rules.pieces import Piece, passes, pieces_of
from wekaseco.rules.syntax import upper_bound
from wekaseco.rules.terms import Line


class Characteristic(NamedTuple):
    """The places of a column's bands among a card's lines. Every row fits just one of them."""

    column: str
    output: int
    places: tuple[int, ...]


def by_column(lines: Sequence[Line], exempt: Collection[int] = ()) -> list[Characteristic]:
    """The lines that test one column alone, whether or not they are bands yet."""
    found: dict[tuple[str, int], list[int]] = {}
    for place, line in enumerate(lines):
        names = {test.attribute for test in line.body}
        if len(names) == 1 and place not in exempt:
            found.setdefault((names.pop(), line.output), []).append(place)
    return [Characteristic(name, output, tuple(places)) for (name, output), places in found.items()]


def characteristics(
    lines: Sequence[Line], header: Header, exempt: Collection[int] = ()
) -> list[Characteristic]:
    def are_bands(own: Characteristic) -> bool:
        written = [lines[place] for place in own.places]
        return _banded_column(written, header[own.column]) == written

    return list(filter(are_bands, by_column(lines, exempt)))


def banded(lines: Sequence[Line], header: Header, exempt: Collection[int] = ()) -> list[Line]:
    """The same points for every row. The `exempt` lines come first, as they are. Then each output has its
    characteristics, and its adjustments."""
    columns = by_column(lines, exempt)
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


def _banded_column(lines: Sequence[Line], attribute: Attribute) -> list[Line]:
    """Values share a band if they fit the same lines, so that no cut is lost to a later refit. Labels keep the order of
    their first lines."""
    bodies = [line.body for line in lines]
    pieces = pieces_of(attribute, bodies)
    fits = passes(bodies, attribute, pieces)
    levels = np.array([line.points for line in lines]) @ fits
    keys = np.unique(~fits.T, axis=0, return_inverse=True)[1].ravel()
    return bands_of(attribute, pieces, levels.tolist(), keys.tolist(), lines[0].output)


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
    """What a reader must take in: each cut once, each special code and blank that has a line, the labels of a set, and
    each adjustment in full."""
    taken = {place for own in found for place in own.places}
    size = sum(body_size(line.body, header) for place, line in enumerate(lines) if place not in taken)
    for own in found:
        attribute = header[own.column]
        bodies = [lines[place].body for place in own.places]
        if attribute.is_ordered or attribute.usage.ordered:
            size += len(bodies) - 1
        else:
            size += sum(body_size(body, header) for body in bodies if not is_other(body))
    return size


def is_other(band: Body) -> bool:
    return band[0].operator in ("!=", "is not missing")
