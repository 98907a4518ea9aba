"""The rows of a large CSV file, split by a kernel. It declines a file that `Layout.rows` would read otherwise."""

import csv
import re
from collections.abc import Callable
from itertools import chain, pairwise

import numpy as np

from wekaseco.data import Indexes
from wekaseco.formats.tables.csv.layout import Layout
from wekaseco.formats.tables.csv.spans import NEWLINE, QUOTE, SPACE, SPARE_BYTES, Spans
from wekaseco.formats.tables.csv.totals import TOTAL, TOTAL_STARTS
from wekaseco.support.native import (
    WORK_PER_CALL,
    Bytes,
    Int64Matrix,
    Int64s,
    Kernels,
    Struct,
    kernel,
)
from wekaseco.support.native.vectors import WORD, bit_count, bits_between, lowest_bit

KERNELS = Kernels("csv-rows")

_RETURN = ord("\r")
_LOWER_CASE = 0x20202020  # the bits that make four letters so
_LONGEST_BLANK_END = 2**18  # bytes
_LONGEST_CHARACTER = 4
_PART = 2**17  # characters, which are encoded within the processor's cache


class _Splitting(Struct):
    """It keeps its place between calls."""

    data: Bytes
    start: int
    end: int  # just after a line end
    separator: int
    width: int
    longest_row: int
    starts: Int64Matrix  # columns × rows, and then where a further cell would start
    lines: Int64s  # by row, from 0
    rows: int = 0
    column: int = 0
    line: int = 0
    is_quoted: bool = False


