"""The best test of each column to add to a parent rule, judged from histograms alone."""

from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.bins import Bins
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.ties import TIE
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, IN, NOT_EQUAL
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    BoolMatrix,
    Bools,
    Float64Matrix,
    Float64s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("scorecard-splitter")

_SET_PASSES = 4
_NO_CURVATURE = 1e-300  # stands for 0, and can be divided by
_EMPTY = 1e-9  # less of a parent's curvature is an error of rounding


class View(Record):
    """The rows of a parent's histogram, as they would be without the coefficient of a rule that is to be replaced.

    A parent that is in the model takes up the mean residual, so its tests are judged against that.
    """

    parent: int
    replaced: int  # that rule's histogram, or -1
    coefficient: float
    is_in_model: int
    sign: int  # that the parent's points must have, or 0


class Best(Record):
    gain: float  # less the test's price
    kind: int
    bin: int
    or_missing: int


class Scan(Struct):
    bins: Bins
    histograms: Float64Matrix
    views: Annotated[Any, Array(View.dtype)]
    price: float  # of a condition
    directions: Int64s  # by column
    may_test_missing: Bools
    ridge: float
    all_curvature: float
    support: float
    positives_per_curvature: float  # the rows that can vouch for points above 0,
    negatives_per_curvature: float  # and for those below
    largest_set: int
    # Of the view at hand:
    sign: int = 0
    direction: int = 0
    residuals: Float64s
    curvatures: Float64s
    total_residual: float = 0.0
    total_curvature: float = 0.0
    mean: float = 0.0
    inverse_reference: float = 0.0  # of the curvature that the mean is taken over
    # Results:
    best: Annotated[Any, Array(Best.dtype)]  # views × columns, flat
    members: BoolMatrix  # views × bins, where the best test is a set


def scanned(
    problem: Problem, output: int, histograms: Floats, views: np.ndarray, price: float, ridge: float
) -> Scan:
    bins = problem.bins
    all_curvature = histograms[0, 1 : 2 * bins.starts[1] : 2].sum()
    for_more, for_less = problem.target.support(problem.total_weight, problem.target.sums[output])
    scan = Scan(
        bins=bins,
        histograms=histograms,
        views=views,
        price=price,
        directions=problem.directions,
        may_test_missing=problem.columns.cells.may_test_missing,
        ridge=ridge,
        all_curvature=all_curvature,
        support=problem.support,
        positives_per_curvature=for_more / all_curvature,
        negatives_per_curvature=for_less / all_curvature,
        largest_set=problem.largest_set,
        residuals=np.empty(bins.count),
        curvatures=np.empty(bins.count),
        best=np.empty(len(views) * bins.width, dtype=Best.dtype),
        members=np.empty((len(views), bins.count), dtype=bool),
    )
    step = 1 + WORK_PER_CALL // (_SET_PASSES * bins.count)
    for first in range(0, len(views), step):
        _scan_views(scan, first, min(first + step, len(views)))
    return scan


@KERNELS.entry
def _scan_views(scan: Scan, first: int, end: int) -> None:
    for view in range(first, end):
        _compose(scan, view)
        for column in range(scan.bins.width):
            slot = view * scan.bins.width + column
            scan.direction = scan.directions[column]
            scan.best[slot].gain = -np.inf
            missing = scan.bins.starts[column + 1] - 1
            if scan.may_test_missing[column]:
                _consider(
                    scan, slot, EQUAL, missing, scan.residuals[missing], scan.curvatures[missing], False
                )
                _consider_rest(
                    scan, slot, NOT_EQUAL, missing, scan.residuals[missing], scan.curvatures[missing]
                )
            if scan.bins.is_ordered[column]:
                _scan_thresholds(scan, slot, column)
            else:
                _scan_labels(scan, slot, column)
            scan.best[slot].gain -= scan.price
            if scan.largest_set > 1 and not scan.bins.is_ordered[column]:
                _scan_sets(scan, slot, column, scan.members[view])


@kernel
def _compose(scan: Scan, index: int) -> None:
    view = scan.views[index]
    parent = scan.histograms[view.parent]
    for at in range(scan.bins.count):
        scan.residuals[at] = parent[2 * at]
        scan.curvatures[at] = parent[2 * at + 1]
    if view.replaced >= 0:
        replaced = scan.histograms[view.replaced]
        for at in range(scan.bins.count):
            scan.residuals[at] += view.coefficient * replaced[2 * at + 1]
    scan.sign = view.sign
    scan.total_residual = 0.0
    scan.total_curvature = _NO_CURVATURE
    for at in range(scan.bins.starts[1]):
        scan.total_residual += scan.residuals[at]
        scan.total_curvature += scan.curvatures[at]
    scan.inverse_reference = 1 / (scan.total_curvature if view.is_in_model else scan.all_curvature)
    scan.mean = scan.total_residual * scan.inverse_reference


@kernel
def _gain(scan: Scan, residual: float, curvature: float) -> float:
    """The score statistic, which is about the deviance saved."""
    excess = residual - scan.mean * curvature
    return excess * excess / _variance(scan, curvature)


