"""Dates in the patterns of Java's SimpleDateFormat: strict, in UTC and English, Julian until 1582."""

import math
import re
import time
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wekaseco.data.table import Floats
from wekaseco.support.errors import DataError

_MONTHS = "January February March April May June July August September October November December"
_NAMES = {  # in the order of their values, from 1
    "M": _MONTHS.split(),
    "E": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "a": ["AM", "PM"],
    "G": ["BC", "AD"],
}
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"COORDINATED UNIVERSAL TIME": 0}
_DAY = 86_400_000
_EPOCH_DAY = 2_440_588  # days are Julian day numbers
_FIRST_GREGORIAN_DAY = 2_299_161


class _Piece(NamedTuple):
    """A run of one pattern letter, or literal text if `letter` is empty."""

    letter: str
    text: str

    @property
    def is_number(self) -> bool:
        return len(self.text) < 3 if self.letter == "M" else self.letter in tuple("ydDFuHkKhmsS")


def check_pattern(pattern: str) -> None:
    pattern_pieces(pattern)


def parse_date(text: str, pattern: str) -> float:
    """Milliseconds since 1970."""
    milliseconds, rest = parse_leading_date(text, pattern)
    if rest:
        raise _not_a_date(text, pattern)
    return milliseconds


def parse_leading_date(text: str, pattern: str) -> tuple[float, str]:
    """The date that `text` begins with, and the rest, which Java ignores."""
    given: dict[str, int] = {}
    position = offset = 0
    for piece, expression in _expressions(pattern):
        if not (match := expression.match(text, position)):
            raise _not_a_date(text, pattern)
        position = match.end()
        if piece.letter in ("z", "Z", "X"):
            offset = _zone_offset(match[1].upper())
        elif piece.letter:
            given[piece.letter] = _field_value(piece, match[1])
    local = _moment(given)
    actual = _fields(local)
    if abs(local) >= 2**63 or any(actual[letter] != value for letter, value in given.items()):
        raise _not_a_date(text, pattern)
    return float(local - offset), text[position:]


def format_date(ms: float, pattern: str) -> str:
    if not math.isfinite(ms):
        raise DataError(f"{ms} is not a date")
    fields = _fields(int(ms))
    return "".join(_format_piece(piece, fields) for piece in pattern_pieces(pattern))


def iso_pattern(moments: Floats, before_time: str = "'T'", with_milliseconds: bool = True) -> str:
    """The shortest ISO pattern that shows all there is to these dates. Missing ones do not count."""
    if with_milliseconds and _has_rest(moments, 1000):
        return f"yyyy-MM-dd{before_time}HH:mm:ss.SSS"
    if _has_rest(moments, _DAY):
        return f"yyyy-MM-dd{before_time}HH:mm:ss"
    return "yyyy-MM-dd"


def _has_rest(moments: Floats, unit: int) -> bool:
    return bool((moments > np.floor(moments / unit) * unit).any())  # several times as quick as %


def _not_a_date(text: str, pattern: str) -> DataError:
    return DataError(f"{text[:60]!r} is not a date in the pattern {pattern!r}")


@lru_cache(maxsize=1024)
def pattern_pieces(pattern: str) -> tuple[_Piece, ...]:
    if len(pattern) > 200:
        raise DataError("a date pattern may have at most 200 characters")
    if pattern.count("'") % 2:
        raise DataError(f"a quote in the date pattern {pattern!r} is never closed")
    pieces = []
    for match in re.finditer(r"([A-Za-z])\1*|''|'((?:[^']|'')*+)'|[^A-Za-z']+", pattern):
        if not match[1]:
            pieces.append(_Piece("", (match[2] or match[0]).replace("''", "'")))
        elif match[1] in "GyMLdDFEuaHkKhmsSzZX" and not match[0].startswith("XXXX"):
            pieces.append(_Piece(match[1].replace("L", "M"), match[0]))
        else:
            raise DataError(
                f"{match[0]!r} in the date pattern {pattern!r} is not supported; "
                "use the letters of yyyy-MM-dd HH:mm:ss.SSS, and put other text in single quotes"
            )
    return tuple(pieces)


