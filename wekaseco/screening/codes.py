"""Numbers that are likely codes, and no amounts."""

import re
from collections.abc import Collection

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.labels import number_text
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_LEAST_VALUES = 5  # beside the codes
_MOST_CODES = 4  # at one end
_LEAST_ROWS = 3  # with one code
_GAP = 0.25  # between a code and the other values, as a share of the span of most of those
_MOST_ZEROS = 0.4
_SAMPLED_ROWS = 50_000
_MOST_COLUMNS = 1_000

_SENTINEL = re.compile(r"-?(?:9+[6-9]|77+|88+|9+\.9+)|-?9|-10+")
_CODE_NAME = re.compile(r"(?:^|[\W_])(?:zip|zipcode|postcode|code|cd|id)$", re.IGNORECASE)


def are_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.floor(values)).all())


def likely_codes(distinct: Floats, counts: np.ndarray) -> list[float]:
    """Of a column's sorted values, those at either end that stand for something else, such as -999 for "unknown"."""
    codes: list[float] = []
    negative = distinct[distinct < 0]
    are_few_negative = 0 < len(negative) <= _MOST_CODES and len(distinct) >= 4 * len(negative) + _LEAST_VALUES
    if are_few_negative and are_whole(negative) and not _is_tail(len(negative), distinct, counts):
        codes = negative.tolist()
    rest = slice(len(codes), None)
    codes += _standing_off(distinct[rest], counts[rest])
    return codes + _standing_off(distinct[rest][::-1], counts[rest][::-1])[::-1]


def warn_of_codes(table: Table, tested: Collection[str]) -> None:
    """A 0 counts only in a column that the rules test, and only if it is rare, since so many amounts are mostly 0."""
    if table.header.has_numbers and (text := target_codes_text(table)):
        warn(f"{table.source}: {text}")
    for attribute, column in map(table.column, table.header.in_role("input")[:_MOST_COLUMNS]):
        if attribute.kind != "numeric" or attribute.usage.special:
            continue
        values = np.sort(column[:: 1 + len(column) // _SAMPLED_ROWS])
        values = values[~np.isnan(values)]
        if not len(values):
            continue
        may_be_zero = attribute.name in tested and 0 < np.mean(values == 0) < _MOST_ZEROS
        if values[0] < 0 or may_be_zero or _SENTINEL.fullmatch(number_text(values.item(-1))):
            firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
            codes = likely_codes(values[firsts], np.diff(firsts, append=len(values)))
            if texts := [number_text(code) for code in codes if code or may_be_zero]:
                option = for_shell(f"{attribute.name}={','.join(texts)}")
                warn(
                    f"{table.source}: in {attribute.name!r}, {', '.join(texts)} stand{'s' * (len(texts) == 1)} off "
                    f"from the other numbers; for codes, give --special {option}, or --missing if they mean no value"
                )


def target_codes_text(table: Table) -> str | None:
    """Of a number to predict, whose 0 is always taken for an amount."""
    values = table.number_target.values
    codes = likely_codes(*np.unique(values[~np.isnan(values)], return_counts=True))
    if not (texts := [number_text(code) for code in codes if code]):
        return None
    name = table.header.class_attribute.name
    option = for_shell(f"{name}={','.join(texts)}")
    remedy = f"if that means no value, give --missing {option}"
    return f"{name!r} has {', '.join(texts)} apart from its other numbers; {remedy}"


def _is_tail(number: int, distinct: Floats, counts: np.ndarray) -> bool:
    """Whether so many lowest values are too few to tell, or only continue the others without a step."""
    first = counts[number]
    is_smooth = (
        first <= 3 * (counts[number - 1] + _LEAST_ROWS) and counts[:number].max() <= 2 * first + _LEAST_ROWS
    )
    return bool(
        counts[:number].mean() < _LEAST_ROWS or (is_smooth and np.diff(distinct[: number + 1]).max() <= 2)
    )


def _standing_off(distinct: Floats, counts: np.ndarray) -> list[float]:
    """The first few, if they look like codes and a gap follows them."""
    for number in range(min(_MOST_CODES, len(distinct) - _LEAST_VALUES), 0, -1):
        first = distinct[:number].tolist()
        if counts[:number].sum() < _LEAST_ROWS or not all(
            value == 0 or _SENTINEL.fullmatch(number_text(value)) for value in first
        ):
            continue
        shares = counts[number:].cumsum() / counts[number:].sum()
        span = abs(distinct[number:][np.searchsorted(shares, 0.95)] - distinct[number])
        step = np.median(np.abs(np.diff(distinct[number : number + 20])))
        if abs(distinct[number] - first[-1]) >= max(_GAP * span, 3 * step):
            return first
    return []


def may_be_labels(attribute: Attribute, distinct: Floats) -> bool:
    """Whole numbers under a name such as zip or branch_code."""
    return bool(_CODE_NAME.search(attribute.name)) and len(distinct) > 2 and are_whole(distinct)
