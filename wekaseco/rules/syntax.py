"""Names, values and conditions as they are printed, in the syntax that is read back."""

import math
import re
import sys
from datetime import datetime, timedelta

from wekaseco.data import Attribute, Header
from wekaseco.rules.conditions import (
    EXACT_DATES,
    PRESENCE_OPERATORS,
    Body,
    Condition,
    Operator,
    ordered_run,
    tightest,
)

KEYWORDS = frozenset({"if", "and", "then", "else", "in", "true"})
EPOCH = datetime(1970, 1, 1)
ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
BARE_WORD = r"""[^\s'"#\[\]{},=<>!\\]+"""

# The same test of the neighbouring double, and the way to that.
_OF_NEIGHBOUR = {"<": ("<=", -math.inf), ">=": (">", -math.inf), "<=": ("<", math.inf), ">": (">=", math.inf)}


def format_body(body: Body, header: Header) -> str:
    return " and ".join(format_condition(condition, header) for condition in tightest(body)) or "true"


def format_condition(condition: Condition, header: Header) -> str:
    operator, threshold = written_test(condition, header[condition.attribute])
    test = f"{quote(condition.attribute)} {operator}"
    if operator in PRESENCE_OPERATORS:
        return test
    attribute = header[condition.attribute]
    run = ordered_run(condition, attribute)
    if run and len(run) > 1 and (run.start == 0 or run.stop == len(attribute.labels)):
        sign, code = (">=", run.start) if run.stop == len(attribute.labels) else ("<=", run[-1])
        test = f"{quote(condition.attribute)} {sign}"
        value = quote(attribute.labels[code])
    elif condition.operator == "in":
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
    if attribute.kind != "date":
        # The others would read back as another condition, though an equal one, which only limits make worthwhile.
        is_shortened = condition.operator == ">=" or attribute.notation.limits
        return shortest(condition.operator, threshold) if is_shortened else (condition.operator, threshold)
    is_strict = condition.operator == ">=" and _follows_a_second(threshold)
    return (">", threshold - 1) if is_strict else (condition.operator, threshold)


def _follows_a_second(moment: float) -> bool:
    return abs(moment) < EXACT_DATES and (moment - 1) % 1000 == 0


def upper_bound(high: float, attribute: Attribute) -> tuple[Operator, float]:
    """The test for the values below this one, as a person would write it."""
    if attribute.kind == "date":
        return ("<=", high - 1) if _follows_a_second(high) else ("<", high)
    operator, threshold = shortest("<", high)
    return "<" if operator == "<" else "<=", threshold


def shortest(operator: str, threshold: float) -> tuple[str, float]:
    """The same comparison, of the neighbouring double if only that is a short decimal."""
    if operator not in _OF_NEIGHBOUR:
        return operator, threshold
    twin, direction = _OF_NEIGHBOUR[operator]
    neighbour = math.nextafter(threshold, direction)
    is_shorter = math.isfinite(neighbour) and _is_short(neighbour) and not _is_short(threshold)
    return (twin, neighbour) if is_shorter else (operator, threshold)


def _is_short(number: float) -> bool:
    return float(f"{number:.12g}") == number and not 0 < abs(number) < sys.float_info.min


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


def format_cell(value: float, attribute: Attribute) -> str:
    """A row's value for a reader. One beyond a laboratory's limit is shown so."""
    if math.isnan(value):
        return "missing"
    for operator in ("<=", ">=") if attribute.notation.limits else ():
        sign, limit = shortest(operator, value)
        if sign != operator:
            return sign + format_value(limit, attribute)
    return format_value(value, attribute)


def quote(text: str) -> str:
    """Quote a name or label that could be taken for syntax, and escape what a terminal would act on."""
    if re.fullmatch(BARE_WORD, text) and text.isprintable() and text.lower() not in KEYWORDS and text != "?":
        return text
    return (
        "'" + "".join(ESCAPES.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in text) + "'"
    )
