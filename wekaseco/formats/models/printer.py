"""Rules as text that explains itself."""

from typing import Literal, assert_never

import numpy as np

from wekaseco.data import Mask
from wekaseco.formats.models.column_notes import column_notes
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.reason_text import wording_lines
from wekaseco.formats.models.score_sheet import HEADING, card_heading, format_number_card, format_scorecard
from wekaseco.formats.models.words import (
    GIVEN,
    UNCOUNTED,
    format_class,
    format_percent,
    format_weight,
    missing_values_note,
    policy_notes,
    weights_notes,
)
from wekaseco.rules import (
    Average,
    BestRule,
    Card,
    DecisionList,
    Estimate,
    Given,
    NumberCard,
    RatedRules,
    RuleSet,
    Vote,
)
from wekaseco.rules.evidence import evidence
from wekaseco.rules.probability import estimate_name
from wekaseco.rules.syntax import format_body, quote

HEADINGS: dict[Vote | Literal["points"], str] = {
    "first": "A decision list: the first rule that fires decides",
    "best": "Unordered rules: of those that fire, the most confident decides",
    "mean": "Unordered rules: those that fire average their probabilities",
    "sum": "Unordered rules: those that fire add up their rows",
    "points": HEADING,
}
_NONE_FIRES = "If none fires, the 'else' rule decides."
_TIES = "Of equally confident rules, that of the more frequent class decides, and then the earlier one."
_ESTIMATES = {"naive": "plain frequencies", "laplace": "Laplace estimates", "m": "m-estimates with m = {}"}
_MOST_CLASSES_SHOWN = 6


def format_rules(rule_set: RuleSet) -> str:
    match rule_set:
        case DecisionList() | BestRule() | Average():
            legend = [f"# {line}" for line in _legend(rule_set)]
            blocks = [
                legend,
                decision_lines(rule_set.decision, rule_set.header),
                wording_lines(rule_set),
                _lines_with_probabilities(rule_set),
            ]
            return "\n\n".join("\n".join(block) for block in blocks if block)
        case Card():
            return format_scorecard(rule_set)
        case NumberCard():
            return format_number_card(rule_set)
        case _:
            assert_never(rule_set)


def _lines_with_probabilities(rule_set: RatedRules) -> list[str]:
    header = rule_set.header
    starts = [*(f"if {format_body(body, header)} then" for body in rule_set.bodies), "else"]
    subject = rule_set.subject
    codes = rule_set.outcomes.tolist()
    outcomes = (
        [format_class(header, code) for code in codes] if subject is None else _tiers(rule_set, subject)
    )
    for index, code in rule_set.policy.items():
        outcomes[index] = f"always {format_class(header, code)}"
    return [
        f"{index + 1}. {start} {outcome}  [{format_counts(rule_set, index, code)}]"
        for index, (start, outcome, code) in enumerate(zip(starts, outcomes, codes, strict=True))
    ]


def _tiers(rule_set: RuleSet, subject: int) -> list[str]:
    which = format_class(rule_set.header, subject)
    figures = evidence(rule_set)
    rates, lifts = np.nan_to_num([figures.rate, figures.lift]).tolist()
    return [
        f"{format_percent(rate)} have {which}, lift {lift:.{2 if lift < 1 else 1}f}"
        for rate, lift in zip(rates, lifts, strict=True)
    ]


def heading(rule_set: RuleSet) -> list[str]:
    """How the rules combine."""
    match rule_set:
        case DecisionList():
            return [
                f"{HEADINGS[rule_set.vote]}. If none does, the 'else' rule decides.",
                *tiers_notes(rule_set),
            ]
        case BestRule():
            return [f"{HEADINGS[rule_set.vote]}. {_NONE_FIRES}", _TIES]
        case Average():
            return [f"{HEADINGS[rule_set.vote]}. {_NONE_FIRES}"]
        case Card() | NumberCard():
            return card_heading(rule_set)
        case _:
            assert_never(rule_set)


