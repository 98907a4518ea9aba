"""Rules as text that explains itself."""

from typing import assert_never

from wekaseco.formats.models.score_sheet import HEADING, format_scorecard
from wekaseco.formats.models.words import format_body, format_class, format_weight, missing_values_note, quote
from wekaseco.rules import Average, FirstHit, Points, RuleSet, Vote
from wekaseco.rules.probability import estimate_name

HEADINGS: dict[Vote, str] = {
    "first": "A decision list: the first rule that fires decides",
    "best": "Unordered rules: of those that fire, the most confident decides",
    "mean": "Unordered rules: those that fire average their probabilities",
    "sum": "Unordered rules: those that fire add up their rows",
    "points": HEADING,
}
_ESTIMATES = {"naive": "plain frequencies", "laplace": "Laplace estimates", "m": "m-estimates with m = {}"}
_MOST_CLASSES_SHOWN = 6


def format_rules(rule_set: RuleSet) -> str:
    match rule_set.form:
        case FirstHit() | Average():
            legend = [f"# {line}" for line in _legend(rule_set)]
            return "\n".join([*legend, "", *_lines_with_probabilities(rule_set)])
        case Points() as points:
            return format_scorecard(rule_set, points)
        case unhandled:
            assert_never(unhandled)


def _lines_with_probabilities(rule_set: RuleSet) -> list[str]:
    header = rule_set.header
    starts = [*(f"if {format_body(body, header)} then" for body in rule_set.bodies), "else"]
    lines = []
    for index, code in enumerate(rule_set.heads):
        head = format_class(header, code)
        lines.append(f"{index + 1}. {starts[index]} {head}  [{format_counts(rule_set, index)}]")
    return lines


def format_counts(rule_set: RuleSet, index: int) -> str:
    """A rule's predicted class, then the other classes that it covers, by falling probability."""
    header = rule_set.header
    shares = rule_set.distributions[index]
    ranked = sorted(rule_set.classes_by_precedence, key=shares.tolist().__getitem__, reverse=True)
    counts = rule_set.rules[index].counts
    shown = ranked[:1] + [code for code in ranked[1:] if counts[code] > 0]
    parts = [
        f"{quote(header.classes[code])}: {format_weight(counts[code])} ({shares[code]:.3f})"
        for code in shown[:_MOST_CLASSES_SHOWN]
    ]
    if rest := shown[_MOST_CLASSES_SHOWN:]:
        weight = format_weight(sum(counts[code] for code in rest))
        parts.append(f"{len(rest)} more: {weight} ({shares[rest].sum():.3f})")
    return ", ".join(parts)


def _legend(rule_set: RuleSet) -> list[str]:
    estimate = rule_set.estimate
    is_list = rule_set.is_list
    counted = "reach a rule and fit it" if is_list else "fit a rule (for 'else', that fit none)"
    method = _ESTIMATES[estimate.name].format(estimate_name(estimate)[2:])
    return [
        f"{HEADINGS[rule_set.vote]}. If none {'does' if is_list else 'fires'}, the 'else' rule decides.",
        missing_values_note(rule_set),
        f"[class: rows (probability)] counts, by weight, the training rows that {counted}.",
        f"Probabilities are {method}{', shrunk towards those of shorter rules' * estimate.shrinkage}.",
    ]
