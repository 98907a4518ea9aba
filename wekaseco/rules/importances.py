"""How much each attribute matters to the rules."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, Rule, RuleSet
from wekaseco.rules.bands import of_each_column
from wekaseco.rules.column_sums import column_points, piece_shares
from wekaseco.rules.term_sum import TermSum


def importances(rule_set: RuleSet) -> dict[str, float]:
    """Each attribute's share of what the rules do."""
    gains = {attribute.name: 0.0 for attribute in rule_set.header.attributes}
    del gains[rule_set.header.class_attribute.name]
    match rule_set:
        case DecisionList() | BestRule() | Average():
            parts = [
                (condition.attribute, gain)
                for rule in rule_set.rules[:-1]
                for condition, gain in zip(rule.conditions, _impurity_removed(rule), strict=True)
            ]
        case Card() | NumberCard():
            parts = list(_points_moved(rule_set))
        case _:
            assert_never(rule_set)
    for name, gain in parts:
        gains[name] += max(gain, 0.0)
    total = sum(gains.values()) or 1.0
    return {name: gain / total for name, gain in gains.items()}


def _points_moved(card: TermSum) -> Iterator[tuple[str, float]]:
    """The mean absolute deviation of the training rows' points. An adjustment's is shared among its conditions."""
    shares = np.array([sum(rule.counts) for rule in card.rules[:-1]]) / sum(card.class_counts)
    points = np.array([line.points for line in card.lines])
    for found in of_each_column(card.characteristics):
        if len(found) > 1:
            pieces, levels = column_points(card, found)
            yield found[0].column, _deviation(levels, piece_shares(card, found, pieces))
        else:
            own = list(found[0].places)
            yield found[0].column, _deviation(points[own], shares[own])
    for place in card.adjustments:
        body = card.lines[place].body
        deviation = 2 * abs(points[place]) * shares[place] * (1 - shares[place])
        yield from ((condition.attribute, float(deviation) / len(body)) for condition in body)


def _deviation(points: Indexes, shares: Floats) -> float:
    return float(shares @ np.abs(points - shares @ points))


def _impurity_removed(rule: Rule) -> list[float]:
    """Gini's, as in a decision tree: a condition splits the training rows of the prefix before it into those that
    pass and those that fail."""
    before = rule.prefix_counts[:-1]
    after = rule.prefix_counts[1:]
    return (_impurity(before) - _impurity(after) - _impurity(before - after)).tolist()


def _impurity(counts: Floats) -> Floats:
    totals = counts.sum(axis=1)
    return totals - (counts**2).sum(axis=1) / np.where(totals > 0, totals, 1)
