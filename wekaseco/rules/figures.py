"""How each rule fares on a table, and how much each attribute matters to the rules."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.rules import Average, BestRule, Card, DecisionList, Rule, RuleSet, fires
from wekaseco.rules.prediction import fixing_rules


class Performance(NamedTuple):
    """For each rule, the weight of the rows that it applies to, their share of all rows, and the share of the
    labelled ones among them that have its class."""

    rows: Floats
    coverage: Floats
    precision: Floats


def performance(rule_set: RuleSet, table: Table | None = None, classes: Indexes | None = None) -> Performance:
    """On a table, or else on the training rows. `classes` stand in for the rules' own."""
    classes = rule_set.outcomes if classes is None else classes
    counts = counts_by_class(rule_set, table)
    rows = counts.sum(axis=1)
    all_rows = sum(rule_set.class_counts) if table is None else table.weights.sum()
    correct = counts[np.arange(len(counts)), classes]
    with np.errstate(invalid="ignore"):
        return Performance(rows, rows / all_rows, correct / counts[:, :-1].sum(axis=1))


def counts_by_class(rule_set: RuleSet, table: Table | None = None) -> Floats:
    """Rules × classes, and a last column for rows without a class: the weight that each rule applies to."""
    if table is None:
        return np.array([(*rule.counts, 0.0) for rule in rule_set.rules]) * (
            1 if rule_set.is_counted else np.nan
        )
    columns = len(table.header.classes) + 1
    codes = table.class_codes % columns
    counts = [np.bincount(codes[rows], table.weights[rows], columns) for rows in applying(rule_set, table)]
    return np.array(counts, dtype=np.float64)


def applying(rule_set: RuleSet, table: Table) -> Iterator[Mask]:
    """Rules apply to rows as they do in training: in a list, to those that earlier rules leave; if unordered, to
    those that policy rules leave; and in a card, to all."""
    fixing = fixing_rules(rule_set, table)
    left = np.ones(len(table), dtype=bool)
    for index, rule in enumerate(rule_set.rules):
        rows = fires(table, rule.conditions)
        match rule_set:
            case DecisionList():
                rows &= left
            case BestRule() | Average():
                rows &= left if index == len(rule_set.rules) - 1 else (fixing < 0) | (fixing == index)
            case Card():
                pass
            case _:
                assert_never(rule_set)
        left &= ~rows
        yield rows


class Concentration(NamedTuple):
    """For each rule, one class's share of its rows, and that over the class's share of all rows."""

    rate: Floats
    lift: Floats


def concentration(rule_set: RuleSet, code: int) -> Concentration:
    """On the training rows."""
    rates = performance(rule_set, None, np.full(len(rule_set.rules), code)).precision
    with np.errstate(invalid="ignore"):
        return Concentration(rates, rates / (rule_set.class_counts[code] / np.sum(rule_set.class_counts)))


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
