"""The conditions that say which pieces of a column a band has."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wekaseco.data import Attribute
from wekaseco.rules.conditions import Body, Condition
from wekaseco.rules.pieces import Piece
from wekaseco.rules.syntax import upper_bound
from wekaseco.rules.terms import Line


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
    return tuple(replace(test, or_missing=True) for test in tests) if len(known) < len(band) else tuple(tests)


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


def is_other(band: Body) -> bool:
    return band[0].operator in ("!=", "is not missing")
