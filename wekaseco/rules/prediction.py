"""Applying a rule set to a table. Columns are found by name and labels by their text."""

from typing import assert_never

import numpy as np

from wekaseco.data import Attribute, Floats, Indexes, Mask, Table
from wekaseco.rules.conditions import Body, Condition
from wekaseco.rules.forms import Average, FirstHit
from wekaseco.rules.points import Points
from wekaseco.rules.rule_set import RuleSet

_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">=": np.greater_equal}


def satisfies(table: Table, condition: Condition) -> Mask:
    position = table.header.positions[condition.attribute]
    column = table.values[:, position]
    passing = _known_values_that_pass(column, table.attributes[position], condition)
    return passing | np.isnan(column) if condition.passes_missing else passing


def _known_values_that_pass(column: Floats, attribute: Attribute, condition: Condition) -> Mask:
    wanted = [attribute.codes.get(label, -1) for label in condition.labels]
    match condition.operator:
        case "<" | "<=" | ">=":
            return _COMPARISONS[condition.operator](column, condition.threshold)
        case "in":
            return np.isin(column, wanted)
        case "=":
            return column == (wanted[0] if wanted else condition.threshold)
        case "!=":
            return (column != wanted[0]) & ~np.isnan(column)
        case "is missing":
            return np.zeros(len(column), dtype=bool)
        case "is not missing":
            return ~np.isnan(column)
        case unhandled:
            assert_never(unhandled)


def fires(table: Table, body: Body) -> Mask:
    if not body:
        return np.ones(len(table), dtype=bool)
    mask = satisfies(table, body[0])
    for condition in body[1:]:
        mask &= satisfies(table, condition)
    return mask


def distributions(rule_set: RuleSet, table: Table) -> Floats:
    """Rows × the rule set's classes."""
    match rule_set.form:
        case FirstHit(order):
            return rule_set.distributions.take(_first_hits(rule_set, order, table), axis=0)
        case Average() as average:
            return _averages(rule_set, average, table)
        case Points() as points:
            return points.probabilities(totals(rule_set, points, table))
        case unhandled:
            assert_never(unhandled)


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
    last = max(rule_set.policy, default=-1)
    for index in reversed(range(last + 1) if rule_set.is_list else rule_set.policy):
        np.putmask(
            fixing, fires(table, rule_set.rules[index].conditions), index if index in rule_set.policy else -1
        )
    return fixing


def deciding_rules(rule_set: RuleSet, table: Table) -> Indexes:
    """For each row, the index of the rule that decides, or in an average of the one that speaks most for the
    predicted class, or in a scorecard of its main reason."""
    match rule_set.form:
        case FirstHit(order):
            return _first_hits(rule_set, order, table)
        case Average():
            fixing = fixing_rules(rule_set, table)
            return np.where(fixing < 0, _strongest_for(rule_set, predicted(rule_set, table), table), fixing)
        case Points() as points:
            return reasons(rule_set, points, table, 1)[:, 0]
        case unhandled:
            assert_never(unhandled)


def totals(rule_set: RuleSet, points: Points, table: Table) -> Floats:
    """Rows × classes."""
    by_class = points.start_totals(len(table)).T.copy()
    for body, code, amount in zip(rule_set.bodies, points.classes, points.amounts, strict=True):
        by_class[code] += amount * fires(table, body)
    return by_class.T


def usual_total(rule_set: RuleSet, points: Points, code: int) -> float:
    """The mean of a class's total over the training rows."""
    *rows, all_rows = (sum(rule.counts) for rule in rule_set.rules)
    given = zip(rows, points.classes, points.amounts, strict=True)
    return (points.starts[code] or 0) + sum(
        weight / all_rows * amount for weight, own, amount in given if own == code
    )


def reasons(rule_set: RuleSet, points: Points, table: Table, count: int) -> Indexes:
    """Rows × `count`: the rules that give the subject most points if its total is above the usual one, and else those
    that take most. With no subject, those that give the predicted class most. A rule that fixes the outcome comes
    first, and the default rule fills the rest."""
    by_class = totals(rule_set, points, table)
    if points.subject is None:
        explained = predicted(rule_set, table, points.probabilities(by_class))
        is_high = np.ones(len(table), dtype=bool)
    else:
        explained = np.full(len(table), points.subject)
        is_high = by_class[:, points.subject] > usual_total(rule_set, points, points.subject)
    bodies = rule_set.bodies
    found = np.full((len(table), count), len(bodies), dtype=np.intp)
    fixing = fixing_rules(rule_set, table)
    np.putmask(found[:, 0], fixing >= 0, fixing)
    filled = (fixing >= 0).astype(np.intp)
    for index in largest_first(points):
        speaks = (explained == points.classes[index]) & (is_high == (points.amounts[index] > 0))
        rows = np.flatnonzero(fires(table, bodies[index]) & speaks & (filled < count) & (fixing != index))
        found[rows, filled[rows]] = index
        filled[rows] += 1
    return found


def largest_first(points: Points) -> list[int]:
    """The rules that give or take any points."""
    scoring = (index for index, amount in enumerate(points.amounts) if amount)
    return sorted(scoring, key=lambda index: -abs(points.amounts[index]))


def _first_hits(rule_set: RuleSet, order: tuple[int, ...], table: Table) -> Indexes:
    deciding = np.full(len(table), len(order), dtype=np.intp)
    for index in reversed(order):
        np.putmask(deciding, fires(table, rule_set.rules[index].conditions), index)
    return deciding


def _averages(rule_set: RuleSet, average: Average, table: Table) -> Floats:
    *by_rule, default = rule_set.distributions
    sums = np.zeros((len(table), len(default)))
    totals = np.zeros(len(table))
    for body, distribution, weight in zip(rule_set.bodies, by_rule, average.weights, strict=True):
        rows = np.flatnonzero(fires(table, body))
        sums[rows] += weight * distribution
        totals[rows] += weight
    uncovered = totals == 0
    sums[uncovered] = default
    totals[uncovered] = 1.0
    shares = sums / totals[:, np.newaxis]
    for index in reversed(average.policy):
        shares[fires(table, rule_set.rules[index].conditions)] = by_rule[index]
    return shares


def _strongest_for(rule_set: RuleSet, codes: Indexes, table: Table) -> Indexes:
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
