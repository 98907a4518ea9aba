"""A kernel for the dense rows of a large ARFF file. It declines a block with any other row, or with a fault.

It splits lines as `split_tokens` does, and reads short decimals itself. Longer ones are left to NumPy, and each
other distinct token to the exact reader.
"""

from typing import Annotated, Any

import numpy as np

from wekaseco.data import Attribute, Floats
from wekaseco.formats.tables.arff.rows import DECIMAL_SIGNS, Column
from wekaseco.support.native import Array, Bools, Bytes, Float64s, Int32s, Kernels, Record, Struct, kernel

KERNELS = Kernels("arff")

_NEWLINE, _SPACE, _COMMA, _POINT, _MINUS, _ZERO, _NINE, _BACKSLASH = b"\n ,.-09\\"
_SINGLE, _DOUBLE, _PERCENT, _OPEN, _CLOSE = b"'\"%{}"
_EXACT_DIGITS = 15  # then the digits and the power of ten are exact, and so their quotient is rounded rightly
_POWERS = np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)])
_IS_DECIMAL_SIGN = np.isin(np.arange(256), list(DECIMAL_SIGNS.encode()))
_SLOTS = 2**16  # so many that two frequent tokens seldom share one
_SPREAD = 40_503  # an odd number that scatters columns and texts over the slots
_DECLINED = -1
# What a cell holds, unless it is a token. Those count from 1.
_SHORT_NUMBER = 0
_LONG_NUMBER = -1


def scanned(block: str, columns: list[Column]) -> Floats | None:
    """The block's rows, each with its weight last."""
    data = block.encode("utf-8", "surrogatepass") + b"\n"
    columns = [*columns, Column(Attribute("weight"))]
    signs = np.frombuffer(data, np.uint8)
    lines = int(np.count_nonzero(signs == _NEWLINE))
    most_cells = min(len(data), lines * len(columns))
    scan = _Scan(
        data=signs,
        size=len(data),
        width=len(columns) - 1,
        is_numeric=np.array([column.attribute.kind == "numeric" for column in columns]),
        is_decimal_sign=_IS_DECIMAL_SIGN,
        powers=_POWERS,
        holds=np.empty(most_cells, dtype=np.int32),
        values=np.empty(most_cells),
        long_numbers=np.empty(len(data), dtype=np.uint8),
        tokens=np.empty(most_cells, dtype=_Token.dtype),
        slots=np.zeros(_SLOTS, dtype=np.int32),
    )
    if not _scan_rows(scan):
        return None
    holds = scan.holds[: scan.cell]
    values = scan.values[: scan.cell]
    tokens = scan.tokens[: scan.token_count].tolist()
    try:
        # In the order of the text, by which a string attribute numbers its values.
        meanings = [
            columns[at][data[start:end].decode("utf-8", "surrogatepass")] for at, start, end in tokens
        ]
        long_numbers = np.array(scan.long_numbers[: scan.long_size].tobytes().split(), dtype=np.float64)
    except ValueError:  # the exact reader will name the line
        return None
    values[holds == _LONG_NUMBER] = long_numbers
    others = np.flatnonzero(holds > 0)
    values[others] = np.array(meanings)[holds[others] - 1]
    rows = values.reshape(-1, len(columns))
    weights = rows[:, -1]
    return rows if ((weights >= 0) & (weights < np.inf)).all() else None


class _Token(Record):
    column: int
    start: int
    end: int


class _Scan(Struct):
    data: Bytes  # it ends with a line end, at which every loop over it stops
    size: int
    width: int  # the weight is one more column
    is_numeric: Bools
    is_decimal_sign: Bools  # by byte
    powers: Float64s  # of ten
    cell: int = 0  # the next to be read
    holds: Int32s
    values: Float64s  # of the cells that hold a short number
    long_numbers: Bytes  # their text, each followed by a space
    long_size: int = 0
    tokens: Annotated[Any, Array(_Token.dtype)]
    token_count: int = 0
    slots: Int32s  # the latest token with each hash, or 0. One that was pushed out is merely listed again


