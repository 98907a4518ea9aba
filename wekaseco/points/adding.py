"""Points for rules that join a finished scorecard, whose own points stay as they are."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.rules import Body, Points, RuleSet
from wekaseco.rules.prediction import fires, totals

_MOST_DOUBLINGS = 24
_RIDGE = 0.2  # on the log odds, so that a rule whose rows all have one class gets finite points
_PASSES = 3  # over rules that share rows


class _Addition(NamedTuple):
    loss: float
    code: int
    amount: int


def points_with(
    bodies: Sequence[Body], signs: Sequence[Collection[int]], card: RuleSet, table: Table
) -> Points:
    """The card's points, after those of these rules. Each rule's are the likeliest given all others, of the `signs`
    that it may have. `table` has only rows with a class, and the class weights in their weights."""
    assert card.points is not None
    points = _with_every_class(card.points, table)
    by_class = totals(card, points, table)
    scored = points.possible if points.subject is None or points != card.points else [points.subject]
    added = [_Addition(0.0, scored[0], 0)] * len(bodies)
    for index in list(range(len(bodies))) * _PASSES:
        rows = np.flatnonzero(fires(table, bodies[index]))
        by_class[rows, added[index].code] -= added[index].amount
        covered = table.take(rows)
        added[index] = min(_best(points, by_class[rows], covered, code, signs[index]) for code in scored)
        by_class[rows, added[index].code] += added[index].amount
    classes = (*(addition.code for addition in added), *points.classes)
    return replace(
        points, classes=classes, amounts=(*(addition.amount for addition in added), *points.amounts)
    )


def _with_every_class(points: Points, table: Table) -> Points:
    """A class that only the new rules' rows have starts as if half a row of it had been seen elsewhere."""
    rarest = int(points.start_totals(1).max() - points.doubling * np.log2(2 * len(table)))
    occurring = zip(points.starts, table.class_weights() > 0, strict=True)
    return replace(
        points, starts=tuple(rarest if own is None and occurs else own for own, occurs in occurring)
    )


def _best(points: Points, by_class: Floats, rows: Table, code: int, signs: Collection[int]) -> _Addition:
    scale = np.log(2) / points.doubling
    others = np.logaddexp.reduce(np.delete(by_class, code, axis=1) * scale, axis=1)
    log_odds = by_class[:, code] * scale - others
    is_of_class = rows.class_codes == code

    def loss(amount: int) -> float:
        shift = amount * scale
        by_row = np.logaddexp(0, log_odds + shift) - np.logaddexp(0, log_odds) - is_of_class * shift
        return float(rows.weights @ by_row + _RIDGE * shift**2 / 2)

    reach = _MOST_DOUBLINGS * points.doubling
    low = -reach * (-1 in signs)
    high = reach * (1 in signs)
    while low < high:  # the loss is convex
        middle = (low + high) // 2
        low, high = (middle + 1, high) if loss(middle + 1) < loss(middle) else (low, middle)
    return _Addition(loss(low), code, low)
