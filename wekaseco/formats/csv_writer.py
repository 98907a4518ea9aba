"""CSV that is safe to open in a spreadsheet."""

import math
import re
from collections.abc import Iterable
from itertools import chain

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_PLAIN_NUMBER = re.compile(r"[+-](?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


class Verbatim(str):
    """Text of our own that needs no guarding, such as the + that marks an error."""


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Floats are exact, None and NaN are empty, and text that looks like a formula follows an apostrophe."""
    return "".join((",".join(map(_cell, row)) or '""') + "\n" for row in chain([header], rows))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    text = str(value)
    if text.startswith(_FORMULA_STARTS) and not (
        isinstance(value, Verbatim) or _PLAIN_NUMBER.fullmatch(text)
    ):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
