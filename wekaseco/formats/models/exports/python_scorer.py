"""If-then rules exported by wekaseco. Call predict(row) or predict_proba(row), and for a scorecard points(row)
and reasons(row).

A row maps column names to values. Text is read as the training file's was. None and NaN are missing, and so are
the training file's codes for that, and the words in _MISSING unless they are labels. A date without a time zone is
in UTC.
"""

from __future__ import annotations

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from functools import cache
from numbers import Real
from operator import eq, ge, gt, le, lt, ne
from typing import Any

# The model begins.
CLASSES: tuple[str, ...] = ()
TIE_ORDER: tuple[str, ...] = ()
COLUMNS: dict[str, Any] = {}
MISSING_CODES: dict[str, Any] = {}
SPECIAL_CODES: dict[str, Any] = {}
SPELLINGS: dict[str, Any] = {}
IGNORING_CASE: tuple[str, ...] = ()
DECIMAL_MARKS: dict[str, str] = {}
DATE_FORMS: dict[str, Any] = {}
AVERAGES = False
RULES: list[Any] = []
SLOPES: list[Any] = []
LOOKUPS: list[Any] = []
DEFAULT: tuple[float, ...] = ()
DOUBLING = 0.0
SIGN = 1
STARTS: dict[str, float] = {}
REASONS: dict[str, Any] = {}
POLICY_REASONS: tuple[str, ...] = ()
POLICY: list[Any] = []
CUTOFF: Any = None
COSTS: dict[str, dict[str, float]] = {}
_MISSING: tuple[str, ...] = ()
_PADDING = ""
# The model ends.


def predict(row: Mapping[str, Any]) -> str:
    """By POLICY, or else by CUTOFF, by COSTS or the most probable. Of equals, the first in TIE_ORDER."""
    label, _ = next(_firing(row, POLICY), (None, None))
    if label is not None:
        return label
    probabilities = predict_proba(row)
    if COSTS:
        return min(TIE_ORDER, key=lambda predicted: _expected_cost(probabilities, predicted))
    if CUTOFF:
        flagged, least = CUTOFF
        if probabilities[flagged] >= least:
            return flagged
        probabilities[flagged] = -1.0
    return max(TIE_ORDER, key=probabilities.__getitem__)


def _expected_cost(probabilities: dict[str, float], predicted: str) -> float:
    cost = 0.0
    for actual in TIE_ORDER:  # not sum(), whose rounding differs between versions of Python
        cost += probabilities[actual] * COSTS[actual][predicted]
    return cost


def predict_proba(row: Mapping[str, Any]) -> dict[str, float]:
    """Each class's probability, by label."""
    if STARTS:
        totals = _totals(_values(row))
        highest = max(totals.values())
        odds = {label: 2 ** ((total - highest) / DOUBLING) for label, total in totals.items()}
        all_odds = sum(odds.values())
        return {label: odds.get(label, 0.0) / all_odds for label in CLASSES}
    _, alone = next(_firing(row, POLICY), (None, None))
    if alone:
        return {label: alone[code] for code, label in enumerate(CLASSES)}
    sums = [0.0] * len(CLASSES)
    total = 0.0
    for shares, weight in _firing(row, RULES):
        if not AVERAGES:
            return {label: shares[code] for code, label in enumerate(CLASSES)}
        sums = [sums[code] + weight * share for code, share in enumerate(shares)]
        total += weight
    return {label: sums[code] / total if total else DEFAULT[code] for code, label in enumerate(CLASSES)}


def points(row: Mapping[str, Any]) -> dict[str, float]:
    """Each class's total, by label."""
    return {label: SIGN * total for label, total in _totals(_values(row)).items()}


def reasons(row: Mapping[str, Any], count: int = 3) -> list[str]:
    """The codes of the reasons for the predicted class, the strongest first."""
    values = _values(row)
    totals = _totals(values)
    for (conditions, *_), code in zip(POLICY, POLICY_REASONS):  # noqa: B905
        if _fires(values, conditions):
            return [code]
    label, sign, *tiers = REASONS[predict(row)]
    for tier in tiers:
        gains = {
            code: sign * round(_lead(totals, label) - _lead(_totals({**values, **better}), label))
            for code, better in tier.items()
        }
        if found := [code for code in sorted(gains, key=lambda code: -gains[code]) if gains[code] > 0]:
            return found[:count]
    return []


