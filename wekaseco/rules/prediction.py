"""Applying a rule set to a table. Columns are found by name and labels by their text."""

from typing import assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RatedRules, RuleSet, fires
from wekaseco.rules.number_card import needs_classes


def of_classes_only(rule_set: RuleSet, what: str) -> RatedRules | Card:
    """`what` is that which a card for a number lacks."""
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            return rule_set
        case NumberCard():
            raise needs_classes(what)
        case _:
            assert_never(rule_set)


def distributions(rule_set: RuleSet, table: Table) -> Floats:
    """Rows × the rule set's classes."""
    match rule_set:
        case DecisionList() | BestRule():
            return rule_set.distributions.take(_first_hits(rule_set, table), axis=0)
        case Average():
            return _averages(rule_set, table)
        case Card():
            return rule_set.probabilities(rule_set.totals(table))
        case NumberCard():
            raise needs_classes("probabilities")
        case _:
            assert_never(rule_set)


def predicted(rule_set: RuleSet, table: Table, shares: Floats | None = None) -> Indexes:
    """The code of each row's predicted class. `shares` are the rows' `distributions`, if they are at hand."""
    codes = rule_set.decide(distributions(rule_set, table) if shares is None else shares)
    if rule_set.policy:
        fixing = fixing_rules(rule_set, table)
        for index, code in rule_set.policy.items():
            codes[fixing == index] = code
    return codes


def fixing_rules(rule_set: RuleSet, table: Table) -> Indexes:
    """For each row, the index of the rule that fixes its outcome, or -1."""
    fixing = np.full(len(table), -1, dtype=np.intp)
    for index in reversed(rule_set.policy_order):
        np.putmask(
            fixing, fires(table, rule_set.rules[index].conditions), index if index in rule_set.policy else -1
        )
    return fixing


def deciding_rules(rule_set: RatedRules, table: Table) -> Indexes:
    """For each row, the index of the rule that decides, or in an average of the one that speaks most for the
    predicted class."""
    match rule_set:
        case DecisionList() | BestRule():
            return _first_hits(rule_set, table)
        case Average():
            fixing = fixing_rules(rule_set, table)
            return np.where(fixing < 0, _strongest_for(rule_set, predicted(rule_set, table), table), fixing)
        case _:
            assert_never(rule_set)


def _first_hits(rule_set: DecisionList | BestRule, table: Table) -> Indexes:
    deciding = np.full(len(table), len(rule_set.order), dtype=np.intp)
    for index in reversed(rule_set.order):
        np.putmask(deciding, fires(table, rule_set.rules[index].conditions), index)
    return deciding


def _averages(rule_set: Average, table: Table) -> Floats:
    *by_rule, default = rule_set.distributions
    sums = np.zeros((len(table), len(default)))
    totals = np.zeros(len(table))
    for body, distribution, weight in zip(rule_set.bodies, by_rule, rule_set.weights, strict=True):
        rows = np.flatnonzero(fires(table, body))
        sums[rows] += weight * distribution
        totals[rows] += weight
    uncovered = totals == 0
    sums[uncovered] = default
    totals[uncovered] = 1.0
    shares = sums / totals[:, np.newaxis]
    for index in reversed(rule_set.policy):
        shares[fires(table, rule_set.rules[index].conditions)] = by_rule[index]
    return shares


def _strongest_for(rule_set: Average, codes: Indexes, table: Table) -> Indexes:
    """For each row, the first of the rules that fire and give its predicted class the highest probability."""
    strongest = np.full(len(table), len(rule_set.rules) - 1, dtype=np.intp)
    highest = np.full(len(table), -1.0)
    for index, body in enumerate(rule_set.bodies):
        distribution = rule_set.distributions[index]
        rows = np.flatnonzero(fires(table, body))
        rows = rows[distribution[codes[rows]] > highest[rows]]
        strongest[rows] = index
        highest[rows] = distribution[codes[rows]]
    return strongest
