"""The outputs of a PMML rule set. Scorers give it no class probabilities, so these are derived."""

from xml.etree.ElementTree import Element, SubElement

from wekaseco.rules import RatedRules, RuleSet


class Fields:
    """Adds fields under names that no column has."""

    def __init__(self, rule_set: RuleSet) -> None:
        self._taken = set(rule_set.header.positions)

    def add(self, parent: Element, tag: str, name: str, data_type: str, **more: str) -> Element:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        kind = "categorical" if data_type == "string" else "continuous"
        return SubElement(parent, tag, {"name": name, "optype": kind, "dataType": data_type, **more})


class Derived:
    """The local transformations."""

    def __init__(self, fields: Fields, element: Element) -> None:
        self.fields = fields
        self.element = element

    def add(self, name: str, expression: Element) -> str:
        field = self.fields.add(self.element, "DerivedField", name, "double")
        field.append(expression)
        return field.attrib["name"]


def rule_outputs(
    rule_set: RatedRules, fields: Fields, order: tuple[int, ...], first_place: Element
) -> Element:
    """pypmml does not tell the deciding rule. With two classes the confidence is enough, and with more, the rules are
    tested again for the `first_place` in their order at which one fires."""
    output = Element("Output")

    def add_field(name: str, data_type: str, feature: str) -> Element:
        return fields.add(output, "OutputField", name, data_type, feature=feature)

    target = rule_set.header.class_attribute
    predicted = add_field(f"predicted_{target.name}", "string", "predictedValue").attrib["name"]
    confidence = add_field("confidence", "double", "confidence").attrib["name"]
    add_field("rule", "string", "entityId")
    if len(target.labels) <= 2:
        values = [_by_confidence(label, predicted, confidence) for label in target.labels]
    else:
        place = add_field("place", "double", "transformedValue")
        place.append(first_place)
        by_place = rule_set.distributions[[*order, -1]]
        values = [_by_place(shares, place.attrib["name"]) for shares in by_place.T.tolist()]
    for label, value in zip(target.labels, values, strict=True):
        add_field(f"probability({label})", "double", "transformedValue").append(value)
    return output


def _by_confidence(label: str, predicted: str, confidence: str) -> Element:
    is_predicted = applied("equal", Element("FieldRef", field=predicted), constant(label, "string"))
    rest = applied("-", constant("1", "double"), Element("FieldRef", field=confidence))
    return applied("if", is_predicted, Element("FieldRef", field=confidence), rest)


def _by_place(shares: list[float], place: str) -> Element:
    lookup = Element("MapValues", outputColumn="probability", dataType="double")
    SubElement(lookup, "FieldColumnPair", field=place, column="place")
    rows = SubElement(lookup, "InlineTable")
    for number, share in enumerate(shares):
        row = SubElement(rows, "row")
        SubElement(row, "place").text = str(number)
        SubElement(row, "probability").text = repr(share)
    return lookup


def applied(function: str, *arguments: Element) -> Element:
    call = Element("Apply", function=function)
    call.extend(arguments)
    return call


def constant(text: str, data_type: str) -> Element:
    element = Element("Constant", dataType=data_type)
    element.text = text
    return element


def reference(name: str) -> Element:
    return Element("FieldRef", field=name)


def number(value: float) -> Element:
    return constant(repr(float(value)), "double")
