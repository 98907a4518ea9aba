"""Text and numbers that a database reads as exactly what was meant."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from wekaseco.support.errors import DataError

SQLITE_DIALECTS = ("standard", "sqlite")

# SQLite 3.40 rounds a decimal twice, which misses within 0.001 of a step from halfway, and more for large exponents.
_SAFE_ERROR = 0.497
_SAFE_MAGNITUDE = 1e30
_EXACT_DIGITS = 15
_LARGEST_SHIFT = 62  # powers of two up to here are 64-bit integers


def quoted(text: str, mark: str = "'") -> str:
    if found := re.search(r"[\x00\ud800-\udfff]", text):
        raise DataError(
            f"SQL cannot hold the character U+{ord(found[0]):04X} in {text!r}; "
            "rename it in the data and learn again, or export to python"
        )
    return mark + text.replace(mark, mark * 2) + mark


def number(value: float, dialect: str) -> str:
    """A decimal that the dialect's engines read as exactly this double."""
    text = decimal(value, dialect)
    if dialect in SQLITE_DIALECTS and value and not 1 / _SAFE_MAGNITUDE < abs(value) < _SAFE_MAGNITUDE:
        return _by_powers_of_two(value)
    # DuckDB reads a decimal without an exponent as a fraction, which it may round twice on the way to a double.
    is_long = "e" not in text and len(Decimal(text).as_tuple().digits) > _EXACT_DIGITS
    literal = f"{text}e0" if is_long and dialect in ("standard", "duckdb") else text
    # A column of exact decimals must be compared as doubles with a number that is spelled longer than it is.
    return literal if text == repr(value) else double(literal)


def decimal(value: float, dialect: str) -> str:
    """The shortest decimal, or a longer one if that lies so near between two doubles that SQLite may miss."""
    text = repr(value)
    error = abs(Fraction(text) - Fraction(value)) / Fraction(math.ulp(value))
    return f"{value:.17g}" if dialect in SQLITE_DIALECTS and error > _SAFE_ERROR else text


def double(expression: str) -> str:
    return f"CAST({expression} AS DOUBLE PRECISION)"


def _by_powers_of_two(value: float) -> str:
    fraction, exponent = math.frexp(value)
    text = double(str(int(fraction * 2**53)))
    exponent -= 53
    for remaining in range(abs(exponent), 0, -_LARGEST_SHIFT):
        text += f" {'*' if exponent > 0 else '/'} {2 ** min(remaining, _LARGEST_SHIFT)}"
    return f"({text} /* {value!r} */)"
