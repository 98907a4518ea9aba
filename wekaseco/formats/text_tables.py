"""Tables of text, for the terminal."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class TextTable:
    """Formatted cells under a title. The first `left` columns hold words, and the others numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1
    note: str = ""


def figure(value: float | None, decimals: int) -> str:
    """A number for a table; a dash if it is undefined."""
    return "-" if value is None or value != value else f"{value:.{decimals}f}"


def as_plain(table: TextTable) -> str:
    rows = [[_printable(cell) for cell in row] for row in [table.header, *table.rows]]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            c + gap if at < table.left else gap + c for at, (c, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    body = [lines[0], "  ".join("-" * width for width in widths), *lines[1:]] if table.rows else []
    return "\n".join([f"=== {_printable(table.title)} ===", "", *body, *table.note.splitlines()])


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
