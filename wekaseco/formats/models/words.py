"""What the texts of a model have in common: classes, figures, notes, and the words for each form."""

import math
from collections.abc import Iterable
from operator import truediv
from typing import NamedTuple, assert_never

from wekaseco.data import Header
from wekaseco.formats.models.amount_text import effect_text
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.syntax import format_body, quote

CLASS_WEIGHTS = "Predicted probabilities are weighted by class:"
GIVEN = "Probabilities are those of the model that these rules were converted from."
UNCOUNTED = "The model came without its training counts; to have them, import it with its training data."
RELATIVE_WEIGHTS = "Row weights are relative: they are scaled to average 1."


class FormWords(NamedTuple):
    """`reach` says what a row must do to be counted for a rule."""

    name: str
    last_rule: str
    reach: str


def form_words(rule_set: RuleSet) -> FormWords:
    match rule_set:
        case DecisionList():
            return FormWords("list", "else", "reach the rule and fit it")
        case BestRule() | Average():
            return FormWords("set", "else", "fit the rule")
        case Card() | NumberCard():
            return FormWords("scorecard", "start", "fit the line")
        case _:
            assert_never(rule_set)


def format_class(header: Header, code: int) -> str:
    return f"{quote(header.class_attribute.name)} = {quote(header.classes[code])}"


def signed(points: float) -> str:
    return f"{points:+.0f}" if points else "0"


def arithmetic_of(card: Card | NumberCard) -> Arithmetic | None:
    """None where users see the points themselves."""
    match card:
        case Card():
            return None
        case NumberCard():
            return card.arithmetic
        case _:
            assert_never(card)


def points_text(points: int, arithmetic: Arithmetic | None, is_rough: bool = False) -> str:
    """The points of a card of classes; or the amount or the factor for which they stand."""
    return signed(points) if arithmetic is None else effect_text(arithmetic, points, is_rough)


def span_text(span: Iterable[int], arithmetic: Arithmetic | None) -> str:
    return " to ".join(points_text(points, arithmetic, is_rough=True) for points in span)


def format_places(places: range) -> str:
    """The printed number of a rule, or of several in a row."""
    return f"{places.start + 1}-{places.stop}" if len(places) > 1 else str(places.stop)


def format_weight(weight: float) -> str:
    if math.isnan(weight):
        return "-"
    return f"{weight:.0f}" if weight >= 1e6 else f"{weight:.6g}"


def format_percent(share: float) -> str:
    """A tiny share keeps two digits."""
    return f"{share:.1%}" if not 0 < share < 0.01 else f"{share:.{-math.floor(math.log10(share)) - 1}%}"


def missing_values_note(rule_set: RuleSet) -> str:
    missing_can_pass = any(condition.passes_missing for body in rule_set.bodies for condition in body)
    exception = " but 'is missing' and those marked '(or missing)'" if missing_can_pass else ""
    return f"A missing value fails every condition{exception}."


def policy_notes(rule_set: RuleSet) -> list[str]:
    if not rule_set.policy:
        return []
    note = "A rule marked 'always' is policy: its outcome holds whatever the probabilities say."
    match rule_set:
        case DecisionList():
            return [note]
        case BestRule() | Average() | Card() | NumberCard():
            return [f"{note} The first that fires decides."]
        case _:
            assert_never(rule_set)


def weights_notes(rule_set: RuleSet) -> list[str]:
    relative = [RELATIVE_WEIGHTS] * rule_set.relative_weights
    return [*relative, *_witnesses_note(rule_set), *_class_weights_note(rule_set)]


def _witnesses_note(rule_set: RuleSet) -> list[str]:
    if not rule_set.witness_weights:
        return []
    witnesses = sum(map(truediv, rule_set.class_counts, rule_set.witness_weights))
    return [
        f"Given their weights or groups, the training rows are as much evidence as {witnesses:,.0f} independent ones."
    ]


def _class_weights_note(rule_set: RuleSet) -> list[str]:
    """To the last digit, since it is read back."""
    if not rule_set.class_weights:
        return []
    weights = zip(rule_set.header.classes, rule_set.class_weights, strict=True)
    listed = ", ".join(
        f"{quote(label)} = {weight!r}".removesuffix(".0") for label, weight in weights if weight != 1
    )
    return [
        f"{CLASS_WEIGHTS} {listed}",
        "So they overstate a heavier class, which is then predicted sooner. Rows and rates are real ones.",
    ]


def rule_texts(rule_set: RuleSet) -> list[str]:
    bodies = (format_body(body, rule_set.header) for body in rule_set.bodies)
    return [*bodies, form_words(rule_set).last_rule]


def rule_points(rule_set: RuleSet) -> list[float | None]:
    """As users see them; so for a number, the amounts or the factors."""
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return [None] * len(rule_set.rules)
        case Card(terms=terms, starts=starts, sign=sign):
            return [*(sign * term.points for term in terms), sign * round(starts[rule_set.outcomes[-1]] or 0)]
        case NumberCard(terms=terms, start=start, arithmetic=arithmetic):
            return [*(arithmetic.value(term.points) for term in terms), arithmetic.value(start)]
        case _:
            assert_never(rule_set)
