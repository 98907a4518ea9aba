"""The sums of residuals and curvatures in each bin, over the rows of some rules.

A rule's histogram is that of the earlier rule which is most like it, with the rows put right in which they differ.
"""

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.bins import Bins
from wekaseco.learners.scorecard.sample import CURVATURE, RESIDUAL, Sample
from wekaseco.linear.firing import Firing, Terms
from wekaseco.support.native import Float64Matrix, Float64s, Int32s, Int64s, Kernels, Struct, kernel
from wekaseco.support.native.vectors import WORD, bit_count, lowest_bit, words_for
from wekaseco.support.threads import in_parts
from wekaseco.support.timers import timed

KERNELS = Kernels("scorecard-histograms")

_NO_BASE = -1


class _Summing(Struct):
    bins: Bins
    terms: Terms
    words: int
    rows: Int32s  # in the table
    residuals: Float64s
    curvatures: Float64s
    bases: Int64s  # by rule
    histograms: Float64Matrix  # rules × bins, each as a residual and a curvature


@timed("histograms")
def histograms(bins: Bins, firing: Firing, sample: Sample) -> Floats:
    """A row for each term, which is 0 for a graded one."""
    summing = _Summing(
        bins=bins,
        terms=firing.terms,
        words=words_for(firing.rows),
        rows=sample.rows,
        residuals=sample.values[RESIDUAL],
        curvatures=sample.values[CURVATURE],
        bases=np.empty(firing.count, dtype=np.int64),
        histograms=np.zeros((firing.count, 2 * bins.count)),
    )
    in_parts(
        lambda first, end: _sum_differences(summing, first, end), firing.count, firing.rows * bins.width / 2
    )
    _add_bases(summing)
    return summing.histograms


@KERNELS.entry
def _sum_differences(summing: _Summing, first_rule: int, end_rule: int) -> None:
    for rule in range(first_rule, end_rule):
        summing.bases[rule] = _NO_BASE
        if summing.terms.graded[rule] < 0:
            summing.bases[rule] = _nearest(summing, rule)
            _sum_difference(summing, rule, summing.bases[rule])


@kernel
def _nearest(summing: _Summing, rule: int) -> int:
    own = summing.terms.bits[rule]
    nearest = _NO_BASE
    fewest = 0
    for word in range(summing.words):
        fewest += bit_count(own[word])
    for earlier in range(rule):
        other = summing.terms.bits[earlier]
        differing = 0
        for word in range(summing.words):
            differing += bit_count(own[word] ^ other[word])
        if differing < fewest:
            nearest = earlier
            fewest = differing
    return nearest


@kernel
def _sum_difference(summing: _Summing, rule: int, base: int) -> None:
    bins = summing.bins
    histogram = summing.histograms[rule]
    total_residual = 0.0
    total_curvature = 0.0
    for word in range(summing.words):
        own = summing.terms.bits[rule][word]
        left = own if base == _NO_BASE else own ^ summing.terms.bits[base][word]
        for _ in range(bit_count(left)):
            bit = lowest_bit(left)
            left &= left - 1
            at = word * WORD + bit
            sign = 2.0 * (own >> bit & 1) - 1.0
            residual = sign * summing.residuals[at]
            curvature = sign * summing.curvatures[at]
            total_residual += residual
            total_curvature += curvature
            row = summing.rows[at]
            for entry in range(bins.row_starts[row], bins.row_starts[row + 1]):
                place = 2 * bins.entries[entry]
                histogram[place] += residual
                histogram[place + 1] += curvature
    _fill_commonest(bins, histogram, total_residual, total_curvature)


@kernel
def _fill_commonest(bins: Bins, histogram: Float64s, total_residual: float, total_curvature: float) -> None:
    for column in range(bins.width):
        residual = total_residual
        curvature = total_curvature
        for index in range(bins.starts[column], bins.starts[column + 1]):
            residual -= histogram[2 * index]
            curvature -= histogram[2 * index + 1]
        histogram[2 * bins.commonest[column]] = residual
        histogram[2 * bins.commonest[column] + 1] = curvature


@KERNELS.entry
def _add_bases(summing: _Summing) -> None:
    for rule in range(summing.terms.count):
        if summing.bases[rule] != _NO_BASE:
            own = summing.histograms[rule]
            base = summing.histograms[summing.bases[rule]]
            for place in range(2 * summing.bins.count):
                own[place] += base[place]
