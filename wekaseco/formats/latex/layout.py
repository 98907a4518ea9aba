"""Fitting a table to the pages of LaTeX's `article` class: the size of its type, and the parts that it is cut into."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from wekaseco.formats.latex.text import tightened, width, wrapped
from wekaseco.formats.text_tables import TextTable

GAP = 0.8  # em, between columns
_LEAST_NAME_ROOM = 22  # em, shared by the columns of words
_LEAST_HEADING_ROOM = 7  # em, above a column of numbers
_WIDEST_WORD = 10  # em; a wider one in a heading is broken
_LEAST_LINES = 5

Lines = Sequence[str]


class Size(NamedTuple):
    """What a page holds in this type, at 10, 11 or 12 pt alike: its `width` in em, and its `lines` below a caption."""

    command: str
    width: float
    lines: int


_SIZES = (Size("small", 35.5, 34), Size("footnotesize", 38.8, 39), Size("scriptsize", 42.2, 50))


class Part(NamedTuple):
    """What one float holds, with each cell broken into lines. The header is the first row."""

    size: Size
    rows: Sequence[Sequence[Lines]]


def parts_of(table: TextTable) -> list[Part]:
    """As few as can be, in the largest type that needs no more. Each repeats the header and the rows' names."""
    return min((_parts(table, size) for size in _SIZES), key=len)


def _parts(table: TextTable, size: Size) -> list[Part]:
    if not table.rows:
        return [Part(size, ())]
    columns = _wrapped_columns(table, size)
    names = max(table.left, 1)
    widths = [_column_width(column) + GAP for column in columns]
    note_lines = sum(len(wrapped(line, size.width)) for line in table.note.splitlines())
    parts = []
    for chosen in _even_runs(widths[names:], size.width + GAP - sum(widths[:names])):
        header, *rows = zip(*columns[:names], *columns[names:][chosen], strict=True)
        room = max(size.lines - _height(header) - note_lines, _LEAST_LINES)
        parts += [Part(size, [header, *rows[run]]) for run in _even_runs(list(map(_height, rows)), room)]
    return parts


def _wrapped_columns(table: TextTable, size: Size) -> list[list[Lines]]:
    columns = list(zip(table.header, *table.rows, strict=True))
    numbers = []
    for heading, *cells in columns[table.left :]:
        lines: list[Lines] = [[cell] for cell in cells]
        longest_word = min(max(map(width, heading.split()), default=0), _WIDEST_WORD)
        numbers.append(
            [wrapped(heading, max(_column_width(lines), _LEAST_HEADING_ROOM, longest_word)), *lines]
        )
    spare = size.width - sum(_column_width(column) + GAP for column in numbers) - GAP * table.left
    room = max(spare / max(table.left, 1), _LEAST_NAME_ROOM / max(table.left, 2))
    words: list[list[Lines]] = [[wrapped(cell, room) for cell in column] for column in columns[: table.left]]
    return words + numbers


def _column_width(column: Sequence[Lines]) -> float:
    return max(width(tightened(line)) for cell in column for line in cell)


def _height(row: Sequence[Lines]) -> int:
    return max(map(len, row))


def _even_runs(sizes: Sequence[float], room: float) -> list[slice]:
    """The fewest runs that each fit the room, and where that can be, of about equal length."""
    full = _runs(sizes, room)
    length = max(math.ceil(len(sizes) / len(full)), 1)
    even = [slice(start, start + length) for start in range(0, len(sizes), length)]
    return even if even and all(sum(sizes[run]) <= room for run in even) else full


def _runs(sizes: Sequence[float], room: float) -> list[slice]:
    starts = [0]
    for at in range(1, len(sizes)):
        if sum(sizes[starts[-1] : at + 1]) > room:
            starts.append(at)
    return [slice(start, stop) for start, stop in zip_longest(starts, starts[1:])]
