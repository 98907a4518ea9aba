"""The figures that a validator asks of a model on a file. docs/validation.md has the methods."""

import math
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.data.weights import weighing_of
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet, prediction
from wekaseco.rules.decision import Cutoff, LeastCost, costs_of
from wekaseco.rules.discrimination import Discrimination, discrimination
from wekaseco.rules.drift import (
    Drift,
    binned,
    drifts,
    quantile_edges,
    risks,
    score_stability,
    total_side,
    training_risks,
)
from wekaseco.rules.number_validation import NumberValidation, number_validator

Figures = TypeVar("Figures", "Validation", NumberValidation)


class Band(NamedTuple):
    """Rows whose score is from `low` to `high`: a card's points, or else the probability. The cumulative shares are of
    the class and of all others, in this band and the riskier ones."""

    low: float
    high: float
    rows: float
    predicted_rate: float
    actual_rate: float
    cumulative_class: float
    cumulative_others: float


class Flagging(NamedTuple):
    """The share of the rows that is `flagged`, of the class that is `found`, and of the others that is flagged falsely;
    the class's rate among the flagged rows, and among the rest; and, of two classes with costs, the total cost."""

    flagged: float
    found: float
    false_alarms: float
    precision: float
    rate_of_rest: float
    cost: float


class CutOff(NamedTuple):
    """It flags this `score`, which has this `probability`, and all that are riskier."""

    score: float
    probability: float
    flagging: Flagging


class Validation(NamedTuple):
    """Of the class with this `code`, against all others. Rates are of the rows that have a class."""

    code: int
    rows: float
    predicted_rate: float
    actual_rate: float
    discrimination: Discrimination
    brier: float
    decision: Flagging
    bands: list[Band]
    cutoffs: list[CutOff]
    score_stability: float
    drifts: list[Drift]


class Review(NamedTuple, Generic[Figures]):
    """There is one of `whole` for a number or if some class stands out, and else one for each class. So it is in each
    of the `groups` of the column `by`."""

    whole: list[Figures]
    by: str | None
    groups: dict[str, list[Figures]]


def focus_of(rule_set: RuleSet, table: Table) -> int | None:
    """The class that the model is there to find, if there is one."""
    if isinstance(rule_set.decision, Cutoff):
        return rule_set.decision.code
    subject = prediction.of_classes_only(rule_set, "a class to find").subject
    counts = rule_set.class_counts if rule_set.is_counted else table.class_weights().tolist()
    present = [code for code, count in enumerate(rule_set.class_counts) if count]
    if subject is None and len(present) == 2:
        return min(reversed(present), key=counts.__getitem__)
    if subject is None and isinstance(rule_set.decision, LeastCost):
        worst = np.max(rule_set.decision.matrix, axis=1)
        return int(worst.argmax()) if np.count_nonzero(worst == worst.max()) == 1 else None
    return subject


def review(
    rule_set: RuleSet, table: Table, by: str | None = None, groups: Mapping[str, Indexes] | None = None
) -> Review:
    """`table` has been matched to the model, and `groups` has each group's rows. All share the whole file's bands."""
    of: Callable[[Table], list]
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            of = _validator(rule_set, table)
        case NumberCard():
            warn_of_unlabelled(table, "the figures")
            of = number_validator(rule_set, table)
        case _:
            assert_never(rule_set)
    return Review(of(table), by, {name: of(table.take(rows)) for name, rows in (groups or {}).items()})


def _validator(rule_set: RuleSet, table: Table) -> Callable[[Table], list[Validation]]:
    focus = focus_of(rule_set, table)
    codes = np.flatnonzero(rule_set.class_counts).tolist() if focus is None else [focus]
    edges = {
        code: quantile_edges(risks(rule_set, table, code), table.weights * table.is_counted) for code in codes
    }
    are_counts = not rule_set.relative_weights and weighing_of(table) == "counts"
    return lambda rows: [_validation(rule_set, rows, code, edges[code], are_counts) for code in codes]


