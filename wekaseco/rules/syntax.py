"""Names, values and conditions as they are printed, in the syntax that is read back."""

import math
import re
import sys
from datetime import datetime, timedelta

from wekaseco.data import Attribute, Header
from wekaseco.rules.conditions import PRESENCE_OPERATORS, Body, Condition, tightest

KEYWORDS = frozenset({"if", "and", "then", "else", "in", "true"})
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