def _lead(totals: dict[str, float], label: str) -> float:
    """In points, of one class over all others together."""
    others = [total for other, total in totals.items() if other != label] or [0]
    highest = max(others)
    return (
        totals[label] - highest - DOUBLING * math.log2(sum(2 ** ((t - highest) / DOUBLING) for t in others))
    )


def _totals(values: dict[str, Any]) -> dict[str, float]:
    if not STARTS:
        raise ValueError("these rules are no scorecard, so they have no points")
    totals = dict(STARTS)
    for conditions, label, amount in RULES:
        totals[label] += amount * _fires(values, conditions)
    for name, label, each, blank, base, edges in SLOPES:
        totals[label] += base
        if values[name] is None:
            totals[label] += blank
        elif values[name] not in SPECIAL_CODES.get(name, ()):
            totals[label] += each * bisect_right(edges, values[name])
    for name, label, entries in LOOKUPS:
        totals[label] += entries.get(values[name], 0)
    return totals


def _values(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _read(_cell(row, name), name) for name in COLUMNS}


def _firing(row: Mapping[str, Any], rules: list[Any]) -> Iterator[Any]:
    values = _values(row) if rules else {}
    return (effect for conditions, *effect in rules if _fires(values, conditions))


# Reading a row, and testing it.

_TESTS: dict[str, Any] = {
    "=": eq,
    "!=": ne,
    "<": lt,
    "<=": le,
    ">=": ge,
    ">": gt,
    "in": lambda value, labels: value in labels,
    "is missing": lambda value, _: False,
    "is not missing": lambda value, _: True,
}
_TRUTHS = ({"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0"})
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)  # noqa: UP017


def _fires(values: dict[str, Any], conditions: list[Any]) -> bool:
    return all(_passes(name, values[name], *test) for name, *test in conditions)


def _passes(name: str, value: Any, operator: str, operand: Any = None, or_missing: str = "") -> bool:
    if value is None:
        return operator == "is missing" or bool(or_missing)
    if operator in ("<", "<=", ">=", ">") and value in SPECIAL_CODES.get(name, ()):
        return False
    return bool(_TESTS[operator](value, operand))


def _cell(row: Mapping[str, Any], name: str) -> Any:
    if name in row:
        return row[name]
    twins = [key for key in row.keys() if str(key).strip("\ufeff \t") == name.strip()]  # noqa: SIM118
    if len(twins) != 1:
        raise KeyError(f"the row has no column {name!r}, which the model needs; give None if it is unknown")
    return row[twins[0]]


def _read(cell: Any, name: str) -> float | str | None:
    kind = COLUMNS[name]
    codes = MISSING_CODES.get(name, ())
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return None
    if isinstance(cell, str):
        if isinstance(kind, tuple):
            by_cell, by_key = _spellings(name)
            if cell in by_cell or _key(cell, name) in by_key:
                return by_cell[cell] if cell in by_cell else by_key[_key(cell, name)]
        elif cell.strip(_PADDING).casefold() in (str(code).casefold() for code in codes):
            return None
        cell = cell.strip(_PADDING)
        if cell.casefold() in _MISSING:
            return None
    try:
        if isinstance(kind, tuple):
            value: float | str = _label(cell, kind, [code for code in codes if isinstance(code, str)])
        elif kind == "date":
            value = _milliseconds(cell, DATE_FORMS.get(name, ()))
        else:
            value = _number(cell, DECIMAL_MARKS.get(name))
    except ValueError as error:
        raise ValueError(f"column {name!r} holds {cell!r}: {error}") from None
    return None if value in codes or value != value else value


def _key(text: str, name: str) -> str:
    key = unicodedata.normalize("NFC", text.strip(_PADDING))
    return key.casefold() if name in IGNORING_CASE else key


@cache
def _spellings(name: str) -> tuple[dict[str, str | None], dict[str, str | None]]:
    """The label of each known cell, and of each key that one label alone has."""
    by_cell = {**SPELLINGS[name], **{label: label for label in COLUMNS[name]}}
    counts = Counter(_key(label, name) for label in COLUMNS[name])
    return by_cell, {
        _key(cell, name): label for cell, label in by_cell.items() if counts[_key(cell, name)] < 2
    }


