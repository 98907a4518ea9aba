"""A rule set as a PMML 4.4 RuleSetModel, or a card as a Scorecard or a RegressionModel."""

import re
from typing import assert_never
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import unescape

from wekaseco.formats.models.exports.pmml_amounts import SCORE_NAMES, amount_characteristics, amount_output
from wekaseco.formats.models.exports.pmml_decisions import deciding_parts
from wekaseco.formats.models.exports.pmml_inputs import Input, checked
from wekaseco.formats.models.exports.pmml_outputs import Derived, Fields, applied, constant, rule_outputs
from wekaseco.formats.models.exports.pmml_points import regression_parts
from wekaseco.formats.models.exports.pmml_predicates import Inputs, amount_if, predicate
from wekaseco.formats.models.exports.pmml_scorecard import ScorecardWriter
from wekaseco.formats.models.exports.shared import label_groups, read_attributes
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RatedRules, RuleSet
from wekaseco.rules.card import POINTS_VOTE
from wekaseco.rules.number_card import NUMBER_VOTE
from wekaseco.support.errors import OptionError
from wekaseco.version import __version__

# pypmml keeps only the last piece of a text that has entities or a ], but all of a CDATA section.
_ESCAPED_CONSTANT = re.compile(
    r"(<(?:Constant [^>]*+|cell|group)>)(?![^<]*\]\]&gt;)([^<&\]\r]*+[&\]][^<\r]*+)<"
)


def render(rule_set: RuleSet) -> str:
    fields = Fields(rule_set)
    may_derive = rule_set.vote in (POINTS_VOTE, NUMBER_VOTE)
    inputs = {attribute.name: Input(attribute, fields, may_derive) for attribute in read_attributes(rule_set)}
    for each in inputs.values() if may_derive else ():
        each.group(label_groups(each.attribute, rule_set), fields)
    derived = Element("LocalTransformations")
    derived.extend(field for each in inputs.values() for field in each.derived)
    model = Element("RuleSetModel", functionName="classification")
    score = "score"
    match rule_set:
        case DecisionList(order=order) | BestRule(order=order):
            output = rule_outputs(rule_set, fields, order, _first_place(rule_set, order, inputs))
            parts = [output, *[derived] * bool(len(derived)), _rules(rule_set, order, inputs)]
        case Card(subject=int(subject)):
            writer = ScorecardWriter(rule_set, subject, inputs, Derived(fields, derived))
            model = writer.model()
            parts = writer.parts()
        case Card() if rule_set.decision is not None or rule_set.policy:
            parts = deciding_parts(rule_set, inputs, fields, derived)
        case Card():
            model = Element("RegressionModel", functionName="classification", normalizationMethod="softmax")
            parts = regression_parts(rule_set, inputs, fields, derived)
        case NumberCard():
            model = Element("Scorecard", functionName="regression", useReasonCodes="false")
            score = SCORE_NAMES[rule_set.arithmetic.loss]
            output = amount_output(rule_set, inputs, fields)
            parts = [output, *[derived] * bool(len(derived)), amount_characteristics(rule_set, inputs)]
        case Average():
            raise OptionError(
                f"PMML's rule sets cannot average probabilities, as the vote {rule_set.vote!r} does; "
                "use the vote 'best', or export to sql or python"
            )
        case _:
            assert_never(rule_set)
    return _document(rule_set, inputs, model, parts, score)


def _document(rule_set: RuleSet, inputs: Inputs, model: Element, parts: list[Element], score: str) -> str:
    """`score` names a Scorecard's target."""
    target = rule_set.header.class_attribute
    root = Element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
    SubElement(SubElement(root, "Header"), "Application", name="wekaseco", version=__version__)
    dictionary = SubElement(root, "DataDictionary", numberOfFields=str(len(inputs) + 1))
    dictionary.extend(each.data_field() for each in inputs.values())
    if model.tag == "Scorecard":
        predicted = Fields(rule_set).add(dictionary, "DataField", score, "double")
    else:
        predicted = SubElement(
            dictionary, "DataField", name=checked(target.name), optype="categorical", dataType="string"
        )
        predicted.extend(Element("Value", value=checked(label)) for label in target.labels)
    root.append(model)
    schema = SubElement(model, "MiningSchema")
    for name in inputs:
        # By default, an unseen label would void the prediction instead of satisfying `!=`.
        SubElement(schema, "MiningField", name=name, invalidValueTreatment="asIs")
    # Weka does not know the newer word, "target".
    SubElement(schema, "MiningField", name=predicted.attrib["name"], usageType="predicted")
    model.extend(parts)
    indent(root)
    text = tostring(root, encoding="unicode")
    text = _ESCAPED_CONSTANT.sub(lambda found: f"{found[1]}<![CDATA[{unescape(found[2])}]]><", text)
    text = text.replace("\r", "&#13;")  # which a parser would take for a line feed
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _first_place(rule_set: RuleSet, order: tuple[int, ...], inputs: Inputs) -> Element:
    """In the order, of the first rule that fires."""
    bodies = rule_set.bodies
    places = (amount_if(bodies[index], inputs, place, len(order)) for place, index in enumerate(order))
    return applied("min", *places, *[constant(str(len(order)), "double")] * 2)


def _rules(rule_set: RatedRules, order: tuple[int, ...], inputs: Inputs) -> Element:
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
        element.append(predicate(rule.conditions, inputs))
        for label, count, share in zip(classes, rule.counts, map(repr, shares), strict=True):
            # Weka reads the confidence, and the standard defines the probability.
            fields = {"value": label, "recordCount": repr(count), "confidence": share, "probability": share}
            SubElement(element, "ScoreDistribution", fields)
    return rules
