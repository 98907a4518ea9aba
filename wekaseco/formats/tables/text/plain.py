"""Columns that hold nothing but plain numbers or dates, which need no closer look at their texts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats

# Some rows of one column. Cells are joined by line ends, which saves memory, unless one of them holds any.
Run = str | tuple[str, ...]

_MAY_LOSE_DIGITS = 1e15


class PlainColumn(NamedTuple):
    """Numbers, or else dates if no decimal mark is possible."""

    numbers: Floats
    possible_marks: set[str]
    missing: tuple[str, ...]  # the spellings met
    date_pattern: str | None = None  # unless the year comes first, or the month has a name
    needs_point: bool = False  # whether a decimal comma is possible, but would give other numbers


def keep_their_digits(numbers: Floats) -> bool:
    """Whether there are any, and none is so large that it may have been a longer whole number."""
    return len(numbers) > 0 and bool(
        max(np.fmax.reduce(numbers), -np.fmin.reduce(numbers)) < _MAY_LOSE_DIGITS
    )


def packed(cells: tuple[str, ...]) -> Run:
    joined = "\n".join(cells)
    return joined if joined.count("\n") == len(cells) - 1 else cells


def unpacked(run: Run) -> Iterable[str]:
    return run.split("\n") if isinstance(run, str) else run
