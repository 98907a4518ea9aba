"""Rows under the names that are no data: a survey's questions and import ids, or units."""

import re
from collections.abc import Iterable

from wekaseco.data.labels import NO_VALUES, label_key
from wekaseco.formats.tables.csv.shapes import Rows
from wekaseco.formats.tables.text.values import looks_like_date, to_measurement

_IMPORT_ID = re.compile(r'\s*\{\s*"ImportId"')  # Qualtrics'
_RESPONSE = re.compile("(?:open-ended )?response")  # SurveyMonkey's
_LEAST_WORDS = 4  # of a question
_MOST_SUBHEADERS = 3
_LEAST_ROWS = 12  # below, to tell what a column's cells are like
_LEAST_REPEATS = 3  # of a label on average, in a column whose labels are all known


def subheader_count(below: Rows, is_told: bool, is_scored: bool, codes: Iterable[str]) -> int:
    """If the user `is_told` where the names are, only import ids count. A row of dashes is that of the units of
    columns that have none, but where the file `is_scored`, it may be a case that wants its answer. So is a row
    with one of the user's `codes` for no value."""
    for count, cells in enumerate(below[:_MOST_SUBHEADERS], 1):
        if any(map(_IMPORT_ID.match, cells)):
            return count
    if is_told or len(below) < _LEAST_ROWS + _MOST_SUBHEADERS:
        return 0
    count = int(not is_scored and set(map(str.strip, below[0])) <= {"-", ""})
    coded = set(_keys(list(codes)))
    while (
        count < _MOST_SUBHEADERS
        and coded.isdisjoint(_keys(below[count]))
        and _is_foreign(below[count], below[_MOST_SUBHEADERS:])
    ):
        count += 1
    return count


def _keys(cells: list[str]) -> list[str]:
    keys = (label_key(cell, ignores_case=True) for cell in cells)
    return [key for key in keys if key not in NO_VALUES]


def _is_value(key: str) -> bool:
    return looks_like_date(key) or any(to_measurement(key, mark) is not None for mark in ".,")


def _is_foreign(cells: list[str], rows: Rows) -> bool:
    """No cell is like any of its column, and most could not be. A row of one word, such as refused, is data."""
    keys = _keys(cells)
    if any(map(_is_value, keys)) and not any(map(_RESPONSE.fullmatch, keys)):  # as in most files
        return False
    columns = (_keys([row[at] for row in rows if at < len(row)]) for at in range(len(cells)))
    pairs = [(key, column) for cell, column in zip(cells, columns, strict=True) for key in _keys([cell])]
    if any(_RESPONSE.fullmatch(key) and key not in column for key, column in pairs):
        # A column of ticks has its answer for a heading.
        pairs = [(key, column) for key, column in pairs if set(column) != {key}]
    if any(_is_value(key) or key in column for key, column in pairs):
        return False
    misfits = [key for key, column in pairs if column and _is_misfit(key, column)]
    is_varied = len(set(misfits)) > 1 or any(map(_RESPONSE.fullmatch, misfits))
    return is_varied and 2 * len(misfits) >= len(pairs)


def _is_misfit(key: str, column: list[str]) -> bool:
    """A word above numbers, or a question above a few answers. A short label may just be a rare one."""
    is_question = (
        key.endswith(("?", ":")) or len(key.split()) >= _LEAST_WORDS or bool(_RESPONSE.fullmatch(key))
    )
    return all(map(_is_value, column)) or (is_question and len(column) >= _LEAST_REPEATS * len(set(column)))
