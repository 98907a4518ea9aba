"""Weka-style options, for the command line and for learners given as text.

argparse does not fit: it reads an unknown `-sx` as `-s x`, and refuses values that begin with a dash.
"""

import math
import os
import re
import shlex
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wekaseco.support.errors import OptionError, suggestion

_ESCAPES = {'\\"': '"', "\\\\": "\\"}
_WEKAS_ESCAPES = _ESCAPES | {"\\'": "'", "\\%": "%", "\\t": "\t", "\\n": "\n", "\\r": "\r"}


@dataclass(frozen=True)
class Option:
    """An option, or without `metavar` a switch. A flag longer than a letter takes one dash or two."""

    flag: str
    key: str
    help: str
    metavar: str | None = None
    convert: Callable[[str], Any] = str
    repeats: bool = False

    @property
    def description(self) -> str:
        return self.help

    @cached_property
    def spellings(self) -> list[str]:
        name = self.flag.lstrip("-")
        return [self.flag] if len(name) == 1 else [f"-{name}", f"--{name}"]


@dataclass
class Parsed:
    """`values` holds the options given, by key; `typed` their words; `rest` what follows `--`."""

    values: dict[str, Any] = field(default_factory=dict)
    typed: list[tuple[Option, list[str]]] = field(default_factory=list)
    positional: list[str] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)

    @property
    def operands(self) -> list[str]:
        return self.positional + self.rest

    def words(self, keeps: Callable[[Option], bool]) -> list[str]:
        """The words again, with only some of the options."""
        kept = [word for option, typed in self.typed if keeps(option) for word in typed]
        return [*self.positional, *kept, *(["--", *self.rest] if self.rest else [])]


def parse_options(words: Sequence[str], options: Iterable[Option], owner: str, advice: str = "") -> Parsed:
    """Read `words`. Messages name the `owner`, a learner or command, and point to its help or give `advice`."""
    advice = advice or f"see 'wekaseco {owner} --help'"
    by_flag = {spelling: option for option in options for spelling in option.spellings}
    parsed = Parsed()
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            parsed.rest = list(remaining)
        elif word.startswith("-") and word != "-":
            flag, equals, attached = word.partition("=")
            if flag not in by_flag:
                near = suggestion(flag, by_flag) if len(flag) > 2 else ""
                raise OptionError(f"{owner} has no option {_shown(flag)}{near}; {advice}")
            option = by_flag[flag]
            if option.metavar is None:
                if equals:
                    raise OptionError(f"{flag} takes no value")
                _store(parsed, option, True, [word])
            elif (text := attached if equals else next(remaining, None)) is None:
                raise OptionError(f"{flag} needs a value: {flag} {option.metavar}")
            else:
                _store(parsed, option, _convert(option, text), [word] if equals else [word, text])
        else:
            parsed.positional.append(word)
    return parsed


def _shown(text: str) -> str:
    return repr(text if len(text) <= 200 else text[:200] + "...")


def _convert(option: Option, text: str) -> Any:
    try:
        return option.convert(text)
    except OptionError as error:
        raise OptionError(f"{option.flag}: {error}") from None


def _store(parsed: Parsed, option: Option, value: Any, words: list[str]) -> None:
    if option.repeats:
        parsed.values.setdefault(option.key, []).append(value)
    elif option.key in parsed.values:
        raise OptionError(f"{option.flag} is given twice")
    else:
        parsed.values[option.key] = value
    parsed.typed.append((option, words))


def describe_options(options: Iterable[Option]) -> str:
    """The aligned list that `--help` shows."""
    lines = []
    for option in options:
        usage = f"  {option.flag} {option.metavar or ''}".rstrip()
        if len(usage) > 24:
            lines.append(usage)
            usage = ""
        lines.append(
            textwrap.fill(option.description, 100, initial_indent=usage.ljust(26), subsequent_indent=" " * 26)
        )
    return "\n".join(lines)


def integer(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,30}", text):
        raise OptionError(f"{_shown(text)} is not a whole number")
    return int(text)


def number_in(text: str) -> float | None:
    """The number that a text spells, if any."""
    if "_" in text:  # Python reads 0_5 as 5
        return None
    try:
        return float(text)
    except ValueError:
        return None


def number(text: str) -> float:
    value = number_in(text)
    if value is None or not math.isfinite(value):
        raise OptionError(f"{_shown(text)} is not a finite number")
    return value


def labelled_numbers(text: str, form: str) -> dict[str, float]:
    """Read LABEL=NUMBER,… An error begins with `form`, which says what is expected."""
    pairs = [part.rpartition("=") for part in text.split(",")]
    if not all(equals for _, equals, _ in pairs):
        raise OptionError(f"{form}, not {text!r}")
    return {label: number(value) for label, _, value in pairs}


def check_range(what: str, value: Any, least: float, most: float = math.inf, *, whole: bool = False) -> None:
    """Refuse a parameter that is not a finite number, or not a whole one, from `least` to `most`."""
    is_number = hasattr(value, "__index__") or (not whole and hasattr(value, "__float__"))
    if isinstance(value, bool) or not is_number or not least <= value <= most or value == math.inf:
        raise OptionError(f"{what} must be a {range_text(least, most, whole)}, not {value!r}")


def range_text(least: float, most: float, whole: bool) -> str:
    span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
    return f"{'whole ' * whole}number {span}"


def split_words(text: str, as_weka_quotes: bool = False) -> list[str]:
    """Split at spaces outside quotes. Backslashes, as in a Windows path, are kept, except before a quote; or in
    Weka's own quoting, before any sign that it escapes."""
    escapes = _WEKAS_ESCAPES if as_weka_quotes else _ESCAPES

    def unquoted(match: re.Match[str]) -> str:
        return (
            match[2]
            if match[1] is None
            else re.sub(r"\\.", lambda pair: escapes.get(pair[0], pair[0]), match[1])
        )

    words = []
    pattern = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'])+|(["'])"""
    for match in re.finditer(pattern, text, re.DOTALL):
        if match[1]:
            raise OptionError(f"a quote is never closed in {_shown(text)}")
        words.append(re.sub(r""""((?:\\.|[^"\\])*)"|'([^']*)'""", unquoted, match[0], flags=re.DOTALL))
    return words


def join_words(words: Iterable[str]) -> str:
    """The inverse of `split_words`."""
    return " ".join(
        word if re.fullmatch(r"""[^\s"']+""", word) else '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'
        for word in words
    )


def for_shell(*words: str) -> str:
    """Words as the user would type them here. The command prompt of Windows knows only double quotes."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w@+=:./\\-]+", word) else '"' + word.replace('"', '""') + '"'
        for word in words
    )
