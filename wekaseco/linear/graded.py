"""Terms that hold by degrees, as slopes do, among the rules of a regression."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats
from wekaseco.linear.firing import Bits, Firing, list_rows
from wekaseco.support.native import WORK_PER_CALL, ByteMatrix, Float64s, Int32s, Kernels, Struct
from wekaseco.support.threads import in_threads, thread_count

KERNELS = Kernels("graded")

Grades = NDArray[np.uint8]


class _Summing(Struct):
    bits: Bits
    count: int
    grades: ByteMatrix  # rows × graded terms
    by_row: Float64s
    by_term: Float64s
    listed: Int32s


class GradedFiring(Firing):
    """A term at one of the places in `grades` is worth so many times its grade as its height says. Its bits are set on
    all rows."""

    def __init__(
        self, plain: Firing, grades: Mapping[int, Grades], heights: Sequence[float] | None = None
    ) -> None:
        super().__init__(plain.bits.by_row, plain.count)
        self._places = list(grades)
        self._grades = np.stack(list(grades.values()), axis=1)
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
        sums[:, self._places] = [self._graded_sums(values, 0) for values in (first, second, third)]
        return sums

    def joint_sums(self, values: Floats, rules: Sequence[int]) -> Floats:
        sums = np.empty((len(rules), self.count))
        plain = [at for at, rule in enumerate(rules) if rule not in self._places]
        if plain:
            sums[plain] = super().joint_sums(values, [rules[at] for at in plain])

        def complete(at: int) -> None:
            if at in plain:
                sums[at, self._places] = self._graded_sums(values, rules[at])
                return
            graded = values * self.values(rules[at])
            sums[at] = Firing.joint_sums(self, graded, [0])[0]
            sums[at, self._places] = self._graded_sums(graded, 0)

        in_threads(complete, range(len(rules)), thread_count(self._grades.size))
        return sums

    def pattern_totals(self, by_rule: Floats) -> Floats:
        plain = by_rule.copy()
        plain[self._places] = 0
        return super().pattern_totals(plain)

    def graded_totals(self, by_rule: Floats) -> Floats:
        summing = self._summing(np.empty(self.bits.rows), self._heights * by_rule[self._places])
        _add_up(summing)
        return summing.by_row

    def _graded_sums(self, values: Floats, rule: int) -> Floats:
        """Over the rows of a plain rule."""
        summing = self._summing(values, np.zeros(len(self._places)))
        count = _list_rows(summing, rule)
        step = 1 + WORK_PER_CALL // len(self._places)
        for first in range(0, count, step):
            _sum_grades(summing, first, min(first + step, count))
        return self._heights * summing.by_term

    def _summing(self, by_row: Floats, by_term: Floats) -> _Summing:
        listed = np.empty(self.bits.rows, dtype=np.int32)
        return _Summing(
            bits=self.bits,
            count=len(by_term),
            grades=self._grades,
            by_row=by_row,
            by_term=by_term,
            listed=listed,
        )


@KERNELS.entry
def _list_rows(summing: _Summing, rule: int) -> int:
    return list_rows(summing.bits, rule, False, summing.listed)


@KERNELS.entry
def _sum_grades(summing: _Summing, first: int, end: int) -> None:
    for at in range(first, end):
        row = summing.listed[at]
        value = summing.by_row[row]
        grades = summing.grades[row]
        for term in range(summing.count):
            summing.by_term[term] += value * grades[term]


@KERNELS.entry
def _sum_squares(summing: _Summing) -> None:
    for row in range(summing.bits.rows):
        value = summing.by_row[row]
        grades = summing.grades[row]
        for term in range(summing.count):
            summing.by_term[term] += value * grades[term] * grades[term]


@KERNELS.entry
def _add_up(summing: _Summing) -> None:
    for row in range(summing.bits.rows):
        total = 0.0
        grades = summing.grades[row]
        for term in range(summing.count):
            total += summing.by_term[term] * grades[term]
        summing.by_row[row] = total
