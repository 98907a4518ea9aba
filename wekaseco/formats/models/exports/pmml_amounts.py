"""A card for a number as a PMML Scorecard. That can only add, so a factor's partial score is its logarithm."""

from collections.abc import Sequence
from typing import assert_never
from xml.etree.ElementTree import Element, SubElement

from wekaseco.formats.models.exports.pmml_inputs import checked
from wekaseco.formats.models.exports.pmml_outputs import Fields, applied, number, reference
from wekaseco.formats.models.exports.pmml_predicates import Inputs, predicate
from wekaseco.formats.models.exports.pmml_scorecard import characteristic_name
from wekaseco.formats.models.exports.shared import decimal_places
from wekaseco.rules import NumberCard
from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying
from wekaseco.rules.terms import Line

SCORE_NAMES = {"squared": "score", "poisson": "logarithm"}  # so that nobody takes that for the prediction


def amount_output(card: NumberCard, inputs: Inputs, fields: Fields) -> Element:
    output = Element("Output")

    def add(name: str, expression: Element) -> Element:
        field = fields.add(output, "OutputField", name, "double", feature="transformedValue")
        field.append(expression)
        return reference(field.attrib["name"])

    total = fields.add(output, "OutputField", "sum of partial scores", "double", feature="predictedValue")
    predicted = _rate(card.arithmetic, reference(total.attrib["name"]))
    if card.header.exposure is not None:
        predicted = applied("*", add("rate", predicted), _exposure(inputs, card.header.exposure.name))
    target = checked(card.header.class_attribute.name)
    # Under the target's own name too, as for a class.
    add("target", add(f"predicted_{target}", predicted))
    output[-1].set("name", target)
    return output


def _rate(arithmetic: Arithmetic, total: Element) -> Element:
    match arithmetic:
        case Adding() if places := decimal_places(arithmetic):
            shift = number(10**places)
            return applied("/", applied("rint", applied("*", total, shift)), shift)
        case Adding():
            return total
        case Multiplying():
            return applied("exp", total)
        case _:
            assert_never(arithmetic)


def _exposure(inputs: Inputs, name: str) -> Element:
    """Missing if it is negative, or a code for no value."""
    value = reference(inputs[name].name)
    is_no_code = (applied("notEqual", value, number(float(code))) for code in inputs[name].codes)
    exposure = value
    for test in (applied("greaterOrEqual", value, number(0)), *is_no_code, applied("isNotMissing", value)):
        exposure = applied("if", test, exposure)
    return exposure


def amount_characteristics(card: NumberCard, inputs: Inputs) -> Element:
    parent = Element("Characteristics")
    names: set[str] = set()

    def add(name: str, lines: Sequence[Line]) -> None:
        while name in names:
            name += "_"
        names.add(name)
        characteristic = SubElement(parent, "Characteristic", name=name)
        characteristic.extend(_attribute(line, card.arithmetic, inputs) for line in lines)

    add("start", [Line((), 0, card.start)])
    for own in card.characteristics:
        lines = [card.lines[at] for at in own.places]
        add(characteristic_name(own.column, lines, card.arithmetic), lines)
    for place in card.adjustments:
        add(f"adjustment {place + 1}", [card.lines[place], Line((), 0, 0)])
    return parent


def _attribute(line: Line, arithmetic: Arithmetic, inputs: Inputs) -> Element:
    attribute = Element("Attribute")
    attribute.append(predicate(line.body, inputs))
    value = arithmetic.value(line.points)
    match arithmetic:
        case Adding():
            attribute.set("partialScore", repr(value))
        case Multiplying():
            SubElement(attribute, "ComplexPartialScore").append(applied("ln", number(value)))
        case _:
            assert_never(arithmetic)
    return attribute