@lru_cache(maxsize=1024)
def _expressions(pattern: str) -> list[tuple[_Piece, re.Pattern[str]]]:
    pieces = pattern_pieces(pattern)
    expressions = []
    for piece, following in zip(pieces, (*pieces[1:], _Piece("", "")), strict=False):
        if not piece.letter:
            expressions.append((piece, re.compile(re.escape(piece.text))))
            continue
        if piece.is_number:  # only its width can end a number that another follows, as in yyyyMMdd
            body = f"[0-9]{{1,{len(piece.text) if following.is_number else 12}}}"
        elif piece.letter in _NAMES:
            body = "|".join(f"{name}|{name[:3]}" for name in _NAMES[piece.letter])
        elif piece.letter == "X":
            body = "Z|[+-](?:[01][0-9]|2[0-3])" + ("", "[0-5][0-9]", ":[0-5][0-9]")[len(piece.text) - 1]
        else:
            body = "GMT[+-](?:[01]?[0-9]|2[0-3]):[0-5][0-9]|[+-](?:[01][0-9]|2[0-3])[0-5][0-9]|"
            body += "|".join(name for name in _ZONE_HOURS if name != "Z")
        expressions.append((piece, re.compile(f"[ \t]*+({body})", re.IGNORECASE | re.ASCII)))
    return expressions


def _field_value(piece: _Piece, text: str) -> int:
    if not piece.is_number:
        return [name[:3].lower() for name in _NAMES[piece.letter]].index(text[:3].lower()) + 1
    if piece.letter == "y" and len(piece.text) <= 2 and len(text) == 2:
        earliest = time.gmtime().tm_year - 80
        return earliest + (int(text) - earliest) % 100
    return int(text)


def _zone_offset(text: str) -> int:
    if text in _ZONE_HOURS:
        return _ZONE_HOURS[text] * 3_600_000
    digits = text.lstrip("GMT+-")
    hours, minutes = digits.split(":") if ":" in digits else (digits[:2], digits[2:] or "0")
    return (int(hours) * 60 + int(minutes)) * (-60_000 if "-" in text else 60_000)


def _moment(given: dict[str, int]) -> int:
    """Fields out of range roll over here; the caller notices by reading them back."""
    year = 1 - given.get("y", 1970) if given.get("G") == 1 else given.get("y", 1970)
    if "D" in given:
        day = _day_number(year, 1, 1) + given["D"] - 1
    else:
        day = _day_number(year, given.get("M", 1), given.get("d", 1))
        if "d" not in given and (weekday := given.get("E", given.get("u"))):
            day += (weekday - 1 - day) % 7 + 7 * (given.get("F", 1) - 1)
    half_day_hour = given.get("K", given.get("h", 0)) % 12 + 12 * (given.get("a") == 2)
    hour = given.get("H", given.get("k", half_day_hour)) % 24
    seconds = (hour * 60 + given.get("m", 0)) * 60 + given.get("s", 0)
    return (day - _EPOCH_DAY) * _DAY + seconds * 1000 + given.get("S", 0)


def _day_number(year: int, month: int, day: int) -> int:
    years = year + 4800 - (month < 3)
    months = (month + 9) % 12  # from March, so that leap days come last
    julian = day + (153 * months + 2) // 5 + 365 * years + years // 4 - 32083
    gregorian = julian - years // 100 + years // 400 + 38
    return gregorian if gregorian >= _FIRST_GREGORIAN_DAY else julian


def _calendar_date(day: int) -> tuple[int, int, int]:
    centuries = 0
    days = day + 32082
    if day >= _FIRST_GREGORIAN_DAY:
        centuries = (4 * (day + 32044) + 3) // 146097
        days = day + 32044 - 146097 * centuries // 4
    years = (4 * days + 3) // 1461
    days -= 1461 * years // 4
    months = (5 * days + 2) // 153
    year = 100 * centuries + years - 4800 + months // 10
    return year, (months + 2) % 12 + 1, days - (153 * months + 2) // 5 + 1


def _fields(milliseconds: int) -> dict[str, int]:
    days, rest = divmod(milliseconds, _DAY)
    number = days + _EPOCH_DAY
    year, month, day = _calendar_date(number)
    hour = rest // 3_600_000
    return {
        "G": 2 if year > 0 else 1,
        "y": year if year > 0 else 1 - year,
        "M": month,
        "d": day,
        "D": number - _day_number(year, 1, 1) + 1,
        "F": (number - _day_number(year, month, 1)) // 7 + 1,
        "E": number % 7 + 1,
        "u": number % 7 + 1,
        "a": hour // 12 + 1,
        "H": hour,
        "k": hour or 24,
        "K": hour % 12,
        "h": hour % 12 or 12,
        "m": rest // 60_000 % 60,
        "s": rest // 1000 % 60,
        "S": rest % 1000,
    }


def _format_piece(piece: _Piece, fields: dict[str, int]) -> str:
    letter = piece.letter
    width = len(piece.text)
    if piece.is_number:
        return str(fields[letter] % 100 if piece.text == "yy" else fields[letter]).zfill(width)
    if letter in _NAMES:
        return _NAMES[letter][fields[letter] - 1][: 3 if width < 4 else None]
    if letter == "z":
        return "UTC" if width < 4 else "Coordinated Universal Time"
    return {"Z": "+0000", "X": "Z"}.get(letter, piece.text)
