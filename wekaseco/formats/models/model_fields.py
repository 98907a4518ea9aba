"""A model file's fields, read into a rule set. Every version of the format must keep loading."""

import math
from dataclasses import replace
from typing import assert_never, get_args

import numpy as np

from wekaseco.data import DEFAULT_DATE_PATTERN, Attribute, Header, Kind
from wekaseco.data.java_dates import check_pattern
from wekaseco.data.notation import Notation
from wekaseco.formats.models.decision_fields import read_decision, read_fixed
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules import (
    PRESENCE_OPERATORS,
    Average,
    Condition,
    Estimate,
    FirstHit,
    Operator,
    Points,
    Rule,
    RuleSet,
)
from wekaseco.rules.decision import TieOrder
from wekaseco.rules.forms import LIST_VOTE, POINTS_VOTE, UNORDERED_VOTES
from wekaseco.rules.points import MOST_POINTS
from wekaseco.rules.profile import ColumnProfile, Profile
from wekaseco.support.errors import DataError

FIELDS_OF_KIND = {"numeric": (), "nominal": ("labels",), "string": ("labels",), "date": ("date_pattern",)}
OR_MISSING = "or missing"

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
_FIELDS_SINCE_2 = ("notations", "tie_order", "profile")
_OPTIONAL_SINCE_2 = ("class_weights", "relative_weights", "subject", "decision", "fixed", "given", "counted")
_MOST_ROWS = 2**48  # few enough that a share of them is never rounded to 1


def read_model(root: Node, version: int) -> tuple[RuleSet, str]:
    """The rules, and the note of their learner."""
    has_points = version >= 2 and root.field("vote").value == POINTS_VOTE
    optional = [key for key in _OPTIONAL_SINCE_2 if version >= 2 and key in root.value]
    fields = root.fields(*_FIELDS, *_FIELDS_SINCE_2 * (version >= 2), *["points"] * has_points, *optional)
    fields["written_by"].text()
    header = _read_header(fields["header"])
    class_counts = fields["class_counts"].counts(len(header.classes))
    if not any(class_counts):
        raise fields["class_counts"].damage("must not all be zero")
    rules = tuple(_read_rule(node, header) for node in fields["rules"].items())
    if not rules or rules[-1].conditions:
        raise fields["rules"].damage("must end with the default rule, which has no conditions")
    points = _read_points(fields["points"], len(header.classes), len(rules) - 1) if has_points else None
    vote = (
        POINTS_VOTE
        if has_points
        else fields["vote"].one_of((LIST_VOTE, *UNORDERED_VOTES), "first, best, mean or sum")
    )
    rule_set = RuleSet(header, rules, class_counts, _read_estimate(fields["estimate"]), vote, points=points)
    if version >= 2:
        rule_set = replace(
            rule_set,
            header=_with_notations(fields["notations"], header),
            tie_order=_read_tie_order(fields["tie_order"], header),
            profile=_read_profile(fields["profile"], header),
        )
    if "class_weights" in fields:
        rule_set = replace(rule_set, class_weights=fields["class_weights"].counts(len(header.classes)))
    if "relative_weights" in fields:
        rule_set = replace(rule_set, relative_weights=fields["relative_weights"].truth())
    if "subject" in fields:
        if has_points:
            raise fields["subject"].damage("has no place in a scorecard")
        codes = header.class_attribute.codes
        rule_set = replace(rule_set, subject=codes[fields["subject"].one_of(codes, "a class")])
    if "decision" in fields:
        rule_set = replace(rule_set, decision=read_decision(fields["decision"], header))
    if "fixed" in fields:
        rule_set = replace(rule_set, fixed=read_fixed(fields["fixed"], rule_set))
    if "given" in fields:
        if has_points:
            raise fields["given"].damage("has no place in a scorecard")
        given = tuple(item.counts(len(header.classes)) for item in fields["given"].items(len(rules)))
        rule_set = replace(rule_set, given=given)
    if "counted" in fields:
        rule_set = replace(rule_set, is_counted=fields["counted"].truth())
    if not _gives_probabilities(rule_set):
        raise fields["rules"].damage("hold counts too large or too small to give probabilities")
    return rule_set, fields["learner"].text()


def _gives_probabilities(rule_set: RuleSet) -> bool:
    try:
        with np.errstate(all="raise", under="ignore"):
            both = (rule_set.distributions, rule_set.unweighted_distributions)
            if not np.allclose(np.sum(both, axis=2), 1):
                return False
    except FloatingPointError:
        return False
    match rule_set.form:
        case FirstHit() | Points():
            return True
        case Average(weights):
            return math.isfinite(2 * sum(weights))  # with room for rounding, in whatever order they are added
        case unhandled:
            assert_never(unhandled)


def _read_header(node: Node) -> Header:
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


def _read_attribute(node: Node) -> Attribute:
    kind = node.field("kind").one_of(get_args(Kind), "numeric, nominal, string or date")
    fields = node.fields("name", "kind", "weight", *FIELDS_OF_KIND[kind])
    labels = tuple(item.text() for item in fields["labels"].items()) if "labels" in fields else ()
    if kind == "nominal" and len(set(labels)) != len(labels):
        raise fields["labels"].damage("holds a label twice")
    pattern = fields["date_pattern"].text() if kind == "date" else DEFAULT_DATE_PATTERN
    return Attribute(fields["name"].text(), kind, labels, pattern, fields["weight"].number())


