"""A short cut for a column of numbers that are all written in one way: `-1.5e3`, or `($1,234.50)`, or `12,5 %`.

A sample tells the way, and a kernel holds each cell to it. It reads only what `values.to_number` would read alike.
"""

import re
from collections import Counter

import numpy as np

from wekaseco.formats.tables.csv.spans import Spans, Told, of_rows, texts, trimmed_cell_at, words_for_no_value
from wekaseco.formats.tables.text.kinds import IN_GROUPS
from wekaseco.formats.tables.text.plain import PlainColumn, keep_their_digits
from wekaseco.formats.tables.text.values import to_number
from wekaseco.support.native import Bytes, Float64s, Int64s, Kernels, Struct, kernel
from wekaseco.support.native.vectors import eight_bytes, lowest_bit

KERNELS = Kernels("csv-numbers")

_FORM = re.compile(r"[-(]?([$€£¥] ?)?[-+]?[0-9.,][0-9.,' ]*?(?:[eE][-+]?[0-9]+)?( ?[$€£¥%])?\)?")
_HARMLESS_CODE = re.compile("-?[1-9][0-9]{0,14}|0|[^0-9]*")  # whose spelling tells nothing of the others'
_ZERO, _MINUS, _PLUS, _OPENING, _CLOSING, _E, _POINT, _COMMA = b"0-+()e.,"
_LOWER_CASE = 0x20  # the bit that makes a letter so
_NO_GROUPS = -1
_MOST_DIGITS = 18  # that an integer holds
_TENS = 10 ** np.arange(_MOST_DIGITS + 1, dtype=np.int64)
_EACH_BYTE = 0x0101010101010101
_EXACT = 2**53  # the whole numbers that a double holds
_POWERS = np.array([float(10**exponent) for exponent in range(23)])  # likewise
_SPLITTER = 2.0**27 + 1
_DOUBT = 1e-9  # of a correction


class _Reading(Struct):
    spans: Spans
    mark: int
    group: int  # the byte between thousands
    affixes: Bytes  # what stands before the digits, and then what stands after them
    prefix_length: int
    suffix_length: int
    tens: Int64s
    powers: Float64s
    numbers: Float64s  # infinite where Python must round
    other_count: int = 0
    others: Int64s  # the rows whose cells are not blank, and no such number
    shows_mark: bool = False  # whether any cell is no number under the other mark,
    depends_on_mark: bool = False  # or another one


def plain_numbers(spans: Spans, sample: list[str], told: Told) -> PlainColumn | None:
    """None if any cell needs the closer look of `TextColumn`."""
    form = _FORM.fullmatch(sample[0])
    if (
        not form
        or all(map(IN_GROUPS.fullmatch, sample))
        or not all(map(_HARMLESS_CODE.fullmatch, told.missing))
    ):
        return None
    prefix, suffix = form.groups("")
    inner = "".join(cell.removeprefix(prefix).removesuffix(suffix) for cell in sample)
    for mark, other in (".,", ",."):
        group = next((own for own in (other, "'", " ") if own in inner), other if prefix or suffix else "")
        if told.date_format and _may_be_date(told.date_format, f"{prefix}{suffix}{mark}--++()", group):
            return None
        # Under a point, the commas of a sample may stand between thousands, or show that it is wrong.
        if mark == "." and "," in inner and any(to_number(cell, mark) is None for cell in sample):
            continue
        reading = _read(spans, prefix, suffix, mark, group)
        missing = words_for_no_value(spans, reading.others[: reading.other_count], told)
        if missing is not None:
            return _column(reading, missing, is_dollars=not {"$", "£"}.isdisjoint(prefix + suffix))
    return None


def _may_be_date(pattern: str, signs: str, group: str) -> bool:
    """Whether a number with at most these signs, and any of its group's, could have all that the pattern spells out."""
    return Counter(re.sub("[A-Za-z' ]", "", pattern).replace(group, "")) <= Counter(signs)


def _read(spans: Spans, prefix: str, suffix: str, mark: str, group: str) -> _Reading:
    reading = _Reading(
        spans=spans,
        mark=ord(mark),
        group=ord(group) if group else _NO_GROUPS,
        affixes=np.frombuffer((prefix + suffix).encode(), dtype=np.uint8),
        prefix_length=len(prefix.encode()),
        suffix_length=len(suffix.encode()),
        tens=_TENS,
        powers=_POWERS,
        numbers=np.empty(spans.rows),
        others=np.empty(spans.rows, dtype=np.int64),
    )
    _read_numbers(reading)
    return reading


def _column(reading: _Reading, missing: tuple[str, ...], is_dollars: bool) -> PlainColumn | None:
    numbers = reading.numbers
    mark = chr(reading.mark)
    if len(hard := np.flatnonzero(np.isinf(numbers))):
        numbers[hard] = [to_number(cell.strip(), mark) for cell in texts(of_rows(reading.spans, hard))]
    if not keep_their_digits(numbers):
        return None
    if reading.shows_mark or not reading.depends_on_mark:
        return PlainColumn(numbers, {mark} if reading.shows_mark else {".", ","}, missing)
    # Commas that may be either cast doubt on the whole file, unless they are in dollars or pounds.
    is_sure = mark == "." and (is_dollars or reading.group != _COMMA)
    return PlainColumn(numbers, {".", ","}, missing, needs_point=True) if is_sure else None


@KERNELS.entry
def _read_numbers(reading: _Reading) -> None:
    for row in range(reading.spans.rows):
        start, end = trimmed_cell_at(reading.spans, row)
        number = _signed(reading, start, end) if start < end else np.nan
        reading.numbers[row] = number
        if number != number and start < end:
            reading.others[reading.other_count] = row
            reading.other_count += 1


