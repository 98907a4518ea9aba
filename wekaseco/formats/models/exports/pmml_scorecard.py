"""A card whose points are for one class, as a PMML Scorecard with reason codes.

PMML ranks each code by its characteristics' points over their baselines. That is our reason for a flagged row, unless
an adjustment tests the column too. So each code has one more characteristic, which adds what is lacking; and a last one
takes all those out of the score again.
"""

from collections.abc import Iterator, Sequence
from typing import assert_never
from xml.etree.ElementTree import Element, SubElement

from wekaseco.data.labels import number_text
from wekaseco.formats.models.exports.pmml_inputs import checked
from wekaseco.formats.models.exports.pmml_outputs import Derived, applied, constant, number, reference
from wekaseco.formats.models.exports.pmml_predicates import Inputs, amount_if, predicate
from wekaseco.formats.models.exports.shared import times
from wekaseco.formats.models.shape_text import slope_text
from wekaseco.rules import Card
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.baselines import baseline, fitting, side_of
from wekaseco.rules.reasons import Ground, card_grounds, gain_lines, rule_ground
from wekaseco.rules.shape_lines import slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line

_REASONS = 5
_UNREACHED = (
    2**30 + 0.5
)  # a baseline that keeps a code from being a reason; JPMML would cut a whole one to 32 bits
_TIE = 2.0**-16  # from each code to the next, so that of equals the earlier wins
_MOST_DOUBLINGS = 1000


def characteristic_name(column: str, lines: Sequence[Line], arithmetic: Arithmetic | None = None) -> str:
    match shape := lines[0].shape:
        case None:
            return column
        case Slope():
            return f"{column}: {slope_text(shape, slope_points(lines), arithmetic)}"
        case Lookup():
            return f"{column}: lookup"
        case _:
            assert_never(shape)


