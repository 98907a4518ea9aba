"""The slopes that would add most to a column's own terms, or take the place of one, judged from its histogram.

The column's terms and the intercept adjust to a new slope, and all others stand still. A *hinge* is the ramp from the
first knot to another, and as high as it is wide. Any ramp is the difference of two, so only they need sums.
"""

from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import SLOPE
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.pool import CodedTest, Pool, enter_refined, enter_test, only_column
from wekaseco.learners.scorecard.ramps import MOST_KNOTS, height, knot_place
from wekaseco.learners.scorecard.ranking import rank
from wekaseco.learners.scorecard.splitter import Scan
from wekaseco.learners.scorecard.steps_between import propose_best_cut
from wekaseco.linear.sweep import Tableau, new_tableau, sweep_in
from wekaseco.linear.ties import TIE
from wekaseco.search.cell_tests import AT_LEAST, BELOW, NOT_EQUAL
from wekaseco.support.native import Array, Float64Matrix, Float64s, Int64s, Kernels, Record, Struct, kernel

KERNELS = Kernels("scorecard-slopes")

_NARROWEST = 0.12  # a share of the knots; anything steeper is a step


class _Ramp(Record):
    column: int
    low: int
    high: int


class _Sloping(Struct):
    pool: Pool
    scan: Scan
    coefficients: Float64s
    fitted: int
    new_slopes: int
    most: int
    # Of the column at hand:
    column: int = 0
    first_bin: int = 0
    bin_count: int = 0
    term_count: int = 0
    terms: Int64s  # the intercept and its own rules
    by_bin: Float64Matrix  # those terms, and then the hinges
    weighted: Float64s  # their squares, or a histogram
    tableau: Tableau  # of the same
    # The best ramp to add to each column, and in the place of each term:
    count: int = 0
    ramps: Annotated[Any, Array(_Ramp.dtype)]
    profits: Float64s
    ranked: Int64s


def propose_slopes(pool: Pool, scan: Scan, coefficients: Floats, constants: Constants) -> None:
    """The pool begins with the fitted rules, and the scan with all rows. Of the columns without terms, those are tried
    whose best step gains most."""
    if not (ramps := pool.tariff.ramps).longest_column:
        return
    fitted = len(coefficients)
    most_ramps = 2 * fitted + constants.new_slopes + scan.bins.width
    sloping = _Sloping(
        pool=pool,
        scan=scan,
        coefficients=coefficients,
        fitted=fitted,
        new_slopes=constants.new_slopes,
        most=constants.slope_candidates,
        terms=np.empty(fitted, dtype=np.int64),
        by_bin=np.empty((fitted + MOST_KNOTS, ramps.longest_column)),
        weighted=np.empty(2 * scan.bins.count + fitted + MOST_KNOTS),
        tableau=new_tableau(fitted + MOST_KNOTS, scan.ridge),
        ramps=np.empty(most_ramps, dtype=_Ramp.dtype),
        profits=np.empty(most_ramps),
        ranked=np.empty(most_ramps, dtype=np.int64),
    )
    _propose_slopes(sloping)


@KERNELS.entry
def _propose_slopes(sloping: _Sloping) -> None:
    pool = sloping.pool
    width = sloping.scan.bins.width
    for column in range(width):
        is_fresh = pool.tariff.ramps.counts[column] > 0 and _list_terms(sloping, column) == 1
        sloping.profits[column] = sloping.scan.best[column].gain if is_fresh else -np.inf
    fresh = rank(sloping.profits, width, -np.inf, sloping.new_slopes, sloping.ranked)
    for column in range(width):
        is_tried = _list_terms(sloping, column) > 1
        for at in range(fresh):
            is_tried |= sloping.ranked[at] == column
        if is_tried and pool.tariff.ramps.counts[column] > 0:
            _scan_column(sloping, column)
    end = pool.count + sloping.most
    for at in range(rank(sloping.profits, sloping.count, -np.inf, sloping.count, sloping.ranked)):
        if pool.count < end:
            ramp = sloping.ramps[sloping.ranked[at]]
            pool.cells[pool.cell_count] = ramp.low
            pool.cells[pool.cell_count + 1] = ramp.high
            enter_refined(pool, 0, enter_test(pool, ramp.column, SLOPE, 0, 2))


@kernel
def _list_terms(sloping: _Sloping, column: int) -> int:
    count = 0
    for rule in range(sloping.fitted):
        if rule == 0 or only_column(sloping.pool, rule) == column:
            sloping.terms[count] = rule
            count += 1
    sloping.term_count = count
    return count


@kernel
def _scan_column(sloping: _Sloping, column: int) -> None:
    ramps = sloping.pool.tariff.ramps
    sloping.column = column
    sloping.first_bin = sloping.scan.bins.starts[column]
    sloping.bin_count = sloping.scan.bins.starts[column + 1] - sloping.first_bin
    for term in range(sloping.term_count):
        _spell_out(sloping, term)
    for knot in range(ramps.counts[column]):
        top = knot_place(ramps, column, knot)
        for at in range(sloping.bin_count):
            sloping.by_bin[sloping.term_count + knot][at] = min(ramps.by_bin[sloping.first_bin + at], top)
    _regress(sloping)
    _find_best_ramps(sloping)
    for term in range(sloping.term_count):
        if sloping.pool.traits[sloping.terms[term]].is_slope:
            _propose_step_instead(sloping, term)


