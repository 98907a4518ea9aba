"""Saved models, as JSON. docs/model-format.md describes the format, of which every version must keep loading."""

import json
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, assert_never, get_args

import numpy as np

from wekaseco.data import DEFAULT_DATE_PATTERN, Attribute, Header, Kind
from wekaseco.rules import Average, Condition, Estimate, FirstHit, Operator, Rule, RuleSet, Vote
from wekaseco.support import strict_json
from wekaseco.support.errors import DataError, file_error, suggestion
from wekaseco.version import __version__

FORMAT = "wekaseco-model"
VERSION = 1

_FIELDS = (
    "format",
    "version",
    "written_by",
    "learner",
    "header",
    "class_counts",
    "estimate",
    "vote",
    "rules",
)
_FIELDS_OF_KIND = {"numeric": (), "nominal": ("labels",), "string": ("labels",), "date": ("date_pattern",)}
_INFINITIES = {"inf": math.inf, "-inf": -math.inf}
_REMEDY = "get a fresh copy, or save the model again with -d"


def model_to_json(rule_set: RuleSet, learner: str) -> str:
    """The text of a model file. `learner` is kept as a note of what made the rules."""
    header = rule_set.header
    estimate = rule_set.estimate
    attributes = _one_a_line(map(_attribute_fields, header.attributes))
    fields = {
        "format": _json(FORMAT),
        "version": _json(VERSION),
        "written_by": _json(f"wekaseco {__version__}"),
        "learner": _json(learner),
        "header": f'{{"relation": {_json(header.relation)}, "class_index": {header.class_index}, '
        f'"attributes": {attributes}}}',
        "class_counts": _json(_short_counts(rule_set.class_counts)),
        "estimate": _json({"name": estimate.name, "m": float(estimate.m), "shrinkage": estimate.shrinkage}),
        "vote": _json(rule_set.vote),
        "rules": _one_a_line(map(_rule_fields, rule_set.rules)),
    }
    text = "{\n" + ",\n".join(f'  "{key}": {value}' for key, value in fields.items()) + "\n}\n"
    try:
        _read_model(_Node(_decode(text)))  # better refused now than on the day it is needed
    except _Damage as damage:
        raise DataError(f"the model cannot be saved: {damage}") from None
    return text


def model_from_json(text: str, source: object) -> tuple[RuleSet, str]:
    """The rules in a model file's text, and its note of the learner. `source` names the file in messages."""
    if text.startswith("\xac\xed"):
        raise file_error(source, None, "this is a Weka model, which only Weka opens; save one here with -d")
    foreign = "this is not a wekaseco model; name a file that was saved with -d or Model.save"
    if not text.lstrip().startswith("{"):
        raise file_error(source, None, foreign if text.strip() else f"the file is empty; {_REMEDY}")
    try:
        fields = _decode(text)
        if fields.get("format") != FORMAT:
            raise file_error(source, None, foreign)
        if (version := _Node(fields.get("version"), "version").whole(1, 10**9)) > VERSION:
            cause = (
                f"the model has format version {version}, but wekaseco {__version__} reads up to {VERSION}"
            )
            raise file_error(source, None, f"{cause}; upgrade with: pip install --upgrade wekaseco")
        return _read_model(_Node(fields))
    except json.JSONDecodeError as error:
        cause = f"the model is damaged or cut short ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise file_error(source, error.lineno, f"{cause}; {_REMEDY}") from None
    except _Damage as damage:
        raise file_error(source, None, f"the model is damaged: {damage}; {_REMEDY}") from None


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if pair := re.search(r"[\ud800-\udbff][\udc00-\udfff]", text):
        raise DataError(f"the model cannot be saved: JSON would join {pair[0]!a} into one letter; rename it")
    return (
        text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    )


def _one_a_line(items: Iterable[dict[str, Any]]) -> str:
    return "[\n" + ",\n".join(f"    {_json(item)}" for item in items) + "\n  ]"