@kernel
def _variance(scan: Scan, curvature: float) -> float:
    return curvature * (1 - curvature * scan.inverse_reference) + scan.ridge


@kernel
def _is_allowed(scan: Scan, kind: int, residual: float, curvature: float) -> bool:
    """The support is only estimated here, and counted once a rule is proposed."""
    sign = 1 if residual > scan.mean * curvature else -1
    direction = scan.direction if kind == AT_LEAST else -scan.direction if kind == BELOW else 0
    rows_per_curvature = scan.positives_per_curvature if sign > 0 else scan.negatives_per_curvature
    is_supported = scan.support == 0 or sign * residual + curvature * rows_per_curvature >= scan.support
    is_proper_part = _EMPTY * scan.total_curvature < curvature < (1 - _EMPTY) * scan.total_curvature
    return is_proper_part and is_supported and sign * direction >= 0 and sign * scan.sign >= 0


@kernel
def _consider(
    scan: Scan, slot: int, kind: int, index: int, residual: float, curvature: float, or_missing: bool
) -> None:
    """It multiplies where `_gain` divides, since few tests beat the best."""
    best = scan.best[slot]
    excess = residual - scan.mean * curvature
    if excess * excess > (best.gain + TIE) * _variance(scan, curvature):
        _record(scan, best, kind, index, residual, curvature, or_missing)


@kernel
def _record(
    scan: Scan, best: Best, kind: int, index: int, residual: float, curvature: float, or_missing: bool
) -> None:
    if _is_allowed(scan, kind, residual, curvature):
        best.gain = _gain(scan, residual, curvature)
        best.kind = kind
        best.bin = index
        best.or_missing = or_missing


@kernel
def _consider_rest(scan: Scan, slot: int, kind: int, index: int, residual: float, curvature: float) -> None:
    """The test that passes all rows but those with these sums."""
    _consider(
        scan, slot, kind, index, scan.total_residual - residual, scan.total_curvature - curvature, False
    )


@kernel
def _scan_thresholds(scan: Scan, slot: int, column: int) -> None:
    missing = scan.bins.starts[column + 1] - 1
    missing_residual = scan.residuals[missing]
    missing_curvature = scan.curvatures[missing]
    has_missing = scan.may_test_missing[column] and missing_curvature > _EMPTY * scan.total_curvature
    below_residual = 0.0
    below_curvature = 0.0
    for index in range(scan.bins.starts[column] + 1, missing - 1):
        below_residual += scan.residuals[index - 1]
        below_curvature += scan.curvatures[index - 1]
        residual = below_residual + missing_residual
        curvature = below_curvature + missing_curvature
        _consider(scan, slot, BELOW, index, below_residual, below_curvature, False)
        _consider_rest(scan, slot, AT_LEAST, index, residual, curvature)
        if has_missing:
            _consider(scan, slot, BELOW, index, residual, curvature, True)
            above_residual = scan.total_residual - below_residual
            _consider(
                scan, slot, AT_LEAST, index, above_residual, scan.total_curvature - below_curvature, True
            )


@kernel
def _scan_labels(scan: Scan, slot: int, column: int) -> None:
    missing = scan.bins.starts[column + 1] - 1
    for index in range(scan.bins.starts[column], missing - 1):
        _consider(scan, slot, EQUAL, index, scan.residuals[index], scan.curvatures[index], False)
    for index in range(scan.bins.starts[column], missing - 1):
        residual = scan.residuals[index] + scan.residuals[missing]
        curvature = scan.curvatures[index] + scan.curvatures[missing]
        _consider_rest(scan, slot, NOT_EQUAL, index, residual, curvature)


@kernel
def _scan_sets(scan: Scan, slot: int, column: int, members: Bools) -> None:
    """Given a set's coefficient, each label is in or out on its own merit, and given the labels, the coefficient
    follows. A few turns of that need no sorting, however many labels there are."""
    first = scan.bins.starts[column]
    end = scan.bins.starts[column + 1] - 2
    for sign in (1.0, -1.0):
        coefficient = sign
        least = 0.0
        for _ in range(_SET_PASSES):
            residual = 0.0
            curvature = 0.0
            size = 0
            for index in range(first, end):
                if _merit(scan, index, coefficient, least) > least:
                    residual += scan.residuals[index]
                    curvature += scan.curvatures[index]
                    size += 1
            if size < 2:
                break
            gain = _gain(scan, residual, curvature) - size * scan.price
            is_allowed = size <= scan.largest_set and _is_allowed(scan, IN, residual, curvature)
            if is_allowed and gain > scan.best[slot].gain + TIE:
                scan.best[slot].gain = gain
                scan.best[slot].kind = IN
                for index in range(first, end):
                    members[index] = _merit(scan, index, coefficient, least) > least
            coefficient = (residual - scan.mean * curvature) / _variance(scan, curvature)
            least = scan.price / 2 if least == 0 else scan.price


@kernel
def _merit(scan: Scan, index: int, coefficient: float, least: float) -> float:
    excess = scan.residuals[index] - scan.mean * scan.curvatures[index]
    if least == 0:
        return coefficient * excess - _EMPTY
    return coefficient * (2 * excess - 0.5 * coefficient * scan.curvatures[index])
