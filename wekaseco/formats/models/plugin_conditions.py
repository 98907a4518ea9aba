"""A condition as the plugin's Condition.java holds it."""

from collections.abc import Sequence
from typing import cast

from wekaseco.data import Attribute
from wekaseco.rules import PRESENCE_OPERATORS, Condition, Operator

OR_MISSING = " or missing"


def decode_condition(attribute: Attribute, test: str, operands: Sequence[float]) -> Condition:
    operator = cast(Operator, test.removesuffix(OR_MISSING))
    or_missing = test.endswith(OR_MISSING)
    if operator in PRESENCE_OPERATORS:
        return Condition(attribute.name, operator)
    if attribute.is_ordered:
        return Condition(attribute.name, operator, operands[0], or_missing)
    labels = tuple(attribute.labels[int(code)] for code in operands)
    return Condition(attribute.name, operator, labels if operator == "in" else labels[0], or_missing)
