"""A short cut for columns that hold nothing but plain numbers, as most large files do."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats

# Some rows of one column. Cells are joined by line ends, which saves memory, unless one of them holds any.
Run = str | tuple[str, ...]

_NUMBER_BYTES = b"0123456789+-.,eE\n"
_MISSING = ("?", "NA", "NaN", "nan", "NaT", "NULL", "null", "N/A", "#N/A")
MAY_LOSE_DIGITS = 1e15
_LEADING_ZERO = re.compile(r"\n0[0-9]++\n")
_SURELY_DECIMAL = re.compile(r"\n[-+]?0\.|\.(?![0-9]{3}\n)")  # 1.234 may be a thousand and more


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


def floats_in(lines: str) -> Floats:
    return np.fromiter(map(float, lines.split()), np.float64)


def plain_column(runs: list[Run], parse: Callable[[str], Floats] = floats_in) -> PlainColumn | None:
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
            parts.append(parse(_with_gaps(text, "", "nan")))
        except ValueError:
            return None
        is_decimal = is_decimal or (bool(marks) and bool(_SURELY_DECIMAL.search(text)))
    if len(marks) != is_decimal or all(np.isnan(part).all() for part in parts):
        return None
    numbers = np.concatenate(parts)
    if (np.abs(numbers) >= MAY_LOSE_DIGITS).any():
        return None
    return PlainColumn(numbers, marks or {".", ","}, tuple(sorted(missing)))


def may_be_plain(cells: Iterable[str]) -> bool:
    """A quick look at a column's first cells. Dates pass too."""
    return all(not cell or cell in _MISSING or cell[0] in "0123456789+-.," for cell in cells)


def without_missing(text: str, letters: str) -> tuple[str, set[str]]:
    """Cells between line ends, with the usual words for no value blanked; and those words. Only such are looked
    for as stand in `letters`, which is the text or what is left of it without its numbers."""
    met = {word for word in _MISSING if word in letters and f"\n{word}\n" in text}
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
