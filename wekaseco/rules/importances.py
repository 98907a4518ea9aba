"""How much each attribute matters to the rules."""

from typing import assert_never

import numpy as np

from wekaseco.data import Floats
from wekaseco.rules import Average, BestRule, Card, DecisionList, Rule, RuleSet


def importances(rule_set: RuleSet) -> dict[str, float]:
    """Each attribute's share of what the rules do."""
    gains = {attribute.name: 0.0 for attribute in rule_set.header.attributes}
    del gains[rule_set.header.class_attribute.name]
    for index, rule in enumerate(rule_set.rules[:-1]):
        match rule_set:
            case DecisionList() | BestRule() | Average():
                by_condition = _impurity_removed(rule)
            case Card():
                by_condition = _points_moved(rule, rule_set.terms[index].points)
            case _:
                assert_never(rule_set)
        for condition, gain in zip(rule.conditions, by_condition, strict=True):
            gains[condition.attribute] += max(gain, 0.0)
    total = sum(gains.values()) or 1.0
    return {name: gain / total for name, gain in gains.items()}


def _points_moved(rule: Rule, amount: int) -> list[float]:
    """The mean absolute deviation of the rule's points over the training rows, shared among its conditions."""
    coverage = sum(rule.counts) / rule.prefix_counts[0].sum()
    return [2 * abs(amount) * coverage * (1 - coverage) / len(rule.conditions) for _ in rule.conditions]


def _impurity_removed(rule: Rule) -> list[float]:
    """Gini's, as in a decision tree: a condition splits the training rows of the prefix before it into those that
    pass and those that fail."""
    before = rule.prefix_counts[:-1]
    after = rule.prefix_counts[1:]
    return (_impurity(before) - _impurity(after) - _impurity(before - after)).tolist()


def _impurity(counts: Floats) -> Floats:
    totals = counts.sum(axis=1)
    return totals - (counts**2).sum(axis=1) / np.where(totals > 0, totals, 1)
