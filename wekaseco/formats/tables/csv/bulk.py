"""The rows of a large CSV file, split by Arrow. It declines any file that `Layout.rows` would read in another way."""

import csv
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes
from wekaseco.formats.tables.csv.columns import WrittenColumn
from wekaseco.formats.tables.csv.layout import Layout
from wekaseco.formats.tables.csv.totals import TOTAL
from wekaseco.formats.tables.text.plain import PlainColumn, may_be_plain, plain_column
from wekaseco.formats.tables.text.plain_dates import plain_dates

_NEWLINE, _RETURN, _QUOTE, _SPACE = b'\n\r" '
_FIRST_CELLS = 20
_BLOCK_BYTES = 2**24

Bytes = NDArray[np.uint8]


class ArrowColumn(WrittenColumn):
    """It goes by Arrow's buffers, since Arrow's own conversions import pandas."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def cells(self) -> list[str]:
        return list(self._cells.to_pylist())

    def is_blank(self) -> bool:
        return (
            not any(map(str.strip, self._cells[:_FIRST_CELLS].to_pylist()))
            and not _joined(self._cells).strip()
        )

    def plain(self) -> PlainColumn | None:
        if not may_be_plain(self._cells[:_FIRST_CELLS].to_pylist()):
            return None
        run = _joined(self._cells)
        if run.count("\n") != len(self._cells) - 1:
            return None
        return plain_column([run], _floats_in) or plain_dates([run])

    def coded(self) -> tuple[list[str], Indexes]:
        coded = self._cells.dictionary_encode()
        cells = _joined(coded.dictionary, 0).split("\0")
        return cells, _numbers(coded.indices, np.int32).astype(np.intp)


def split_in_bulk(
    layout: Layout, check_rows: Callable[[int], None]
) -> tuple[list[WrittenColumn], list[int]] | None:
    """The columns, and each row's line."""
    records = layout.records
    separator = layout.separator
    if len(layout.header) < 2 or not separator.isascii() or separator == " " or records.has_wekas_quotes:
        return None
    first_line, text = layout.text_of_rows()
    if not text.strip() or "\0" in text or _has_odd_row(text, layout):
        return None
    content = f"\n{text}\n".encode("utf-8", "surrogatepass")
    data = np.frombuffer(content, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE) if '"' in text else np.empty(0, np.intp)
    if not _are_whole_cells(data, quotes, separator) or (lines := _lines(data, quotes)) is None:
        return None
    is_padded = not records.keeps_padding and " " in text and _is_padded(data, quotes, separator)
    if is_padded and (data[quotes[::2] + 1] == _SPACE).any():
        return None
    check_rows(len(lines))
    columns = _parsed(content, separator, len(layout.header))
    if columns is None or len(columns[0]) != len(lines):
        return None
    if is_padded:
        columns = [pyarrow.compute.ascii_ltrim(column, " ") for column in columns]
    return [ArrowColumn(column) for column in columns], (lines + first_line).tolist()


def _has_odd_row(text: str, layout: Layout) -> bool:
    """One that may be blank, hold totals or repeat the header."""
    separator = re.escape(layout.separator)
    blank = rf'(?:[^\S\r\n]|["{separator}])++(?![^\r\n])'
    total = rf'"?(?i:{TOTAL.pattern})"?{separator}'.replace(r"\s*", r"[^\S\n]*")
    starts = [blank, total]
    if not layout.options.no_header:
        names = (re.escape(name).replace('"', '"+') for name in layout.header[:2])
        starts.append(separator.join(rf' *"?{name}"?' for name in names))
    return bool(re.search(rf"\n(?:{'|'.join(starts)})", "\n" + text))


def _are_whole_cells(data: Bytes, quotes: Indexes, separator: str) -> bool:
    """Whether each quote begins or ends a cell, or is one of two within it. Arrow would let others pass."""
    is_border = np.zeros(256, dtype=bool)
    is_border[[_NEWLINE, _RETURN, _QUOTE, ord(separator)]] = True
    if len(quotes) % 2:
        return False
    return bool(is_border[data[quotes[::2] - 1]].all() and is_border[data[quotes[1::2] + 1]].all())


def _lines(data: Bytes, quotes: Indexes) -> Indexes | None:
    """The line on which each row begins, from 0. None if a return alone ends a line, or if a row is very long."""
    line_ends = np.flatnonzero(data == _NEWLINE)
    follows_return = data[line_ends - 1] == _RETURN
    if np.count_nonzero(data == _RETURN) != np.count_nonzero(follows_return):
        return None
    outside = np.flatnonzero(_are_outside(line_ends, quotes))
    lengths = np.diff(line_ends[outside]) - 1 - follows_return[outside[1:]]
    return outside[:-1][lengths > 0] if lengths.max() < csv.field_size_limit() else None


def _is_padded(data: Bytes, quotes: Indexes, separator: str) -> bool:
    """Whether a cell without quotes begins with a space."""
    spaces = np.flatnonzero(data == _SPACE)
    before = data[spaces - 1]
    return bool(_are_outside(spaces[(before == ord(separator)) | (before == _NEWLINE)], quotes).any())


def _are_outside(places: Indexes, quotes: Indexes) -> NDArray[np.bool_]:
    return np.asarray(np.searchsorted(quotes, places) % 2 == 0)


def _parsed(content: bytes, separator: str, width: int) -> list[Any] | None:
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    return [column.combine_chunks() for column in table.columns]


def _floats_in(lines: str) -> Floats:
    """Arrow's error is a ValueError too."""
    table = pyarrow.csv.read_csv(
        pa.BufferReader(lines.encode()),
        pyarrow.csv.ReadOptions(column_names=["x"], use_threads=False),
        convert_options=pyarrow.csv.ConvertOptions(column_types={"x": pa.float64()}, null_values=[]),
    )
    return np.concatenate([_numbers(chunk, np.float64) for chunk in table.column(0).chunks])


def _numbers(array: Any, kind: type[Any], extra: int = 0) -> NDArray[Any]:
    """An array's values, or with one extra the places where its texts begin and end."""
    return np.frombuffer(array.buffers()[1], kind)[array.offset :][: len(array) + extra]


def _joined(cells: Any, joint: int = _NEWLINE) -> str:
    offsets = _numbers(cells, np.int64, extra=1)
    data = np.frombuffer(cells.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
    return np.insert(data, offsets[1:-1] - offsets[0], joint).tobytes().decode()
