"""If-then rules exported by wekaseco. Call predict(row) or predict_proba(row).

A row maps column names to values. None and NaN are missing, and so are "" and "?" unless they are labels.
A missing value fails every test. A date without a time zone is in UTC.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from numbers import Real
from operator import eq, ge, le, lt, ne
from typing import Any

# The model begins.
CLASSES: tuple[str, ...] = ()
COLUMNS: dict[str, Any] = {}
AVERAGES = False
RULES: list[Any] = []
DEFAULT: tuple[float, ...] = ()
# The model ends.

_TESTS: dict[str, Any] = {"=": eq, "!=": ne, "<": lt, "<=": le, ">=": ge, "in": lambda x, among: x in among}
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)  # noqa: UP017


def predict(row: Mapping[str, Any]) -> str:
    """The most probable class; of equals, the first in CLASSES."""
    probabilities = predict_proba(row)
    return max(CLASSES, key=probabilities.__getitem__)


def predict_proba(row: Mapping[str, Any]) -> dict[str, float]:
    """Each class's probability, by label."""
    values = {name: _read(row, name) for name in COLUMNS}
    sums, total = [0.0] * len(CLASSES), 0.0
    for conditions, shares, weight in RULES:
        if all(values[name] is not None and _TESTS[test](values[name], to) for name, test, to in conditions):
            if not AVERAGES:
                return {label: shares[code] for code, label in enumerate(CLASSES)}
            sums = [sums[code] + weight * share for code, share in enumerate(shares)]
            total += weight
    return {label: sums[code] / total if total else DEFAULT[code] for code, label in enumerate(CLASSES)}


def _read(row: Mapping[str, Any], name: str) -> float | str | None:
    if name not in row:
        raise KeyError(f"the row has no column {name!r}, which a rule tests; give None if it is unknown")
    value, kind = row[name], COLUMNS[name]
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, str) and value.strip() in ("", "?"):
        return value if isinstance(kind, tuple) and value in kind else None
    try:
        if isinstance(kind, tuple):
            return _label(value, kind)
        number = _milliseconds(value) if kind == "date" else _number(value)
    except ValueError as error:
        raise ValueError(f"column {name!r} holds {value!r}: {error}") from None
    return number if number == number else None


def _label(value: Any, labels: tuple[str, ...]) -> str:
    """Text is itself. A number or a truth value must stand for just one label, as 1.0 does for "1"."""
    if isinstance(value, str):
        return value
    if str(value) in ("True", "False"):
        matches = [label for label in labels if label.lower() == str(value).lower()]
    else:
        matches = [label for label in labels if _spells(label, value)]
    if len(matches) != 1:
        raise ValueError("give the label as text")
    return matches[0]


def _spells(label: str, value: Any) -> bool:
    try:
        return bool((int(label) if label.lstrip("-").isdecimal() else float(label)) == value)
    except ValueError:
        return False


def _number(value: Any) -> float:
    if isinstance(value, (str, Real, Decimal)):
        return float(value)
    raise ValueError("give a number")


def _milliseconds(value: Any) -> float:
    if isinstance(value, str) and re.match(r"\s*\d{4}-\d\d-\d\d", value):
        value = datetime.fromisoformat(value.strip().replace("Z", "+00:00"))
    if isinstance(value, Real):
        return float(value)
    if not isinstance(value, date):
        raise ValueError("give a date, ISO text such as 2024-01-31, or a number of milliseconds since 1970")
    moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
    return (moment.replace(tzinfo=moment.tzinfo or _EPOCH.tzinfo) - _EPOCH) / timedelta(milliseconds=1)
