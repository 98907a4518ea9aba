"""A rule set as a PMML 4.4 RuleSetModel, or a scorecard as a RegressionModel."""

import math
import re
from dataclasses import replace
from typing import assert_never
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wekaseco.data import Attribute, Header
from wekaseco.formats.models.exports.pmml_decisions import deciding_parts
from wekaseco.formats.models.exports.pmml_outputs import output_element
from wekaseco.formats.models.exports.pmml_points import regression_parts
from wekaseco.formats.models.exports.shared import finite_comparison, tested_attributes
from wekaseco.formats.tables.text.missing import missing_values, value_of_code
from wekaseco.rules import Average, BestRule, Body, Card, Condition, DecisionList, RuleSet, tightest
from wekaseco.support.errors import DataError, OptionError, warn
from wekaseco.version import __version__

_OPERATORS = {"=": "equal", "<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(rule_set: RuleSet) -> str:
    match rule_set:
        case DecisionList(order=order) | BestRule(order=order):
            parts = [output_element(rule_set), _rules(rule_set, order)]
            return _document(rule_set, Element("RuleSetModel", functionName="classification"), parts)
        case Card(terms=terms):
            predicates = [_body(term.rule.conditions, rule_set.header) for term in terms]
            if rule_set.decision is not None or rule_set.policy:
                model = Element("RuleSetModel", functionName="classification")
                return _document(rule_set, model, deciding_parts(rule_set, predicates))
            model = Element("RegressionModel", functionName="classification", normalizationMethod="softmax")
            return _document(rule_set, model, regression_parts(rule_set, predicates))
        case Average():
            raise OptionError(
                f"PMML's rule sets cannot average probabilities, as the vote {rule_set.vote!r} does; "
                "use the vote 'best', or export to sql or python"
            )
        case _:
            assert_never(rule_set)


def _document(rule_set: RuleSet, model: Element, parts: list[Element]) -> str:
    inputs = tested_attributes(rule_set)
    target = rule_set.header.class_attribute
    root = Element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
    SubElement(SubElement(root, "Header"), "Application", name="wekaseco", version=__version__)
    dictionary = SubElement(root, "DataDictionary", numberOfFields=str(len(inputs) + 1))
    dictionary.extend([*map(_input_field, inputs), _data_field(target)])
    root.append(model)
    schema = SubElement(model, "MiningSchema")
    for attribute in inputs:
        # By default, an unseen label would void the prediction instead of satisfying `!=`.
        SubElement(schema, "MiningField", name=attribute.name, invalidValueTreatment="asIs")
    # Weka does not know the newer word, "target".
    SubElement(schema, "MiningField", name=target.name, usageType="predicted")
    model.extend(parts)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _input_field(attribute: Attribute) -> Element:
    labels = () if attribute.is_ordered else (*attribute.labels, *_codes(attribute))
    field = _data_field(replace(attribute, labels=labels))
    if attribute.is_boolean:
        field.set("dataType", "boolean")
    if attribute.is_ordered or attribute.is_boolean:
        for word in attribute.notation.missing:
            if value_of_code(word, attribute) is None:  # so no predicate can name it
                SubElement(field, "Value", value=_checked(word), property="missing")
    if attribute.notation.padded:
        warn(
            f"the training file had spaces around the labels of {attribute.name!r}; trim them before a PMML scorer"
        )
    return field


def _codes(attribute: Attribute) -> tuple[str, ...]:
    """The values that mean no value. Weka's scorer ignores it if they are declared so, hence predicates name them."""
    if attribute.is_ordered:
        return tuple(map(repr, filter(math.isfinite, missing_values(attribute))))
    return () if attribute.is_boolean else attribute.notation.missing


def _data_field(attribute: Attribute) -> Element:
    name = _checked(attribute.name)
    if attribute.is_ordered:
        field = Element("DataField", name=name, optype="continuous", dataType="double")
        if attribute.kind == "date":
            SubElement(field, "Extension", name="unit", value="milliseconds since 1970 in UTC")
        return field
    field = Element("DataField", name=name, optype="categorical", dataType="string")
    for label in attribute.labels:
        SubElement(field, "Value", value=_checked(label))
    return field


def _checked(text: str) -> str:
    if found := _NOT_IN_XML.search(text):
        raise DataError(
            f"XML cannot hold the character U+{ord(found[0]):04X} in {text!r}; "
            "rename it in the data and learn again, or export to python"
        )
    return text


def _rules(rule_set: RuleSet, order: tuple[int, ...]) -> Element:
    classes = rule_set.header.classes
    outcomes = rule_set.outcomes.tolist()
    rules = Element("RuleSet")
    SubElement(rules, "RuleSelectionMethod", criterion="firstHit")
    for index in [*order, len(order)]:
        rule = rule_set.rules[index]
        shares = rule_set.distributions[index].tolist()
        predicted = outcomes[index]
        element = SubElement(
            rules,
            "SimpleRule",
            id=str(index + 1),
            score=classes[predicted],
            recordCount=repr(sum(rule.counts)),
            nbCorrect=repr(rule.counts[predicted]),
            confidence=repr(shares[predicted]),
        )
        if not rule_set.is_counted:
            del element.attrib["recordCount"], element.attrib["nbCorrect"]
        element.append(_body(rule.conditions, rule_set.header))
        for label, count, share in zip(classes, rule.counts, map(repr, shares), strict=True):
            # Weka reads the confidence, and the standard defines the probability.
            fields = {"value": label, "recordCount": repr(count), "confidence": share, "probability": share}
            SubElement(element, "ScoreDistribution", fields)
    return rules


def _body(body: Body, header: Header) -> Element:
    return _joined(
        "and", [_predicate(condition, header[condition.attribute]) for condition in tightest(body)]
    )


def _predicate(condition: Condition, attribute: Attribute) -> Element:
    field = attribute.name
    codes = _codes(attribute)
    missing = [Element("SimplePredicate", field=field, operator="isMissing"), *_tests(field, "equal", codes)]
    no_codes = _tests(field, "notEqual", codes)
    match condition.operator:
        case "is missing":
            return _joined("or", missing)
        case "is not missing":
            test = _joined(
                "and", [Element("SimplePredicate", field=field, operator="isNotMissing"), *no_codes]
            )
        case "!=":
            test = _joined("and", [*_tests(field, "notEqual", condition.labels), *no_codes])
        case "=" | "in" if not attribute.is_ordered:
            # A set becomes alternatives, because scorers differ on the quoting inside an Array.
            test = _joined("or", _tests(field, "equal", condition.labels))
        case "<" | "<=" | ">=" | "=" | "in":
            test = _joined("and", [_comparison(condition), *no_codes])
        case unhandled:
            assert_never(unhandled)
    return _joined("or", [*missing, test]) if condition.or_missing else test


def _tests(field: str, operator: str, values: tuple[str, ...]) -> list[Element]:
    return [Element("SimplePredicate", field=field, operator=operator, value=value) for value in values]


def _comparison(condition: Condition) -> Element:
    field = condition.attribute
    operator, threshold = finite_comparison(condition)
    if operator == "never":
        return Element("False")
    if operator == "present":
        return Element("SimplePredicate", field=field, operator="isNotMissing")
    return Element("SimplePredicate", field=field, operator=_OPERATORS[operator], value=repr(threshold))


def _joined(word: str, predicates: list[Element]) -> Element:
    """A CompoundPredicate must have two parts or more."""
    if len(predicates) < 2:
        return predicates[0] if predicates else Element("True" if word == "and" else "False")
    compound = Element("CompoundPredicate", booleanOperator=word)
    compound.extend(predicates)
    return compound
