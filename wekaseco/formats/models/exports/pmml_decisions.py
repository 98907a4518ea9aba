"""A card of many classes with a decision or policy rules, as the parts of a PMML RuleSetModel.

A RegressionModel always predicts the likeliest class. So here the probabilities are derived, and rules decide on them.
"""

from collections.abc import Iterator, Mapping
from typing import assert_never
from xml.etree.ElementTree import Element, SubElement

from wekaseco.formats.models.exports.pmml_outputs import Derived, Fields, applied, number, reference
from wekaseco.formats.models.exports.pmml_points import add_total, show
from wekaseco.formats.models.exports.pmml_predicates import Inputs, predicate
from wekaseco.rules import Card
from wekaseco.rules.decision import Cutoff, LeastCost

Branch = tuple[Element, int]  # a predicate, and the class that it predicts


def deciding_parts(card: Card, inputs: Inputs, fields: Fields, transformations: Element) -> list[Element]:
    classes = card.header.classes
    derived = Derived(fields, transformations)
    output = Element("Output")
    target = card.header.class_attribute.name
    fields.add(output, "OutputField", f"predicted_{target}", "string", feature="predictedValue")
    totals = {code: add_total(card, inputs, code, fields, derived.element) for code in card.possible}
    shares = _probabilities(card, totals, derived)
    for code in card.classes_by_precedence:
        show(fields, output, f"probability({classes[code]})", shares[code])
        if code in totals:
            show(fields, output, f"points({classes[code]})", totals[code])
    branches = [
        (predicate(card.rules[index].conditions, inputs), code) for index, code in card.policy.items()
    ]
    branches += _by_probabilities(card, shares, derived)
    rules = Element("RuleSet")
    SubElement(rules, "RuleSelectionMethod", criterion="firstHit")
    for test, code in branches:
        SubElement(rules, "SimpleRule", score=classes[code]).append(test)
    return [output, derived.element, rules]


def _probabilities(card: Card, totals: Mapping[int, str], derived: Derived) -> list[str]:
    highest = derived.add("highest total", applied("max", *map(reference, totals.values())))
    odds = {}
    for code, total in totals.items():
        doublings = applied("/", applied("-", reference(total), reference(highest)), number(card.doubling))
        odds[code] = derived.add(f"odds {code + 1}", applied("pow", number(2), doublings))
    all_odds = derived.add("all odds", applied("sum", *map(reference, odds.values())))
    return [
        derived.add(
            f"share {code + 1}",
            applied("/", reference(odds[code]), reference(all_odds)) if code in odds else number(0),
        )
        for code in range(len(card.header.classes))
    ]


def _by_probabilities(card: Card, shares: list[str], derived: Derived) -> Iterator[Branch]:
    order = card.classes_by_precedence
    match card.applied_decision:
        case None:
            scores = {code: shares[code] for code in order}
        case Cutoff(flagged, probability):
            yield _at_least(shares[flagged], probability), flagged
            scores = {code: shares[code] for code in order if code != flagged}
        case LeastCost(matrix):
            scores = {}
            for code in order:
                terms = (
                    applied("*", reference(shares[actual]), number(-matrix[actual][code])) for actual in order
                )
                scores[code] = derived.add(f"gain {code + 1}", applied("sum", *terms))
        case unhandled:
            assert_never(unhandled)
    best = derived.add("best score", applied("max", *map(reference, scores.values())))
    for code, score in scores.items():
        yield (
            _at_least(derived.add(f"lead {code + 1}", applied("-", reference(score), reference(best))), 0),
            code,
        )


def _at_least(name: str, least: float) -> Element:
    return Element("SimplePredicate", field=name, operator="greaterOrEqual", value=repr(least))
