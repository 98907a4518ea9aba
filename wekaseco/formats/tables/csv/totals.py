"""Noticing the rows of totals that reports put among their rows."""

import re
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.support.errors import DataError, file_error, warn

TOTAL = re.compile(
    r"\s*(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|gesamtsumme|totale|totaal):?\s*", re.IGNORECASE
)
TOTAL_STARTS = ("tot", "gra", "sub", "sum", "ges")

_LEAST_SUMMED = 3  # fewer values often add up to another by chance
_ROUNDING = 0.001  # of a sum, as the values shown may be rounded


class Total(NamedTuple):
    """A row that begins with a word such as Total, which may also be an ordinary label."""

    row: int
    line: int
    word: str
    has_gaps: bool


def check_last_row(totals: list[Total], rows: int, source: str) -> None:
    """This needs no values, and so comes before its word is refused as a number or a date."""
    if totals and totals[-1].row == rows - 1 and totals[-1].has_gaps:
        raise _refusal(totals[-1:], source)


def check_sums(table: Table, totals: list[Total]) -> None:
    if not totals:
        return
    if _are_sums(table, [total.row for total in totals]):
        raise _refusal(totals, table.source)
    if len(totals) == 1 and totals[0].row == len(table) - 1:
        _, line, word, _ = totals[0]
        warn(f"{table.source}, line {line}: the last row begins with {word!r}; if it holds totals, delete it")


def _refusal(totals: list[Total], source: str) -> DataError:
    first, *others = totals
    more = f", and the {len(others)} like it" if others else ""
    return file_error(source, first.line, f"{first.word!r} begins a row of totals; delete that row{more}")


def _are_sums(table: Table, rows: list[int]) -> bool:
    """Whether each of these rows adds up, in some column, all others or those since the one before it."""
    numeric = [at for at, attribute in enumerate(table.attributes) if attribute.kind == "numeric"]
    values = table.values[:, numeric]
    others = np.delete(values, rows, axis=0)
    starts = [0, *(row + 1 for row in rows)]
    return all(
        _is_sum(values[row], values[start:row]) or _is_sum(values[row], others)
        for start, row in zip(starts, rows, strict=False)
    )


def _is_sum(row: Floats, above: Floats) -> bool:
    with np.errstate(all="ignore"):
        agrees = np.isclose(np.nansum(above, axis=0), row, rtol=_ROUNDING, atol=0)
    return bool(
        (agrees & (np.count_nonzero(np.nan_to_num(above), axis=0) >= _LEAST_SUMMED) & (row != 0)).any()
    )
