"""Rules as text that explains itself."""

import math
import re
from datetime import datetime, timedelta
from typing import assert_never

from wekaseco.data import Attribute, Header
from wekaseco.rules import PRESENCE_OPERATORS, Average, Body, Condition, FirstHit, RuleSet, Vote, tightest
from wekaseco.rules.probability import estimate_name

KEYWORDS = frozenset({"if", "and", "then", "else", "in", "true"})
EPOCH = datetime(1970, 1, 1)
ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
BARE_WORD = r"""[^\s'"#\[\]{},=<>!\\]+"""
HEADINGS: dict[Vote, str] = {
    "first": "A decision list: the first rule that fires decides",
    "best": "Unordered rules: of those that fire, the most confident decides",
    "mean": "Unordered rules: those that fire average their probabilities",
    "sum": "Unordered rules: those that fire add up their rows",
}
_ESTIMATES = {"naive": "plain frequencies", "laplace": "Laplace estimates", "m": "m-estimates with m = {}"}
_MOST_CLASSES_SHOWN = 6


def format_rules(rule_set: RuleSet) -> str:
    match rule_set.form:
        case FirstHit() | Average():
            legend = [f"# {line}" for line in _legend(rule_set)]
            return "\n".join([*legend, "", *_lines_with_probabilities(rule_set)])
        case unhandled:
            assert_never(unhandled)


def _lines_with_probabilities(rule_set: RuleSet) -> list[str]:
    header = rule_set.header
    starts = [*(f"if {format_body(body, header)} then" for body in rule_set.bodies), "else"]
    lines = []
    for index, code in enumerate(rule_set.heads):
        head = f"{quote(header.class_attribute.name)} = {quote(header.classes[code])}"
        lines.append(f"{index + 1}. {starts[index]} {head}  [{format_counts(rule_set, index)}]")
    return lines


def format_body(body: Body, header: Header) -> str:
    return " and ".join(format_condition(condition, header) for condition in tightest(body)) or "true"


def format_condition(condition: Condition, header: Header) -> str:
    test = f"{quote(condition.attribute)} {condition.operator}"
    if condition.operator in PRESENCE_OPERATORS:
        return test
    if condition.operator == "in":
        value = "{" + ", ".join(map(quote, condition.labels)) + "}"
    elif condition.labels:
        value = quote(condition.labels[0])
    else:
        value = format_value(condition.threshold, header[condition.attribute])
    return f"{test} {value} (or missing)" if condition.or_missing else f"{test} {value}"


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


def format_weight(weight: float) -> str:
    return f"{weight:.0f}" if weight >= 1e6 else f"{weight:.6g}"


def format_value(value: float, attribute: Attribute) -> str:
    """A table's cell or a threshold, in the shortest text that reads back as exactly that value."""
    if math.isnan(value):
        return "?"
    if not attribute.is_ordered:
        return quote(attribute.labels[int(value)])
    if attribute.kind == "date" and float(value).is_integer():
        try:
            moment = EPOCH + timedelta(milliseconds=int(value))
        except OverflowError:
            pass
        else:
            precision = "milliseconds" if moment.microsecond else "seconds"
            return moment.isoformat(timespec=precision).removesuffix("T00:00:00")
    return repr(float(value)).removesuffix(".0")


def quote(text: str) -> str:
    """Quote a name or label that could be taken for syntax, and escape what a terminal would act on."""
    if re.fullmatch(BARE_WORD, text) and text.isprintable() and text.lower() not in KEYWORDS and text != "?":
        return text
    return (
        "'" + "".join(ESCAPES.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in text) + "'"
    )


def _legend(rule_set: RuleSet) -> list[str]:
    estimate = rule_set.estimate
    is_list = rule_set.is_list
    counted = "reach a rule and fit it" if is_list else "fit a rule (for 'else', that fit none)"
    method = _ESTIMATES[estimate.name].format(estimate_name(estimate)[2:])
    missing_can_pass = any(condition.passes_missing for body in rule_set.bodies for condition in body)
    exception = " but 'is missing' and those marked '(or missing)'" if missing_can_pass else ""
    return [
        f"{HEADINGS[rule_set.vote]}. If none {'does' if is_list else 'fires'}, the 'else' rule decides.",
        f"A missing value fails every condition{exception}.",
        f"[class: rows (probability)] counts, by weight, the training rows that {counted}.",
        f"Probabilities are {method}{', shrunk towards those of shorter rules' * estimate.shrinkage}.",
    ]
