import random

import numpy as np
import pytest

from wekaseco.data.java_dates import format_date, iso_pattern, parse_date
from wekaseco.support.errors import DataError
from wekaseco.weka.jvm import java_class

PATTERNS = [
    "yyyy-MM-dd'T'HH:mm:ss",
    "yyyyMMddHHmmssSSS",
    "d/M/y G",
    "EEE, dd MMM yyyy HH:mm:ss Z",
    "EEEE MMMM d yyyy h:mm a z",
    "yyyy-DDD kk 'o''clock' XXX",
    "yyyy LLL F u KK''a.S zzzz",
    "HH:mm",
]


def java_format(pattern):
    formatter = java_class("java.text.SimpleDateFormat")(pattern)
    formatter.setLenient(False)
    return formatter


def java_parse(text, pattern):
    parsed = java_format(pattern).parse(text, java_class("java.text.ParsePosition")(0))
    return None if parsed is None else parsed.getTime()


def our_parse(text, pattern):
    try:
        return parse_date(text, pattern)
    except DataError:
        return None


@pytest.mark.parametrize("pattern", PATTERNS)
def test_dates_print_and_parse_as_in_java(pattern):
    chance = random.Random(1)
    calendar_change = -12_219_292_800_000
    moments = [0, -1, calendar_change, calendar_change - 1, 951_782_400_000]
    for moment in moments + [chance.randrange(-6 * 10**13, 10**13) for _ in range(150)]:
        text = str(java_format(pattern).format(java_class("java.util.Date")(moment)))
        assert format_date(moment, pattern) == text
        if (moment, "F" in pattern) != (calendar_change, True):  # there Java refuses its own text
            assert our_parse(text, pattern) == java_parse(text, pattern), text


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ("yyyy-MM-dd", "2023-02-29|2024-2-29|1500-02-29|1900-02-29|1582-10-10|0000-01-01|24-1-1|2024-13-01"),
        ("yyyy-MM-dd", " 2024- 1- 2|2024/01/02|2024-01|"),
        ("dd.MM.yy", "01.02.03|01.02.99|01.02.1903|01.02.3"),
        ("HH:mm:ss", "24:00:00|23:60:00|23:59:60|1:2:3"),
        ("h a", "12 AM|12 pm|0 AM|13 PM"),
        ("EEE d MMM yyyy", "Mon 1 jan 2024|Tue 1 Jan 2024|monday 1 January 2024"),
        ("HH:mm Z", "10:00 +0530|10:00 GMT-8:00|10:00 PST|10:00 EDT|10:00 CET|10:00 +2500"),
        ("HH:mmXXX", "10:00Z|10:00-03:30|10:00+0330"),
    ],
)
def test_odd_texts_are_read_or_refused_as_in_java(pattern, texts):
    for text in texts.split("|"):
        assert our_parse(text, pattern) == java_parse(text, pattern), text


@pytest.mark.parametrize("pattern", ["yyyy-MM-ddTHH", "yyyy 'open", "YYYY-ww"])
def test_unusable_patterns_are_refused(pattern):
    with pytest.raises(DataError, match="date pattern"):
        format_date(0, pattern)


@pytest.mark.parametrize(
    ("milliseconds", "options", "expected"),
    [
        (-86_400_000, {}, "yyyy-MM-dd"),
        (-1000, {}, "yyyy-MM-dd'T'HH:mm:ss"),
        (1, {"before_time": " "}, "yyyy-MM-dd HH:mm:ss.SSS"),
        (1, {"with_milliseconds": False}, "yyyy-MM-dd'T'HH:mm:ss"),
    ],
)
def test_the_iso_pattern_is_no_longer_than_the_dates_need(milliseconds, options, expected):
    assert iso_pattern(np.array([0, np.nan, milliseconds]), **options) == expected
