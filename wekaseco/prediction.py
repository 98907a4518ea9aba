"""Applying a rule set to a table. Columns are found by name and labels by their text."""

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.probability import rule_distributions
from wekaseco.rules import Body, Condition, RuleSet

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
    """For each row, the index of the first rule that fires."""
    bodies = rule_set.bodies
    deciding = np.full(len(table), len(bodies), dtype=np.intp)
    for index in reversed(range(len(bodies))):
        np.putmask(deciding, fires(table, bodies[index]), index)
    return deciding


def distributions(rule_set: RuleSet, table: Table) -> Floats:
    """Rows × the rule set's classes."""
    return rule_distributions(rule_set)[deciding_rules(rule_set, table)]
