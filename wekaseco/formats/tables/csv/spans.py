"""A large file's column as spans of its bytes, and the distinct cells among them."""

from collections.abc import Collection
from typing import Annotated, Any, NamedTuple

import numpy as np

from wekaseco.data import Indexes
from wekaseco.data.labels import NO_VALUES, PADDING
from wekaseco.support.native import Array, Bytes, Int32s, Int64s, Kernels, Record, Struct, kernel
from wekaseco.support.native.hashes import integer_bits, mix, slot_for
from wekaseco.support.native.vectors import WORD, eight_bytes, prefetch

KERNELS = Kernels("csv-spans")

SPARE_BYTES = WORD  # after a text, so that kernels may read whole words
QUOTE, SPACE, NEWLINE = b'" \n'

_AHEAD = 16  # rows
_SPREAD = 0x9E3779B97F4A7C15  # any large odd number
_FIRST_SLOTS = 1024
_SAMPLE = 50  # cells
_MOST_WORDS = 50  # for no value, in one column


class Spans(Struct):
    """A cell runs from its start to just before the byte that precedes its `next_start`."""

    data: Bytes
    has_quotes: bool  # whether a cell may stand in them, and then has any of its own twice
    rows: int
    starts: Int64s
    next_starts: Int64s


class Told(NamedTuple):
    """What the user says of a column: its codes for no value, and the pattern of any dates."""

    missing: Collection[str] = ()
    date_format: str | None = None


class _Distinct(Record):
    """Most cells have at most 16 bytes, which are compared without a branch that could be mispredicted."""

    row: int
    start: int
    length: int
    first_bytes: int
    next_bytes: int


class _Coding(Struct):
    spans: Spans
    codes: Int64s
    count: int = 0
    distinct: Annotated[Any, Array(_Distinct.dtype)]  # by code; the cell at hand comes after the last
    slot_count: int
    slots: Int32s  # a hash table of the codes, each plus 1


@kernel
def cell_at(spans: Spans, row: int) -> tuple[int, int]:
    """Its start and its end, within any quotes. A column's cells lie far apart, so a later one is fetched meanwhile."""
    prefetch(spans.data, spans.starts[min(row + _AHEAD, spans.rows - 1)])
    start = spans.starts[row]
    is_quoted = spans.has_quotes & (spans.data[start] == QUOTE)
    return start + is_quoted, spans.next_starts[row] - 1 - is_quoted


@kernel
def trimmed_cell_at(spans: Spans, row: int) -> tuple[int, int]:
    start, end = cell_at(spans, row)
    while start < end and spans.data[start] == SPACE:
        start += 1
    while start < end and spans.data[end - 1] == SPACE:
        end -= 1
    return start, end


def of_rows(spans: Spans, rows: Indexes | slice) -> Spans:
    starts = np.ascontiguousarray(spans.starts[rows])
    next_starts = np.ascontiguousarray(spans.next_starts[rows])
    return Spans(
        data=spans.data, has_quotes=spans.has_quotes, rows=len(starts), starts=starts, next_starts=next_starts
    )


def texts(spans: Spans) -> list[str]:
    """No cell has a zero byte."""
    joined = np.empty((spans.next_starts - spans.starts).sum(), dtype=np.uint8)
    text = str(joined[: _join(spans, joined)].data, "utf-8", "surrogatepass")
    return (text.replace('""', '"') if spans.has_quotes else text).split("\0")[:-1]


