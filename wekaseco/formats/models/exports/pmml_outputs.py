"""The outputs of a PMML rule set. Scorers give it no class probabilities, so these are derived."""

from xml.etree.ElementTree import Element, SubElement

from wekaseco.rules import RuleSet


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


def output_element(rule_set: RuleSet) -> Element:
    output = Element("Output")
    fields = Fields(rule_set)

    def add_field(name: str, data_type: str, feature: str) -> Element:
        return fields.add(output, "OutputField", name, data_type, feature=feature)

    target = rule_set.header.class_attribute
    predicted = add_field(f"predicted_{target.name}", "string", "predictedValue").attrib["name"]
    confidence = add_field("confidence", "double", "confidence").attrib["name"]
    rule = add_field("rule", "string", "entityId").attrib["name"]
    for label, shares in zip(target.labels, rule_set.distributions.T.tolist(), strict=True):
        # pypmml does not tell the deciding rule, and with two classes the confidence is enough.
        value = (
            _by_confidence(label, predicted, confidence)
            if len(target.labels) <= 2
            else _by_rule(shares, rule)
        )
        add_field(f"probability({label})", "double", "transformedValue").append(value)
    return output


def _by_confidence(label: str, predicted: str, confidence: str) -> Element:
    is_predicted = applied("equal", Element("FieldRef", field=predicted), constant(label, "string"))
    rest = applied("-", constant("1", "double"), Element("FieldRef", field=confidence))
    return applied("if", is_predicted, Element("FieldRef", field=confidence), rest)


def _by_rule(shares: list[float], rule: str) -> Element:
    lookup = Element("MapValues", outputColumn="probability", dataType="double")
    SubElement(lookup, "FieldColumnPair", field=rule, column="id")
    rows = SubElement(lookup, "InlineTable")
    for number, share in enumerate(shares, 1):
        row = SubElement(rows, "row")
        SubElement(row, "id").text = str(number)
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
