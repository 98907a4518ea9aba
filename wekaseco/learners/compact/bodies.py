"""From tests on cells to conditions."""

from collections.abc import Mapping

import numpy as np

from wekaseco.learners.compact.config import Settings
from wekaseco.rules import Body, Condition
from wekaseco.search.cell_tests import EQUAL, IN, NOT_EQUAL, Test, Tests, condition_of, is_flag
from wekaseco.search.columns import Columns
from wekaseco.search.round_numbers import round_threshold


class Wording:
    """A cut that is not among the `thresholds` gets the roundest number between the values beside it."""

    def __init__(self, columns: Columns, settings: Settings, thresholds: Mapping[int, float]) -> None:
        self._columns = columns
        self._settings = settings
        self._thresholds = thresholds

    def body(self, tests: Tests) -> Body:
        return tuple(self._condition(part) for test in tests for part in self._parts(test))

    def _parts(self, test: Test) -> list[Test]:
        """An exclusion is said by the labels that it leaves, if that is as short, or else label by label."""
        known = self._columns.known_cells(test.column)
        if test.kind != NOT_EQUAL or known.stop in test.cells:
            return [test]
        left = tuple(np.setdiff1d(known, test.cells).tolist())
        if len(left) == 1:
            return [test._replace(kind=EQUAL, cells=left)]
        if self._settings.sets and left and (len(left) <= len(test.cells) or not self._settings.negations):
            return [test._replace(kind=IN, cells=left)]
        return [test._replace(cells=(cell,)) for cell in test.cells]

    def _condition(self, test: Test) -> Condition:
        columns = self._columns
        if not test.is_cut or is_flag(columns, test.column):
            return condition_of(test, columns)
        (cell,) = test.cells
        threshold = self._thresholds.get(cell)
        if threshold is None:
            threshold = round_threshold(columns.attribute(cell), columns.value(cell - 1), columns.value(cell))
        return condition_of(test, columns, threshold)
