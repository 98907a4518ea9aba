"""How each rule fares on a table, and how much each attribute matters to the rules."""

from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.rules.forms import Average, FirstHit
from wekaseco.rules.points import Points
from wekaseco.rules.prediction import fires
from wekaseco.rules.rule import Rule
from wekaseco.rules.rule_set import RuleSet


class Performance(NamedTuple):
    """For each rule, the weight of the rows that it applies to, their share of all rows, and the share of the
    labelled ones among them that have its class."""

    rows: Floats
    coverage: Floats
    precision: Floats


def training_performance(rule_set: RuleSet) -> Performance:
    counts = np.array([rule.counts for rule in rule_set.rules])
    covered = counts.sum(axis=1)
    correct = counts[np.arange(len(counts)), rule_set.heads]
    with np.errstate(invalid="ignore"):
        return Performance(covered, covered / sum(rule_set.class_counts), correct / covered)


def performance(rule_set: RuleSet, table: Table) -> Performance:
    """Rules apply to rows as they do in training: in a list, to those that earlier rules leave."""
    class_codes = table.class_codes
    default = len(rule_set.rules) - 1
    left = np.ones(len(table), dtype=bool)
    sums = []
    for index, (rule, head) in enumerate(zip(rule_set.rules, rule_set.heads, strict=True)):
        rows = fires(table, rule.conditions)
        if rule_set.is_list or (index == default and rule_set.points is None):
            rows &= left
        left &= ~rows
        weights = table.weights[rows]
        classes = class_codes[rows]
        sums.append((weights.sum(), weights[classes >= 0].sum(), weights[classes == head].sum()))
    covered, labelled, correct = np.array(sums).T
    with np.errstate(invalid="ignore"):
        return Performance(covered, covered / table.weights.sum(), correct / labelled)


def importances(rule_set: RuleSet) -> dict[str, float]:
    """Each attribute's share of what the rules do."""
    header = rule_set.header
    gains = {
        attribute.name: 0.0 for attribute in header.attributes if attribute is not header.class_attribute
    }
    for index, rule in enumerate(rule_set.rules[:-1]):
        match rule_set.form:
            case FirstHit() | Average():
                by_condition = _impurity_removed(rule)
            case Points(amounts=amounts):
                by_condition = _points_moved(rule, amounts[index])
            case unhandled:
                assert_never(unhandled)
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
