"""The rows on which a pool's rules fire. Each test is tried once, however many rules have it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wekaseco.learners.scorecard.pool import CodedTest, Pool
from wekaseco.learners.scorecard.ramps import TOP_GRADE, height
from wekaseco.linear.firing import Firing, Terms, blank_terms, own_tiles
from wekaseco.search.cell_sets import rows_between
from wekaseco.search.cell_tests import AT_LEAST, BELOW, NOT_EQUAL
from wekaseco.search.columns import missing_cell
from wekaseco.support.native import (
    Float64s,
    Int32Matrix,
    Int32s,
    Int64Matrix,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.native.vectors import TILE_WORDS, WORD, words_for
from wekaseco.support.threads import in_parts

KERNELS = Kernels("scorecard-tester")


class _Testing(Struct):
    """It goes tile by tile, so that a column's cells stay in the processor's cache for all its tests."""

    pool: Pool
    cells: Int32Matrix
    places: Int64s  # by term, its rule in the pool
    terms: Terms
    first: int = 0  # the tile's first word,
    words: int = 0  # and their number
    passing: Int64Matrix  # tests × the tile's words
    values: Float64s  # of one column, in the tile
    tried: Int64s  # by test, the first word of the last tile on which it was


def firing_of(pool: Pool, places: Sequence[int], cells: NDArray[np.int32]) -> Firing:
    """`cells` are columns × rows."""
    rules = np.array(places, dtype=np.int64)
    terms = blank_terms(cells.shape[1], pool.traits["is_slope"][rules].tolist())

    def test_part(first: int, end: int) -> None:
        testing = _Testing(
            pool=pool,
            cells=cells,
            places=rules,
            terms=terms,
            passing=np.empty((pool.test_count, TILE_WORDS), dtype=np.int64),
            values=own_tiles()[0],
            tried=np.full(pool.test_count, -1, dtype=np.int64),
        )
        _test_rows(testing, first, end)

    in_parts(test_part, words_for(terms.rows), 32 * len(rules) + 2 * WORD * len(terms.grades), TILE_WORDS)
    return Firing(terms)


@KERNELS.entry
def _test_rows(testing: _Testing, first_word: int, end_word: int) -> None:
    pool = testing.pool
    for first in range(first_word, end_word, TILE_WORDS):
        testing.first = first
        testing.words = min(TILE_WORDS, end_word - first)
        for term in range(testing.terms.count):
            rule = testing.places[term]
            if not pool.traits[rule].is_slope:
                _mark_rows(testing, term, rule)
            elif testing.tried[pool.parts[rule][0]] != first:
                _grade_column(testing, term, pool.traits[rule].step_column)


@kernel
def _mark_rows(testing: _Testing, term: int, rule: int) -> None:
    bits = testing.terms.bits[term]
    for word in range(testing.first, testing.first + testing.words):
        left = testing.terms.rows - word * WORD
        bits[word] = -1 if left >= WORD else ~(-1 << left)
    for part in range(testing.pool.traits[rule].length):
        index = testing.pool.parts[rule][part]
        if testing.tried[index] != testing.first:
            testing.tried[index] = testing.first
            _try_test(testing, testing.pool.tests[index], testing.passing[index])
        for at in range(testing.words):
            bits[testing.first + at] &= testing.passing[index][at]


@kernel
def _try_test(testing: _Testing, test: CodedTest, passing: Int64s) -> None:
    pool = testing.pool
    column = testing.cells[test.column]
    missing = missing_cell(pool.tariff.cells, test.column)
    for at in range(testing.words):
        passing[at] = 0
    for place in range(test.first, test.first + test.count):
        cell = pool.cells[place]
        low = 0 if test.kind == BELOW else cell
        high = cell - 1 if test.kind == BELOW else missing - 1 if test.kind == AT_LEAST else cell
        _admit(testing, column, low, high, passing)
    if test.kind == NOT_EQUAL:
        _admit(testing, column, missing, missing, passing)
        for at in range(testing.words):
            passing[at] = ~passing[at]
    if test.or_missing:
        _admit(testing, column, missing, missing, passing)


@kernel
def _admit(testing: _Testing, column: Int32s, low: int, high: int, passing: Int64s) -> None:
    """The rows whose cells are from low to high."""
    for at in range(testing.words * (low <= high)):
        passing[at] |= rows_between(column, testing.terms.rows, testing.first + at, low, high)


@kernel
def _grade_column(testing: _Testing, first_term: int, column: int) -> None:
    """For all its slopes, since looking up its values takes longest."""
    pool = testing.pool
    cells = pool.tariff.cells
    first_row = testing.first * WORD
    size = min(testing.words * WORD, testing.terms.rows - first_row)
    for at in range(size):
        testing.values[at] = cells.values[testing.cells[column][first_row + at]]
    if pool.tariff.columns[column].has_missing:
        missing = missing_cell(cells, column)
        median = pool.tariff.ramps.medians[column]
        for at in range(size):
            testing.values[at] = (
                median if testing.cells[column][first_row + at] == missing else testing.values[at]
            )
    for term in range(first_term, testing.terms.count):
        rule = testing.places[term]
        if pool.traits[rule].is_slope and pool.traits[rule].step_column == column:
            testing.tried[pool.parts[rule][0]] = testing.first
            _grade_rows(testing, term, pool.tests[pool.parts[rule][0]], size)


@kernel
def _grade_rows(testing: _Testing, term: int, slope: CodedTest, size: int) -> None:
    ramps = testing.pool.tariff.ramps
    low = testing.pool.cells[slope.first]
    high = testing.pool.cells[slope.first + 1]
    testing.terms.heights[term] = height(ramps, slope.column, low, high) / TOP_GRADE
    least = ramps.knots[slope.column][low]
    steepness = TOP_GRADE / (ramps.knots[slope.column][high] - least)
    grades = testing.terms.grades[testing.terms.graded[term]]
    first_row = testing.first * WORD
    for at in range(size):
        grade = (testing.values[at] - least) * steepness + 0.5
        grade = grade if grade > 0 else 0.0
        grades[first_row + at] = np.int32(grade if grade < TOP_GRADE else TOP_GRADE)
