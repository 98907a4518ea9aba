"""Names, values and conditions as printed text."""

import math
import re
import sys
from datetime import datetime, timedelta

from wekaseco.data import Attribute, Header
from wekaseco.rules import PRESENCE_OPERATORS, Body, Condition, RuleSet, tightest

KEYWORDS = frozenset({"if", "and", "then", "else", "in", "true"})
CLASS_WEIGHTS = "Predicted probabilities are weighted by class:"
GIVEN = "Probabilities are those of the model that these rules were converted from."
UNCOUNTED = "The model came without its training counts; to have them, import it with its training data."
RELATIVE_WEIGHTS = "Row weights are relative: they are scaled to average 1."
EPOCH = datetime(1970, 1, 1)
ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
BARE_WORD = r"""[^\s'"#\[\]{},=<>!\\]+"""

_EXACT_DATES = 2**53  # milliseconds


def format_body(body: Body, header: Header) -> str:
    return " and ".join(format_condition(condition, header) for condition in tightest(body)) or "true"


def format_condition(condition: Condition, header: Header) -> str:
    operator, threshold = written_test(condition, header[condition.attribute])
    test = f"{quote(condition.attribute)} {operator}"
    if operator in PRESENCE_OPERATORS:
        return test
    if condition.operator == "in":
        value = "{" + ", ".join(map(quote, condition.labels)) + "}"
    elif condition.labels:
        value = quote(condition.labels[0])
    else:
        value = format_value(threshold, header[condition.attribute])
    return f"{test} {value} (or missing)" if condition.or_missing else f"{test} {value}"


def written_test(condition: Condition, attribute: Attribute) -> tuple[str, float]:
    """The operator, and any threshold. `> 0.8` is stored as `>= 0.8000000000000002`, and shown as it was written."""
    if not isinstance(condition.value, float | int):
        return condition.operator, math.nan
    threshold = condition.threshold
    if attribute.kind == "date":
        below = threshold - 1
        is_strict = below % 1000 == 0 and abs(threshold) < _EXACT_DATES
    else:
        below = math.nextafter(threshold, -math.inf)
        is_strict = _is_short(below) and not _is_short(threshold)
    return (">", below) if condition.operator == ">=" and is_strict else (condition.operator, threshold)


def _is_short(number: float) -> bool:
    return float(f"{number:.12g}") == number and not 0 < abs(number) < sys.float_info.min


def format_class(header: Header, code: int) -> str:
    return f"{quote(header.class_attribute.name)} = {quote(header.classes[code])}"


def format_weight(weight: float) -> str:
    if math.isnan(weight):
        return "-"
    return f"{weight:.0f}" if weight >= 1e6 else f"{weight:.6g}"


def format_percent(share: float) -> str:
    """A tiny share keeps two digits."""
    return f"{share:.1%}" if not 0 < share < 0.01 else f"{share:.{-math.floor(math.log10(share)) - 1}%}"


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


def missing_values_note(rule_set: RuleSet) -> str:
    missing_can_pass = any(condition.passes_missing for body in rule_set.bodies for condition in body)
    exception = " but 'is missing' and those marked '(or missing)'" if missing_can_pass else ""
    return f"A missing value fails every condition{exception}."


def policy_notes(rule_set: RuleSet) -> list[str]:
    if not rule_set.policy:
        return []
    note = "A rule marked 'always' is policy: its outcome holds whatever the probabilities say."
    return [note if rule_set.is_list else f"{note} The first that fires decides."]


def weights_notes(rule_set: RuleSet) -> list[str]:
    return [*[RELATIVE_WEIGHTS] * rule_set.relative_weights, *_class_weights_note(rule_set)]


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
    return [*bodies, "else" if rule_set.points is None else "start"]


def rule_points(rule_set: RuleSet) -> list[int | None]:
    if (points := rule_set.points) is None:
        return [None] * len(rule_set.rules)
    return [*points.amounts, points.starts[rule_set.heads[-1]]]
