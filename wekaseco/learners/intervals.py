"""Giving a card for a number its intervals, from the errors on rows that its learner has not seen.

This is the locally weighted conformal prediction of Lei, G'Sell, Rinaldo, Tibshirani and Wasserman.
"""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never, cast

import numpy as np

from wekaseco import amounts
from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.splits import cross_validation
from wekaseco.data.weights import weighing_of
from wekaseco.learners.base import Learner, Regressor
from wekaseco.learners.scorecard.learner import Scorecard
from wekaseco.model import Model
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard
from wekaseco.rules.ranges import LEVELS, Ranges
from wekaseco.rules.terms import Line
from wekaseco.support.errors import DataError, collected_warnings

_FOLDS = 3
_LEAST_ROWS = 30
_ENOUGH_ROWS = 2_000  # held out, whose target is not 0
_MOST_ROWS = 100_000  # to learn from, and to test on
_SPREAD_LEARNER = Scorecard(loss="poisson", max_size=8)
_PART_SHARES = (0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 0.99)  # the highest predictions differ most from the others
_LEAST_PART = 200  # rows


def with_intervals(learner: Learner, model: Model, table: Table) -> Model:
    match card := model.rule_set:
        case NumberCard():
            # Rows or groups that are too few to split cost the card only its intervals.
            with collected_warnings(), suppress(DataError):
                ranges = _ranges(learner.under(card.arithmetic.loss), amounts.counted_rows(table))
                return replace(model, rule_set=replace(card, ranges=ranges))
            return model
        case DecisionList() | BestRule() | Average() | Card():
            return model
        case _:
            assert_never(card)


def _ranges(learner: Learner, rows: Table) -> Ranges | None:
    if len(rows) < _LEAST_ROWS:
        return None
    tested, predicted = _held_out(learner, rows)
    held = rows.take(tested)
    target = held.number_target
    copies = held.weights if weighing_of(rows) == "counts" else np.ones(len(held))
    errors = target.values - predicted
    lines = _spread_lines(replace(held, weights=copies), np.abs(errors) / np.sqrt(target.sizes))
    values = rows.number_target.values
    ranges = Ranges(lines, (), 0.0 if values.min() >= 0 else None, not (values % 1).any())
    scaled = errors / ranges.spreads(held, target.sizes)
    edges = _edges(predicted)
    parts = np.searchsorted(edges, predicted, side="right")
    by_part = (_quantiles(scaled[parts == part], copies[parts == part]) for part in range(len(edges) + 1))
    return ranges._replace(errors=tuple(by_part), edges=edges)


def _held_out(learner: Learner, rows: Table) -> tuple[Indexes, Floats]:
    """Some rows, with their predictions. The folds heed any groups and times."""
    tested = np.empty(0, dtype=np.intp)
    predicted = np.empty(0)
    for train, test in cross_validation(rows, _FOLDS):
        fitted = cast(Regressor, learner.fit(rows.take(_thinned(train))))
        tested = np.append(tested, _thinned(test))
        predicted = np.append(predicted, fitted.predict(rows.take(_thinned(test))))
        if np.count_nonzero(rows.number_target.values[tested]) >= _ENOUGH_ROWS:
            break
    return tested, predicted


def _thinned(rows: Indexes) -> Indexes:
    return rows[:: 1 + len(rows) // _MOST_ROWS]


def _spread_lines(held: Table, sizes: Floats) -> tuple[Line, ...]:
    """Of a card that predicts the `sizes` of the rows' errors."""
    if not sizes.any():
        return ()
    rows = held.of_inputs().copy()
    rows.values[:, rows.header.class_index] = sizes
    groups = tuple(column for column in rows.aside if column.attribute.usage.role == "group")
    return tuple(cast(NumberCard, _SPREAD_LEARNER.fit(replace(rows, aside=groups)).rule_set).lines)


def _edges(predicted: Floats) -> tuple[float, ...]:
    """From the top, each leaves enough rows on both sides. Errors are skewed differently in each part."""
    edges: list[float] = []
    taken = 0
    for edge in np.quantile(predicted, _PART_SHARES[::-1], method="lower").tolist():
        above = int(np.count_nonzero(predicted >= edge))
        if min(above - taken, len(predicted) - above) >= _LEAST_PART:
            edges.insert(0, edge)
            taken = above
    return tuple(edges)


def _quantiles(errors: Floats, copies: Floats) -> tuple[float, ...]:
    """A new error falls below the k-th of n with the chance k / (n + 1)."""
    order = np.argsort(errors)
    ranks = copies[order].cumsum() - (copies[order] - 1) / 2
    return tuple(np.interp(LEVELS * (copies.sum() + 1), ranks, errors[order]).tolist())
