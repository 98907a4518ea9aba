"""Conditions and shapes as the plugin's Condition.java and Points.java hold them."""

from collections.abc import Sequence
from typing import assert_never, cast

from wekaseco.data import Attribute
from wekaseco.rules import PRESENCE_OPERATORS, Body, Condition, Operator
from wekaseco.rules.shapes import Lookup, Shape, Slope

OR_MISSING = " or missing"
NOT_IN = "not in"


def decode_conditions(attribute: Attribute, test: str, operands: Sequence[float]) -> Body:
    if test.startswith(NOT_IN):
        return tuple(_condition(attribute, test.replace(NOT_IN, "!="), [code]) for code in operands)
    return (_condition(attribute, test, operands),)


def _condition(attribute: Attribute, test: str, operands: Sequence[float]) -> Condition:
    operator = cast(Operator, test.removesuffix(OR_MISSING))
    or_missing = test.endswith(OR_MISSING)
    if operator in PRESENCE_OPERATORS:
        return Condition(attribute.name, operator)
    if attribute.is_ordered:
        return Condition(attribute.name, operator, operands[0], or_missing)
    labels = tuple(attribute.labels[int(code)] for code in operands)
    return Condition(attribute.name, operator, labels if operator == "in" else labels[0], or_missing)


def encode_shape(shape: Shape) -> list[float]:
    match shape:
        case None:
            return []
        case Slope(low, high, unit):
            return [low, high, unit]
        case Lookup():
            return [0]
        case _:
            assert_never(shape)


def decode_shape(numbers: Sequence[float]) -> Shape:
    if len(numbers) == 3 and not (slope := Slope(numbers[0], numbers[1], numbers[2])).fault:
        return slope
    return Lookup() if len(numbers) == 1 else None
