"""Why a row got its prediction."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, assert_never

import numpy as np

from wekaseco.data import Table
from wekaseco.data.column_values import columns_in
from wekaseco.data.labels import number_text
from wekaseco.formats.models.amount_text import TIMES, exact_text
from wekaseco.formats.models.card_layout import Shaped, blocks, line_names, shortened
from wekaseco.formats.models.decision_text import decision_sentence
from wekaseco.formats.models.number_scores import number_scores
from wekaseco.formats.models.printer import HEADINGS, format_counts, heading
from wekaseco.formats.models.reason_text import (
    PRODUCT_DIGITS,
    baseline_sentence,
    move_text,
    reason_texts,
    result_text,
    typical_sentence,
)
from wekaseco.formats.models.words import arithmetic_of, format_class, format_places, points_text, signed
from wekaseco.formats.text_tables import TextTable, as_html, as_plain
from wekaseco.rules import (
    Average,
    BestRule,
    Card,
    DecisionList,
    NumberCard,
    RatedRules,
    RuleSet,
    fires,
    prediction,
    tightest,
)
from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying
from wekaseco.rules.reasons import deciding_rules, reasons
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.syntax import format_cell, format_condition, quote
from wekaseco.support.errors import DataError

_REASONS_SHOWN = 4  # as many as a notice of adverse action usually has
_PERCENT = 90  # of the interval
_ARITHMETIC_WORDS = {"squared": ("amount", "added up", "less"), "poisson": ("factor", "multiplied", "over")}


class Explanation(str):
    """Text, which a notebook shows as the paragraphs and tables that it was made of."""

    _blocks: Sequence[TextTable | str]

    @classmethod
    def of(cls, *blocks: TextTable | str) -> "Explanation":
        text = cls("\n\n".join(block if isinstance(block, str) else as_plain(block) for block in blocks))
        text._blocks = blocks
        return text

    def _repr_html_(self) -> str:
        return as_html(*self._blocks)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # A stored one is plain text, and so needs nothing of this class.
        return str, (str(self),)


def explain_row(rule_set: RuleSet, table: Table, index: int) -> Explanation:
    if not 0 <= index < len(table):
        raise DataError(
            f"{table.source} has {len(table)} rows, so there is no row {index + 1} (index {index})"
        )
    row = table.take(np.array([index]))
    match rule_set:
        case NumberCard():
            return _of_number(rule_set, row, f"Row {index + 1}: ")
        case DecisionList() | BestRule() | Average() | Card():
            return _of_class(rule_set, row, f"Row {index + 1}: {_outcome(rule_set, row)}")
        case _:
            assert_never(rule_set)


def _of_class(rule_set: RatedRules | Card, row: Table, outcome: str) -> Explanation:
    firing = [at for at, body in enumerate(rule_set.bodies) if fires(row, body)[0]]
    (deciding,) = deciding_rules(rule_set, row).tolist()
    match rule_set:
        case DecisionList():
            roles = {deciding: "decides"}
        case BestRule():
            roles = {deciding: "decides"} | {at: "also fires" for at in firing if at != deciding}
        case Average() if deciding in rule_set.policy:
            roles = {deciding: "decides"}
        case Average():
            roles = dict.fromkeys([deciding, *firing], "votes" if firing else "decides")
        case Card():
            return Explanation.of(outcome, *_reasons(rule_set, row), *_sums(rule_set, row))
        case _:
            assert_never(rule_set)
    method = (
        "\n".join([f"{HEADINGS[rule_set.vote]}.", *heading(rule_set)[1:]])
        if firing
        else "No rule fires, so the default rule decides."
    )
    rules = (_rule_beside_row(rule_set, at, role, row) for at, role in roles.items())
    return Explanation.of(f"{outcome}\n{method}", *rules, *_reasons(rule_set, row))


def _outcome(rule_set: RuleSet, row: Table) -> str:
    header = rule_set.header
    shares = prediction.distributions(rule_set, row)
    (decided,) = prediction.predicted(rule_set, row, shares)
    predicted = format_class(header, decided)
    (code,) = row.class_codes
    actual = f" Its actual class is {quote(row.header.classes[code])}." if code >= 0 else ""
    lines = [f"{predicted}, with probability {shares[0, decided]:.3f}.{actual}"]
    (fixing,) = prediction.fixing_rules(rule_set, row)
    if fixing >= 0:
        lines.append(f"Rule {fixing + 1} is policy, and fixes this outcome.")
    elif rule_set.decision is not None:
        lines.append(decision_sentence(rule_set.decision, header))
    return "\n".join([*lines, *_blanks(rule_set, row)])


def _blanks(rule_set: RuleSet, row: Table) -> Iterator[str]:
    """A rule that a blank keeps from firing would otherwise leave no trace."""
    for attribute, (value,) in columns_in(row):
        if attribute.name in rule_set.tested_attributes and np.isnan(value):
            trained = rule_set.profile.get(attribute.name)
            is_new = trained is not None and not trained.missing
            yield f"{quote(attribute.name)} is missing in this row{', as in no training row' * is_new}."


def _reasons(rule_set: RatedRules | Card, row: Table) -> Iterator[TextTable]:
    if not rule_set.bodies:
        return
    (code,) = prediction.predicted(rule_set, row).tolist()
    lines = _reason_lines(rule_set, row)
    match rule_set:
        case DecisionList() | BestRule() | Average():
            note = "In brackets: by how much its probability would be lower with the other value."
        case Card():
            note = "In brackets: this row's points, less those with the other value.\n"
            note += baseline_sentence(rule_set, code)
        case _:
            assert_never(rule_set)
    if prediction.fixing_rules(rule_set, row)[0] >= 0:
        note = ""
    note = note if lines else "No other value of a column would make that less likely."
    yield TextTable(f"Reasons for {format_class(rule_set.header, code)}", ["", "reason"], lines, 2, note)


def _reason_lines(rule_set: RuleSet, row: Table) -> list[list[str]]:
    (texts,) = reason_texts(rule_set, row, reasons(rule_set, row, _REASONS_SHOWN))
    return [[str(rank), text] for rank, text in enumerate(texts, 1) if text]


def _sums(card: Card, row: Table) -> Iterator[TextTable]:
    """The row's lines in the card's order: for the subject, or for the predicted and the two likeliest classes."""
    totals = card.totals(row)
    (shares,) = card.probabilities(totals)
    ranked = sorted(card.classes_by_precedence, key=lambda code: -totals[0, code])
    shown = dict.fromkeys([*prediction.predicted(card, row).tolist(), *ranked[:2]])
    fitted = _fitted_lines(card, row)
    for code in (own for own in shown if own in card.possible) if card.subject is None else [card.subject]:
        lines = [["start", "", number_text(card.sign * (card.starts[code] or 0))]]
        for at, cells in fitted.items():
            if card.lines[at].output == code:
                lines.append([*cells, signed(card.sign * card.lines[at].points)])
        lines.append(["total", "", number_text(card.sign * totals[0, code])])
        which = format_class(card.header, code)
        note = f"With this total, the probability of {which} is {shares[code]:.3f}."
        title = f"Points {'against' if card.scale else 'for'} {which}"
        yield TextTable(title, ["line", "this row", "points"], lines, 2, note)


def _of_number(card: NumberCard, row: Table, opening: str) -> Explanation:
    wanting = sorted(card.ranged_attributes - row.header.positions.keys())
    percent = _PERCENT if card.ranges and not wanting else None
    scores = {name: value for name, (value,) in number_scores(card, row, percent).items()}
    texts = {name: result_text(card.arithmetic, value) for name, value in scores.items()}
    target = quote(card.header.class_attribute.name)
    outcome = f"{opening}{target} is predicted to be {texts['predicted']}"
    results = [[f"predicted {target}", "", texts["predicted"]]]
    if card.header.exposure:
        exposure = quote(card.header.exposure.name)
        rate = f"a rate of {texts['rate']} per unit of {exposure}"
        if math.isnan(scores["predicted"]):
            outcome = f"{opening}{target} has {rate}. Without a value of {exposure}, only that is predicted"
            results = []
        else:
            size = exact_text(card.exposures(row).item())
            outcome += f", at {rate}"
            results.insert(0, [f"exposure {exposure}", size, f"{TIMES} {size}"])
        results.insert(0, ["rate", "", texts["rate"]])
    (actual,) = row.number_target.values.tolist()
    said = [f"{outcome}." + ("" if math.isnan(actual) else f" Its actual value is {exact_text(actual)}.")]
    if not math.isnan(scores.get("low", math.nan)):
        said.append(
            f"Its {percent}% interval is from {exact_text(scores['low'])} to {exact_text(scores['high'])}."
        )
    if wanting:
        said.append(f"An interval would need {', '.join(map(quote, wanting))} too.")
    return Explanation.of("\n".join([*said, *_blanks(card, row)]), *_number_tables(card, row, results))


def _number_tables(card: NumberCard, row: Table, results: list[list[str]]) -> Iterator[TextTable]:
    """The reasons; and the row's lines, which come to the `results`."""
    arithmetic = card.arithmetic
    effect, verb, against = _ARITHMETIC_WORDS[arithmetic.loss]
    if card.terms:
        lines = _reason_lines(card, row)
        what = "rate" if card.header.exposure else "prediction"
        note = f"In brackets: this row's {what}, {against} that with the other value."
        note = note if lines else f"The typical value of a column would not change this row's {what}."
        yield TextTable("Reasons", ["", "reason"], lines, 2, f"{note}\n{typical_sentence(card)}")
    lines = [["start", "", exact_text(arithmetic.value(card.start))]]
    for at, cells in _fitted_lines(card, row).items():
        _, _, points, shape = card.lines[at]
        is_power = isinstance(shape, Slope)
        lines.append(
            [
                *cells,
                move_text(arithmetic, points, PRODUCT_DIGITS)
                if is_power
                else points_text(points, arithmetic),
            ]
        )
    yield TextTable(f"The row's lines, {verb}", ["line", "this row", effect], lines + results, 2)


