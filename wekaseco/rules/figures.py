"""How each rule fares on a table, and how much each attribute matters to the rules."""

from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Table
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


def performance(rule_set: RuleSet, table: Table | None = None, classes: Indexes | None = None) -> Performance:
    """On a table, or else on the training rows. `classes` stand in for the rules' own."""
    classes = rule_set.heads if classes is None else classes
    if table is None:
        counts = np.array([rule.counts for rule in rule_set.rules])
        covered = labelled = counts.sum(axis=1)
        correct = counts[np.arange(len(counts)), classes]
        all_rows = sum(rule_set.class_counts)
    else:
        covered, labelled, correct = _counted(rule_set, table, classes)
        all_rows = table.weights.sum()
    with np.errstate(invalid="ignore"):
        return Performance(covered, covered / all_rows, correct / labelled)


def _counted(rule_set: RuleSet, table: Table, classes: Indexes) -> Floats:
    """Rules apply to rows as they do in training: in a list, to those that earlier rules leave."""
    class_codes = table.class_codes
    default = len(rule_set.rules) - 1
    left = np.ones(len(table), dtype=bool)
    sums = []
    for index, (rule, code) in enumerate(zip(rule_set.rules, classes, strict=True)):
        rows = fires(table, rule.conditions)
        if rule_set.is_list or (index == default and rule_set.points is None):
            rows &= left
        left &= ~rows
        weights = table.weights[rows]
        own_codes = class_codes[rows]
        sums.append((weights.sum(), weights[own_codes >= 0].sum(), weights[own_codes == code].sum()))
    return np.array(sums).T


class Concentration(NamedTuple):
    """For each rule, one class's share of its rows, and that over the class's share of all rows."""

    rate: Floats
    lift: Floats


def concentration(rule_set: RuleSet, code: int, table: Table | None = None) -> Concentration:
    rates = performance(rule_set, table, np.full(len(rule_set.rules), code)).precision
    counts = np.array(rule_set.class_counts) if table is None else table.class_weights()
    with np.errstate(invalid="ignore"):
        return Concentration(rates, rates / (counts[code] / counts.sum()))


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
