"""Reading a column of text as dates. The order of day and month is the same in all of its cells."""

from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column
from wekaseco.data.java_dates import iso_pattern
from wekaseco.data.notation import Notation
from wekaseco.formats.tables.text.column import TextColumn
from wekaseco.formats.tables.text.values import is_day_first, to_date, year_last_pattern
from wekaseco.support.errors import warn
from wekaseco.support.options import for_shell

_BASIC_ISO = "yyyyMMdd"


class _Reading(NamedTuple):
    """The cells that are dates, and the pattern that it took to read them, if any."""

    moments: dict[str, float]
    pattern: str | None


def read_dates(column: TextColumn) -> Column:
    if column.options.date_format:
        moments, pattern = _by_pattern(column.values, column.options.date_format)
    elif column.trained:
        moments, pattern = _as_trained(column, column.trained)
    else:
        moments, pattern = _by_evidence(column)
    if word := next((text for text in column.values if text not in moments), None):
        raise column.fault(word, "is not a date", f"{column.remedy(word)}, or a pattern with --date-format")
    shown = iso_pattern(np.array(list(moments.values())))
    attribute = Attribute(column.name, "date", date_pattern=shown, notation=Notation(date_pattern=pattern))
    return column.typed(attribute, moments)


def _by_pattern(texts: list[str], pattern: str | None, day_first: bool | None = None) -> _Reading:
    moments = {text: moment for text in texts if (moment := to_date(text, pattern, day_first)) is not None}
    return _Reading(moments, pattern)


def _as_trained(column: TextColumn, trained: Attribute) -> _Reading:
    """Only dates that cannot be read as in training are read in another way."""
    pattern = trained.written_pattern
    day_first = is_day_first(pattern)
    usual = _by_pattern(column.values, pattern, day_first)
    if len(usual.moments) == len(column.values):
        return usual
    if len((basic := _by_pattern(column.values, _BASIC_ISO)).moments) == len(column.values):
        return basic
    own = _by_evidence(column)
    if len(own.moments) <= len(usual.moments):
        return usual
    if day_first is not None and len(own.moments) == len(column.values):
        proof = next(text for text in column.values if text not in usual.moments)
        cause = f"does not fit the training pattern {pattern}, so the column is read as {own.pattern}"
        warn(str(column.fault(proof, cause, "if that is wrong, correct it")))
    return own


def _by_evidence(column: TextColumn) -> _Reading:
    """A day above 12 tells the order."""
    plain = _by_pattern(column.values, None).moments
    open_texts = [text for text in column.values if text not in plain]
    days = _by_pattern(open_texts, None, day_first=True).moments
    months = _by_pattern(open_texts, None, day_first=False).moments
    telling = next((text for text in open_texts if days.get(text) != months.get(text)), None)
    if telling is None:
        return _Reading(plain | days, None)
    by_day = year_last_pattern(telling, day_first=True)
    by_month = year_last_pattern(telling, day_first=False)
    if len(days) == len(months) == len(open_texts) and "." not in by_day:  # with points, the day comes first
        remedy = f"give --date-format {for_shell(by_day)} or --date-format {for_shell(by_month)}"
        raise column.fault(telling, "can have the day or the month first", remedy)
    return _Reading(plain | days, by_day) if len(days) >= len(months) else _Reading(plain | months, by_month)
