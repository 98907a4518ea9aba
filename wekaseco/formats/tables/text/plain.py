"""A short cut for columns that hold nothing but plain numbers, as most large files do."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats

# Some rows of one column. Cells are joined by line ends, which saves memory, unless one of them holds any.
Run = str | tuple[str, ...]

_NUMBER_BYTES = b"0123456789+-.,eE\n"
MISSING_WORDS = ("?", "NA", "NaN", "nan", "NaT", "NULL", "null", "N/A", "#N/A")
MAY_LOSE_DIGITS = 1e15
_LEADING_ZERO = re.compile(r"\n0[0-9]++\n")
SURELY_DECIMAL = re.compile(r"\n[-+]?0\.|\.(?![0-9]{3}\n)")  # 1.234 may be a thousand and more


class PlainColumn(NamedTuple):
    """Numbers, or else dates if no decimal mark is possible."""

    numbers: Floats
    possible_marks: set[str]
    missing: tuple[str, ...]  # the spellings met
    date_pattern: str | None = None  # unless the year comes first


def packed(cells: tuple[str, ...]) -> Run:
    joined = "\n".join(cells)
    return joined if joined.count("\n") == len(cells) - 1 else cells


def unpacked(run: Run) -> Iterable[str]:
    return run.split("\n") if isinstance(run, str) else run


def plain_column(runs: list[Run]) -> PlainColumn | None:
    """The column's numbers, or None if any cell needs the closer look of `TextColumn`."""
    parts = []
    marks: set[str] = set()
    is_decimal = False
    missing: set[str] = set()
    for run in runs:
        if not isinstance(run, str) or not run.isascii():
            return None
        text = f"\n{run}\n"
        if letters := _letters(text):
            text, met = without_missing(text, letters)
            missing |= met
        if (letters and _letters(text)) or _LEADING_ZERO.search(text):
            return None
        marks.update(mark for mark in ".," if mark in text)
        text = text.replace(",", ".")
        try:
            parts.append(np.fromiter(map(float, _with_gaps(text, "", "nan").split()), np.float64))
        except ValueError:
            return None
        is_decimal = is_decimal or (bool(marks) and bool(SURELY_DECIMAL.search(text)))
    return as_plain(np.concatenate(parts), marks, missing) if parts and len(marks) == is_decimal else None


def as_plain(numbers: Floats, marks: set[str], missing: set[str]) -> PlainColumn | None:
    """`marks` has the decimal mark, if the cells show one."""
    if not np.fmax.reduce(np.abs(numbers)) < MAY_LOSE_DIGITS:  # or all are missing
        return None
    return PlainColumn(numbers, marks or {".", ","}, tuple(sorted(missing)))


def without_missing(text: str, letters: str) -> tuple[str, set[str]]:
    """Cells between line ends, with the usual words for no value blanked; and those words. Only such are looked
    for as stand in `letters`, which is the text or what is left of it without its numbers."""
    met = {word for word in MISSING_WORDS if word[0] in letters and word in letters and f"\n{word}\n" in text}
    for word in met:
        text = _with_gaps(text, word, "")
    return text, met


def _letters(text: str) -> str:
    return text.encode().translate(None, _NUMBER_BYTES).decode()


def _with_gaps(text: str, old: str, new: str) -> str:
    # Twice, as neighbouring cells share a line end.
    old = f"\n{old}\n"
    new = f"\n{new}\n"
    return text.replace(old, new).replace(old, new) if old in text else text
