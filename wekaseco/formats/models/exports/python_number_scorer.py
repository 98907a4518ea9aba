"""A scorecard for a number, exported by wekaseco. Call predict(row), predict_rate(row) or reasons(row)."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from wekaseco.formats.models.exports.python_scorer import SPECIAL_CODES, _cell, _fires, _read

# The model begins.
MULTIPLIES = False
START = 0.0
PLACES = 0
EXPOSURE: str | None = None
TESTED: tuple[str, ...] = ()
RULES: list[Any] = []
SLOPES: list[Any] = []
LOOKUPS: list[Any] = []
REASONS: tuple[dict[str, Any], ...] = ()
# The model ends.


def predict(row: Mapping[str, Any]) -> float | None:
    """The number. With an EXPOSURE it is the expected count, or None if the row's is blank."""
    rate = predict_rate(row)
    if EXPOSURE is None:
        return rate
    exposure: Any = _read(_cell(row, EXPOSURE), EXPOSURE)
    if exposure is None:
        return None
    if not 0 <= exposure < math.inf:
        raise ValueError(f"column {EXPOSURE!r} holds {exposure!r}: give a finite number of 0 or more")
    return rate * exposure


def predict_rate(row: Mapping[str, Any]) -> float:
    """The number for one unit of exposure. The row needs no column for that."""
    return _rate(_values(row))


def reasons(row: Mapping[str, Any], count: int = 3) -> list[str]:
    """The codes of the columns that move the number most, either way, from where a typical value would put it."""
    values = _values(row)
    rate = _rate(values)
    for tier in REASONS:
        moves = {code: _move(rate, _rate({**values, **typical})) for code, typical in tier.items()}
        if found := [code for code in sorted(moves, key=lambda code: -moves[code]) if moves[code]]:
            return found[:count]
    return []


def _values(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _read(_cell(row, name), name) for name in TESTED}


def _move(rate: float, other: float) -> float:
    return abs(round(math.log(rate / other), 9) if MULTIPLIES else round(rate - other, PLACES))


def _rate(values: dict[str, Any]) -> float:
    """A sum is rounded, so that 0.1 + 0.2 - 0.3 is 0."""
    effects = [START, *_effects(values)]
    return math.prod(effects) if MULTIPLIES else round(math.fsum(effects), PLACES) + 0.0


def _effects(values: dict[str, Any]) -> list[float]:
    """The row's amounts or factors."""
    effects = [effect for conditions, effect in RULES if _fires(values, conditions)]
    for name, each, blank, centre, edges in SLOPES:
        if values[name] is None:
            effects.append(blank)
        elif values[name] not in SPECIAL_CODES.get(name, ()):
            units = bisect_right(edges, values[name]) - centre
            effects.append(each**units if MULTIPLIES else each * units)
    return effects + [entries[values[name]] for name, entries in LOOKUPS if values[name] in entries]