def _fitted_lines(card: Card | NumberCard, row: Table) -> dict[int, list[str]]:
    """By place, each line that the row fits, beside the row's values."""
    names = line_names(card)
    shaped = {at: own for block in blocks(card) for own in block.shaped for at in own.places}
    fitted = {}
    for at, body in enumerate(card.bodies):
        if not fires(row, body)[0]:
            continue
        if at in shaped:
            fitted[at] = _worked(shaped[at], at, body[0].attribute, row, arithmetic_of(card))
        else:
            values = (_value(row, name) for name in dict.fromkeys(test.attribute for test in body))
            number = format_places(card.shared.get(at, range(at, at + 1)))
            fitted[at] = [f"{number}. {shortened(names[at])}", ", ".join(values)]
    return fitted


def _worked(own: Shaped, place: int, name: str, row: Table, arithmetic: Arithmetic | None) -> list[str]:
    """The line of a slope or a lookup, and how this row comes to the band at this `place`."""
    value = _value(row, name)
    is_blank = np.isnan(row.values[0, row.header.positions[name]])
    step = place - own.places.start
    match own.shape:
        case _ if is_blank:
            working = value
        case Slope(steps=steps) if step > steps:
            working = f"{value}, a special code"
        case Slope(centre=centre):
            each = own.entries[1].points - own.entries[0].points
            base = own.entries[centre].points
            working = (
                f"{value}, so {f'{base} and ' * bool(base)}{_units_text(step - centre, each, arithmetic)}"
            )
        case Lookup():
            working = value if own.entries[step].points else f"{value}, not listed"
        case _:
            assert_never(own.shape)
    return [f"{format_places(own.places)}. {quote(name)}: {own.text}", working]


def _units_text(units: int, each: int, arithmetic: Arithmetic | None) -> str:
    match arithmetic:
        case Multiplying():
            return f"{number_text(arithmetic.value(each))} ^ {units}"
        case Adding() | None:
            return f"{units} x {points_text(each, arithmetic)}"
        case _:
            assert_never(arithmetic)


def _value(row: Table, name: str) -> str:
    column = row.header.positions[name]
    return format_cell(row.values[0, column], row.attributes[column])


def _rule_beside_row(rule_set: RatedRules, index: int, role: str, row: Table) -> TextTable:
    rule = rule_set.rules[index]
    lines = [
        [format_condition(condition, rule_set.header), _value(row, condition.attribute)]
        for condition in tightest(rule.conditions)
    ]
    counts = format_counts(rule_set, index, rule_set.outcomes[index])
    note = f"{'Training rows (probability)' if rule_set.is_counted else 'Probabilities'}: {counts}"
    return TextTable(f"Rule {index + 1} {role}", ["condition", "this row"], lines, 2, note)
