"""A kernel for the plainest rows of a large ARFF file. It declines whatever it is not sure of.

It reads short decimals itself, and hands each other distinct field to the exact reader.
"""

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.tables.arff.rows import Column
from wekaseco.formats.tables.arff.tokens import split_tokens
from wekaseco.support.errors import DataError
from wekaseco.support.native import Bytes, Float64s, Int64s, Kernels, Struct, kernel

_NEWLINE, _SPACE, _COMMA, _POINT, _MINUS, _ZERO, _BACKSLASH = b"\n ,.-0\\"
_SINGLE, _DOUBLE, _PERCENT, _OPEN, _CLOSE = b"'\"%{}"
_EXACT_DIGITS = 15  # then the digits and the power of ten are exact, and so their quotient is rounded rightly
_MOST_TOKENS = 2048
_SLOTS = 4 * _MOST_TOKENS


class Scanner:
    def __init__(self, columns: list[Column]) -> None:
        self._columns = columns
        self._state = _Scan(
            width=len(columns),
            is_numeric=np.array([column.attribute.kind == "numeric" for column in columns], dtype=np.uint8),
            powers=np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)]),
            slots=np.empty(_SLOTS, dtype=np.int64),
            tokens=np.empty((_MOST_TOKENS, 3), dtype=np.int64),
        )

    def read(self, block: str) -> Floats | None:
        data, state = block.encode("utf-8", "surrogatepass") + b"\n", self._state
        most_cells = len(data) // 2 + 1
        values, token_of = np.empty(most_cells), np.empty(most_cells, dtype=np.int64)
        state.slots[:] = -1
        state.update(data=np.frombuffer(data, np.uint8), size=len(data), values=values, token_of=token_of)
        if (cells := KERNELS.scan(state)) <= 0:
            return None
        meanings = [0.0]
        for column, start, end in state.tokens[: state.token_count].tolist():
            token = data[start:end].decode("utf-8", "surrogatepass")
            if split_tokens(token) != [token]:
                return None
            try:
                meanings.append(self._columns[column].value(token))
            except DataError:
                return None
        return np.where(token_of[:cells], np.array(meanings)[token_of[:cells]], values[:cells]).reshape(
            -1, state.width
        )


class _Scan(Struct):
    data: Bytes  # it ends with a line end
    size: int
    width: int
    is_numeric: Bytes
    powers: Float64s
    # For each cell its number, or else its token, counted from 1. A token is a column, a start and an end.
    values: Float64s
    token_of: Int64s
    tokens: Int64s
    token_count: int
    slots: Int64s


@kernel
def _decimal(s: _Scan, at: int, cell: int) -> int:
    """Read a short decimal that fills its field. Returns where it ends, or -1."""
    data, is_negative = s.data, s.data[at] == _MINUS
    at += is_negative
    first, point, digits = at, -1, 0
    while _ZERO <= data[at] <= _ZERO + 9 or (data[at] == _POINT and point < 0):
        if data[at] == _POINT:
            point = at
        else:
            digits = 10 * digits + (np.int64(data[at]) - _ZERO)  # type: ignore[assignment]
        at += 1
    if not 0 < at - first - (point >= 0) <= _EXACT_DIGITS or data[at] not in (_COMMA, _NEWLINE):
        return -1
    value = digits / s.powers[at - point - 1 if point >= 0 else 0]
    s.values[cell], s.token_of[cell] = -value if is_negative else value, 0
    return at


@kernel
def _token_end(data: Bytes, at: int) -> int:
    """Where a bare or quoted token ends, or -1 if it is empty, unclosed or holds other syntax."""
    start, quote = at, np.int64(data[at])
    if quote in (_SINGLE, _DOUBLE):
        at += 1
        while data[at] not in (quote, _NEWLINE):
            at += 2 if data[at] == _BACKSLASH and data[at + 1] != _NEWLINE else 1
        return at + 1 if data[at] == quote else -1
    while data[at] > _SPACE and data[at] != _COMMA:
        if data[at] in (_PERCENT, _OPEN, _CLOSE):
            return -1
        at += 1
    return at if at > start else -1


@kernel
def _token(s: _Scan, column: int, start: int, end: int) -> int:
    """The number of this column's token of this text, or -1 if there are too many."""
    data, tokens, slot = s.data, s.tokens, column * 977
    for at in range(start, end):
        slot = (31 * slot + np.int64(data[at])) % _SLOTS  # type: ignore[assignment]
    while s.slots[slot] >= 0:
        known = 3 * s.slots[slot]
        if tokens[known] == column and tokens[known + 2] - tokens[known + 1] == end - start:
            same = 0
            while same < end - start and data[start + same] == data[tokens[known + 1] + same]:
                same += 1
            if same == end - start:
                return s.slots[slot] + 1
        slot = (slot + 1) % _SLOTS
    if s.token_count == _MOST_TOKENS:
        return -1
    s.slots[slot], new = s.token_count, 3 * s.token_count
    tokens[new], tokens[new + 1], tokens[new + 2] = column, start, end
    s.token_count += 1
    return s.token_count


def scan(s: _Scan) -> int:
    """Returns the number of cells, or -1."""
    data, at, cell, s.token_count = s.data, 0, 0, 0
    while at < s.size:
        if data[at] == _NEWLINE:
            at += 1
            continue
        for column in range(s.width):
            while data[at] == _SPACE:
                at += 1
            end = _decimal(s, at, cell) if s.is_numeric[column] else -1
            if end < 0:
                end = _token_end(data, at)
                s.token_of[cell] = _token(s, column, at, end) if end >= 0 else -1
            if s.token_of[cell] < 0 or data[end] != (_COMMA if column < s.width - 1 else _NEWLINE):
                return -1
            at, cell = end + 1, cell + 1
    return cell


KERNELS = Kernels("arff", scan)