def _short_counts(counts: Iterable[float]) -> list[float]:
    return [int(count) if count < 2**53 and count % 1 == 0 else float(count) for count in counts]


def _attribute_fields(attribute: Attribute) -> dict[str, Any]:
    own = {key: getattr(attribute, key) for key in _FIELDS_OF_KIND[attribute.kind]}
    return {"name": attribute.name, "kind": attribute.kind, **own, "weight": float(attribute.weight)}


def _rule_fields(rule: Rule) -> dict[str, Any]:
    return {
        "conditions": [[c.attribute, c.operator, _operand(c)] for c in rule.conditions],
        "prefix_counts": [_short_counts(counts) for counts in rule.prefix_counts.tolist()],
    }


def _operand(condition: Condition) -> Any:
    if isinstance(condition.value, str | tuple):
        return condition.value
    threshold = float(condition.value)
    return repr(threshold) if math.isinf(threshold) else threshold


class _Damage(Exception):
    """What is wrong and where, before the file's name is added."""


def _decode(text: str) -> Any:
    # Every number is read as a float: an integer of a million digits is then merely infinite.
    try:
        return strict_json.loads(text, parse_int=float)
    except strict_json.RepeatedField as repeat:
        raise _Damage(str(repeat)) from None
    except RecursionError:
        raise _Damage("its brackets are nested too deeply") from None


