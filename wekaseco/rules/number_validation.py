"""The figures that a validator asks of a card for a number. docs/validation.md has the methods."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.rules import NumberCard
from wekaseco.rules.drift import Drift, binned, card_drifts, quantile_edges, stability_index
from wekaseco.rules.number_card import Tally
from wekaseco.rules.number_errors import Errors, errors, gini
from wekaseco.rules.number_monitoring import judged_rows, sums_of

PERCENTS = (50, 80, 90, 95)  # of the intervals that are tried


class NumberBand(NamedTuple):
    """Rows for which the card gives from `low` to `high`."""

    low: float
    high: float
    tally: Tally


class NumberValidation(NamedTuple):
    """The `tally` is of the rows that have a target; if none has, it is of all, and its actual total is NaN. `covered`
    has the share of the rows within each of the `PERCENTS` intervals."""

    rows: float
    tally: Tally
    errors: Errors
    gini: float
    bands: list[NumberBand]
    covered: dict[int, float]
    score_stability: float
    drifts: list[Drift]


def number_validator(card: NumberCard, table: Table) -> Callable[[Table], list[NumberValidation]]:
    """For parts of the table, on the bands of the whole."""
    edges = quantile_edges(card.rates(table), table.weights * table.is_counted)
    return lambda rows: [_validation(card, judged_rows(card, rows), edges)]


def _validation(card: NumberCard, table: Table, edges: Floats) -> NumberValidation:
    rows = table.take(np.flatnonzero(table.is_counted if table.is_counted.any() else table.weights))
    target = rows.number_target
    rates = card.rates(rows)
    if card.header.exposure and target.exposures is None:
        target = replace(target, exposures=np.full(len(rows), np.nan))  # so that no total is made up
    predicted = rates * target.sizes
    whole = Tally.of(target, predicted, np.arange(len(rows)))
    unscored = NumberValidation(
        float(table.weights.sum()), whole, Errors(), math.nan, [], {}, *_drift(card, table)
    )
    if not rows.is_counted.any():
        return unscored
    places = binned(rates, edges)
    parts = (places == place for place in np.unique(places))
    return unscored._replace(
        errors=errors(target.values, predicted, target.weights),
        gini=gini(target, rates),
        bands=[
            NumberBand(float(rates[own].min()), float(rates[own].max()), Tally.of(target, predicted, own))
            for own in parts
        ],
        covered=_covered(card, rows),
    )


def _covered(card: NumberCard, rows: Table) -> dict[int, float]:
    if card.ranges is None or not card.ranged_attributes <= rows.header.positions.keys():
        return {}
    actual = rows.number_target.values
    ends = {percent: card.intervals(rows, percent).T for percent in PERCENTS}
    return {
        percent: float(np.average((low <= actual) & (actual <= high), weights=rows.weights))
        for percent, (low, high) in ends.items()
    }


def _drift(card: NumberCard, table: Table) -> tuple[float, list[Drift]]:
    if not (card.by_total and table.weights.any()):
        return math.nan, []
    leasts, tallies = zip(*card.by_total, strict=True)
    now = np.bincount(np.searchsorted(leasts[1:], card.totals(table), "right"), table.weights, len(leasts))
    stability = stability_index(np.array([tally.rows for tally in tallies]), now.astype(np.float64))
    return stability, card_drifts(card, sums_of(card).rows, sums_of(card, table).rows, 0)
