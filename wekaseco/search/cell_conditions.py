"""From tests of cells back to conditions on values."""

from collections.abc import Mapping
from dataclasses import replace

from wekaseco.rules import Condition
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, IN, Test
from wekaseco.search.columns import Columns
from wekaseco.search.round_numbers import round_threshold


def is_flag(columns: Columns, column: int) -> bool:
    """Whether it is a column of the numbers 0 and 1, whose cut reads better as an equality."""
    known = columns.known_cells(column)
    is_zero_one = len(known) == 2 and [columns.value(cell) for cell in known] == [0, 1]
    return is_zero_one and columns.attributes[column].kind == "numeric"


def condition_of(
    test: Test, columns: Columns, thresholds: Mapping[int, float], compares: bool = False
) -> Condition:
    """A cut that is not among the `thresholds` gets the roundest number between the values beside it. If it
    `compares`, even that of a flag does. An exclusion has one label."""
    attribute = columns.attributes[test.column]
    cell = test.cells[0]
    if cell == columns.known_cells(test.column).stop:
        return Condition(attribute.name, "is missing" if test.kind == EQUAL else "is not missing")
    if test.kind == IN:
        condition = Condition(attribute.name, "in", tuple(map(columns.label, test.cells)))
    elif not test.is_cut:
        condition = Condition(attribute.name, "=" if test.kind == EQUAL else "!=", columns.label(cell))
    elif not attribute.is_ordered:
        condition = Condition(attribute.name, "=", columns.label(cell - (test.kind == BELOW)))
    elif is_flag(columns, test.column) and not compares:
        condition = Condition(attribute.name, "=", float(test.kind == AT_LEAST))
    else:
        threshold = thresholds.get(cell)
        if threshold is None:
            threshold = round_threshold(attribute, columns.value(cell - 1), columns.value(cell))
        condition = Condition(attribute.name, ">=" if test.kind == AT_LEAST else "<", threshold)
    return replace(condition, or_missing=test.or_missing)
