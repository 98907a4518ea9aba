"""Text and numbers that a database reads as exactly what was meant."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from wekaseco.support.errors import DataError

_LARGEST_SHIFT = 62  # powers of two up to here are 64-bit integers


def quoted(text: str, mark: str = "'") -> str:
    if found := re.search(r"[\x00\ud800-\udfff]", text):
        raise DataError(
            f"SQL cannot hold the character U+{ord(found[0]):04X} in {text!r}; "
            "rename it in the data and learn again, or export to python"
        )
    return mark + text.replace(mark, mark * 2) + mark


def number(value: float) -> str:
    """A short decimal as it is. Any other becomes a whole number scaled by powers of two, which is exact,
    whereas SQLite can read a decimal as the neighbouring double."""
    if _is_read_exactly(value):
        return repr(value)
    fraction, exponent = math.frexp(value)
    text = double(str(int(fraction * 2**53)))
    exponent = exponent - 53
    for remaining in range(abs(exponent), 0, -_LARGEST_SHIFT):
        text += f" {'*' if exponent > 0 else '/'} {2 ** min(remaining, _LARGEST_SHIFT)}"
    return f"({text} /* {value!r} */)"


def double(expression: str) -> str:
    return f"CAST({expression} AS DOUBLE PRECISION)"


def _is_read_exactly(value: float) -> bool:
    """Whether one exact division gives the value, far enough from a tie to survive being rounded twice."""
    text = repr(value)
    if "e" in text or len(Decimal(text).as_tuple().digits) > 15:
        return False
    return abs(Fraction(text) - Fraction(value)) < Fraction(math.ulp(value)) * Fraction(499, 1000)
