"""Why a row got its prediction, and how each rule fares on a table."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.formats.models.printer import VOTES, format_condition, format_counts, format_value, quote
from wekaseco.formats.text_tables import TextTable, as_plain
from wekaseco.rules import RuleSet, prediction, tightest
from wekaseco.rules.probability import rule_distributions
from wekaseco.support.errors import DataError


class Performance(NamedTuple):
    """For each rule, the weight of the rows that it applies to, their share of all rows, and the share of the
    labelled ones among them that have its class."""

    rows: Floats
    coverage: Floats
    precision: Floats


def performance(rule_set: RuleSet, table: Table) -> Performance:
    """Rules apply to rows as they do in training: in a list, to those that earlier rules leave."""
    left = np.ones(len(table), dtype=bool)
    sums: list[tuple[float, float, float]] = []
    for rule, label in zip(rule_set.rules, rule_distributions(rule_set).argmax(axis=1), strict=True):
        rows = prediction.fires(table, rule.conditions)
        if rule_set.vote == "first" or len(sums) == len(rule_set.rules) - 1:
            rows &= left
        left &= ~rows
        weights, classes = table.weights[rows], table.class_codes[rows]
        sums.append((weights.sum(), weights[classes >= 0].sum(), weights[classes == label].sum()))
    covered, labelled, correct = np.array(sums).T
    with np.errstate(invalid="ignore"):
        return Performance(covered, covered / table.weights.sum(), correct / labelled)


def explain_row(rule_set: RuleSet, table: Table, index: int) -> str:
    if not 0 <= index < len(table):
        raise DataError(
            f"{table.source} has {len(table)} rows, so there is no row {index + 1} (index {index})"
        )
    row, header = table.take(np.array([index])), rule_set.header
    (shares,), (deciding,) = prediction.distributions(rule_set, row), prediction.deciding_rules(rule_set, row)
    verdict = f"{quote(header.class_attribute.name)} = {quote(header.classes[shares.argmax()])}"
    actual = (
        f" Its actual class is {quote(row.header.classes[code])}."
        if (code := row.class_codes[0]) >= 0
        else ""
    )
    parts = [f"Row {index + 1}: {verdict}, with probability {shares.max():.3f}.{actual}"]
    firing = [at for at, body in enumerate(rule_set.bodies) if prediction.fires(row, body)[0]]
    parts[0] += f"\n{VOTES[rule_set.vote]}." if firing else "\nNo rule fires, so the default rule decides."
    others = [] if rule_set.vote == "first" else [at for at in firing if at != deciding]
    distributions = rule_distributions(rule_set)
    for at in [deciding, *others]:
        rule = rule_set.rules[at]
        role = (
            "votes"
            if firing and rule_set.vote in ("mean", "sum")
            else "decides"
            if at == deciding
            else "also fires"
        )
        positions = [row.header.positions[condition.attribute] for condition in tightest(rule.conditions)]
        lines = [
            [format_condition(condition, header), format_value(row.values[0, column], row.attributes[column])]
            for condition, column in zip(tightest(rule.conditions), positions, strict=True)
        ]
        note = f"Training rows (probability): {format_counts(rule, distributions[at], header)}"
        parts.append(as_plain(TextTable(f"Rule {at + 1} {role}", ["condition", "this row"], lines, 2, note)))
    return "\n\n".join(parts)


def importances(rule_set: RuleSet) -> dict[str, float]:
    """Each attribute's share of the Gini impurity that conditions remove, as in a decision tree: a condition
    splits the training rows of the prefix before it into those that pass and those that fail."""
    header = rule_set.header
    gains = {
        attribute.name: 0.0 for attribute in header.attributes if attribute is not header.class_attribute
    }
    for rule in rule_set.rules:
        before, after = rule.prefix_counts[:-1], rule.prefix_counts[1:]
        removed = _impurity(before) - _impurity(after) - _impurity(before - after)
        for condition, gain in zip(rule.conditions, removed.tolist(), strict=True):
            gains[condition.attribute] += max(gain, 0.0)
    total = sum(gains.values()) or 1.0
    return {name: gain / total for name, gain in gains.items()}


def _impurity(counts: Floats) -> Floats:
    totals = counts.sum(axis=1)
    return totals - (counts**2).sum(axis=1) / np.where(totals > 0, totals, 1)