class ScorecardWriter:
    def __init__(self, card: Card, subject: int, inputs: Inputs, derived: Derived) -> None:
        self._card = card
        self._subject = subject
        self._inputs = inputs
        self._derived = derived
        self._names: set[str] = set()
        self._ranges = card.total_ranges(subject)
        self._start = card.starts[subject] or 0
        self._total = derived.add("total", self._sum(card.lines, self._start))
        places = (amount_if(card.bodies[at], inputs, at, len(card.terms)) for at in card.policy)
        self._policy = derived.add("policy rule", applied("min", *places, *[number(len(card.terms))] * 2))

    def model(self) -> Element:
        return Element(
            "Scorecard",
            functionName="regression",
            initialScore=number_text(self._card.sign * self._start),
            useReasonCodes="true",
            reasonCodeAlgorithm="pointsAbove" if self._card.sign > 0 else "pointsBelow",
            baselineMethod="other",
        )

    def parts(self) -> list[Element]:
        return [self._output(), self._derived.element, self._characteristics()]

    def _sum(self, lines: Sequence[Line], start: float = 0) -> Element:
        amounts = (amount_if(line.body, self._inputs, line.points) for line in lines if line.points)
        return applied("sum", number(start), number(0), *amounts)

    def _by_total(self, total: Element, results: Sequence[Element]) -> Element:
        """One result for each of the decision's ranges."""
        chosen = results[0]
        for (least, _), result in zip(self._ranges[1:], results[1:], strict=True):
            chosen = applied("if", applied("greaterOrEqual", total, number(least or 0)), result, chosen)
        return chosen

    def _is_policy(self, index: int) -> Element:
        return applied("equal", reference(self._policy), number(index))

    def _output(self) -> Element:
        card = self._card
        classes = list(map(checked, card.header.classes))
        output = Element("Output")

        def add(name: str, data_type: str, feature: str = "transformedValue", **more: str) -> Element:
            return self._derived.fields.add(output, "OutputField", name, data_type, feature=feature, **more)

        score = add(f"points({classes[self._subject]})", "double", "predictedValue").attrib["name"]
        total = applied("*", reference(score), number(card.sign))
        predicted = self._by_total(total, [constant(classes[code], "string") for _, code in self._ranges])
        for index, code in card.policy.items():
            predicted = applied("if", self._is_policy(index), constant(classes[code], "string"), predicted)
        target = checked(card.header.class_attribute.name)
        add(f"predicted_{target}", "string").append(predicted)
        # Under the class's own name too, where other models have their target.
        add("class", "string").append(predicted)
        output[-1].set("name", target)
        for code in card.classes_by_precedence:
            add(f"probability({classes[code]})", "double").append(self._probability(code, total))
            if code in card.possible and code != self._subject:
                add(f"points({classes[code]})", "double").append(number(card.sign * (card.starts[code] or 0)))
        for rank in range(1, _REASONS + 1):
            add(f"reason {rank}", "string", "reasonCode", rank=str(rank))
        return output

    def _probability(self, code: int, total: Element) -> Element:
        card = self._card
        if code not in card.possible or len(card.possible) == 1:
            return number(code in card.possible)
        even = card.even_total(self._subject)
        is_subject = code == self._subject
        behind = applied(
            "/", applied("-", total, number(even)), number(-card.doubling if is_subject else card.doubling)
        )
        against = applied("pow", number(2), applied("min", behind, number(_MOST_DOUBLINGS)))
        share = 1 if is_subject else 2 ** (((card.starts[code] or 0) - even) / card.doubling)
        return applied("/", number(share), applied("+", number(1), against))

    def _characteristics(self) -> Element:
        card = self._card
        parent = Element("Characteristics")
        gains = self._gains()
        no_reason = "no reason"
        while no_reason in gains:
            no_reason += "_"
        is_baseline = fitting(card, baseline(card, self._subject))
        told: dict[str, list[Line]] = {}
        for column, _, places, _ in card.characteristics:
            code = card.wording.get(column, column)
            lines = [card.lines[place] for place in places]
            usual = next(card.lines[place] for place in places if is_baseline[place])
            name = characteristic_name(column, times(lines, card.sign))
            self._add_lines(self._characteristic(parent, name, code, usual.points), lines)
            told.setdefault(code, []).extend([*lines, usual._replace(body=(), points=-usual.points)])
        for place in card.adjustments:
            element = self._characteristic(parent, f"adjustment {place + 1}", no_reason, 0)
            self._add_lines(element, [card.lines[place], Line((), self._subject, 0)])
        corrections = []
        for place, code in enumerate(gains | told):
            gain = gains.get(code, number(0))
            name = self._derived.add(f"correction({code})", applied("-", gain, self._sum(told.get(code, []))))
            corrections.append(reference(name))
            self._add_amount(self._characteristic(parent, name, code, 0.5 + place * _TIE), corrections[-1])
        balance = applied("-", number(0), applied("sum", number(0), number(0), *corrections))
        self._add_amount(self._characteristic(parent, "less the corrections", no_reason, _UNREACHED), balance)
        return parent

    def _characteristic(self, parent: Element, name: str, code: str, usual: float) -> Element:
        score = number_text(self._card.sign * usual)
        while name in self._names:
            name += "_"
        self._names.add(name)
        return SubElement(parent, "Characteristic", name=name, reasonCode=checked(code), baselineScore=score)

    def _add_lines(self, characteristic: Element, lines: Sequence[Line]) -> None:
        for body, _, points, _ in lines:
            attribute = SubElement(characteristic, "Attribute", partialScore=str(self._card.sign * points))
            attribute.append(predicate(body, self._inputs))

    def _add_amount(self, characteristic: Element, amount: Element) -> None:
        attribute = SubElement(characteristic, "Attribute")
        SubElement(attribute, "True")
        SubElement(attribute, "ComplexPartialScore").append(applied("*", amount, number(self._card.sign)))

    def _gains(self) -> dict[str, Element]:
        """By code: what it is worth as a reason for the row's predicted class. They are in the order of their ties."""
        card = self._card
        places = {name: place for place, name in enumerate(card.pieces)}
        found = []
        for side, (_, code) in enumerate(self._ranges):
            for ground, gain in self._gains_for(code):
                by_side = [gain if other == side else number(0) for other in range(len(self._ranges))]
                own = applied(
                    "if",
                    self._is_policy(len(card.terms)),
                    self._by_total(reference(self._total), by_side),
                    number(0),
                )
                found.append((min(map(places.__getitem__, ground.better)), ground.code, own))
        parts: dict[str, list[Element]] = {}
        for _, text, gain in sorted(found, key=lambda each: each[0]):
            parts.setdefault(text, []).append(gain)
        for index in card.policy:
            gain = applied("if", self._is_policy(index), number(1), number(0))
            parts.setdefault(rule_ground(card, index).code, []).append(gain)
        return {code: applied("max", number(0), *own) for code, own in parts.items()}

    def _gains_for(self, code: int) -> Iterator[tuple[Ground, Element]]:
        card = self._card
        _, sign = side_of(card, code)

        def gain(ground: Ground) -> Element:
            lines = times(gain_lines(card, ground), sign)
            return reference(self._derived.add(f"gain({ground.code})", self._sum(lines)))

        singles, joint = card_grounds(card, code)
        gains = list(map(gain, singles))
        yield from zip(singles, gains, strict=True)
        for ground in joint:
            has_none = applied("lessOrEqual", applied("max", number(0), *gains), number(0))
            yield ground, applied("if", has_none, gain(ground), number(0))
