"""Listing a rule set's classes in another order, which changes no rule and no prediction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, assert_never

import numpy as np

from wekaseco.rules import Average, BestRule, Card, DecisionList, Estimate, Given, Rule, RuleSet, decision
from wekaseco.rules.prediction import of_classes_only
from wekaseco.rules.rule import read_only
from wekaseco.support.errors import DataError

Value = TypeVar("Value")


def with_classes(rule_set: RuleSet, labels: Sequence[str]) -> RuleSet:
    """`labels` may leave out classes that have no training rows, and add some."""
    rule_set = of_classes_only(rule_set, "labels")
    header = rule_set.header
    added = [label for label in labels if label not in header.class_attribute.codes]
    codes = {label: code for code, label in enumerate([*header.classes, *added])}
    old_codes = [codes[label] for label in labels]

    def picked(by_class: Sequence[Value], if_added: Value) -> tuple[Value, ...]:
        padded = [*by_class, *[if_added] * len(added)]
        return tuple(padded[old] for old in old_codes)

    def recounted(rule: Rule) -> Rule:
        counts = np.pad(rule.prefix_counts, ((0, 0), (0, len(added)))) if added else rule.prefix_counts
        return Rule(rule.conditions, read_only(counts.take(old_codes, axis=1)))

    new_codes = {old: new for new, old in enumerate(old_codes)}
    precedence = [*rule_set.classes_by_precedence, *map(codes.__getitem__, added)]
    tie_order = tuple(new_codes[old] for old in precedence if old in new_codes)
    if absent := [header.classes[code] for code in rule_set.policy.values() if code not in new_codes]:
        raise DataError(f"a policy rule predicts {absent[0]!r}, but no training row has that class")
    attributes = list(header.attributes)
    attributes[header.class_index] = replace(header.class_attribute, labels=tuple(labels))
    rule_set = replace(
        rule_set.with_rules(recounted),
        header=replace(header, attributes=tuple(attributes)),
        class_counts=picked(rule_set.class_counts, 0.0),
        tie_order=tie_order,
        class_weights=rule_set.class_weights and picked(rule_set.class_weights, 1.0),
        witness_weights=rule_set.witness_weights and picked(rule_set.witness_weights, 1.0),
        decision=decision.of_classes(rule_set.decision, old_codes),
        fixed=tuple(None if code is None else new_codes[code] for code in rule_set.fixed),
    )
    match rule_set:
        case DecisionList() | BestRule() | Average():
            subject = None if rule_set.subject is None else new_codes.get(rule_set.subject)
            match source := rule_set.source:
                case Given(distributions):
                    source = replace(source, distributions=tuple(picked(own, 0.0) for own in distributions))
                case Estimate():
                    pass
                case _:
                    assert_never(source)
            return replace(rule_set, source=source, subject=subject)
        case Card():
            terms = (replace(term, code=new_codes[term.code]) for term in rule_set.terms)
            scale = rule_set.scale
            return replace(
                rule_set,
                terms=tuple(terms),
                starts=picked(rule_set.starts, None),
                scale=scale and scale._replace(code=new_codes[scale.code]),
                by_total=tuple((total, picked(counts, 0.0)) for total, counts in rule_set.by_total),
            )
        case _:
            assert_never(rule_set)