@dataclass(frozen=True, slots=True)
class _Node:
    """A decoded value and its place in the file. Each method reads it as one type, or refuses."""

    value: Any
    place: str = ""

    def damage(self, cause: str) -> _Damage:
        return _Damage(f"{self.place or 'the top level'} {cause}")

    def fields(self, *keys: str) -> dict[str, "_Node"]:
        nodes = {key: self.field(key) for key in keys}
        for key in self.value:
            if key not in nodes:
                raise self.damage(f"has the unknown field {key[:60]!r}")
        return nodes

    def field(self, key: str) -> "_Node":
        if not isinstance(self.value, dict):
            raise self.damage("must be an object")
        if key not in self.value:
            raise self.damage(f"lacks the field {key!r}")
        return _Node(self.value[key], f"{self.place}.{key}" if self.place else key)

    def items(self, length: int | None = None) -> list["_Node"]:
        if not isinstance(self.value, list):
            raise self.damage("must be a list")
        if length is not None and len(self.value) != length:
            raise self.damage(f"must be a list of {length}, not of {len(self.value)}")
        return [_Node(item, f"{self.place}[{index}]") for index, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.damage("must be a string")
        return self.value

    def one_of(self, known: Collection[str], what: str) -> Any:
        if (text := self.text()) not in known:
            raise self.damage(f"is {text[:60]!r}, which is not {what}{suggestion(text, known)}")
        return text

    def number(self) -> float:
        if not isinstance(self.value, float) or not math.isfinite(self.value):
            raise self.damage("must be a finite number")
        return self.value

    def whole(self, least: int, most: int) -> int:
        if not (isinstance(self.value, float) and self.value.is_integer() and least <= self.value <= most):
            raise self.damage(f"must be a whole number from {least} to {most}")
        return int(self.value)

    def counts(self, classes: int) -> tuple[float, ...]:
        counts = tuple(item.number() for item in self.items(classes))
        if min(counts) < 0:
            raise self.damage("holds a negative count")
        if not math.isfinite(sum(counts)):
            raise self.damage("holds counts too large to add up")
        return counts


def _read_model(root: _Node) -> tuple[RuleSet, str]:
    fields = root.fields(*_FIELDS)
    fields["written_by"].text()
    header = _read_header(fields["header"])
    class_counts = fields["class_counts"].counts(len(header.classes))
    if not any(class_counts):
        raise fields["class_counts"].damage("must not all be zero")
    rules = tuple(_read_rule(node, header) for node in fields["rules"].items())
    if not rules or rules[-1].conditions:
        raise fields["rules"].damage("must end with the default rule, which has no conditions")
    vote = fields["vote"].one_of(get_args(Vote), "first, best, mean or sum")
    rule_set = RuleSet(header, rules, class_counts, _read_estimate(fields["estimate"]), vote)
    if not _gives_probabilities(rule_set):
        raise fields["rules"].damage("hold counts too large or too small to give probabilities")
    return rule_set, fields["learner"].text()


def _gives_probabilities(rule_set: RuleSet) -> bool:
    try:
        with np.errstate(all="raise", under="ignore"):
            if not np.allclose(rule_set.distributions.sum(axis=1), 1):
                return False
    except FloatingPointError:
        return False
    match rule_set.form:
        case FirstHit():
            return True
        case Average(weights):
            return math.isfinite(2 * sum(weights))  # with room for rounding, in whatever order they are added
        case unhandled:
            assert_never(unhandled)


def _read_header(node: _Node) -> Header:
    fields = node.fields("relation", "class_index", "attributes")
    attributes = tuple(map(_read_attribute, fields["attributes"].items()))
    if not attributes:
        raise fields["attributes"].damage("must not be empty")
    header = Header(
        attributes, fields["class_index"].whole(0, len(attributes) - 1), fields["relation"].text()
    )
    if len(header.positions) != len(attributes):
        raise fields["attributes"].damage("has two of the same name")
    if header.class_attribute.kind != "nominal" or not header.classes:
        raise fields["class_index"].damage("must point to a nominal attribute with labels")
    return header


def _read_attribute(node: _Node) -> Attribute:
    kind = node.field("kind").one_of(get_args(Kind), "numeric, nominal, string or date")
    fields = node.fields("name", "kind", "weight", *_FIELDS_OF_KIND[kind])
    labels = tuple(item.text() for item in fields["labels"].items()) if "labels" in fields else ()
    if kind == "nominal" and len(set(labels)) != len(labels):
        raise fields["labels"].damage("holds a label twice")
    pattern = fields["date_pattern"].text() if kind == "date" else DEFAULT_DATE_PATTERN
    return Attribute(fields["name"].text(), kind, labels, pattern, fields["weight"].number())


def _read_estimate(node: _Node) -> Estimate:
    fields = node.fields("name", "m", "shrinkage")
    name = fields["name"].one_of(("naive", "laplace", "m"), "naive, laplace or m")
    m = fields["m"].number()
    if not 0 <= m <= (1e100 if name == "m" else 0):
        raise fields["m"].damage("must be from 0 to 1e100" if name == "m" else f"must be 0 for {name}")
    if not isinstance(fields["shrinkage"].value, bool):
        raise fields["shrinkage"].damage("must be true or false")
    return Estimate(name, m, fields["shrinkage"].value)


def _read_rule(node: _Node, header: Header) -> Rule:
    fields = node.fields("conditions", "prefix_counts")
    body = tuple(_read_condition(item, header) for item in fields["conditions"].items())
    counts = np.array(
        [row.counts(len(header.classes)) for row in fields["prefix_counts"].items(len(body) + 1)]
    )
    counts.flags.writeable = False
    return Rule(body, counts)


def _read_condition(node: _Node, header: Header) -> Condition:
    subject, test, operand = node.items(3)
    attribute = header[subject.one_of(header.positions, "an attribute")]
    if attribute is header.class_attribute:
        raise node.damage("tests the class")
    operator = test.one_of(get_args(Operator), "an operator")
    if attribute.kind == "string" or attribute.is_ordered != (operator in ("<", "<=", ">=")):
        raise node.damage(f"applies {operator!r} to the {attribute.kind} attribute {attribute.name!r}")
    if attribute.is_ordered:
        is_infinite = isinstance(operand.value, str) and operand.value in _INFINITIES
        return Condition(
            attribute.name, operator, _INFINITIES[operand.value] if is_infinite else operand.number()
        )
    what = f"a label of {attribute.name!r}"
    if operator == "in":
        return Condition(
            attribute.name, "in", tuple(i.one_of(attribute.codes, what) for i in operand.items())
        )
    return Condition(attribute.name, operator, operand.one_of(attribute.codes, what))
