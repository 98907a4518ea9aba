"""Reading rules in the syntax that `printer` prints, as people write and edit it."""

import math
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, cast

from wekaseco.data import Attribute, Header
from wekaseco.formats.models.printer import BARE_WORD, EPOCH, ESCAPES, HEADINGS, KEYWORDS, format_value, quote
from wekaseco.rules import Body, Condition, Estimate, Operator, Vote
from wekaseco.rules.probability import parse_estimate
from wekaseco.support.errors import OptionError, file_error, suggestion, warn

_TOKEN = re.compile(
    rf"""(?P<word>{BARE_WORD})|(?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
    r"|(?P<comment>#.*)|(?P<sign>[=<>!]+|\S)"
)
_UNESCAPED = {escape: letter for letter, escape in ESCAPES.items()} | {'\\"': '"'}
_NUMBER = re.compile(r"[+-]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[+-]?\d++)?|inf|infinity)", re.ASCII | re.I)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_ESTIMATE = re.compile(
    r"probabilities are (?:(plain frequencies)|(laplace estimates)|m-estimates with m = ([^\s,]+?))"
    r"(, shrunk towards those of shorter rules)?\.?"
)
_FORM = "a rule takes one line: if CONDITION and CONDITION then CLASS = LABEL"


@dataclass(frozen=True)
class Written:
    """What a text of rules says. `classes` and `lines` have an entry for each body, then one for `else`.

    None stands for whatever the text leaves out.
    """

    bodies: tuple[Body, ...]
    classes: tuple[str | None, ...]
    lines: tuple[int | None, ...]
    vote: Vote | None = None
    estimate: Estimate | None = None


class _Mistake(Exception):
    """A cause and a remedy, before the file and line are added."""


def parse_rules(text: str, header: Header, source: object) -> Written:
    """Read one rule a line, checking names and labels against `header`."""
    bodies: list[Body] = []
    classes: list[str | None] = []
    lines: list[int] = []
    stated: dict[str, Any] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text.lstrip("\ufeff")), 1):
        line = line.strip()
        try:
            if line.startswith("#"):
                _read_legend(line, stated, f"{source}, line {number}")
            elif line:
                if len(lines) > len(bodies):
                    raise _Mistake(f"a rule follows the 'else' of line {lines[-1]}; move 'else' to the end")
                body, written_class = _RuleReader(line, header).rule()
                if body is not None:
                    bodies.append(body)
                classes.append(written_class)
                lines.append(number)
        except _Mistake as mistake:
            raise file_error(source, number, str(mistake)) from None
    if not lines:
        raise file_error(source, None, f"there are no rules; {_FORM}")
    no_else = (None,) * (len(lines) == len(bodies))
    return Written(tuple(bodies), (*classes, *no_else), (*lines, *no_else), **stated)


def _read_legend(line: str, stated: dict[str, Any], place: str) -> None:
    comment = " ".join(line.lstrip("#").lower().split())
    found: dict[str, Any] = {}
    for vote, words in HEADINGS.items():
        if comment.startswith(words.lower()):
            found["vote"] = vote
    if match := _ESTIMATE.fullmatch(comment):
        name = "naive" if match[1] else "laplace"
        if match[3]:
            name = f"m:{match[3]}"
        try:
            found["estimate"] = parse_estimate(name, bool(match[4]))
        except OptionError as error:
            raise _Mistake(str(error)) from None
    if not found and comment.startswith(("unordered rules", "probabilities are")):
        warn(f"{place}: not a printed legend, so taken as a mere comment; use -U, --vote or --probability")
    for key, value in found.items():
        if stated.setdefault(key, value) != value:
            raise _Mistake(f"an earlier comment states another {key}; delete one of the two")


def _tokens(line: str) -> list[tuple[str, str]]:
    """The kind and text of each word, quoted text and sign before any comment."""
    tokens = []
    for match in _TOKEN.finditer(line):
        if match["quoted"]:
            tokens.append(("quoted", re.sub(r"\\u\{([0-9a-fA-F]{1,6})\}|\\.", _unescape, match[0][1:-1])))
        elif match[0] in ("'", '"'):
            raise _Mistake(f"a quote is never closed; close it, or write \\{match[0]} inside quotes")
        elif not match["comment"]:
            tokens.append(("word" if match["word"] else "sign", match[0]))
    return tokens


def _unescape(match: re.Match[str]) -> str:
    if match[1] and int(match[1], 16) <= 0x10FFFF:
        return chr(int(match[1], 16))
    if match[0] not in _UNESCAPED:
        raise _Mistake(f"{match[0]!r} is not a known escape; double a backslash that is meant as one")
    return _UNESCAPED[match[0]]


class _RuleReader:
    """One line, read from left to right."""

    def __init__(self, line: str, header: Header) -> None:
        self.header = header
        self.left = [("end", ""), *reversed(_tokens(re.sub(r"^[0-9]+[.):]?", "", line)))]

    def rule(self) -> tuple[Body | None, str | None]:
        """The conditions, which are None for `else`, and the class if one is written."""
        if self.skip("else"):
            body = None
            has_head = self.left[-1][0] in ("word", "quoted")
        elif self.skip("if"):
            body = self.body()
            has_head = self.skip("then")
        else:
            raise self.expected("'if' or 'else'", _FORM)
        written_class = self.head() if has_head else None
        if self.skip("["):
            while not self.skip("]"):
                if self.left.pop()[0] == "end":
                    raise _Mistake("a '[' is never closed; add ']', or delete the counts")
        if self.left[-1][0] != "end":
            raise self.expected("the end of the line", _FORM)
        return body, written_class

    def body(self) -> Body:
        conditions = []
        while True:
            if not self.skip("true"):
                conditions.append(self.condition())
            if not self.skip("and"):
                break
        if self.left[-1][0] != "end" and not (self.sees("then") or self.sees("[")):
            raise self.expected(
                "'and' or 'then'",
                "quote text with spaces, and write decimals with a point, '(or missing)' with its brackets, "
                "and two rules for any other 'or'",
            )
        return tuple(conditions)

    def head(self) -> str:
        target = self.header.class_attribute
        if (name := self.text("the class")) != target.name:
            raise _Mistake(
                f"the class is {target.name!r}, not {name[:60]!r}; "
                f"write {quote(target.name)} = LABEL, or choose another class with -c"
            )
        if not (self.skip("=") or self.skip("==")):
            raise self.expected("'='", _FORM)
        return self.label(target)

    def condition(self) -> Condition:
        attribute = self.attribute()
        if self.skip("is"):
            operator: Operator = "is not missing" if self.skip("not") else "is missing"
            if not self.skip("missing"):
                raise self.expected("'missing'", "write 'is missing' or 'is not missing', and = for a label")
            return Condition(attribute.name, operator)
        condition = self.test_of_value(attribute)
        if not self.skip("(or"):
            return condition
        if not self.skip("missing)"):
            raise self.expected("'(or missing)'", "write two rules for any other 'or'")
        return replace(condition, or_missing=True)

    def test_of_value(self, attribute: Attribute) -> Condition:
        name = attribute.name
        sign = next((s for s in ("=", "==", "!=", "<", "<=", ">", ">=", "in") if self.skip(s)), None)
        if sign is None:
            raise self.expected(f"an operator after {name!r}", "use =, !=, <, <=, >, >=, in or 'is missing'")
        if attribute.is_ordered != (sign in ("<", "<=", ">", ">=")):
            fitting = "<, <=, > or >=" if attribute.is_ordered else "=, != or in"
            raise _Mistake(f"{sign!r} does not fit the {attribute.kind} attribute {name!r}; use {fitting}")
        if sign == "in":
            return Condition(name, "in", self.label_set(attribute))
        if not attribute.is_ordered:
            return Condition(name, "!=" if sign == "!=" else "=", self.label(attribute))
        threshold = _threshold(self.text("a value"), attribute)
        if sign == ">":
            return Condition(name, ">=", _next_above(threshold, attribute))
        return Condition(name, cast(Operator, sign), threshold)

    def attribute(self) -> Attribute:
        known = self.header.positions
        if self.left[-1][1] not in known and any(map(self.sees, KEYWORDS)):
            raise self.expected("a condition", _FORM)
        if (name := self.text("a condition")) not in known:
            raise _Mistake(
                f"there is no attribute {name[:60]!r}{suggestion(name, known)}; "
                "spell it as the data does, in quotes if it holds spaces or signs"
            )
        attribute = self.header[name]
        if attribute is self.header.class_attribute:
            raise _Mistake(f"{name!r} is the class, which a condition cannot test; put it after 'then'")
        if attribute.kind == "string":
            raise _Mistake(f"{name!r} is a string attribute, which rules cannot test; declare it nominal")
        return attribute

    def label(self, attribute: Attribute) -> str:
        if self.sees("?"):
            raise _Mistake("write 'is missing' to test for no value; if ? is a label, put it in quotes")
        if (label := self.text("a label")) not in attribute.codes:
            choices = attribute.listed_labels(quote)
            raise _Mistake(
                f"{attribute.name!r} has no label {label[:60]!r}{suggestion(label, attribute.labels)}; "
                f"choose from {choices}"
            )
        return label

    def label_set(self, attribute: Attribute) -> tuple[str, ...]:
        remedy = "write a set as {a, b}"
        if not self.skip("{"):
            raise self.expected("'{'", remedy)
        labels: list[str] = []
        while not self.skip("}"):
            if labels and not self.skip(","):
                raise self.expected("',' or '}'", remedy)
            labels.append(self.label(attribute))
        return tuple(dict.fromkeys(labels))

    def text(self, what: str) -> str:
        if self.left[-1][0] not in ("word", "quoted"):
            raise self.expected(what, "put a name or label in quotes if it holds signs")
        return self.left.pop()[1]

    def sees(self, syntax: str) -> bool:
        kind, text = self.left[-1]
        return kind != "quoted" and text.lower() == syntax

    def skip(self, syntax: str) -> bool:
        if is_next := self.sees(syntax):
            self.left.pop()
        return is_next

    def expected(self, what: str, remedy: str) -> _Mistake:
        kind, text = self.left[-1]
        if kind == "end":
            return _Mistake(f"expected {what}, but the line ends; {_FORM}")
        return _Mistake(f"expected {what}, not {text[:60]!r}; {remedy}")


def _threshold(text: str, attribute: Attribute) -> float:
    is_date = attribute.kind == "date"
    not_a_date = (
        f"{attribute.name!r} needs a date, not {text[:60]!r}; write 2023-04-01 or 2023-04-01T09:30:00"
    )
    if is_date and _DATE.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise _Mistake(not_a_date) from None
        return (moment - EPOCH.replace(tzinfo=UTC if moment.tzinfo else None)) / timedelta(milliseconds=1)
    if not _NUMBER.fullmatch(text):
        not_a_number = f"{attribute.name!r} needs a number, not {text[:60]!r}; write one like 1250 or 0.45"
        raise _Mistake(not_a_date if is_date else not_a_number)
    value = float(text)
    if math.isinf(value) and "inf" not in text.lower():
        raise _Mistake(f"{text[:60]!r} is too large a number; write inf for infinity")
    # Milliseconds pass only where the printer needs them, so that the year 2023 is not read as 1970.
    if is_date and _DATE.fullmatch(format_value(value, attribute)):
        raise _Mistake(not_a_date)
    return value


def _next_above(threshold: float, attribute: Attribute) -> float:
    if threshold == math.inf:
        raise _Mistake("nothing is above inf; write >= inf, or delete the rule")
    if attribute.kind == "date" and abs(threshold) < 2**53:
        return math.floor(threshold) + 1.0
    return math.nextafter(threshold, math.inf)
