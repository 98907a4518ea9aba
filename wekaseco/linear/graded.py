"""Terms that hold by degrees, as slopes do, among the rules of a regression."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats
from wekaseco.linear.firing import PATTERNS, RULES_PER_BYTE, Bits, Firing, fold, is_common, list_rows
from wekaseco.support.native import (
    WORK_PER_CALL,
    Bools,
    ByteMatrix,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Struct,
)
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("graded")

Grades = NDArray[np.uint8]


class _Summing(Struct):
    rows: int
    count: int
    grades: ByteMatrix  # rows × graded terms
    by_row: Float64s
    by_term: Float64s


class _Crossing(Struct):
    """As the plain rules' joint sums, with those of the grades in the same pass."""

    bits: Bits
    count: int
    grades: ByteMatrix
    values: Float64s  # by row
    terms: Int64s  # under each of which to sum
    columns: Int64s  # by term: its place among the grades, or -1
    is_inverted: Bools
    may_invert: bool
    listed: Int32s
    pattern_sums: Float64Matrix
    sums: Float64Matrix  # `terms` × all terms, as if those were plain
    graded_sums: Float64Matrix  # `terms` × graded terms


class GradedFiring(Firing):
    """A term at one of the places in `grades` is worth so many times its grade as its height says. Its bits are set on
    all rows."""

    def __init__(
        self, plain: Firing, grades: Mapping[int, Grades], heights: Sequence[float] | None = None
    ) -> None:
        super().__init__(plain.bits.by_row, plain.count)
        self._places = list(grades)
        self._columns = np.full(self.count, -1, dtype=np.int64)
        self._columns[self._places] = range(len(grades))
        self._grades = np.ascontiguousarray(np.array(list(grades.values())).T)
        self._heights = np.ones(len(grades)) if heights is None else np.array(heights)

    def values(self, term: int) -> Floats:
        if term not in self._places:
            return super().values(term)
        at = self._places.index(term)
        return self._heights[at] * self._grades[:, at].astype(np.float64)

    def squares(self, values: Floats, sums: Floats) -> Floats:
        squares = sums.copy()
        summing = self._summing(values, np.zeros(len(self._places)))
        _sum_squares(summing)
        squares[self._places] = self._heights**2 * summing.by_term
        return squares

    def three_sums(self, first: Floats, second: Floats, third: Floats) -> Floats:
        sums = super().three_sums(first, second, third)
        sums[:, self._places] = [self._graded_sums(values) for values in (first, second, third)]
        return sums

    def joint_sums(self, values: Floats, rules: Sequence[int]) -> Floats:
        bits = self.bits
        terms = np.array(rules, dtype=np.int64)
        sums = np.empty((len(terms), bits.width * RULES_PER_BYTE))
        graded_sums = np.zeros((len(terms), len(self._places)))
        is_inverted = np.empty(len(terms), dtype=bool)
        threads = thread_count(self._grades.size + bits.by_row.size)
        step = 1 if threads > 1 else 1 + WORK_PER_CALL // (self._grades.size + bits.by_row.size)

        def sum_from(first: int) -> None:
            crossing = _Crossing(
                bits=bits,
                count=len(self._places),
                grades=self._grades,
                values=values,
                terms=terms,
                columns=self._columns,
                is_inverted=is_inverted,
                may_invert=rules[0] == 0,
                listed=np.empty(bits.rows, dtype=np.int32),
                pattern_sums=np.zeros((bits.width, PATTERNS)),
                sums=sums,
                graded_sums=graded_sums,
            )
            _cross(crossing, first, min(first + step, len(terms)))

        in_threads(sum_from, range(0, len(terms), step), threads)
        sums[:, self._places] = graded_sums * self._heights
        sums[is_inverted] = sums[0] - sums[is_inverted]
        return sums[:, : self.count] * np.append(self._heights, 1)[self._columns[terms], np.newaxis]

    def pattern_totals(self, by_rule: Floats) -> Floats:
        plain = by_rule.copy()
        plain[self._places] = 0
        return super().pattern_totals(plain)

    def graded_totals(self, by_rule: Floats) -> Floats:
        summing = self._summing(np.empty(self.bits.rows), self._heights * by_rule[self._places])
        _add_up(summing)
        return summing.by_row

    def _graded_sums(self, values: Floats) -> Floats:
        summing = self._summing(values, np.zeros(len(self._places)))
        _sum_grades(summing)
        return self._heights * summing.by_term

    def _summing(self, by_row: Floats, by_term: Floats) -> _Summing:
        return _Summing(
            rows=len(by_row), count=len(by_term), grades=self._grades, by_row=by_row, by_term=by_term
        )


@KERNELS.entry
def _cross(crossing: _Crossing, first: int, end: int) -> None:
    bits = crossing.bits
    count = crossing.count
    for place in range(first, end):
        term = crossing.terms[place]
        column = crossing.columns[term]
        graded_sums = crossing.graded_sums[place]
        crossing.is_inverted[place] = crossing.may_invert and column < 0 and is_common(bits, term)
        for at in range(list_rows(bits, term, crossing.is_inverted[place], crossing.listed)):
            row = crossing.listed[at]
            grades = crossing.grades[row]
            value = crossing.values[row] if column < 0 else crossing.values[row] * grades[column]
            patterns = bits.by_row[row]
            for byte in range(bits.width):
                crossing.pattern_sums[byte][patterns[byte]] += value
            for other in range(count):
                graded_sums[other] += value * grades[other]
        for byte in range(bits.width):
            fold(crossing.pattern_sums[byte], crossing.sums[place], byte * RULES_PER_BYTE)


@KERNELS.entry
def _sum_grades(summing: _Summing) -> None:
    for row in range(summing.rows):
        value = summing.by_row[row]
        grades = summing.grades[row]
        for term in range(summing.count):
            summing.by_term[term] += value * grades[term]


@KERNELS.entry
def _sum_squares(summing: _Summing) -> None:
    for row in range(summing.rows):
        value = summing.by_row[row]
        grades = summing.grades[row]
        for term in range(summing.count):
            summing.by_term[term] += value * grades[term] * grades[term]


@KERNELS.entry
def _add_up(summing: _Summing) -> None:
    for row in range(summing.rows):
        total = 0.0
        grades = summing.grades[row]
        for term in range(summing.count):
            total += summing.by_term[term] * grades[term]
        summing.by_row[row] = total