def sample(spans: Spans, told: Told) -> list[str]:
    """Some cells from all over the column, which hold a value."""
    for rows in (
        slice(None, None, 1 + spans.rows // _SAMPLE),
        slice(None, None, 1 + spans.rows // _SAMPLE**3),
    ):
        cells = dict.fromkeys(cell.strip(PADDING) for cell in texts(of_rows(spans, rows)))
        if values := [cell for cell in cells if not _means_no_value(cell, told)]:
            break
    return values[:_SAMPLE]


def words_for_no_value(spans: Spans, rows: Indexes, told: Told) -> tuple[str, ...] | None:
    """The spellings in these rows, or None if any may be a value."""
    if not len(rows):
        return ()
    own = of_rows(spans, rows)
    firsts, _ = _coded(own)
    if len(firsts) > _MOST_WORDS:
        return None
    words = {cell.strip(PADDING) for cell in texts(of_rows(own, firsts))}
    return tuple(sorted(words - {""})) if all(_means_no_value(word, told) for word in words) else None


def _means_no_value(cell: str, told: Told) -> bool:
    return cell.casefold() in NO_VALUES or cell in told.missing


def coded(spans: Spans) -> tuple[list[str], Indexes]:
    """Its distinct cells in order of appearance, and the rows' positions among them."""
    firsts, codes = _coded(spans)
    return texts(of_rows(spans, firsts)), codes


def _coded(spans: Spans) -> tuple[Indexes, Indexes]:
    """A small table stays in the processor's cache. Where it fills up, all starts again with one that cannot."""
    codes = np.empty(spans.rows, dtype=np.int64)
    for slot_count in (_FIRST_SLOTS, 1 << (2 * spans.rows).bit_length()):
        distinct = np.empty(slot_count // 2 + 2, dtype=_Distinct.dtype)
        slots = np.zeros(slot_count, dtype=np.int32)
        coding = _Coding(spans=spans, codes=codes, distinct=distinct, slot_count=slot_count, slots=slots)
        if _code_cells(coding):
            break
    return distinct["row"][: coding.count], codes


@KERNELS.entry
def _join(spans: Spans, joined: Bytes) -> int:
    size = 0
    for row in range(spans.rows):
        start, end = cell_at(spans, row)
        for at in range(start, end):
            joined[size + at - start] = spans.data[at]
        size += end - start + 1
        joined[size - 1] = 0
    return size


@KERNELS.entry
def _code_cells(coding: _Coding) -> bool:
    """Returns whether the table had room."""
    data = coding.spans.data
    for row in range(coding.spans.rows):
        start, end = cell_at(coding.spans, row)
        cell = coding.distinct[coding.count]
        cell.row = row
        cell.start = start
        cell.length = end - start
        cell.first_bytes = _part(data, start, end)
        cell.next_bytes = _part(data, start + 8, end)
        slot = slot_for(_hash(data, cell), coding.slot_count)
        while coding.slots[slot] and not _is_equal(data, cell, coding.distinct[coding.slots[slot] - 1]):
            slot = (slot + 1) & (coding.slot_count - 1)
        if not coding.slots[slot]:
            if 2 * coding.count > coding.slot_count:
                return False
            coding.count += 1
            coding.slots[slot] = coding.count
        coding.codes[row] = coding.slots[slot] - 1
    return True


@kernel
def _hash(data: Bytes, cell: _Distinct) -> np.uint64:
    bits = integer_bits(cell.first_bytes) + np.uint64(_SPREAD) * integer_bits(cell.next_bytes)
    for at in range(16, cell.length, 8):
        bits = mix(bits) + integer_bits(_part(data, cell.start + at, cell.start + cell.length))
    return mix(bits)


@kernel
def _is_equal(data: Bytes, one: _Distinct, other: _Distinct) -> bool:
    length = one.length
    is_equal = (
        (length == other.length)
        & (one.first_bytes == other.first_bytes)
        & (one.next_bytes == other.next_bytes)
    )
    for at in range(16, length * is_equal, 8):
        is_equal &= _part(data, one.start + at, one.start + length) == _part(
            data, other.start + at, other.start + length
        )
    return is_equal


@kernel
def _part(data: Bytes, at: int, end: int) -> int:
    """Eight bytes, of which those from the end on are 0."""
    bits = 4 * min(max(end - at, 0), 8)
    return eight_bytes(data, at) & ~(-1 << bits << bits)