def split_in_bulk(layout: Layout, check_rows: Callable[[int], None]) -> tuple[list[Spans], Indexes] | None:
    """The columns, and each row's line."""
    records = layout.records
    text = records.text
    separator = layout.separator
    if len(layout.header) < 2 or not separator.isascii() or separator == " " or records.has_wekas_quotes:
        return None
    if (first_line := layout.first_line_of_data) is None or "\0" in text:
        return None
    data, start, end = _bytes_of_rows(layout, first_line)
    width = len(layout.header)
    most_rows = min(_count_lines(data, end), (end - start) // width) + 1
    splitting = _Splitting(
        data=data,
        start=start,
        end=end,
        separator=ord(separator),
        width=width,
        longest_row=csv.field_size_limit(),
        starts=np.empty((width + 1, most_rows), dtype=np.int64),
        lines=np.empty(most_rows, dtype=np.int64),
    )
    splitting.starts[0, 0] = start
    splitting.lines[0] = 0
    words = range(start // WORD, -(-end // WORD), WORK_PER_CALL // WORD)
    if not all(_split(splitting, first, min(first + words.step, words.stop)) for first in words):
        return None
    starts = splitting.starts[:, : splitting.rows]
    if (
        splitting.is_quoted
        or not splitting.rows
        or _has_odd_row(splitting.data, starts[0], starts[-1] - 1, layout)
    ):
        return None
    check_rows(splitting.rows)
    columns = [
        Spans(data=splitting.data, has_quotes=True, rows=splitting.rows, starts=own, next_starts=following)
        for own, following in pairwise(starts)
    ]
    return columns, splitting.lines[: splitting.rows] + first_line


def _bytes_of_rows(layout: Layout, first_line: int) -> tuple[Bytes, int, int]:
    """With the rows' start and end, which leaves out blank rows that do not count."""
    text = layout.records.text
    parts = (
        text[first : first + _PART].encode("utf-8", "surrogatepass") for first in range(0, len(text), _PART)
    )
    data = np.empty(
        len(text) * (1 if text.isascii() else _LONGEST_CHARACTER) + 1 + SPARE_BYTES, dtype=np.uint8
    )
    end = 0
    for part in chain(parts, [b"\n"]):
        data.data[end : end + len(part)] = part
        end += len(part)
    data[end : end + SPARE_BYTES] = SPACE
    start = len(layout.records.text_above(first_line).encode("utf-8", "surrogatepass"))
    if not layout.keeps_empty_rows:
        tail = data[max(start, end - _LONGEST_BLANK_END) : end].tobytes()
        blank = tail[len(tail.rstrip(f"{layout.separator}\r\n".encode())) :]
        end -= len(blank.partition(b"\n")[2])
    return data, start, end


@KERNELS.entry
def _count_lines(data: Bytes, end: int) -> int:
    count = 0
    for word in range((end + WORD - 1) // WORD):
        count += bit_count(bits_between(data, word, NEWLINE, NEWLINE))
    return count


@KERNELS.entry
def _split(splitting: _Splitting, first_word: int, end_word: int) -> bool:
    """It visits only the bytes that may matter. Returns whether all is regular."""
    data = splitting.data
    for word in range(first_word, end_word):
        left = bits_between(data, word, NEWLINE, _RETURN) | bits_between(data, word, QUOTE, QUOTE)
        left |= bits_between(data, word, splitting.separator, splitting.separator)
        for _ in range(bit_count(left)):
            at = word * WORD + lowest_bit(left)
            left &= left - 1
            if splitting.start <= at < splitting.end and not _take(splitting, at):
                return False
    return True


@kernel
def _take(splitting: _Splitting, at: int) -> bool:
    byte = splitting.data[at]
    if byte == splitting.separator and not splitting.is_quoted:
        splitting.column += 1
        splitting.starts[splitting.column][splitting.rows] = at + 1
        return splitting.column < splitting.width
    if byte == NEWLINE:
        splitting.line += 1
        return splitting.is_quoted or _end_row(splitting, at)
    if byte == QUOTE:
        return _take_quote(splitting, at)
    return byte != _RETURN or splitting.data[at + 1] == NEWLINE


@kernel
def _take_quote(splitting: _Splitting, at: int) -> bool:
    """It must begin or end a cell, or be one of two within it."""
    splitting.is_quoted = not splitting.is_quoted
    if splitting.is_quoted:
        return at == splitting.starts[splitting.column][splitting.rows] or splitting.data[at - 1] == QUOTE
    following = splitting.data[at + 1]
    return following in (splitting.separator, NEWLINE, _RETURN, QUOTE)


@kernel
def _end_row(splitting: _Splitting, at: int) -> bool:
    start = splitting.starts[0][splitting.rows]
    end = at - (at > start and splitting.data[at - 1] == _RETURN)
    if end > start:
        if splitting.column != splitting.width - 1 or end - start >= splitting.longest_row:
            return False
        splitting.starts[splitting.width][splitting.rows] = end + 1
        splitting.rows += 1
    splitting.column = 0
    splitting.starts[0][splitting.rows] = at + 1
    splitting.lines[splitting.rows] = splitting.line
    return True


def _has_odd_row(data: Bytes, starts: Indexes, ends: Indexes, layout: Layout) -> bool:
    """One that may be blank, hold totals or repeat the header. Few rows even begin as those do."""
    separator = re.escape(layout.separator)
    forms = [rf'[\s"{separator}]*+\Z', rf' *"?(?i:{TOTAL.pattern})"?{separator}']
    if not layout.options.no_header:
        names = (re.escape(name).replace('"', '"+') for name in layout.header[:2])
        forms.append(separator.join(rf' *"?{name}"?' for name in names))
    is_odd = re.compile("|".join(forms)).match

    firsts = starts + (data.take(starts) == QUOTE)
    beginnings = np.ndarray(len(data) - 3, "<u4", data.data, strides=1)[firsts] | _LOWER_CASE
    is_blank = np.zeros(256, dtype=bool)
    is_blank[[*range(SPACE + 1), QUOTE, ord(layout.separator), *range(128, 256)]] = True
    first_bytes = data.take(firsts)
    is_suspect = is_blank.take(first_bytes)
    # Where the first column has blanks, many rows begin as a blank one does, but few of them end so.
    separated = np.flatnonzero(first_bytes == ord(layout.separator))
    is_suspect[separated] = is_blank.take(data.take(ends[separated] - 1))
    name = layout.header[0].partition('"')[0]
    for word in (*TOTAL_STARTS, name + layout.separator, name + '"'):
        letters = word.encode("utf-8", "surrogatepass")[:4]
        known = 256 ** len(letters) - 1
        is_suspect |= beginnings & known == (int.from_bytes(letters, "little") | _LOWER_CASE) & known
    spans = zip(starts[is_suspect].tolist(), ends[is_suspect].tolist(), strict=True)
    return any(is_odd(str(data.data[start:end], "utf-8", "replace")) for start, end in spans)
