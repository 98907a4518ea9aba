"""A card of many classes as the parts of a PMML RegressionModel. PMML's own Scorecard has just one total."""

import math
from xml.etree.ElementTree import Element, SubElement

from wekaseco.formats.models.exports.pmml_outputs import Fields, applied, constant
from wekaseco.formats.models.exports.pmml_predicates import Inputs, amount_if
from wekaseco.rules import Card

_NEVER = "-1e300"  # log odds that come to a probability of exactly 0


def regression_parts(card: Card, inputs: Inputs, fields: Fields, derived: Element) -> list[Element]:
    """Each class's total is derived as a whole number and scaled once, so that equal totals stay ties."""
    header = card.header
    output = Element("Output")
    tables = []
    fields.add(
        output, "OutputField", f"predicted_{header.class_attribute.name}", "string", feature="predictedValue"
    )
    for code in card.classes_by_precedence:
        label = header.classes[code]
        table = Element("RegressionTable", intercept="0", targetCategory=label)
        tables.append(table)
        fields.add(
            output, "OutputField", f"probability({label})", "double", feature="probability", value=label
        )
        if card.starts[code] is None:
            table.set("intercept", _NEVER)
            continue
        name = add_total(card, inputs, code, fields, derived)
        SubElement(table, "NumericPredictor", name=name, coefficient=repr(math.log(2) / card.doubling))
        show(fields, output, f"points({label})", name)
    return [output, derived, *tables]


def add_total(
    card: Card,
    inputs: Inputs,
    code: int,
    fields: Fields,
    derived: Element,
) -> str:
    """Derive a class's total, and return that field's name."""
    header = card.header
    terms = [amount_if(term.rule.conditions, inputs, term.points) for term in card.terms if term.code == code]
    start = constant(str(card.starts[code]), "double")
    total = fields.add(derived, "DerivedField", f"total({header.classes[code]})", "double")
    total.append(applied("sum", start, *terms) if terms else start)
    return total.attrib["name"]


def show(fields: Fields, output: Element, name: str, derived_name: str) -> None:
    shown = fields.add(output, "OutputField", name, "double", feature="transformedValue")
    SubElement(shown, "FieldRef", field=derived_name)
