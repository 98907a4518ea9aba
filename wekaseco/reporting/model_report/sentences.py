"""Conditions, forms and decisions in plain words."""

import math
from typing import NamedTuple, assert_never

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import number_text
from wekaseco.formats.models.score_sheet import card_heading
from wekaseco.formats.models.words import format_percent
from wekaseco.formats.text_tables import printable
from wekaseco.rules import (
    Average,
    BestRule,
    Body,
    Card,
    Condition,
    DecisionList,
    NumberCard,
    RuleSet,
    tightest,
)
from wekaseco.rules.decision import Cutoff, LeastCost
from wekaseco.rules.syntax import format_value, written_test

_VERBS = {
    "=": "is",
    "!=": "is not",
    "in": "is one of",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "is missing": "is missing",
    "is not missing": "is not missing",
}
_DATE_VERBS = _VERBS | {"<": "is before", "<=": "is no later than", ">": "is after", ">=": "is on or after"}
_MOST_COSTS_TOLD = 12


class Clause(NamedTuple):
    column: str
    verb: str
    values: list[str]
    or_missing: bool


def clauses(body: Body, header: Header) -> list[Clause]:
    return [_clause(condition, header[condition.attribute]) for condition in tightest(body)]


def _clause(condition: Condition, attribute: Attribute) -> Clause:
    operator, threshold = written_test(condition, attribute)
    verbs = _DATE_VERBS if attribute.kind == "date" else _VERBS
    values = (
        list(map(shown, condition.labels)) if math.isnan(threshold) else [format_value(threshold, attribute)]
    )
    return Clause(shown(attribute.name), verbs[operator], values, condition.or_missing)


def shown(text: str) -> str:
    return printable(text) if text.strip() else "(blank)"


def label(header: Header, code: int) -> str:
    return f"“{shown(header.classes[code])}”"


def percent(share: float) -> str:
    return "–" if math.isnan(share) else format_percent(share)


def amount(value: float) -> str:
    return f"{value:,.0f}" if value % 1 == 0 or abs(value) >= 100 else f"{value:.3g}"


def how_rules_combine(rule_set: RuleSet) -> str:
    match rule_set:
        case DecisionList(subject=int(subject)):
            return (
                f"The rules are tiers of risk: each has its own probability of {label(rule_set.header, subject)}, even "
                "where several lead to the same prediction. Read them from the top, and take the first that fits."
            )
        case DecisionList():
            return "Read the rules from the top. The first one that fits a row gives its probabilities."
        case BestRule():
            return "Several rules may fit a row. The surest of them gives its probabilities."
        case Average():
            return "Several rules may fit a row. Its probabilities are the average of theirs."
        case Card() | NumberCard():
            return " ".join(card_heading(rule_set))
        case _:
            assert_never(rule_set)


def how_it_decides(rule_set: RuleSet) -> list[str]:
    header = rule_set.header
    match rule_set.decision:
        case None:
            sentences = ["The model predicts whichever class is likeliest."]
        case Cutoff(code, probability, top):
            sentences = [
                f"The model predicts {label(header, code)} where its probability is {100 * probability:g}% or more."
            ]
            if top is not None:
                wanted, flagged = map(percent, top)
                sentences.append(
                    f"That cut-off was set to flag the top {wanted}, and at the time flagged {flagged}."
                )
        case LeastCost(matrix):
            sentences = [
                "The model predicts the class that is expected to cost least.",
                *_costs(matrix, header),
            ]
        case unhandled:
            assert_never(unhandled)
    if rule_set.policy:
        sentences.append(
            "Policy rules come first: where one applies, its outcome holds whatever the probabilities are."
        )
    if rule_set.class_weights:
        heaviest = label(header, rule_set.class_weights.index(max(rule_set.class_weights)))
        sentences.append(f"The classes are weighted, so its probabilities overstate {heaviest} on purpose.")
    return sentences


def _costs(matrix: tuple[tuple[float, ...], ...], header: Header) -> list[str]:
    cells = [
        (actual, predicted, cost) for actual, row in enumerate(matrix) for predicted, cost in enumerate(row)
    ]
    usual = 1 if len(matrix) > 2 else math.nan
    told = [
        (actual, predicted, cost)
        for actual, predicted, cost in cells
        if cost != (0 if actual == predicted else usual)
    ]
    sentences = [
        f"Predicting {label(header, predicted)} for a row that is {label(header, actual)} costs {number_text(cost)}."
        for actual, predicted, cost in told[:_MOST_COSTS_TOLD]
    ]
    if len(told) > _MOST_COSTS_TOLD:
        return [*sentences, "The printed model lists the other costs."]
    return sentences + ["Any other mistake costs 1."] * (len(matrix) > 2)
