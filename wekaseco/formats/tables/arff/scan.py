"""A kernel for the plainest rows of a large ARFF file. It declines whatever it is not sure of.

It reads short decimals itself, and hands each other distinct field to the exact reader.
"""

from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.tables.arff.rows import Column
from wekaseco.formats.tables.arff.tokens import split_tokens
from wekaseco.support.errors import DataError
from wekaseco.support.native import Array, Bools, Bytes, Float64s, Int64s, Kernels, Record, Struct, kernel

KERNELS = Kernels("arff")

_NEWLINE, _SPACE, _COMMA, _POINT, _MINUS, _ZERO, _NINE, _BACKSLASH = b"\n ,.-09\\"
_SINGLE, _DOUBLE, _PERCENT, _OPEN, _CLOSE = b"'\"%{}"
_EXACT_DIGITS = 15  # then the digits and the power of ten are exact, and so their quotient is rounded rightly
_MOST_TOKENS = 2048  # in a block; with more, reading each in Python is no quicker than NumPy's parser
_SLOTS = 4 * _MOST_TOKENS  # of a hash table, which is then never crowded
# Odd numbers that spread columns and texts over the slots.
_COLUMN_SPREAD = 977
_BYTE_SPREAD = 31
_DECLINED = -1
_EMPTY = -1
_NO_TOKEN = 0


class Scanner:
    def __init__(self, columns: list[Column]) -> None:
        self._columns = columns
        self._is_numeric = np.array([column.attribute.kind == "numeric" for column in columns])
        self._powers = np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)])

    def read(self, block: str) -> Floats | None:
        data = block.encode("utf-8", "surrogatepass") + b"\n"
        most_cells = len(data) // 2 + 1
        scan = _Scan(
            data=np.frombuffer(data, np.uint8),
            size=len(data),
            width=len(self._columns),
            is_numeric=self._is_numeric,
            powers=self._powers,
            values=np.empty(most_cells),
            token_of=np.empty(most_cells, dtype=np.int64),
            tokens=np.empty(_MOST_TOKENS, dtype=_Token.dtype),
            slots=np.full(_SLOTS, _EMPTY, dtype=np.int64),
        )
        if (cells := _scan_rows(scan)) <= 0:
            return None
        meanings = [0.0]
        for column, start, end in scan.tokens[: scan.token_count].tolist():
            token = data[start:end].decode("utf-8", "surrogatepass")
            if split_tokens(token) != [token]:
                return None
            try:
                meanings.append(self._columns[column].value(token))
            except DataError:
                return None
        token_of = scan.token_of[:cells]
        values = np.where(token_of == _NO_TOKEN, scan.values[:cells], np.array(meanings)[token_of])
        return values.reshape(-1, scan.width)


class _Token(Record):
    """A distinct field of a column, by where it first stands."""

    column: int
    start: int
    end: int


class _Scan(Struct):
    data: Bytes  # it ends with a line end, at which every loop over it stops
    size: int
    width: int
    is_numeric: Bools
    powers: Float64s  # of ten
    # For each cell its number, or else its token, counted from 1.
    values: Float64s
    token_of: Int64s
    tokens: Annotated[Any, Array(_Token.dtype)]
    token_count: int = 0
    slots: Int64s


@KERNELS.entry
def _scan_rows(scan: _Scan) -> int:
    """Returns the number of cells, unless it declines."""
    data = scan.data
    at = 0
    cell = 0
    while at < scan.size:
        if data[at] == _NEWLINE:
            at += 1
            continue
        for column in range(scan.width):
            while data[at] == _SPACE:
                at += 1
            end = _read_decimal(scan, at, cell) if scan.is_numeric[column] else _DECLINED
            if end == _DECLINED:
                end = _read_token(scan, at, cell, column)
            separator = _COMMA if column < scan.width - 1 else _NEWLINE
            if end == _DECLINED or data[end] != separator:
                return _DECLINED
            at = end + 1
            cell += 1
    return cell


@kernel
def _read_decimal(scan: _Scan, at: int, cell: int) -> int:
    """Read a short decimal that fills its field, as in -12.50 = -1250 / 10². Returns where it ends."""
    data = scan.data
    is_negative = data[at] == _MINUS
    at += is_negative
    first = at
    point = -1
    digits = 0
    while _ZERO <= data[at] <= _NINE or (data[at] == _POINT and point < 0):
        if data[at] == _POINT:
            point = at
        else:
            digits = 10 * digits + (data[at] - _ZERO)
        at += 1
    digit_count = at - first - (point >= 0)
    if not 0 < digit_count <= _EXACT_DIGITS or data[at] not in (_COMMA, _NEWLINE):
        return _DECLINED
    decimals = at - point - 1 if point >= 0 else 0
    value = digits / scan.powers[decimals]
    scan.values[cell] = -value if is_negative else value
    scan.token_of[cell] = _NO_TOKEN
    return at


@kernel
def _read_token(scan: _Scan, start: int, cell: int, column: int) -> int:
    """Give the cell the number of its column's token of this text. Returns where it ends."""
    end = _token_end(scan.data, start)
    if end == _DECLINED:
        return _DECLINED
    slot = column * _COLUMN_SPREAD
    for at in range(start, end):
        slot = (_BYTE_SPREAD * slot + scan.data[at]) % _SLOTS
    while scan.slots[slot] != _EMPTY and not _is_token(scan, scan.slots[slot], column, start, end):
        slot = (slot + 1) % _SLOTS
    if scan.slots[slot] == _EMPTY:
        if scan.token_count == _MOST_TOKENS:
            return _DECLINED
        token = scan.tokens[scan.token_count]
        token.column = column
        token.start = start
        token.end = end
        scan.slots[slot] = scan.token_count
        scan.token_count += 1
    scan.token_of[cell] = scan.slots[slot] + 1
    return end


@kernel
def _is_token(scan: _Scan, index: int, column: int, start: int, end: int) -> bool:
    token = scan.tokens[index]
    if token.column != column or token.end - token.start != end - start:
        return False
    same = 0
    while start + same < end and scan.data[start + same] == scan.data[token.start + same]:
        same += 1
    return start + same == end


@kernel
def _token_end(data: Bytes, start: int) -> int:
    """Where a bare or quoted token ends. It declines one that is empty, unclosed or holds other syntax."""
    at = start
    quote = data[at]
    if quote in (_SINGLE, _DOUBLE):
        at += 1
        while data[at] not in (quote, _NEWLINE):
            is_escape = data[at] == _BACKSLASH and data[at + 1] != _NEWLINE
            at += 2 if is_escape else 1
        return at + 1 if data[at] == quote else _DECLINED
    while data[at] > _SPACE and data[at] != _COMMA:
        if data[at] in (_PERCENT, _OPEN, _CLOSE):
            return _DECLINED
        at += 1
    return at if at > start else _DECLINED
