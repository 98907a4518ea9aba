"""How far a file's scores and characteristics have moved from those of training."""

import math
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet, prediction
from wekaseco.rules.bands import of_each_column
from wekaseco.rules.evidence import counts_by_class
from wekaseco.rules.pools import pools_of, summed
from wekaseco.rules.term_sum import TermSum

_BINS = 10
_MOST_SINGLE = 12  # scores that each keep a bin of their own


class Drift(NamedTuple):
    """Of a column, or of the adjustment with this `line` number: the population stability index, and what it has added
    to the mean of the printed points. Of a column's bands and slopes, the index is the largest."""

    characteristic: str | None
    line: int | None
    stability: float
    points_moved: float


def risks(rule_set: RuleSet, table: Table, code: int) -> Floats:
    """They rise with the class's probability. A card's totals do so even where that is too near to 1 to tell."""
    match rule_set:
        case Card(subject=int(subject)) if side := total_side(rule_set, code):
            return side * rule_set.totals(table)[:, subject]
        case DecisionList() | BestRule() | Average() | Card() | NumberCard():
            return prediction.distributions(rule_set, table)[:, code]
        case _:
            assert_never(rule_set)


def total_side(card: Card, code: int) -> int:
    """1 if the card's one total rises with this class's probability, -1 if it falls, and 0 if it has no such total."""
    return 0 if card.subject is None or code not in card.possible else 1 if code == card.subject else -1


def training_risks(rule_set: RuleSet, code: int) -> tuple[Floats, Floats] | None:
    """The training rows' risks, and the counts by class at each; if the model knows them."""
    match rule_set:
        case DecisionList() if rule_set.is_counted:
            return rule_set.distributions[:, code], counts_by_class(rule_set)[:, :-1]
        case Card(by_total=by_total) if by_total and (side := total_side(rule_set, code)):
            totals, counts = zip(*by_total, strict=True)
            return side * np.array(totals, dtype=np.float64), np.array(counts)
        case DecisionList() | BestRule() | Average() | Card() | NumberCard():
            return None
        case _:
            assert_never(rule_set)


def quantile_edges(scores: Floats, weights: Floats, count: int = _BINS) -> Floats:
    """The least score of each bin but the first. There are about so many, equally full as far as ties allow."""
    distinct, levels = np.unique(scores[weights > 0], return_inverse=True)
    if len(distinct) <= _MOST_SINGLE:
        return distinct[1:]
    sizes = np.bincount(levels, weights[weights > 0])
    bins = np.floor((sizes.cumsum() - sizes / 2) * count / sizes.sum())
    return distinct[1:][np.diff(bins) > 0]


def binned(scores: Floats, edges: Floats) -> Indexes:
    return np.searchsorted(edges, scores, side="right")


def stability_index(then: Floats, now: Floats) -> float:
    """Of counts by bin. A bin that is empty on one side counts there as half a row."""
    if not (then.any() and now.any()):
        return math.nan
    old, new = (np.where(side > 0, side, 0.5)[then + now > 0] / side.sum() for side in (then, now))
    return float((new - old) @ np.log(new / old))


def score_stability(rule_set: RuleSet, table: Table, code: int) -> float:
    """Over the tenths of the training rows."""
    if (trained := training_risks(rule_set, code)) is None:
        return math.nan
    scores, counts = trained
    edges = quantile_edges(scores, counts.sum(axis=1))
    then = np.bincount(binned(scores, edges), counts.sum(axis=1), len(edges) + 1)
    now = np.bincount(binned(risks(rule_set, table, code), edges), table.weights, len(edges) + 1)
    return stability_index(then.astype(np.float64), now.astype(np.float64))


def drifts(rule_set: RuleSet, table: Table, code: int) -> list[Drift]:
    """Their points add up to the move of the mean total."""
    match rule_set:
        case Card() if rule_set.is_counted and table.weights.any():
            then, now = (counts_by_class(rule_set, rows).sum(axis=1) for rows in (None, table))
            return card_drifts(rule_set, then, now, code if rule_set.subject is None else rule_set.subject)
        case DecisionList() | BestRule() | Average() | Card() | NumberCard():
            return []
        case _:
            assert_never(rule_set)


def card_drifts(card: TermSum, then: Floats, now: Floats, output: int) -> list[Drift]:
    """Both have each rule's rows."""
    moves = (now / now[-1] - then / then[-1])[:-1] * [card.sign * line.points for line in card.lines]
    found = []
    for parts in of_each_column([own for own in card.characteristics if own.output == output]):
        pools = (pools_of(card, own) for own in parts)
        stability = max(stability_index(summed(then, own), summed(now, own)) for own in pools)
        places = [at for own in parts for at in own.places]
        found.append(Drift(parts[0].column, None, stability, float(moves[places].sum())))
    for at in (at for at in card.adjustments if card.lines[at].output == output):
        sides = (np.array([rows[at], rows[-1] - rows[at]]) for rows in (then, now))
        found.append(Drift(None, at + 1, stability_index(*sides), float(moves[at])))
    return found
