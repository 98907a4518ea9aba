"""A column's values, parted as finely as some conditions tell them apart."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Mask
from wekaseco.rules.conditions import Body, Condition, condensed, next_above, passing


class Piece(NamedTuple):
    """`value` is one that it holds, as a table stores that. A range runs from `low` to below `high`, and has None at
    an open end. A `number` is one that is tested for, and `other` is whatever no condition names; beside a lone 1,
    it goes by the label 0."""

    kind: Literal["range", "number", "labels", "other", "special", "missing"]
    value: float
    low: float | None = None
    high: float | None = None
    labels: tuple[str, ...] = ()


def pieces_of(attribute: Attribute, bodies: Iterable[Body]) -> list[Piece]:
    """Every value is in just one."""
    conditions = [test for body in bodies for test in condensed(body) if test.attribute == attribute.name]
    blank = Piece("missing", math.nan)
    if not attribute.is_ordered:
        return [*_label_groups(attribute, conditions), Piece("other", len(attribute.labels)), blank]
    codes = [Piece("special", code) for code in attribute.usage.special]
    return [*_amounts(attribute, conditions), *codes, blank]


def pieces_by_column(bodies: Sequence[Body], header: Header) -> dict[str, list[Piece]]:
    """In the order in which the columns are first tested."""
    names = dict.fromkeys(test.attribute for body in bodies for test in body)
    short = list(map(condensed, bodies))
    return {name: pieces_of(header[name], short) for name in names}


def passes(bodies: Sequence[Body], attribute: Attribute, pieces: Sequence[Piece]) -> Mask:
    """Bodies × pieces: whether the piece meets the body's conditions on this column."""
    values = np.array([piece.value for piece in pieces], dtype=np.float64)
    found = np.empty((len(bodies), len(pieces)), dtype=bool)
    for own, body in zip(found, bodies, strict=True):
        own[:] = values_passing(values, attribute, body)
    return found


def values_passing(values: Floats, attribute: Attribute, body: Body) -> Mask:
    """Which of a column's values meet the body's conditions on it."""
    masks = [passing(values, attribute, test) for test in condensed(body) if test.attribute == attribute.name]
    return reduce(np.logical_and, masks) if masks else np.ones(len(values), dtype=bool)


def _label_groups(attribute: Attribute, conditions: Sequence[Condition]) -> list[Piece]:
    """Ordered labels are together only with their neighbours."""
    naming: dict[str, list[int]] = {}
    for place, condition in enumerate(conditions):
        for label in condition.labels:
            naming.setdefault(label, []).append(place)
    groups: dict[tuple[int, ...], list[str]] = {}
    for run, (places, labels) in enumerate(groupby(attribute.labels, lambda label: naming.get(label, []))):
        groups.setdefault((run,) if attribute.usage.ordered else tuple(places), []).extend(labels)
    return [Piece("labels", attribute.codes[own[0]], labels=tuple(own)) for own in groups.values()]


def _amounts(attribute: Attribute, conditions: Sequence[Condition]) -> Iterator[Piece]:
    special = set(attribute.usage.special)
    named = sorted({test.threshold for test in conditions if test.operator in ("=", "!=")} - special)
    cuts = {test.threshold for test in conditions if test.operator in ("<", ">=")}
    ends = {test.threshold for test in conditions if test.operator == "<="}
    if not (cuts or ends):
        yield from (Piece("number", value) for value in named)
        yield Piece(
            "other",
            _first_outside({*named, *special}, 0.0),
            labels=("0",) if named == [1] and 0 not in special else (),
        )
        return
    cuts |= {*named, *(next_above(end, attribute) for end in {*named, *ends} - {math.inf})}
    for low, high in pairwise([None, *sorted(cuts - {-math.inf}), None]):
        value = _first_outside(special, -math.inf if low is None else low)
        if high is None or value < high:
            yield Piece("range", value, low, high)


def _first_outside(taken: set[float], value: float) -> float:
    while value in taken:
        value = math.nextafter(value, math.inf)
    return value