def score_sign(rule_set: RuleSet, code: int) -> int:
    """Turns risks into a card's printed points; or 0 if the score is the probability."""
    match rule_set:
        case DecisionList() | BestRule() | Average() | NumberCard():
            return 0
        case Card():
            return total_side(rule_set, code) * rule_set.sign
        case _:
            assert_never(rule_set)


def training_auc(rule_set: RuleSet, code: int) -> float:
    if (trained := training_risks(rule_set, code)) is None:
        return math.nan
    scores, counts = trained
    positive = np.indices(counts.shape)[1] == code
    return discrimination(scores.repeat(counts.shape[1]), positive.ravel(), counts.ravel()).auc


def _validation(rule_set: RuleSet, table: Table, code: int, edges: Floats, are_counts: bool) -> Validation:
    rows = table.take(np.flatnonzero(table.is_counted))
    scores = risks(rule_set, rows, code)
    shares = prediction.distributions(rule_set, rows)[:, code]
    positive = rows.class_codes == code
    weights = rows.weights
    units = groups_of(rows)
    if units is None and not are_counts:
        units = np.arange(len(rows))
    wholes = np.array([weights @ positive, weights @ ~positive])
    sign = score_sign(rule_set, code) or 1
    bands = []
    cutoffs = []
    taken = np.zeros(2)
    places = binned(scores, edges)
    for place in np.unique(places)[::-1].tolist():
        own = np.flatnonzero(places == place)
        counts = np.array([weights[own] @ positive[own], weights[own] @ ~positive[own]])
        taken += counts
        flagging = _flagging(rule_set, code, taken, wholes)
        low, high = np.sort(sign * np.array([scores[own].min(), scores[own].max()])).tolist()
        rates = (_share(weights[own] @ shares[own], counts.sum()), _share(counts[0], counts.sum()))
        bands.append(
            Band(low + 0, high + 0, float(counts.sum()), *rates, flagging.found, flagging.false_alarms)
        )
        least = own[scores[own].argmin()]
        cutoffs.append(CutOff(float(sign * scores[least]) + 0, float(shares[least]), flagging))
    flagged = table.weights * (prediction.predicted(rule_set, table) == code)
    labelled = flagged[table.is_counted]
    decision = _flagging(rule_set, code, np.array([labelled @ positive, labelled @ ~positive]), wholes)
    all_shares = prediction.distributions(rule_set, table)[:, code]
    return Validation(
        code,
        float(table.weights.sum()),
        _share(weights @ shares, weights.sum())
        if len(rows)
        else _share(table.weights @ all_shares, table.weights.sum()),
        _share(wholes[0], wholes.sum()),
        discrimination(scores, positive, weights, units),
        _share(weights @ (shares - positive) ** 2, weights.sum()),
        decision if len(rows) else decision._replace(flagged=_share(flagged.sum(), table.weights.sum())),
        bands,
        cutoffs[:-1],
        score_stability(rule_set, table, code),
        drifts(rule_set, table, code),
    )


def _flagging(rule_set: RuleSet, code: int, taken: Floats, wholes: Floats) -> Flagging:
    """Both have the weight of the class, and of the others."""
    left = np.maximum(wholes - taken, 0)
    cost = math.nan
    if (
        len(rule_set.class_counts) == 2
        and wholes.any()
        and (costs := costs_of(rule_set.decision, 2)) is not None
    ):
        order = [code, 1 - code]
        cost = float((costs[np.ix_(order, order)] * np.array([taken, left]).T).sum())
    found, false_alarms = map(_share, taken, wholes)
    rates = (_share(side[0], side.sum()) for side in (taken, left))
    return Flagging(_share(taken.sum(), wholes.sum()), found, false_alarms, next(rates), next(rates), cost)


def _share(part: float | Floats, whole: float) -> float:
    return float(part / whole) if whole else math.nan
