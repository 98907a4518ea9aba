"""One class against the rest, at every threshold on its predicted probability."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wekaseco.data import Attribute, Column, Floats, Indexes, Mask, Table
from wekaseco.data.column_values import table_of
from wekaseco.evaluation.predictions import Predictions

_MOST_GROUPS = 10
_LEAST_GROUP = 30  # rows


def ratio(top: ArrayLike, bottom: ArrayLike, undefined: float = math.nan) -> Floats:
    """The quotient, or `undefined` where the divisor is zero."""
    dividend, divisor = np.broadcast_arrays(np.asarray(top, dtype=np.float64), bottom)
    return np.divide(dividend, divisor, out=np.full(dividend.shape, float(undefined)), where=divisor != 0)


def reliability(
    scores: Floats, positive: Mask, weights: Floats, rows: float
) -> tuple[Floats, Floats, Floats]:
    """For groups of rows with like probabilities: the mean probability, the share that is positive, and the weight.

    The number of groups suits that of the `rows`, and rows that tie stay together. Groups are equal in a blend of rows
    and of expected positive ones, so that neither a rare class nor a sure model crowds them at one end.
    """
    groups = int(np.clip(rows // _LEAST_GROUP, 1, _MOST_GROUPS))
    _, levels = np.unique(scores, return_inverse=True)
    expected = weights * scores
    at_level = np.bincount(levels, weights / weights.sum() + ratio(expected, expected.sum(), 0))
    middles = (at_level.cumsum() - at_level / 2) / at_level.sum()
    bins = np.minimum((middles * groups).astype(np.intp), groups - 1)[levels]
    bins = _without_small(bins, _LEAST_GROUP * len(scores) / max(rows, 1))
    sizes, predicted, observed = (np.bincount(bins, weights * factor) for factor in (1, scores, positive))
    used = sizes > 0
    return ratio(predicted, sizes)[used], ratio(observed, sizes)[used], sizes[used].astype(np.float64)


def _without_small(bins: Indexes, least: float) -> Indexes:
    """A group with fewer members joins those above it, or at the top the one below: its share would be noise."""
    merged = []
    group = members = 0
    for count in np.bincount(bins).tolist():
        merged.append(group)
        members += count
        if members >= least:
            group += 1
            members = 0
    joined: Indexes = np.minimum(merged, max(group - 1, 0))[bins]
    return joined


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The weight of positive and of negative rows whose probability reaches each threshold.

    Thresholds ascend, so the first point takes in every row. The last takes in none.
    """

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, predictions: Predictions, target: int) -> ThresholdCurve:
        """The curve of the class with index `target`. Rows with a missing class are left out."""
        labelled = predictions.actual >= 0
        scores = predictions.distributions[:, target][labelled]
        positive = predictions.actual[labelled] == target
        return cls.of_scores(scores, positive, predictions.weights[labelled])

    @classmethod
    def of_scores(cls, scores: Floats, positive: Mask, weights: Floats) -> ThresholdCurve:
        thresholds, levels = np.unique(scores, return_inverse=True)

        def at_or_above(row_weights: Floats) -> Floats:
            at_level = np.bincount(levels, row_weights, len(thresholds) + 1)
            return np.cumsum(at_level[::-1], dtype=np.float64)[::-1]

        beyond = thresholds.max(initial=0) + 1e-5
        return cls(
            np.append(thresholds, beyond), at_or_above(weights * positive), at_or_above(weights * ~positive)
        )

    @property
    def gains(self) -> tuple[Floats, Floats]:
        """From the highest probability down: the share of all rows that is taken, and that of the positive ones."""
        taken = self.true_positives + self.false_positives
        return ratio(taken, taken[0])[::-1], ratio(self.true_positives, self.true_positives[0])[::-1]

    @property
    def roc_area(self) -> float:
        """The chance that a positive row outranks a negative one, ties counting half. NaN without both."""
        recall = ratio(self.true_positives, self.true_positives[0])
        fallout = ratio(self.false_positives, self.false_positives[0])
        if len(recall) < 2:
            return math.nan
        return float((-np.diff(fallout) * (recall[:-1] + recall[1:])).sum() / 2)

    @property
    def prc_area(self) -> float:
        """Precision, averaged over the steps in recall. NaN without positive rows."""
        precision = ratio(self.true_positives, self.true_positives + self.false_positives, 0)
        return float(ratio((-np.diff(self.true_positives) * precision[:-1]).sum(), self.true_positives[0]))

    def as_table(self) -> Table:
        """The points, under the column names of Weka's threshold files."""
        tp = self.true_positives
        fp = self.false_positives
        positives = tp[0]
        negatives = fp[0]
        recall = ratio(tp, positives)
        precision = ratio(tp, tp + fp)
        sample_size = ratio(tp + fp, positives + negatives)
        columns = {
            "True Positives": tp,
            "False Negatives": positives - tp,
            "False Positives": fp,
            "True Negatives": negatives - fp,
            "False Positive Rate": ratio(fp, negatives),
            "True Positive Rate": recall,
            "Precision": precision,
            "Recall": recall,
            "Fallout": ratio(fp, tp + fp),
            "FMeasure": ratio(2 * precision * recall, precision + recall),
            "Sample Size": sample_size,
            # Weka gives no lift for a sample in which chance would put less than one positive row.
            "Lift": np.where(sample_size * positives < 1, math.nan, ratio(recall, sample_size)),
            "Threshold": self.thresholds,
        }
        named = [Column(Attribute(name), values) for name, values in columns.items()]
        return table_of(named, relation="ThresholdCurve")
