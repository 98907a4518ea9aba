"""From tests on cells to the fewest and roundest conditions that say the same of the training rows."""

from wekaseco.data import Attribute
from wekaseco.learners.compact.pool import Tests
from wekaseco.rules import Body, Condition
from wekaseco.search.columns import Columns
from wekaseco.search.round_numbers import round_threshold
from wekaseco.search.steps import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL


def merged(tests: Tests, columns: Columns) -> Tests:
    """Without the bounds that others imply, and the exclusions that an equality does."""
    kept: dict[tuple[int, int], int] = {}
    with_equality = {columns.owner(cell) for test, cell in tests if test == EQUAL}
    for test, cell in tests:
        attribute = columns.owner(cell)
        if test in (AT_LEAST, AT_MOST):
            tighter = max if test == AT_LEAST else min
            kept[test, attribute] = tighter(cell, kept.get((test, attribute), cell))
        elif test == EQUAL or attribute not in with_equality:
            kept[test, cell] = cell
    return tuple((test, cell) for (test, _), cell in kept.items())


def body(tests: Tests, columns: Columns, with_sets: bool, with_negations: bool) -> Body:
    """An attribute's exclusions stand together, where the first of them stood."""
    tests = merged(tests, columns)
    excluded: dict[int, list[str]] = {}
    for test, cell in tests:
        if test == NOT_EQUAL:
            excluded.setdefault(columns.owner(cell), []).append(columns.label(cell))
    conditions: list[Condition] = []
    for test, cell in tests:
        attribute = columns.attribute(cell)
        if test == EQUAL:
            conditions.append(Condition(attribute.name, "=", columns.label(cell)))
        elif test == AT_LEAST:
            conditions.append(Condition(attribute.name, ">=", _threshold_above(cell - 1, columns)))
        elif test == AT_MOST:
            conditions.append(Condition(attribute.name, "<", _threshold_above(cell, columns)))
        elif labels := excluded.pop(columns.owner(cell), None):
            conditions += _excluding(attribute, labels, with_sets, with_negations)
    return tuple(conditions)


def _threshold_above(cell: int, columns: Columns) -> float:
    return round_threshold(columns.attribute(cell), columns.value(cell), columns.value(cell + 1))


def _excluding(
    attribute: Attribute, labels: list[str], with_sets: bool, with_negations: bool
) -> list[Condition]:
    left = tuple(label for label in attribute.labels if label not in labels)
    if len(left) == 1:
        return [Condition(attribute.name, "=", left[0])]
    if with_sets and (len(left) <= len(labels) or not with_negations):
        return [Condition(attribute.name, "in", left)]
    return [Condition(attribute.name, "!=", label) for label in labels]
