"""Conditions in a model file."""

from typing import Any, get_args

from wekaseco.data import Attribute, Header
from wekaseco.formats.models.header_fields import bound_field
from wekaseco.formats.models.json_nodes import Node
from wekaseco.rules import PRESENCE_OPERATORS, Body, Condition, Operator

OR_MISSING = "or missing"


def condition_items(condition: Condition) -> list[Any]:
    value = condition.value
    operand = value if isinstance(value, str | tuple | None) else bound_field(value)
    return [condition.attribute, condition.operator, operand, *[OR_MISSING] * condition.or_missing]


def read_body(node: Node, header: Header) -> Body:
    return tuple(_read_condition(item, header) for item in node.items())


def _read_condition(node: Node, header: Header) -> Condition:
    or_missing = len(node.items()) == 4
    subject, test, operand, *rest = node.items(4 if or_missing else 3)
    attribute = header[subject.one_of(header.positions, "an attribute")]
    if attribute is header.class_attribute:
        raise node.damage("tests the class")
    operator = test.one_of(get_args(Operator), "an operator")
    tests_presence = operator in PRESENCE_OPERATORS
    is_equal_number = attribute.kind == "numeric" and operator in ("=", "!=")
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
        return node.number() if operator in ("=", "!=") else node.bound()
    what = f"a label of {attribute.name!r}"
    if operator == "in":
        return tuple(item.one_of(attribute.codes, what) for item in node.items())
    return node.one_of(attribute.codes, what)