@kernel
def _spell_out(sloping: _Sloping, term: int) -> None:
    pool = sloping.pool
    rule = sloping.terms[term]
    own = sloping.by_bin[term]
    for at in range(sloping.bin_count):
        own[at] = 1.0
    for part in range(pool.traits[rule].length):
        test = pool.tests[pool.parts[rule][part]]
        if test.kind == SLOPE:
            _spell_out_ramp(sloping, pool.cells[test.first], pool.cells[test.first + 1], own)
        else:
            for at in range(sloping.bin_count):
                own[at] *= _passes(sloping, test, at)


@kernel
def _spell_out_ramp(sloping: _Sloping, low: int, high: int, own: Float64s) -> None:
    ramps = sloping.pool.tariff.ramps
    least = knot_place(ramps, sloping.column, low)
    most = knot_place(ramps, sloping.column, high)
    steepness = height(ramps, sloping.column, low, high) / (most - least)
    for at in range(sloping.bin_count):
        own[at] = steepness * (min(max(ramps.by_bin[sloping.first_bin + at], least), most) - least)


@kernel
def _passes(sloping: _Sloping, test: CodedTest, at: int) -> bool:
    """A number's test is a cut, or one of its presence."""
    is_missing = at >= sloping.bin_count - 2
    if test.kind > AT_LEAST:
        return is_missing != (test.kind == NOT_EQUAL)
    is_below = sloping.scan.bins.first_cells[sloping.first_bin + at] < sloping.pool.cells[test.first]
    return test.or_missing > 0 if is_missing else is_below == (test.kind == BELOW)


@kernel
def _regress(sloping: _Sloping) -> None:
    """The hinges on the terms. Afterwards `weighted` has the hinges' squares."""
    tableau = sloping.tableau
    histogram = sloping.scan.histograms[0]
    tableau.size = sloping.term_count + sloping.pool.tariff.ramps.counts[sloping.column]
    tableau.count = 0
    for other in range(tableau.size):
        own = sloping.by_bin[other]
        residual = 0.0
        square = 0.0
        for at in range(sloping.bin_count):
            residual += own[at] * histogram[2 * (sloping.first_bin + at)]
            square += own[at] * own[at] * histogram[2 * (sloping.first_bin + at) + 1]
        tableau.solution[other] = residual
        tableau.variances[other] = square
        tableau.is_chosen[other] = False
        sloping.weighted[other] = square
        for term in range(sloping.term_count):
            joint = 0.0
            for at in range(sloping.bin_count):
                joint += own[at] * sloping.by_bin[term][at] * histogram[2 * (sloping.first_bin + at) + 1]
            tableau.gram[term][other] = joint
            tableau.solution[other] += joint * sloping.coefficients[sloping.terms[term]] * (term > 0)
    for term in range(sloping.term_count):
        sweep_in(tableau, term)


@kernel
def _find_best_ramps(sloping: _Sloping) -> None:
    """With what each would save after prices."""
    tableau = sloping.tableau
    count = sloping.pool.tariff.ramps.counts[sloping.column]
    for term in range(sloping.term_count):
        sloping.profits[sloping.count + term] = -np.inf
    narrowest = max(2, round(_NARROWEST * count))
    for low in range(count):
        for high in range(low + narrowest, count):
            _consider(sloping, low, high)
    for term in range(sloping.term_count):
        loss = tableau.solution[term] ** 2 / tableau.swept[term][term]
        sloping.profits[sloping.count + term] -= loss if term > 0 else sloping.scan.price
    sloping.count += sloping.term_count


@kernel
def _consider(sloping: _Sloping, low: int, high: int) -> None:
    tableau = sloping.tableau
    ramps = sloping.pool.tariff.ramps
    column = sloping.column
    lower = sloping.term_count + low
    upper = sloping.term_count + high
    start = knot_place(ramps, column, low)
    # Where the hinges differ, the lower one stands at its top.
    variance = sloping.weighted[upper] - sloping.weighted[lower]
    variance -= 2 * start * (tableau.gram[0][upper] - tableau.gram[0][lower])
    for term in range(sloping.term_count):
        regression = tableau.swept[term][upper] - tableau.swept[term][lower]
        variance -= regression * (tableau.gram[term][upper] - tableau.gram[term][lower])
    width = knot_place(ramps, column, high) - start
    variance = max(variance, 0.0) + tableau.ridge * (width / height(ramps, column, low, high)) ** 2
    cost = sloping.scan.price * (ramps.surcharges[column][low] + ramps.surcharges[column][high])
    for term in range(sloping.term_count):
        regression = (tableau.swept[term][upper] - tableau.swept[term][lower]) * (term > 0)
        shift = regression / tableau.swept[term][term]
        rise = tableau.solution[upper] - tableau.solution[lower] + shift * tableau.solution[term]
        profit = rise * rise / (variance + shift * regression) - cost
        place = sloping.count + term
        if profit > sloping.profits[place] + TIE and rise * sloping.scan.directions[column] >= 0:
            sloping.profits[place] = profit
            sloping.ramps[place].column = column
            sloping.ramps[place].low = low
            sloping.ramps[place].high = high


@kernel
def _propose_step_instead(sloping: _Sloping, term: int) -> None:
    """The best cut if that slope were gone."""
    histogram = sloping.scan.histograms[0]
    coefficient = sloping.coefficients[sloping.terms[term]]
    first = sloping.first_bin
    end = first + sloping.bin_count
    for index in range(first, end):
        curvature = histogram[2 * index + 1]
        sloping.weighted[2 * index] = (
            histogram[2 * index] + coefficient * sloping.by_bin[term][index - first] * curvature
        )
        sloping.weighted[2 * index + 1] = curvature
    bins = sloping.scan.bins
    propose_best_cut(
        sloping.pool, bins, sloping.column, sloping.weighted, first, end - 2, end, sloping.scan.ridge
    )
