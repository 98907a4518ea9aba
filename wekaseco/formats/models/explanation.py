"""Why a row got its prediction."""

from typing import assert_never

import numpy as np

from wekaseco.data import Table
from wekaseco.formats.models.printer import HEADINGS, format_condition, format_counts, format_value, quote
from wekaseco.formats.text_tables import TextTable, as_plain
from wekaseco.rules import Average, FirstHit, RuleSet, prediction, tightest
from wekaseco.support.errors import DataError


def explain_row(rule_set: RuleSet, table: Table, index: int) -> str:
    if not 0 <= index < len(table):
        raise DataError(
            f"{table.source} has {len(table)} rows, so there is no row {index + 1} (index {index})"
        )
    row = table.take(np.array([index]))
    firing = [at for at, body in enumerate(rule_set.bodies) if prediction.fires(row, body)[0]]
    method = f"{HEADINGS[rule_set.vote]}." if firing else "No rule fires, so the default rule decides."
    parts = [f"Row {index + 1}: {_outcome(rule_set, row)}\n{method}"]
    for at, role in _roles(rule_set, row, firing).items():
        parts.append(as_plain(_rule_beside_row(rule_set, at, role, row)))
    return "\n\n".join(parts)


def _outcome(rule_set: RuleSet, row: Table) -> str:
    header = rule_set.header
    shares = prediction.distributions(rule_set, row)
    (decided,) = rule_set.decide(shares)
    predicted = f"{quote(header.class_attribute.name)} = {quote(header.classes[decided])}"
    (code,) = row.class_codes
    actual = f" Its actual class is {quote(row.header.classes[code])}." if code >= 0 else ""
    return f"{predicted}, with probability {shares.max():.3f}.{actual}"


def _roles(rule_set: RuleSet, row: Table, firing: list[int]) -> dict[int, str]:
    """The rules to show, by index and the deciding one first, each with what it does for this row."""
    (deciding,) = prediction.deciding_rules(rule_set, row).tolist()
    match rule_set.form:
        case FirstHit():
            others = [] if rule_set.is_list else [at for at in firing if at != deciding]
            return {deciding: "decides"} | dict.fromkeys(others, "also fires")
        case Average():
            return dict.fromkeys([deciding, *firing], "votes" if firing else "decides")
        case unhandled:
            assert_never(unhandled)


def _rule_beside_row(rule_set: RuleSet, index: int, role: str, row: Table) -> TextTable:
    rule = rule_set.rules[index]
    lines = []
    for condition in tightest(rule.conditions):
        column = row.header.positions[condition.attribute]
        value = format_value(row.values[0, column], row.attributes[column])
        lines.append([format_condition(condition, rule_set.header), value])
    counts = format_counts(rule_set, index)
    note = f"Training rows (probability): {counts}"
    return TextTable(f"Rule {index + 1} {role}", ["condition", "this row"], lines, 2, note)
