"""Conditions that a user's code made, checked against a header."""

import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any, get_args

from wekaseco.data import Attribute, Header
from wekaseco.rules.conditions import PRESENCE_OPERATORS, Body, Condition, Operator
from wekaseco.support.errors import OptionError, suggestion


def checked_body(rule: Any, header: Header) -> Body:
    """`rule` is some conditions, or has them as its `conditions`."""
    conditions = getattr(rule, "conditions", rule)
    if isinstance(conditions, str) or not isinstance(conditions, Iterable):
        raise OptionError(f"a rule is a list of conditions, not {rule!r}")
    return tuple(_checked(condition, header) for condition in conditions)


def _checked(condition: Any, header: Header) -> Condition:
    if not isinstance(condition, Condition):
        raise OptionError(f"a rule is a list of wekaseco.Condition, which {condition!r} is not")
    name = condition.attribute
    if not isinstance(name, str) or name not in header.positions:
        raise OptionError(f"{condition}: there is no such attribute{suggestion(str(name), header.positions)}")
    attribute = header[name]
    if attribute is header.class_attribute:
        raise OptionError(f"{condition}: a rule cannot test the class")
    if condition.operator not in get_args(Operator):
        raise OptionError(f"{condition}: the operators are {', '.join(get_args(Operator))}")
    if attribute.kind == "string":
        raise OptionError(f"{condition}: a rule cannot test a string attribute")
    if condition.operator in PRESENCE_OPERATORS:
        return Condition(name, condition.operator)
    value = _number(condition, attribute) if attribute.is_ordered else _labels(condition, attribute)
    return replace(condition, value=value, or_missing=bool(condition.or_missing))


def _number(condition: Condition, attribute: Attribute) -> float:
    operators = ("<", "<=", ">=", *["=", "!="] * (attribute.kind == "numeric"))
    value = float(condition.value) if isinstance(condition.value, Real) else math.nan
    is_usable = math.isfinite(value) or (math.isinf(value) and condition.operator not in ("=", "!="))
    if condition.operator not in operators or not is_usable:
        raise OptionError(
            f"{condition}: a {attribute.kind} attribute takes {', '.join(operators)} and a number"
        )
    return value


def _labels(condition: Condition, attribute: Attribute) -> str | tuple[str, ...]:
    value: Any = condition.value
    is_set = (
        condition.operator == "in" and isinstance(value, tuple | list | set | frozenset) and len(value) > 0
    )
    if not is_set and condition.operator not in ("=", "!="):
        raise OptionError(
            f"{condition}: a nominal attribute takes = or != and a label, or in and some labels"
        )
    for label in value if is_set else [value]:
        if not isinstance(label, str) or label not in attribute.codes:
            raise OptionError(f"{condition}: {label!r} is none of its labels, {attribute.listed_labels()}")
    return tuple(label for label in attribute.labels if label in value) if is_set else str(value)