def tiers_notes(rule_set: RuleSet) -> list[str]:
    match rule_set:
        case DecisionList(subject=int(subject)) if rule_set.bodies:
            which = format_class(rule_set.header, subject)
            return [
                f"The rules are tiers of risk. Each has its own rate of {which}, even where they predict alike."
            ]
        case DecisionList() | BestRule() | Average() | Card() | NumberCard():
            return []
        case _:
            assert_never(rule_set)


def format_counts(rule_set: RatedRules, index: int, predicted: int) -> str:
    """Any subject, the predicted class, and then the other classes that a rule covers, by falling probability."""
    header = rule_set.header
    shares = rule_set.unweighted_distributions[index]
    weighted = rule_set.distributions[index]
    ranked = sorted(rule_set.classes_by_precedence, key=shares.tolist().__getitem__, reverse=True)
    first = predicted if rule_set.subject is None else rule_set.subject
    counts = rule_set.rules[index].counts
    present = counts if rule_set.is_counted else shares
    shown = list(dict.fromkeys([first, predicted, *(code for code in ranked if present[code] > 0)]))

    def part(name: str, codes: list[int]) -> str:
        rows = f": {format_weight(sum(counts[code] for code in codes))}" * rule_set.is_counted
        return f"{name}{rows} ({shares[codes].sum():.3f})"

    parts = [part(quote(header.classes[code]), [code]) for code in shown[:_MOST_CLASSES_SHOWN]]
    if rest := shown[_MOST_CLASSES_SHOWN:]:
        parts.append(part(f"{len(rest)} more", rest))
    prediction = f"; weighted, {quote(header.classes[predicted])} has {weighted[predicted]:.3f}"
    return ", ".join(parts) + prediction * bool(rule_set.class_weights)


def _legend(rule_set: RatedRules) -> list[str]:
    match rule_set:
        case DecisionList():
            counted = "reach a rule and fit it"
        case BestRule() | Average():
            counted = "fit a rule (for 'else', that fit none)"
            counted += ", and that no policy rule takes first" * bool(rule_set.policy)
        case _:
            assert_never(rule_set)
    counts = f"[class: rows (probability)] counts, by weight, the training rows that {counted}."
    return [
        *heading(rule_set),
        *policy_notes(rule_set),
        missing_values_note(rule_set),
        *column_notes(rule_set),
        counts if rule_set.is_counted else UNCOUNTED,
        _source_note(rule_set.source),
        *weights_notes(rule_set),
        *([] if rule_set.subject is None else _tiers_note(rule_set, rule_set.subject)),
    ]


def _source_note(source: Estimate | Given) -> str:
    match source:
        case Estimate(name, _, shrinkage):
            method = _ESTIMATES[name].format(estimate_name(source)[2:])
            return f"Probabilities are {method}{', shrunk towards those of shorter rules' * shrinkage}."
        case Given():
            return GIVEN
        case _:
            assert_never(source)


def _tiers_note(rule_set: RatedRules, subject: int) -> list[str]:
    which = format_class(rule_set.header, subject)
    prior = rule_set.class_counts[subject] / sum(rule_set.class_counts)
    lifts = (
        f"Of all training rows, {format_percent(prior)} have {which}. A rule's lift is its rate over that."
    )
    return [lifts, _predicting(rule_set.outcomes == subject)] if rule_set.bodies else [lifts]


def _predicting(predicts: Mask) -> str:
    """Which rules predict the subject."""
    numbers = np.flatnonzero(predicts) + 1
    if not len(numbers):
        return "No rule predicts it, so rank rows by its probability, or give it a cut-off."
    if predicts.all():
        return "Every rule predicts it."
    if len(numbers) == 1:
        return f"Only rule {numbers[0]} predicts it."
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    listed = (f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"Rules {', '.join(listed)} predict it."
