"""Whether given rules and points keep a card's probability rising, or falling, with a column."""

from collections.abc import Mapping, Sequence

import numpy as np

from wekaseco.data import Attribute, Indexes, Table
from wekaseco.data.arrays import distinct_of
from wekaseco.data.column_values import amounts_of
from wekaseco.data.labels import TRUTH_WORDS
from wekaseco.rules.conditions import Body, passing_values
from wekaseco.rules.terms import Line

# By column, 1 if the probability of a card's subject may only rise with it, and -1 if only fall.
Directions = Mapping[str, int]


def order_of(attribute: Attribute) -> int:
    """1 if its values rise with their codes, -1 if they fall, and 0 if they have no order. True is above false."""
    if attribute.is_ordered or attribute.usage.ordered:
        return 1
    truths = [TRUTH_WORDS.get(label.strip().lower()) for label in attribute.labels]
    if truths not in ([False, True], [True, False], [True], [False]):
        return 0
    return 1 if truths[-1] else -1


def allowed_signs(body: Body, table: Table, directions: Directions) -> set[int]:
    """Those of a rule's points under which every constraint holds, whatever the other rules."""
    signs = {-1, 1}
    for name, direction in directions.items():
        for step in set(_steps([body], table, name, direction).ravel().tolist()) - {0}:
            signs &= {step}
    return signs


def breach(lines: Sequence[Line], table: Table, directions: Directions) -> dict[int, int]:
    """The lines that begin (1) or end (-1) where the total first moves the wrong way, by index. The lines of one
    column may make up for each other, as bands do."""
    points = np.array([line.points for line in lines], dtype=np.intp)
    for name, direction in directions.items():
        steps = _steps([line.body for line in lines], table, name, direction)
        is_own = np.array([{test.attribute for test in line.body} == {name} for line in lines], dtype=bool)
        moves = steps * points[:, np.newaxis]
        for index, gap in np.argwhere((moves < 0) & ~is_own[:, np.newaxis]).tolist():
            return {index: steps.item(index, gap)}
        for gap in np.flatnonzero(moves[is_own].sum(axis=0) < 0).tolist():
            return {
                index: steps.item(index, gap) for index in np.flatnonzero(is_own * steps[:, gap]).tolist()
            }
    return {}


def unbroken(lines: Sequence[Line], table: Table, directions: Directions) -> Directions:
    """Those of the constraints that these points keep."""
    return {name: sign for name, sign in directions.items() if not breach(lines, table, {name: sign})}


def _steps(bodies: Sequence[Body], table: Table, name: str, direction: int) -> Indexes:
    """Rules × gaps between the column's values, taken towards the higher probability: 1 where a rule begins to
    pass, and -1 where it ends."""
    if name not in table.header.positions:
        return np.zeros((len(bodies), 0), dtype=np.intp)
    attribute, column = table.column(table.header.positions[name])
    amounts = amounts_of(column, attribute)
    values = distinct_of(amounts[~np.isnan(amounts)])
    passes = np.ones((len(bodies), len(values)), dtype=np.int8)
    for own, body in zip(passes, bodies, strict=True):
        for condition in body:
            if condition.attribute == name:
                own &= passing_values(values, attribute, condition)
    steps = np.diff(passes) * (direction * order_of(attribute))
    return steps[:, steps.any(axis=0)].astype(np.intp)
