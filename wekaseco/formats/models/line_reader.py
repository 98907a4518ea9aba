"""One line of rules, read into conditions, classes and numbers."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise, takewhile
from operator import ge, gt, le, lt
from typing import cast

from wekaseco.data import Attribute, Header
from wekaseco.data.labels import label_for
from wekaseco.rules import Body, Condition, Operator
from wekaseco.rules.card import MOST_POINTS
from wekaseco.rules.conditions import next_above
from wekaseco.rules.rule import MOST_CLASS_WEIGHT, ClassWeights
from wekaseco.rules.syntax import BARE_WORD, EPOCH, ESCAPES, KEYWORDS, format_value, quote
from wekaseco.support.errors import suggestion

_TOKEN = re.compile(
    rf"""(?P<word>{BARE_WORD})|(?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
    r"|(?P<comment>#.*)|(?P<mark>(?<=[0-9]),(?=[0-9]))|(?P<sign>[=<>!]+|\S)"
)
_UNESCAPED = {escape: letter for letter, escape in ESCAPES.items()} | {'\\"': '"'}
_NUMBER = re.compile(r"[+-]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[+-]?\d++)?|inf|infinity)", re.ASCII | re.I)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_NUMBERING = re.compile(
    r"^[0-9]+(?:-[0-9]+\.(?!\S)|[.):](?!\S)|[.):]?\s*(?=(?:if|else)\b))", re.I
)  # a band may begin with a number
_RANKINGS = {"<": lt, "<=": le, ">": gt, ">=": ge}
RULE_FORM = "a rule takes one line: if CONDITION and CONDITION then CLASS = LABEL"


class Mistake(Exception):
    """A cause and a remedy, before the file and line are added."""


def _tokens(line: str) -> list[tuple[str, str]]:
    """The kind and text of each word, quoted text and sign before any comment. A comma between digits is a mark."""
    tokens = []
    for match in _TOKEN.finditer(line):
        if match["quoted"]:
            tokens.append(("quoted", re.sub(r"\\u\{([0-9a-fA-F]{1,6})\}|\\.", _unescape, match[0][1:-1])))
        elif match[0] in ("'", '"'):
            raise Mistake(f"a quote is never closed; close it, or write \\{match[0]} inside quotes")
        elif not match["comment"]:
            tokens.append((match.lastgroup or "sign", match[0]))
    return tokens


def _is_number(kind: str, text: str) -> bool:
    return kind == "word" and bool(_NUMBER.fullmatch(text.replace("\u2212", "-")))


def is_continued(line: str) -> bool:
    """Whether it ends in a comma or in `and`."""
    last = [match[0] for match in _TOKEN.finditer(line)][-1:]
    return last in ([","], ["and"])


def is_numbered(line: str) -> bool:
    return bool(_NUMBERING.match(line))


def _unescape(match: re.Match[str]) -> str:
    if match[1] and int(match[1], 16) <= 0x10FFFF:
        return chr(int(match[1], 16))
    if match[0] not in _UNESCAPED:
        raise Mistake(f"{match[0]!r} is not a known escape; double a backslash that is meant as one")
    return _UNESCAPED[match[0]]