@kernel
def _signed(reading: _Reading, start: int, end: int) -> float:
    """NaN if it is none."""
    data = reading.spans.data
    first = start
    is_negative = data[start] == _MINUS
    if data[start] == _OPENING and data[end - 1] == _CLOSING:
        is_negative = True
        end -= 1
    start += is_negative
    if reading.prefix_length + reading.suffix_length:
        if not _has_affixes(reading, start, end):
            return np.nan
        start += reading.prefix_length
        end -= reading.suffix_length
    if (data[start] == _MINUS or data[start] == _PLUS) and not is_negative:
        is_negative = data[start] == _MINUS
        start += 1
    return _unsigned(reading, min(start, end), end, start == first and end > start + 1) * (
        1.0 - 2.0 * is_negative
    )


@kernel
def _has_affixes(reading: _Reading, start: int, end: int) -> bool:
    length = reading.prefix_length + reading.suffix_length
    if end - start <= length:
        return False
    are_there = True
    for at in range(length):
        place = start + at if at < reading.prefix_length else end - length + at
        are_there &= reading.spans.data[place] == reading.affixes[at]
    return are_there


@kernel
def _unsigned(reading: _Reading, start: int, end: int, may_be_code: bool) -> float:
    """A code is one such as 007."""
    data = reading.spans.data
    digits, at = _more_digits(reading, 0, start, end)
    lead = at - start
    if at == end:  # a whole number, as most are
        is_code = may_be_code & (data[start] == _ZERO)
        return np.nan if is_code | (lead == 0) else float(digits) if digits >= 0 else np.inf
    may_be_grouped = (lead > 0) & (lead <= 3) & (data[start] != _ZERO)
    groups = 0
    while at < end and data[at] == reading.group:
        digits, after = _more_digits(reading, digits, at + 1, end)
        if after != at + 4 or not may_be_grouped:
            return np.nan
        at = after
        groups += 1
    has_mark = at < end and data[at] == reading.mark
    decimals = 0
    if has_mark:
        digits, after = _more_digits(reading, digits, at + 1, end)
        decimals = after - at - 1
        at = after
    exponent = 0
    has_exponent = at < end and groups == 0 and data[at] | _LOWER_CASE == _E
    if has_exponent:
        exponent, at = _exponent(reading, at + 1, end)
    if at != end or lead + decimals == 0:
        return np.nan
    has_marks_between = reading.group == _POINT or reading.group == _COMMA
    is_thousands = may_be_grouped & (decimals == 3) & (groups == 0) & (not has_exponent)
    reading.shows_mark |= (has_mark & (not is_thousands)) | (has_marks_between & (groups > 1))
    reading.depends_on_mark |= has_mark | (has_marks_between & (groups > 0))
    return _scaled(reading, digits, exponent - decimals)


@kernel
def _more_digits(reading: _Reading, digits: int, at: int, end: int) -> tuple[int, int]:
    """The number with those that follow, and where they end. Of too many, it is -1. Eight are taken at once, as in
    Lemire's parser: first each pair becomes a number, then each four."""
    while True:
        values = eight_bytes(reading.spans.data, at) ^ _EACH_BYTE * _ZERO
        are_beyond_9 = ((values & _EACH_BYTE * 0x7F) + _EACH_BYTE * 0x76 | values) >> 7 & _EACH_BYTE
        count = min(lowest_bit(are_beyond_9) >> 3 if are_beyond_9 else 8, end - at)
        unused_bits = 4 * (8 - count)
        values = (values & _EACH_BYTE * 0x0F) << unused_bits << unused_bits & _EACH_BYTE * 0x0F
        values = values * 10 + (values >> 8) & 0x00FF00FF00FF00FF
        values = values * 100 + (values >> 16) & 0x0000FFFF0000FFFF
        values = values * 10_000 + (values >> 32) & 0xFFFFFFFF
        digits = (
            digits * reading.tens[count] + values if 0 <= digits < reading.tens[_MOST_DIGITS - count] else -1
        )
        at += count
        if count < 8:
            return digits, at


@kernel
def _exponent(reading: _Reading, at: int, end: int) -> tuple[int, int]:
    """And where it ends, or -1."""
    data = reading.spans.data
    sign = -1 if data[at] == _MINUS else 1
    first = min(at + (data[at] == _MINUS or data[at] == _PLUS), end)
    exponent, after = _more_digits(reading, 0, first, end)
    return sign * exponent, after if first < after <= first + 3 else -1


@kernel
def _scaled(reading: _Reading, digits: int, exponent: int) -> float:
    """The nearest double, or infinity if that takes more than doubles to find. One operation on two exact doubles is
    rounded rightly (Clinger). More digits get a correction, from the remainder that Dekker's product gives exactly."""
    if digits < 0 or abs(exponent) > 22 or (digits > _EXACT and exponent > 0):
        return np.inf
    power = reading.powers[abs(exponent)]
    if digits <= _EXACT:
        return digits * power if exponent > 0 else digits / power
    quotient = digits / power
    product = quotient * power
    remainder = (
        (float(digits) - product) - _product_error(quotient, power, product) + (digits - int(float(digits)))
    )
    correction = remainder / power
    nearest = quotient + correction * (1 + _DOUBT)
    return nearest if nearest == quotient + correction * (1 - _DOUBT) else np.inf


@kernel
def _product_error(one: float, other: float, product: float) -> float:
    one_high = one * _SPLITTER - (one * _SPLITTER - one)
    other_high = other * _SPLITTER - (other * _SPLITTER - other)
    one_low = one - one_high
    other_low = other - other_high
    return one_high * other_high - product + one_high * other_low + one_low * other_high + one_low * other_low
