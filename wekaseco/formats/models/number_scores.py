"""What a card predicts for each row, as it is written out."""

import math

import numpy as np

from wekaseco.data import Table
from wekaseco.rules import NumberCard
from wekaseco.rules.arithmetic import MOST_DIGITS

_WIDTH_DIGITS = 4  # of an interval's width, that its ends keep


def number_scores(card: NumberCard, table: Table, percent: float | None) -> dict[str, list[float]]:
    """`predicted`; with an exposure, the `rate`; and with a `percent`, `low` and `high`. Where a row has no exposure,
    all but its rate are NaN."""
    is_exposed = card.header.exposure is None or table.column_in("exposure") is not None
    blanks = np.full((len(table), 2), np.nan)
    predicted = card.predicted(table) if is_exposed else blanks[:, 0]
    scores = {"predicted": list(map(_clean, predicted.tolist()))}
    if card.header.exposure:
        scores["rate"] = card.rates(table).tolist()
    if percent is not None:
        ends = (card.intervals(table, percent) if is_exposed else blanks).tolist()
        scores["low"] = [_end(low, high - low) for low, high in ends]
        scores["high"] = [_end(high, high - low) for low, high in ends]
    return scores


def _clean(value: float) -> float:
    """Without the last bits, which a product with the exposure leaves."""
    return float(f"{value:.{MOST_DIGITS + 1}g}") + 0.0


def _end(value: float, width: float) -> float:
    if not 0 < width < math.inf:
        return _clean(value)
    return round(value, max(_WIDTH_DIGITS - 1 - math.floor(math.log10(width)), 0)) + 0.0
