"""Applying a rule set to a table. Columns are found by name and labels by their text."""

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.rules import Body, Condition, RuleSet
from wekaseco.rules.probability import rule_distributions

_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">=": np.greater_equal}


def satisfies(table: Table, condition: Condition) -> Mask:
    position = table.header.positions[condition.attribute]
    column = table.values[:, position]
    if condition.operator in _COMPARISONS:
        return _COMPARISONS[condition.operator](column, condition.threshold)
    codes = table.attributes[position].codes
    wanted = [codes.get(label, -1) for label in condition.labels]
    if condition.operator == "in":
        return np.isin(column, wanted)
    if condition.operator == "=":
        return column == wanted[0]
    return (column != wanted[0]) & ~np.isnan(column)


def fires(table: Table, body: Body) -> Mask:
    if not body:
        return np.ones(len(table), dtype=bool)
    mask = satisfies(table, body[0])
    for condition in body[1:]:
        mask &= satisfies(table, condition)
    return mask


def deciding_rules(rule_set: RuleSet, table: Table) -> Indexes:
    """For each row, the index of the rule that decides, or under `mean` and `sum` of the one among those
    that fire which gives the predicted class the highest probability."""
    shares = rule_distributions(rule_set)
    if rule_set.vote in ("first", "best"):
        return _first_firing(rule_set, table, _precedence(rule_set, shares))
    predicted = distributions(rule_set, table).argmax(axis=1)
    deciding = np.full(len(table), len(shares) - 1, dtype=np.intp)
    highest = np.full(len(table), -1.0)
    for index, body in enumerate(rule_set.bodies):
        rows = np.flatnonzero(fires(table, body))
        rows = rows[shares[index, predicted[rows]] > highest[rows]]
        deciding[rows], highest[rows] = index, shares[index, predicted[rows]]
    return deciding


def distributions(rule_set: RuleSet, table: Table) -> Floats:
    """Rows × the rule set's classes."""
    shares = rule_distributions(rule_set)
    if rule_set.vote in ("first", "best"):
        return shares.take(_first_firing(rule_set, table, _precedence(rule_set, shares)), axis=0)
    sums, totals = np.zeros((len(table), shares.shape[1])), np.zeros(len(table))
    for body, share, weight in zip(rule_set.bodies, shares, vote_weights(rule_set), strict=False):
        rows = np.flatnonzero(fires(table, body))
        sums[rows] += weight * share
        totals[rows] += weight
    sums[totals == 0], totals[totals == 0] = shares[-1], 1.0
    return sums / totals[:, np.newaxis]


def precedence(rule_set: RuleSet) -> list[int]:
    """The rules but the default, in the order in which the first that fires decides a `first` or `best` vote."""
    return _precedence(rule_set, rule_distributions(rule_set))


def vote_weights(rule_set: RuleSet) -> list[float]:
    """What each rule but the default weighs in a `mean` or `sum` vote."""
    return [sum(rule.counts) if rule_set.vote == "sum" else 1.0 for rule in rule_set.rules[:-1]]


def _precedence(rule_set: RuleSet, shares: Floats) -> list[int]:
    if rule_set.vote == "first":
        return list(range(len(shares) - 1))
    frequency = np.array(rule_set.class_counts)[shares[:-1].argmax(axis=1)]
    return np.lexsort((-frequency, -shares[:-1].max(axis=1))).tolist()


def _first_firing(rule_set: RuleSet, table: Table, order: list[int]) -> Indexes:
    deciding = np.full(len(table), len(order), dtype=np.intp)
    for index in reversed(order):
        np.putmask(deciding, fires(table, rule_set.rules[index].conditions), index)
    return deciding
