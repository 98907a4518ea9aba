"""A short cut for a column of dates that are all written in one way, as programs write them.

text        2024-01-31 9:30      01 Feb 2024 9:05 PM
form        0-0-0 0:0            0 @ 0 0:0 ~M             the same in each cell
fields      2024 1 31 9 30       1 feb 2024 9 5 P         which a kernel reads
"""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.data.java_dates import parse_date
from wekaseco.formats.tables.csv.spans import Spans, Told, of_rows, texts, trimmed_cell_at, words_for_no_value
from wekaseco.formats.tables.text.plain import PlainColumn
from wekaseco.formats.tables.text.values import year_last_pattern
from wekaseco.support.native import Bools, ByteMatrix, Bytes, Int64Matrix, Kernels, Struct, kernel

KERNELS = Kernels("csv-dates")

_FORM = re.compile(
    r"(?:0(?P<mark>[-/.])0(?P=mark)0|(?P<named>0 @ 0|0-@-0|@ 0, 0|0@0))"
    r"(?P<time>(?P<joint>[T :])0:0(?P<second>:0(?P<fraction>\.0)?)?(?P<end>Z| UTC| ~M|[-+]0:0)?)?"
)
_MONTH_NAME = re.compile(r"^([0-9]{0,2}[- ]?)[A-Za-z]{3,9}")
_PATTERN = re.compile(
    r"(?P<day>yyyy(\W)MM?\2dd?|dd?(\W)MM?\3yyyy|MM?(\W)dd?\4yyyy|dd?([- ]?)MMMM?\5yyyy|MMMM? dd?, yyyy)"
    r"(?:(?: |'T')(?:HH?:mm(?::ss)?|hh?:mm(?::ss)? a))?"
)
_DIGITS, _NAME, _HALF = b"0@~"
_A, _P, _LOWER_A, _LOWER_Z = b"APaz"
_LOWER_CASE = 0x20  # the bit that makes a letter so
_LETTER_BITS = 5
_MOST_NAMES = 40
_FIRST_GREGORIAN_YEAR = 1583
_LONGEST_FIELD = 9
_MICROSECOND_DIGITS = 6


class _Field(NamedTuple):
    """One run of digits or letters, in each cell."""

    values: Indexes
    widths: Bytes

    def is_within(self, least: int, most: int, least_width: int = 1, most_width: int = 2) -> bool:
        has_widths = least_width <= self.widths.min() and self.widths.max() <= most_width
        return bool(has_widths and least <= self.values.min() and self.values.max() <= most)


class _Reading(Struct):
    spans: Spans
    form: Bytes
    form_length: int
    count: int = 0  # of the cells that have the form
    has_form: Bools  # by row
    values: Int64Matrix  # fields × those cells
    widths: ByteMatrix


def plain_dates(spans: Spans, sample: list[str], told: Told) -> PlainColumn | None:
    """None if any cell needs the closer look of `TextColumn`."""
    shape = re.sub("[0-9]+", "0", _MONTH_NAME.sub(r"\1@", sample[0]))
    form = _FORM.fullmatch(re.sub(" [AP]M$", " ~M", shape))
    if form is None or form["joint"] == ("T" if form["named"] else ":"):
        return None
    if any(re.search("[0-9].*[^0-9].*[0-9]", code) for code in told.missing):  # which may be a date too
        return None
    reading = _read(spans, form[0])
    missing = words_for_no_value(spans, np.flatnonzero(~reading.has_form), told)
    if missing is None or not reading.count or (told.date_format and _form_of(told.date_format) != form[0]):
        return None
    fields = list(map(_Field, reading.values[:, : reading.count], reading.widths[:, : reading.count]))
    if form["named"]:
        days, pattern = _named_days(fields[:3], form[0]), told.date_format
    elif told.date_format:
        days, pattern = _told_days(fields[:3], told.date_format), told.date_format
    else:
        days, pattern = _evident_days(fields[:3], form, of_rows(spans, np.flatnonzero(reading.has_form)))
    clock = _milliseconds(fields[3:], form) if form["time"] else 0.0
    if days is None or clock is None:
        return None
    moments = np.full(spans.rows, np.nan)
    moments[reading.has_form] = days * 86_400_000 + clock
    return PlainColumn(moments, set(), missing, pattern)


def _form_of(pattern: str) -> str | None:
    """Of the patterns whose fields are in their usual order."""
    if not _PATTERN.fullmatch(pattern):
        return None
    return (
        re.sub("y+|M+|d+|[Hh]+|m+|s+", "0", re.sub("MMM+", "@", pattern))
        .replace("'T'", "T")
        .replace("a", "~M")
    )


def _read(spans: Spans, form: str) -> _Reading:
    field_count = sum(map(form.count, "0@~"))
    reading = _Reading(
        spans=spans,
        form=np.frombuffer(form.encode(), dtype=np.uint8),
        form_length=len(form),
        has_form=np.empty(spans.rows, dtype=bool),
        values=np.empty((field_count, spans.rows), dtype=np.int64),
        widths=np.empty((field_count, spans.rows), dtype=np.uint8),
    )
    _read_cells(reading)
    return reading


@KERNELS.entry
def _read_cells(reading: _Reading) -> None:
    for row in range(reading.spans.rows):
        start, end = trimmed_cell_at(reading.spans, row)
        reading.has_form[row] = _read_fields(reading, start, end)
        reading.count += reading.has_form[row]


