"""A short cut for columns that hold nothing but plain numbers, as most large files do."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats

# Some rows of one column. Cells are joined by line ends, which saves memory, unless one of them holds any.
Run = str | tuple[str, ...]

_NUMBER_BYTES = b"0123456789+-.eE\n"
_MISSING = ("?", "NA")
MAY_LOSE_DIGITS = 1e15
_LEADING_ZERO = re.compile(r"\n0[0-9]++\n")
_SURELY_DECIMAL = re.compile(r"\n[-+]?0\.|\.(?![0-9]{3}\n)")  # 1.234 may be a thousand and more


class PlainColumn(NamedTuple):
    numbers: Floats
    possible_marks: set[str]
    missing: tuple[str, ...]  # the spellings met


def packed(cells: tuple[str, ...]) -> Run:
    joined = "\n".join(cells)
    return joined if joined.count("\n") == len(cells) - 1 else cells


def unpacked(run: Run) -> Iterable[str]:
    return run.split("\n") if isinstance(run, str) else run


def plain_column(runs: list[Run]) -> PlainColumn | None:
    """The column's numbers, or None if any cell needs the closer look of `TextColumn`."""
    parts = []
    has_point = False
    is_decimal = False
    missing: set[str] = set()
    for run in runs:
        if not isinstance(run, str) or not run.isascii():
            return None
        text = f"\n{run}\n"
        for spelling in _MISSING:
            if f"\n{spelling}\n" in text:
                missing.add(spelling)
                text = _with_gaps(text, spelling, "")
        if text.encode().translate(None, _NUMBER_BYTES) or _LEADING_ZERO.search(text):
            return None
        try:
            parts.append(np.fromiter(map(float, _with_gaps(text, "", "nan").split()), np.float64))
        except ValueError:
            return None
        has_point = has_point or "." in text
        is_decimal = is_decimal or bool(_SURELY_DECIMAL.search(text))
    if has_point != is_decimal or all(np.isnan(part).all() for part in parts):
        return None
    numbers = np.concatenate(parts)
    if (np.abs(numbers) >= MAY_LOSE_DIGITS).any():
        return None
    return PlainColumn(numbers, {"."} if has_point else {".", ","}, tuple(sorted(missing)))


def _with_gaps(text: str, old: str, new: str) -> str:
    # Twice, as neighbouring cells share a line end.
    old = f"\n{old}\n"
    new = f"\n{new}\n"
    return text.replace(old, new).replace(old, new) if old in text else text
