"""Limits and preferences that our own learners share. All are off by default."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.exchange.frame_columns import label_text
from wekaseco.learners.base import RuleLearner
from wekaseco.model import Model
from wekaseco.rules import Body, RuleSet
from wekaseco.rules.prediction import fires, precedence
from wekaseco.rules.probability import rule_distributions
from wekaseco.support.errors import OptionError, suggestion
from wekaseco.support.options import check_range, number


@dataclass(frozen=True, kw_only=True)
class Controlled(RuleLearner):
    """The search heeds the limits where it can. `model_of` then makes them hold, whatever came after the search."""

    max_rules: int | None = None
    max_conditions: int | None = None
    min_support: float | None = None
    class_weight: str | Mapping[Any, float] | None = None
    target: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for what, limit in (("--max-rules", self.max_rules), ("--max-conditions", self.max_conditions)):
            if limit is not None:
                check_range(what, limit, 1, whole=True)
        if self.min_support is not None:
            check_range("--min-support", self.min_support, 0)
        if self.class_weight != "balanced":
            _weights_by_label(self.class_weight)

    def model_of(self, table: Table) -> Model:
        weighted = table
        if self.class_weight is not None:
            weighted = replace(
                table, weights=table.weights * self._class_factors(table)[table.class_codes]
            ).for_learning()
        # The search is told the support in its own, reweighted rows, for the class that is weighted least.
        support = self.min_support or 0.0
        support *= table.class_weights().sum() if support < 1 else 1
        searcher = replace(self, min_support=support * self._class_factors(table).min()) if support else self
        target = None if self.target is None else _class_code(table, self.target, "--target")
        bodies = (
            searcher.find_all(weighted) if target is None else searcher.find_target_rules(weighted, target)
        )
        model = self.counted(bodies, weighted)
        while support or target is not None or self.max_rules is not None:
            kept = _supported(model.rule_set, table, support, target)
            if len(kept) == len(bodies) and self.max_rules is not None and len(kept) >= self.max_rules:
                kept = _most_useful(model.rule_set, weighted, self.max_rules - 1)
            if len(kept) == len(bodies):
                break
            model = self.counted(bodies := [bodies[index] for index in kept], weighted)
        return model

    def find_target_rules(self, table: Table, target: int) -> list[Body]:
        return self.find_class_rules(table, [target])[0] if table.class_weights()[target] else []

    def _class_factors(self, table: Table) -> Floats:
        weights = table.class_weights()
        factors = np.ones(len(weights))
        if self.class_weight == "balanced":
            factors[weights > 0] = weights.sum() / np.count_nonzero(weights) / weights[weights > 0]
        else:
            for label, factor in _weights_by_label(self.class_weight).items():
                factors[_class_code(table, label, "--class-weight")] = factor
        return factors


def _weights_by_label(given: Any) -> dict[Any, float]:
    if isinstance(given, str):
        pairs = [part.rpartition("=") for part in given.split(",")]
        if not all(equals for _, equals, _ in pairs):
            raise OptionError(
                f"class weights are 'balanced' or LABEL=WEIGHT,…, such as fraud=5, not {given!r}"
            )
        given = {label: number(weight) for label, _, weight in pairs}
    elif given is not None and not isinstance(given, Mapping):
        raise OptionError(f"class weights are 'balanced' or a mapping from labels to weights, not {given!r}")
    for label, weight in (given or {}).items():
        check_range(f"the weight of the class {label!r}", weight, 0, 1e100)
    return dict(given or {})


def _class_code(table: Table, label: Any, flag: str) -> int:
    attribute, text = table.header.class_attribute, label_text(label)
    if text not in attribute.codes:
        raise OptionError(
            f"{flag}: the class {attribute.name!r} has no label {text!r}{suggestion(text, attribute.labels)}"
        )
    return attribute.codes[text]


def _supported(rule_set: RuleSet, table: Table, support: float, target: int | None) -> list[int]:
    """The rules that cover enough rows of their class, and predict the target if there is one."""
    kept, left = [], table.weights.copy()
    for index, (body, label) in enumerate(
        zip(rule_set.bodies, rule_distributions(rule_set).argmax(axis=1), strict=False)
    ):
        if target not in (None, label):
            continue
        if support:
            covered = fires(table, body)
            if left @ (covered & (table.class_codes == label)) < support * (1 - 1e-12):
                continue
            left *= ~covered if rule_set.vote == "first" else 1
        kept.append(index)
    return kept


def _most_useful(rule_set: RuleSet, table: Table, count: int) -> list[int]:
    """That many rules, each in turn the one that saves most training errors. They keep their order."""
    order, labels = precedence(rule_set), rule_distributions(rule_set).argmax(axis=1)
    # With few rules the default turns to the most frequent class, unless all rules are about one class.
    fallback = labels[-1] if len(set(labels[:-1])) == 1 else np.argmax(rule_set.class_counts)
    covered = [np.flatnonzero(fires(table, rule_set.rules[index].conditions)) for index in order]
    deciding, predicted = np.full(len(table), len(order)), np.full(len(table), fallback)
    classes, waiting = table.class_codes, set(range(len(order)))

    def saving(place: int) -> tuple[float, int]:
        rows = covered[place][deciding[covered[place]] > place]
        return table.weights[rows] @ (
            (classes[rows] == labels[order[place]]) * 1.0 - (classes[rows] == predicted[rows])
        ), -place

    for _ in range(count):
        waiting.remove(place := max(waiting, key=saving))
        rows = covered[place][deciding[covered[place]] > place]
        deciding[rows], predicted[rows] = place, labels[order[place]]
    return sorted(index for place, index in enumerate(order) if place not in waiting)
