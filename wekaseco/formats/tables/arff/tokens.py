"""ARFF's words: splitting a line, quoting, and Java's spellings of numbers."""

import math
import re

from wekaseco.support.errors import DataError

# An unclosed quote takes the rest of its line, so that no text is scanned twice.
_TOKEN = re.compile(r"""[^\0- ,%'"{}]+|'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?|[{}]|%.*""")
_SYNTAX = re.compile(r"""[%'"{}]""")
_QUOTED = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+["]""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = str.maketrans({c: "\\" + c for c in "\\'\"%"} | {"\t": r"\t", "\n": r"\n", "\r": r"\r"})
_NEEDS_QUOTES = re.compile(r"[\\{}, \x1e]")
_DECIMAL = re.compile(r"([+-]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)[fFdD]?")
_HEXADECIMAL = re.compile(
    r"([+-]?0x(?:[0-9a-f]++\.?+[0-9a-f]*+|\.[0-9a-f]++)p[+-]?[0-9]++)[fd]?", re.IGNORECASE | re.ASCII
)
_NOT_FINITE = {sign + word for sign in ("", "+", "-") for word in ("NaN", "Infinity")}
BLANKS = "".join(map(chr, range(33)))


def split_tokens(line: str) -> list[str]:
    """The line's words and braces, without its comment. Quoted words keep their quotes."""
    if not _SYNTAX.search(line) and line.isprintable():  # the same, but quicker
        return line.replace(",", " ").split()
    tokens = _TOKEN.findall(line)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    return tokens


def is_unclosed(token: str) -> bool:
    return token[0] in "'\"" and not _QUOTED.fullmatch(token)


def unquote(token: str) -> str:
    """The text that a token stands for."""
    if token in ("{", "}"):
        raise DataError(f"{token!r} is out of place; text with a brace needs quotes")
    if token[0] not in "'\"":
        return token
    if is_unclosed(token):
        raise DataError(f"the quote that opens {shown(token)} is never closed; close it on the same line")
    return _ESCAPE.sub(_unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 8)) if match[1][0] in "01234567" else _CONTROLS.get(match[1], match[1])


def quote_label(text: str) -> str:
    """A label exactly as Weka prints it, which JRip's random numbers depend on."""
    escaped = text.translate(_ESCAPES)
    if text in ("", "?") or _NEEDS_QUOTES.search(escaped):
        return "'" + escaped.replace("\x1e", r"\u001E") + "'"
    return text


def quote_losslessly(text: str) -> str:
    """As `quote_label`, but also safe for control characters, which Weka prints as separators."""
    if text.isprintable():
        return quote_label(text)
    escaped = re.sub(r"[\0-\x1f]", lambda match: f"\\{ord(match[0]):03o}", text.translate(_ESCAPES))
    return f"'{escaped}'"


def parse_number(text: str) -> float | None:
    """What Java reads `text` as, or None if it is no number to Java."""
    text = text.strip(BLANKS)
    if match := _DECIMAL.fullmatch(text):
        return float(match[1])
    if text in _NOT_FINITE:
        return float(text)
    if match := _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(match[1])
        except (OverflowError, ValueError):
            return -math.inf if text[0] == "-" else math.inf
    return None


def parse_weight(tokens: list[str]) -> float:
    """The weight that closes a row or a declaration."""
    is_braced = len(tokens) == 3 and tokens[0] == "{" and tokens[2] == "}"
    weight = parse_number(unquote(tokens[1])) if is_braced else None
    if weight is None:
        raise DataError(f"{shown(' '.join(tokens))} is not a weight; end the line with one like {{0.5}}")
    if not 0 <= weight < math.inf:
        raise DataError(f"the weight is {weight:g}, but weights must be finite and not negative")
    return weight


def shown(text: str) -> str:
    """Text from a file, made short and printable for a message."""
    return repr(text if len(text) <= 60 else text[:60] + "...")