@KERNELS.entry
def _scan_rows(scan: _Scan) -> bool:
    """Whether it has read them all."""
    data = scan.data
    at = 0
    while at < scan.size:
        at = _next_token(data, at)
        if data[at] not in (_NEWLINE, _PERCENT):
            at = _read_row(scan, at)
        if at == _DECLINED or data[at] not in (_NEWLINE, _PERCENT):
            return False
        while data[at] != _NEWLINE:
            at += 1
        at += 1
    return True


@kernel
def _read_row(scan: _Scan, at: int) -> int:
    """Read the values and the weight. Returns where the next token would begin."""
    data = scan.data
    for column in range(scan.width):
        at = _read_cell(scan, at, column)
        if at == _DECLINED:
            return _DECLINED
    if data[at] != _OPEN:
        _keep_number(scan, 1.0)
        return at
    at = _read_cell(scan, _next_token(data, at + 1), scan.width)
    return _next_token(data, at + 1) if at != _DECLINED and data[at] == _CLOSE else _DECLINED


@kernel
def _read_cell(scan: _Scan, start: int, column: int) -> int:
    """Returns where the next token would begin."""
    end = _read_decimal(scan, start) if scan.is_numeric[column] else _DECLINED
    if end == _DECLINED:
        end = _token_end(scan.data, start)
        if end == start:
            return _DECLINED
        if not (scan.is_numeric[column] and _set_aside(scan, start, end)):
            _read_token(scan, start, end, column)
        scan.cell += 1
    return _next_token(scan.data, end)


@kernel
def _read_decimal(scan: _Scan, at: int) -> int:
    """Read a token that is a short decimal, as in -12.50 = -1250 / 10². Returns where it ends."""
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
    if not 0 < digit_count <= _EXACT_DIGITS or _is_bare(data[at]):
        return _DECLINED
    decimals = at - point - 1 if point >= 0 else 0
    value = digits / scan.powers[decimals]
    _keep_number(scan, -value if is_negative else value)
    return at


@kernel
def _keep_number(scan: _Scan, value: float) -> None:
    scan.values[scan.cell] = value
    scan.holds[scan.cell] = _SHORT_NUMBER
    scan.cell += 1


@kernel
def _set_aside(scan: _Scan, start: int, end: int) -> bool:
    """Copy a token to the long numbers, if it has only their signs."""
    for offset in range(end - start):
        sign = scan.data[start + offset]
        if not scan.is_decimal_sign[sign]:
            return False
        scan.long_numbers[scan.long_size + offset] = sign
    scan.long_size += end - start + 1
    scan.long_numbers[scan.long_size - 1] = _SPACE
    scan.holds[scan.cell] = _LONG_NUMBER
    return True


@kernel
def _read_token(scan: _Scan, start: int, end: int, column: int) -> None:
    """Give the cell the number of its column's token of this text."""
    slot = column
    for at in range(start, end):
        slot = (_SPREAD * slot + scan.data[at]) % _SLOTS
    if scan.slots[slot] == 0 or not _is_token(scan, scan.slots[slot] - 1, column, start, end):
        token = scan.tokens[scan.token_count]
        token.column = column
        token.start = start
        token.end = end
        scan.token_count += 1
        scan.slots[slot] = scan.token_count
    scan.holds[scan.cell] = scan.slots[slot]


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
def _next_token(data: Bytes, at: int) -> int:
    """Any run of commas and blanks is one separator."""
    while data[at] != _NEWLINE and (data[at] <= _SPACE or data[at] == _COMMA):
        at += 1
    return at


@kernel
def _token_end(data: Bytes, start: int) -> int:
    """Where a bare or quoted value ends; or `start`, if there is none or its quote is not closed."""
    at = start
    quote = data[at]
    if quote in (_SINGLE, _DOUBLE):
        at += 1
        while data[at] not in (quote, _NEWLINE):
            is_escape = data[at] == _BACKSLASH and data[at + 1] != _NEWLINE
            at += 2 if is_escape else 1
        return at + 1 if data[at] == quote else start
    while _is_bare(data[at]):
        at += 1
    return at


@kernel
def _is_bare(sign: int) -> bool:
    """Whether it can be part of a token without quotes."""
    return sign > _SPACE and sign not in (_COMMA, _PERCENT, _SINGLE, _DOUBLE, _OPEN, _CLOSE)
