"""Listing a rule set's classes in another order, which changes no rule and no prediction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekaseco.rules import decision
from wekaseco.rules.rule import Rule
from wekaseco.rules.rule_set import RuleSet
from wekaseco.support.errors import DataError


def with_classes(rule_set: RuleSet, labels: Sequence[str]) -> RuleSet:
    """`labels` may leave out classes that have no training rows, and add some."""
    header = rule_set.header
    added = [label for label in labels if label not in header.class_attribute.codes]
    codes = {label: code for code, label in enumerate([*header.classes, *added])}
    old_codes = [codes[label] for label in labels]

    def picked(by_class: Sequence[float], if_added: float) -> tuple[float, ...]:
        padded = [*by_class, *[if_added] * len(added)]
        return tuple(padded[old] for old in old_codes)

    new_codes = {old: new for new, old in enumerate(old_codes)}
    precedence = [*rule_set.classes_by_precedence, *map(codes.__getitem__, added)]
    tie_order = tuple(new_codes[old] for old in precedence if old in new_codes)
    if absent := [header.classes[code] for code in rule_set.policy.values() if code not in new_codes]:
        raise DataError(f"a policy rule predicts {absent[0]!r}, but no training row has that class")
    attributes = list(header.attributes)
    attributes[header.class_index] = replace(header.class_attribute, labels=tuple(labels))
    return replace(
        rule_set,
        header=replace(header, attributes=tuple(attributes)),
        rules=tuple(_with_columns(rule, old_codes, len(added)) for rule in rule_set.rules),
        class_counts=picked(rule_set.class_counts, 0.0),
        tie_order=tie_order,
        class_weights=rule_set.class_weights and picked(rule_set.class_weights, 1.0),
        subject=None if rule_set.subject is None else new_codes.get(rule_set.subject),
        points=rule_set.points and rule_set.points.of_classes(old_codes),
        given=tuple(picked(shares, 0.0) for shares in rule_set.given),
        decision=decision.of_classes(rule_set.decision, old_codes),
        fixed=tuple(None if code is None else new_codes[code] for code in rule_set.fixed),
    )


def _with_columns(rule: Rule, codes: list[int], added: int) -> Rule:
    counts = np.pad(rule.prefix_counts, ((0, 0), (0, added))) if added else rule.prefix_counts
    counts = counts.take(codes, axis=1)
    counts.flags.writeable = False
    return Rule(rule.conditions, counts)