class LineReader:
    """One line, read from left to right."""

    form = RULE_FORM

    def __init__(self, line: str, header: Header) -> None:
        self.header = header
        self.left = [("end", ""), *reversed(_tokens(_NUMBERING.sub("", line)))]

    def finish(self) -> None:
        """Passes over the counts, which come from the data."""
        if self.skip("["):
            while not self.skip("]"):
                if self.left.pop()[0] == "end":
                    raise Mistake("a '[' is never closed; add ']', or delete the counts")
        if self.left[-1][0] != "end":
            raise self.expected("the end of the line", self.form)

    def sees_text(self) -> bool:
        return self.left[-1][0] in ("word", "quoted")

    def sees_points(self) -> bool:
        return _is_number(*self.left[-1]) and not self._sees_name()

    def sees_more_points(self) -> bool:
        return self.sees(",") and _is_number(*self.left[-2])

    def points(self) -> int:
        if not self.sees_points():
            raise self.expected("points", "write a whole number, such as +3 or -12")
        text = self.left.pop()[1]
        amount = float(text.replace("\u2212", "-"))
        if abs(amount) > MOST_POINTS or not amount.is_integer():
            raise Mistake(
                f"points are whole numbers up to {MOST_POINTS:,}, not {text[:60]!r}; "
                "scale all points alike, with those that double the odds"
            )
        self.skip_unit()
        return int(amount)

    def are_alike(self, points: int, others: int) -> bool:
        """As they are written."""
        return points == others

    def threshold(self, what: str, attribute: Attribute) -> float:
        value = threshold_of(self.text(what), attribute)
        if self.left[-1][0] == "mark":
            raise Mistake(f"write a value of {attribute.name!r} without commas, and decimals with a point")
        return value

    def skip_unit(self) -> None:
        if not self.skip("points"):
            self.skip("point")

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
            raise Mistake(
                f"the class is {target.name!r}, not {name[:60]!r}; "
                f"write {quote(target.name)} = LABEL, or choose another class with -c"
            )
        if not (self.skip("=") or self.skip("==")):
            raise self.expected("'='", RULE_FORM)
        return self.label(target)

    def further_head(self) -> str:
        """The class column's name may be left out."""
        is_named = self.sees_text() and self._sees_name()
        return self.head() if is_named else self.label(self.header.class_attribute)

    def sees_rate(self) -> bool:
        kind, text = self.left[-1]
        return kind == "word" and text.endswith("%") and not self._sees_name()

    def tier(self) -> str:
        """The class whose rate is stated. The rate and the lift come from the data."""
        self.left.pop()
        self.require("have", "write: then 20% have CLASS = LABEL")
        label = self.head()
        if self.skip(","):
            self.require("lift", "write the lift as printed, or delete it")
            self.text("the lift")
        return label

    def sees_always(self) -> bool:
        return self.sees("always") and not self._sees_name()

    def number(self, what: str, least: float, most: float) -> float:
        text = self.text(what)
        if not (_NUMBER.fullmatch(text) and least <= float(text) <= most):
            raise Mistake(f"{what} is a number from {least:g} to {most:g}, not {text[:60]!r}")
        return float(text)

    def class_weights(self) -> ClassWeights:
        target = self.header.class_attribute
        form = "write: LABEL = 5, LABEL = 0.5"
        weights = [1.0] * len(target.labels)
        while True:
            label = self.label(target)
            self.require("=", form)
            weights[target.codes[label]] = self.number("a class weight", 0, MOST_CLASS_WEIGHT)
            if self.left[-1][0] == "end":
                return tuple(weights)
            self.require(",", form)

    def condition(self) -> Condition:
        attribute = self.attribute()
        if self.skip("is"):
            operator: Operator = "is not missing" if self.skip("not") else "is missing"
            self.require("missing", "write 'is missing' or 'is not missing', and = for a label")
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
        if attribute.usage.ordered and sign in _RANKINGS:
            rank = attribute.codes[self.label(attribute)]
            return Condition(
                name, "in", tuple(t for at, t in enumerate(attribute.labels) if _RANKINGS[sign](at, rank))
            )
        is_equal_number = attribute.kind == "numeric" and sign in ("=", "==", "!=")
        if attribute.is_ordered != (sign in ("<", "<=", ">", ">=")) and not is_equal_number:
            fitting = "<, <=, > or >=" if attribute.is_ordered else "=, != or in, or give its --order"
            raise Mistake(f"{sign!r} does not fit the {attribute.kind} attribute {name!r}; use {fitting}")
        if sign == "in":
            return Condition(name, "in", self.label_set(attribute))
        if not attribute.is_ordered:
            return Condition(name, "!=" if sign == "!=" else "=", self.label(attribute))
        threshold = self.threshold("a value", attribute)
        if is_equal_number and math.isinf(threshold):
            raise Mistake(f"{sign!r} takes a finite number; write >= inf or <= -inf")
        if is_equal_number:
            return Condition(name, "!=" if sign == "!=" else "=", threshold)
        if sign == ">":
            if threshold == math.inf:
                raise Mistake("nothing is above inf; write >= inf, or delete the rule")
            return Condition(name, ">=", next_above(threshold, attribute))
        return Condition(name, cast(Operator, sign), threshold)

    def attribute(self) -> Attribute:
        known = self.header.positions
        if self.left[-1][1] not in known and any(map(self.sees, KEYWORDS)):
            raise self.expected("a condition", self.form)
        if (name := self.text("a condition")) not in known:
            raise Mistake(
                f"there is no attribute {name[:60]!r}{suggestion(name, known)}; "
                "spell it as the data does, in quotes if it holds spaces or signs"
            )
        attribute = self.header[name]
        if attribute is self.header.class_attribute:
            raise Mistake(f"{name!r} is the class, which a condition cannot test; put it after 'then'")
        if attribute.kind == "string":
            raise Mistake(f"{name!r} is a string attribute, which rules cannot test; declare it nominal")
        return attribute

    def label(self, attribute: Attribute) -> str:
        if self.sees("?"):
            raise Mistake("write 'is missing' to test for no value; if ? is a label, put it in quotes")
        return self.known_label(label_for(self.text("a label"), attribute), attribute)

    def known_label(self, label: str, attribute: Attribute) -> str:
        if label not in attribute.codes:
            choices = attribute.listed_labels(quote)
            raise Mistake(
                f"{attribute.name!r} has no label {label[:60]!r}{suggestion(label, attribute.labels)}; "
                f"choose from {choices}"
            )
        return label

    def label_set(self, attribute: Attribute) -> tuple[str, ...]:
        return self._set(lambda: self.label(attribute))

    def set_before(self, word: str) -> tuple[str, ...]:
        texts = self._set(lambda: self.text("a value"))
        self.require(word, "write the comment as it was printed, or delete it")
        return texts

    def _set(self, member: Callable[[], str]) -> tuple[str, ...]:
        remedy = "write a set as {a, b}"
        self.require("{", remedy)
        members: list[str] = []
        while not self.skip("}"):
            if members and not self.skip(","):
                raise self.expected("',' or '}'", remedy)
            members.append(member())
        return tuple(dict.fromkeys(members))

    def names(self) -> list[str]:
        """Up to the end of the line."""
        names = [self.text("a column")]
        while self.left[-1][0] != "end":
            self.require(",", "put a name in quotes if it holds spaces")
            names.append(self.text("a column"))
        return names

    def text(self, what: str) -> str:
        if not self.sees_text():
            raise self.expected(what, "put a name or label in quotes if it holds signs")
        return self.left.pop()[1]

    def sees(self, syntax: str) -> bool:
        kind, text = self.left[-1]
        return kind != "quoted" and text.lower() == syntax

    def sees_next(self, first: str | None, second: str) -> bool:
        """Two words in a row. None stands for any."""
        is_second = len(self.left) > 1 and self.left[-2][0] == "word" and self.left[-2][1].lower() == second
        return is_second and (first is None or self.sees(first))

    def sees_later(self, first: str, second: str) -> bool:
        """Two words in a row, anywhere before the counts."""
        words = takewhile(lambda token: token != ("sign", "["), reversed(self.left))
        return (first, second) in pairwise(kind == "word" and text.lower() for kind, text in words)

    def skip(self, syntax: str) -> bool:
        if is_next := self.sees(syntax):
            self.left.pop()
        return is_next

    def require(self, syntax: str, remedy: str, keeps: bool = False) -> None:
        if not (self.sees(syntax) if keeps else self.skip(syntax)):
            raise self.expected(repr(syntax), remedy)

    def _sees_name(self) -> bool:
        """Whether the next token is followed by an equals sign, as the class's name is."""
        return self.left[-2][1] in ("=", "==")

    def expected(self, what: str, remedy: str) -> Mistake:
        kind, text = self.left[-1]
        if kind == "end":
            return Mistake(f"expected {what}, but the line ends; {self.form}")
        return Mistake(f"expected {what}, not {text[:60]!r}; {remedy}")


def threshold_of(text: str, attribute: Attribute) -> float:
    is_date = attribute.kind == "date"
    not_a_date = (
        f"{attribute.name!r} needs a date, not {text[:60]!r}; write 2023-04-01 or 2023-04-01T09:30:00"
    )
    if is_date and _DATE.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise Mistake(not_a_date) from None
        return (moment - EPOCH.replace(tzinfo=UTC if moment.tzinfo else None)) / timedelta(milliseconds=1)
    if not _NUMBER.fullmatch(text):
        not_a_number = f"{attribute.name!r} needs a number, not {text[:60]!r}; write one like 1250 or 0.45"
        raise Mistake(not_a_date if is_date else not_a_number)
    value = float(text)
    if math.isinf(value) and "inf" not in text.lower():
        raise Mistake(f"{text[:60]!r} is too large a number; write inf for infinity")
    # Milliseconds pass only where the printer needs them, so that the year 2023 is not read as 1970.
    if is_date and _DATE.fullmatch(format_value(value, attribute)):
        raise Mistake(not_a_date)
    return value