@kernel
def _read_fields(reading: _Reading, at: int, end: int) -> bool:
    data = reading.spans.data
    field = 0
    for place in range(reading.form_length):
        sign = reading.form[place]
        first = at
        value = 0
        if sign == _DIGITS:
            while 0 <= data[at] - _DIGITS <= 9 and at - first < _LONGEST_FIELD:
                value = 10 * value + data[at] - _DIGITS
                at += 1
        elif sign == _NAME:
            while _LOWER_A <= data[at] | _LOWER_CASE <= _LOWER_Z and at - first < _LONGEST_FIELD:
                value = value << _LETTER_BITS | data[at] & 2**_LETTER_BITS - 1
                at += 1
        elif sign == _HALF:
            value = int(data[at] == _P)
            at += data[at] in (_A, _P)
        else:
            at += data[at] == sign
        if at == first or at > end:
            return False
        if sign in (_DIGITS, _NAME, _HALF):
            reading.values[field][reading.count] = value
            reading.widths[field][reading.count] = at - first
            field += 1
    return at == end


def _named_days(fields: list[_Field], form: str) -> Indexes | None:
    """Days since 1970."""
    first, second, year = fields
    names, day = (first, second) if form.startswith("@") else (second, first)
    distinct = np.unique(names.values)
    is_packed = form.startswith("0@")
    has_widths = day.is_within(1, 31, 1 + is_packed) and names.is_within(
        0, 2**63, 3, 3 if is_packed else _LONGEST_FIELD
    )
    if len(distinct) > _MOST_NAMES or not has_widths:
        return None
    months = np.array([_month_of(name) for name in distinct.tolist()])[distinct.searchsorted(names.values)]
    return _day_numbers(year, _Field(months, day.widths), day)


def _month_of(letters: int) -> int:
    """Or 0."""
    shifts = range(0, letters.bit_length(), _LETTER_BITS)
    name = "".join(chr(_LOWER_A - 1 + (letters >> shift) % 2**_LETTER_BITS) for shift in reversed(shifts))
    with suppress(ValueError):
        return 1 + np.datetime64(int(parse_date(f"1 {name} 1970", "d MMM yy")), "ms").astype(
            "datetime64[M]"
        ).astype(int)
    return 0


def _told_days(fields: list[_Field], pattern: str) -> Indexes | None:
    by_letter = dict(zip(dict.fromkeys(re.findall("[yMd]", pattern)), fields, strict=True))
    return _day_numbers(by_letter["y"], by_letter["M"], by_letter["d"])


def _evident_days(
    fields: list[_Field], form: re.Match[str], cells: Spans
) -> tuple[Indexes | None, str | None]:
    """And their pattern. A day above 12 tells the order, and with points the day comes first."""
    first, second, third = fields
    if (days := _day_numbers(first, second, third)) is not None:
        return days, None
    differ = first.values != second.values
    day_first = form["mark"] == "." or bool(first.values.max() > 12)
    if form["joint"] == "T" or not differ.any() or not (day_first or second.values.max() > 12):
        return None, None
    (telling,) = texts(of_rows(cells, differ.argmax(keepdims=True)))
    days = _day_numbers(third, second, first) if day_first else _day_numbers(third, first, second)
    return days, year_last_pattern(telling.strip(), day_first)


def _day_numbers(year: _Field, month: _Field, day: _Field) -> Indexes | None:
    if not (
        year.is_within(_FIRST_GREGORIAN_YEAR, 9999, 4, 4) and month.is_within(1, 12) and day.is_within(1, 31)
    ):
        return None
    months = 12 * (year.values - 1970) + month.values - 1
    earliest = months.min()
    month_starts = np.arange(earliest, months.max() + 2).astype("datetime64[M]").astype("datetime64[D]")
    starts = month_starts.astype(np.intp)
    days: Indexes = starts[months - earliest] + day.values - 1
    return days if (days < starts[months - earliest + 1]).all() else None


def _milliseconds(fields: list[_Field], form: re.Match[str]) -> Floats | None:
    """Since midnight in UTC."""
    hour, minute, *rest = fields
    is_half_day = form["end"] == " ~M"
    if not (hour.is_within(1, 12) and not form["fraction"] if is_half_day else hour.is_within(0, 23)):
        return None
    hours = hour.values % 12 + 12 * rest.pop().values if is_half_day else hour.values
    sixtieths = [minute]
    seconds = 3600 * hours + 60 * minute.values
    if form["second"]:
        sixtieths.append(rest.pop(0))
        seconds += sixtieths[-1].values
    microseconds = seconds * 10**_MICROSECOND_DIGITS
    if form["fraction"]:
        fraction = rest.pop(0)
        microseconds += fraction.values * 10**_MICROSECOND_DIGITS // 10 ** fraction.widths.astype(np.int64)
    if rest:
        zone_hour, zone_minute = rest
        if not zone_hour.is_within(0, 23, 2):
            return None
        sixtieths.append(zone_minute)
        offset = 60 * (60 * zone_hour.values + zone_minute.values) * 10**_MICROSECOND_DIGITS
        microseconds += offset if form["end"].startswith("-") else -offset
    if not all(field.is_within(0, 59, 2) for field in sixtieths):
        return None
    milliseconds: Floats = (microseconds // 1000).astype(np.float64)
    return milliseconds