def _by_attribute(node: Node, header: Header, *keys: str) -> dict[str, dict[str, Node]]:
    """A list of objects, each about another attribute."""
    entries = {}
    for item in node.items():
        fields = item.fields("attribute", *keys)
        name = fields["attribute"].one_of(header.positions, "an attribute")
        if name in entries:
            raise node.damage(f"describes {name[:60]!r} twice")
        entries[name] = fields
    return entries


def _with_notations(node: Node, header: Header) -> Header:
    attributes = list(header.attributes)
    for name, fields in _by_attribute(node, header, "missing", "decimal", "date_pattern", "padded").items():
        notation = Notation(
            missing=tuple(item.text() for item in fields["missing"].items()),
            decimal=fields["decimal"].optional(lambda mark: mark.one_of((".", ","), "a decimal mark")),
            date_pattern=fields["date_pattern"].optional(_read_pattern),
            padded=fields["padded"].truth(),
        )
        attributes[header.positions[name]] = replace(header[name], notation=notation)
    return replace(header, attributes=tuple(attributes))


def _read_pattern(node: Node) -> str:
    try:
        check_pattern(node.text())
    except DataError as error:
        raise node.damage(f"is no date pattern: {error}") from None
    return node.text()


def _read_tie_order(node: Node, header: Header) -> TieOrder:
    codes = header.class_attribute.codes
    order = tuple(codes[item.one_of(codes, "a class")] for item in node.items(len(codes)))
    if len(set(order)) != len(order):
        raise node.damage("holds a class twice")
    return order


def _read_profile(node: Node, header: Header) -> Profile:
    profile = {}
    for name, fields in _by_attribute(node, header, "rows", "missing", "span").items():
        rows = fields["rows"].whole(1, _MOST_ROWS)
        profile[name] = ColumnProfile(
            rows, fields["missing"].whole(0, rows), fields["span"].optional(_read_span)
        )
    return profile


def _read_span(node: Node) -> tuple[float, float]:
    least, most = (item.bound() for item in node.items(2))
    if least > most:
        raise node.damage("must have the least value first")
    return least, most


def _read_estimate(node: Node) -> Estimate:
    fields = node.fields("name", "m", "shrinkage")
    name = fields["name"].one_of(("naive", "laplace", "m"), "naive, laplace or m")
    m = fields["m"].number()
    if not 0 <= m <= (1e100 if name == "m" else 0):
        raise fields["m"].damage("must be from 0 to 1e100" if name == "m" else f"must be 0 for {name}")
    return Estimate(name, m, fields["shrinkage"].truth())


def _read_points(node: Node, class_count: int, rule_count: int) -> Points:
    def amount(item: Node) -> int:
        return item.whole(-MOST_POINTS, MOST_POINTS)

    fields = node.fields("doubling", "starts", "classes", "amounts")
    points = Points(
        fields["doubling"].whole(1, MOST_POINTS),
        tuple(item.optional(amount) for item in fields["starts"].items(class_count)),
        tuple(item.whole(0, class_count - 1) for item in fields["classes"].items(rule_count)),
        tuple(map(amount, fields["amounts"].items(rule_count))),
    )
    if not points.possible or not set(points.classes) <= set(points.possible):
        raise fields["starts"].damage("must have a number for some class, and for each that gets points")
    return points


def _read_rule(node: Node, header: Header) -> Rule:
    fields = node.fields("conditions", "prefix_counts")
    body = tuple(_read_condition(item, header) for item in fields["conditions"].items())
    counts = np.array(
        [row.counts(len(header.classes)) for row in fields["prefix_counts"].items(len(body) + 1)]
    )
    counts.flags.writeable = False
    return Rule(body, counts)


def _read_condition(node: Node, header: Header) -> Condition:
    or_missing = len(node.items()) == 4
    subject, test, operand, *rest = node.items(4 if or_missing else 3)
    attribute = header[subject.one_of(header.positions, "an attribute")]
    if attribute is header.class_attribute:
        raise node.damage("tests the class")
    operator = test.one_of(get_args(Operator), "an operator")
    tests_presence = operator in PRESENCE_OPERATORS
    is_equal_number = attribute.kind == "numeric" and operator == "="
    fits_kind = tests_presence or is_equal_number or attribute.is_ordered == (operator in ("<", "<=", ">="))
    if attribute.kind == "string" or not fits_kind:
        raise node.damage(f"applies {operator!r} to the {attribute.kind} attribute {attribute.name!r}")
    if tests_presence:
        if operand.value is not None or or_missing:
            raise node.damage(f"must end with null after {operator!r}")
        return Condition(attribute.name, operator)
    if or_missing:
        rest[0].one_of((OR_MISSING,), repr(OR_MISSING))
    return Condition(attribute.name, operator, _read_operand(operand, operator, attribute), or_missing)


def _read_operand(node: Node, operator: Operator, attribute: Attribute) -> float | str | tuple[str, ...]:
    if attribute.is_ordered:
        return node.number() if operator == "=" else node.bound()
    what = f"a label of {attribute.name!r}"
    if operator == "in":
        return tuple(item.one_of(attribute.codes, what) for item in node.items())
    return node.one_of(attribute.codes, what)
