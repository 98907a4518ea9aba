"""Rules as JRip and PART print them, in our syntax.

Weka quotes nothing, so only the header tells where a name or a label ends.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wekaseco.data import Attribute, Header
from wekaseco.rules.syntax import format_value, quote
from wekaseco.support.errors import file_error, warn
from wekaseco.support.options import number_in

_HEADING = re.compile(r"JRIP rules:|PART decision list")
_END = re.compile(r"Number of Rules\s*:.*")
_COUNTS = r"(?: \([-.0-9E/]++\))?"
_ENDS_IN_COUNTS = re.compile(r"(?>.*?: ).+ \([.0-9/]++\)")
_MOST_DECIMALS = 6
_TREE = re.compile(r"J48 (?:un)?pruned tree")
_OPERATOR = re.compile(r" (<=|>=|!=|=|<|>) ")
_NUMBER = re.compile(r"[-+.0-9E]++")
_OURS = re.compile(r"(?:[0-9]+[.):]?\s*)?(?:if|else|start with)\b", re.IGNORECASE)


class _Syntax(NamedTuple):
    """What comes before a rule's first condition, between two, and after the last."""

    opening: str
    joint: str
    closing: str


_JRIP = _Syntax("(", ") and (", ") => ")
_PART = _Syntax("", " AND ", ": ")


def are_wekas(lines: list[str]) -> bool:
    """By the heading, or else by the default rule."""
    if any(map(_HEADING.fullmatch, lines)) or any(map(_TREE.fullmatch, lines)):
        return True
    has_wekas_end = any(
        line.startswith(("=> ", ": ")) or ") => " in line or line.endswith(" AND") for line in lines
    )
    has_counts = any(_ENDS_IN_COUNTS.fullmatch(line) for line in lines if not line.startswith("#"))
    return (has_wekas_end or has_counts) and not any(map(_OURS.match, lines))


def in_our_syntax(lines: list[str], header: Header, source: object) -> Iterator[tuple[int, str]]:
    """Each rule, with its first line's number. All that Weka prints around the rules is passed over."""
    if any(map(_TREE.fullmatch, lines)):
        raise file_error(
            source, None, "a printed tree is not read; save its model in Weka, and use wekaseco import"
        )
    for number, text in _rules(lines):
        try:
            yield number, _translated(text, header, source)
        except ValueError as error:
            raise file_error(
                source, number, f"{error}; are these Weka's rules for this data, as printed?"
            ) from None


def _rules(lines: list[str]) -> Iterator[tuple[int, str]]:
    start = next((at + 1 for at, line in enumerate(lines) if _HEADING.fullmatch(line)), 0)
    parts: list[str] = []
    for number, line in enumerate(lines[start:], start + 1):
        if _END.fullmatch(line):
            break
        if line.strip("=-") and not line.startswith("#"):
            parts.append(line)
            if not line.endswith(" AND"):
                yield number - len(parts) + 1, " ".join(parts)
                parts = []
    if parts:
        yield len(lines), " ".join(parts)


def _translated(text: str, header: Header, source: object) -> str:
    target = header.class_attribute
    syntax = _JRIP if f"=> {target.name}=" in text else _PART
    tests = []
    rest = text.removeprefix(syntax.opening)
    is_last = rest.startswith(default := syntax.closing.lstrip(") "))
    if is_last:
        rest = rest.removeprefix(default)
    while not is_last:
        test, rest = _condition(rest, header, syntax, source)
        tests.append(test)
        is_last = not rest.startswith(syntax.joint)
        rest = rest.removeprefix(syntax.closing if is_last else syntax.joint)
    outcome = rest.removeprefix(f"{target.name}=") if syntax is _JRIP else rest
    fitting = [
        label
        for label in target.labels
        if outcome.startswith(label) and re.fullmatch(_COUNTS, outcome[len(label) :])
    ]
    if not fitting:
        raise ValueError(f"expected a class of {target.name!r} at {outcome[:60]!r}")
    head = f"{quote(target.name)} = {quote(max(fitting, key=len))}"
    return f"if {' and '.join(tests)} then {head}" if tests else f"else {head}"


def _condition(text: str, header: Header, syntax: _Syntax, source: object) -> tuple[str, str]:
    """The test at the start of the text, and what follows it."""
    for operator in _OPERATOR.finditer(text):
        if (name := text[: operator.start()]) in header.positions:
            rest = text[operator.end() :]
            value, length = _value(rest, header[name], syntax, source)
            return f"{quote(name)} {operator[1]} {value}", rest[length:]
    raise ValueError(f"expected an attribute and an operator at {text[:60]!r}")


def _value(text: str, attribute: Attribute, syntax: _Syntax, source: object) -> tuple[str, int]:
    """In our syntax, and its length in Weka's."""
    written = _NUMBER.findall(text)[:1] if attribute.is_ordered else attribute.labels
    fitting = [value for value in written if text.startswith((value + syntax.joint, value + syntax.closing))]
    value = max(fitting, key=len, default=None)
    if value is not None and not attribute.is_ordered:
        return quote(value), len(value)
    if value is None or (number := number_in(value)) is None:
        raise ValueError(f"expected a value of {attribute.name!r} at {text[:60]!r}")
    if len(value.partition(".")[2]) == _MOST_DECIMALS:
        warn(
            f"{source}: Weka prints {_MOST_DECIMALS} decimals, so thresholds may be rounded; import its model"
        )
    if attribute.kind == "date":
        warn(
            f"{source}: Weka's dates are taken to be in UTC; if it ran in another zone, import its model instead"
        )
    return format_value(number, attribute), len(value)
