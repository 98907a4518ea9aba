"""Tests of cells, listed and applied without the kernels."""

import numpy as np

from wekaseco.search import cell_tests
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, IN, NOT_EQUAL


def every_test(columns, column):
    known = columns.known_cells(column)
    kinds = [(kind, (known.stop,), False) for kind in (EQUAL, NOT_EQUAL)]
    for or_missing in (False, True):
        if columns.attributes[column].is_ordered:
            kinds += [(kind, (cell,), or_missing) for kind in (BELOW, AT_LEAST) for cell in known[1:]]
            continue
        for members in range(1, 2 ** len(known) - 1):
            cells = tuple(cell for place, cell in enumerate(known) if members >> place & 1)
            kinds += [(kind, cells, or_missing) for kind in (IN if len(cells) > 1 else EQUAL, NOT_EQUAL)]
    return [cell_tests.Test(column, *kind) for kind in kinds]


def passing(columns, tests):
    mask = np.ones(columns.cells.rows, dtype=bool)
    for test in tests:
        mask &= test.passes(columns.cells.by_column[test.column], columns.known_cells(test.column).stop)
    return mask
