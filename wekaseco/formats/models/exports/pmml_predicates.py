"""A rule's conditions as a PMML predicate, and as an expression."""

from collections.abc import Mapping
from typing import assert_never
from xml.etree.ElementTree import Element

from wekaseco.formats.models.exports.pmml_inputs import Input
from wekaseco.formats.models.exports.pmml_outputs import applied, constant
from wekaseco.formats.models.exports.shared import finite_comparison
from wekaseco.rules import Body, Condition, tightest
from wekaseco.rules.conditions import condensed

Inputs = Mapping[str, Input]

_OPERATORS = {
    "=": "equal",
    "!=": "notEqual",
    "<": "lessThan",
    "<=": "lessOrEqual",
    ">": "greaterThan",
    ">=": "greaterOrEqual",
}


def predicate(body: Body, inputs: Inputs) -> Element:
    return _joined("and", [_of_condition(test, inputs[test.attribute]) for test in tightest(condensed(body))])


def amount_if(body: Body, inputs: Inputs, amount: int, otherwise: int = 0) -> Element:
    data_types = {each.name: each.data_type for each in inputs.values()}
    truth = _truth(predicate(body, inputs), data_types)
    return applied("if", truth, constant(str(amount), "double"), constant(str(otherwise), "double"))


def _of_condition(condition: Condition, field: Input) -> Element:
    name = field.name
    missing = [
        Element("SimplePredicate", field=name, operator="isMissing"),
        *_tests(name, "equal", field.codes),
    ]
    no_codes = _tests(name, "notEqual", field.codes)
    match condition.operator:
        case "is missing":
            return _joined("or", missing)
        case "is not missing":
            test = _joined(
                "and", [Element("SimplePredicate", field=name, operator="isNotMissing"), *no_codes]
            )
        case "!=" if not field.attribute.is_ordered:
            test = _joined("and", [*_tests(name, "notEqual", field.spellings(condition.labels)), *no_codes])
        case "=" | "in" if not field.attribute.is_ordered:
            # A set becomes alternatives, because scorers differ on the quoting inside an Array.
            test = _joined("or", _tests(name, "equal", field.spellings(condition.labels)))
        case "=" | "!=":
            test = _joined("and", [_comparison(condition, field), *no_codes])
        case "<" | "<=" | ">=" | "in":
            no_special = _tests(name, "notEqual", tuple(map(repr, field.attribute.usage.special)))
            test = _joined("and", [_comparison(condition, field), *no_codes, *no_special])
        case unhandled:
            assert_never(unhandled)
    return _joined("or", [*missing, test]) if condition.or_missing else test


def _tests(name: str, operator: str, values: tuple[str, ...]) -> list[Element]:
    return [Element("SimplePredicate", field=name, operator=operator, value=value) for value in values]


def _comparison(condition: Condition, field: Input) -> Element:
    operator, threshold = finite_comparison(condition, field.attribute)
    if operator == "never":
        return Element("False")
    if operator == "present":
        return Element("SimplePredicate", field=field.name, operator="isNotMissing")
    return Element("SimplePredicate", field=field.name, operator=_OPERATORS[operator], value=repr(threshold))


def _joined(word: str, predicates: list[Element]) -> Element:
    """A CompoundPredicate must have two parts or more."""
    if len(predicates) < 2:
        return predicates[0] if predicates else Element("True" if word == "and" else "False")
    compound = Element("CompoundPredicate", booleanOperator=word)
    compound.extend(predicates)
    return compound


def _truth(test: Element, data_types: Mapping[str, str]) -> Element:
    """The predicate as an expression, which is false where the predicate would be unknown."""
    if test.tag in ("True", "False"):
        return constant(test.tag.lower(), "boolean")
    if test.tag == "CompoundPredicate":
        return applied(test.attrib["booleanOperator"], *(_truth(part, data_types) for part in test))
    value = Element("FieldRef", field=test.attrib["field"])
    if "value" not in test.attrib:
        return applied(test.attrib["operator"], value)
    operand = constant(test.attrib["value"], data_types[test.attrib["field"]])
    comparison = applied(test.attrib["operator"], value, operand)
    return applied("if", applied("isMissing", value), constant("false", "boolean"), comparison)