def _label(cell: Any, labels: tuple[str, ...], codes: list[str]) -> str:
    """A number or a truth value must stand for just one label, as 1.0 does for "1". Other text is itself."""
    text = str(cell).lower()
    words = [label.strip().lower() for label in labels]
    is_whole = re.fullmatch(r"-?(0|[1-9]\d{0,14})([.,]00?)?", text)
    if is_whole:
        text = re.sub("[.,].*", "", text)
    matches = []
    if text in ("true", "false") or set(words) <= {"true", "false"}:
        matches = [
            labels[at] for at, word in enumerate(words) if any({text, word} <= truth for truth in _TRUTHS)
        ]
    elif is_whole or not isinstance(cell, str):
        matches = [label for label in (*labels, *codes) if _spells(label, int(text) if is_whole else cell)]
    if len(matches) == 1:
        return matches[0]
    is_new_number = is_whole and any(re.fullmatch(r"-?[\d.]+", word) for word in words)
    if matches or not (isinstance(cell, str) or is_new_number):
        raise ValueError("give the label as text, spelled as in training")
    return str(cell)


def _spells(label: str, number: Any) -> bool:
    try:
        return bool((int(label) if label.lstrip("-").isdecimal() else float(label)) == number)
    except ValueError:
        return False


def _number(cell: Any, mark: str | None) -> float:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, str) and (limit := re.fullmatch("([<>]=?|[≤≥]) *([^<>=]+)", cell)):
        number = _number(limit[2], mark)
        return math.nextafter(number, {"<": -math.inf, ">": math.inf}.get(limit[1], number))
    if not isinstance(cell, (str, Real, Decimal)):
        raise ValueError("give a number")
    if mark and type(cell).__name__ == "float32":
        return float(str(cell))
    if not isinstance(cell, str) or mark is None:
        return float(cell)
    text = re.sub(r"^\((.*)\)$", r"-\1", cell.replace("\u2212", "-"))
    text = re.sub(r"^(-?)[$€£¥\s]+|[$€£¥%\s]+$", r"\1", text)
    between_thousands = "[.'\u2019\\s]" if mark == "," else "[,'\u2019\\s]"
    groups = rf"[-+]?[1-9]\d{{0,2}}({between_thousands})(\d{{2,3}}\1)*\d{{3}}([{mark}]\d*)?"
    if grouped := re.fullmatch(groups, text):
        text = text.replace(grouped[1], "")
    if mark == "," and "." in text:  # or its neighbour 1.047 would silently be a thousand times too large
        raise ValueError("the training file had a decimal comma; write one, or give numbers instead of text")
    return float(text.replace(mark, "."))


def _milliseconds(cell: Any, forms: tuple[str, ...]) -> float:
    """A whole number can be a date such as 20240131."""
    if isinstance(cell, (str, Real)):
        text = cell if isinstance(cell, str) else str(cell).removesuffix(".0")
        for form in forms:
            if match := re.fullmatch(form, text, re.IGNORECASE):
                return _milliseconds(_moment(match.groupdict()), ())
    if isinstance(cell, str) and re.match(r"\d{4}-\d\d-\d\d", cell):
        cell = datetime.fromisoformat(cell.replace("Z", "+00:00").removesuffix(" UTC"))
    if isinstance(cell, Real):
        return float(cell)
    if not isinstance(cell, date):
        raise ValueError("give a date, ISO text such as 2024-01-31, or a number of milliseconds since 1970")
    moment = cell if isinstance(cell, datetime) else datetime(cell.year, cell.month, cell.day)
    return (moment.replace(tzinfo=moment.tzinfo or _EPOCH.tzinfo) - _EPOCH) // timedelta(milliseconds=1)


def _moment(fields: dict[str, str | None]) -> datetime:
    given = {letter: text for letter, text in fields.items() if text}
    year = int(given.get("y", 1970))
    if len(given.get("y", "")) == 2:
        earliest = date.today().year - 80
        year = earliest + (year - earliest) % 100
    name = given.get("M", "1")
    month = int(name) if name.isdecimal() else _MONTHS.index(name[:3].lower()) + 1
    hour, minute, second, millisecond = (int(given.get(letter, 0)) for letter in "HmsS")
    if "a" in given:
        hour = hour % 12 + 12 * (given["a"].upper() == "PM")
    return datetime(year, month, int(given.get("d", 1)), hour, minute, second, 1000 * millisecond)
