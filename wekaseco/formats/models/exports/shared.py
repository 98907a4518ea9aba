"""What several formats need to know about a rule set."""

import math
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Final, assert_never

import numpy as np

from wekaseco.data import Attribute
from wekaseco.data.labels import NO_VALUES, TRUTH_WORDS, normalized, number_of, number_text, trimmed
from wekaseco.formats.tables.text.column import Origin, TextColumn
from wekaseco.formats.tables.text.labels import read_labels
from wekaseco.formats.tables.text.spellings import Spellings
from wekaseco.rules import Condition, RuleSet
from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying
from wekaseco.rules.baselines import fitting
from wekaseco.rules.pieces import pieces_of
from wekaseco.rules.reasons import Ground, gain_lines
from wekaseco.rules.syntax import shortest
from wekaseco.rules.term_sum import TermSum
from wekaseco.rules.terms import Line

_ACCENT_FORMS: Final = ("NFC", "NFD")
_MOST_SINGLE_LABELS = 100
_MOST_PLACES = 15  # beyond them, engines round in ways of their own
TRUTH_TEXTS = (*TRUTH_WORDS, "1.0", "0.0")


def _in_each_case(cells: Iterable[str]) -> list[str]:
    return [
        form for cell in cells for form in (cell, cell.lower(), cell.upper(), cell.capitalize(), cell.title())
    ]


NO_VALUE_CELLS = tuple(dict.fromkeys(["NaN", "NaT", *_in_each_case(sorted(NO_VALUES))]))


def _named_labels(rule_set: RuleSet) -> dict[str, list[str]]:
    """By each attribute that the rules test."""
    named: dict[str, list[str]] = {}
    for body in rule_set.bodies:
        for condition in body:
            named.setdefault(condition.attribute, []).extend(condition.labels)
    return named


def tested_attributes(rule_set: RuleSet) -> list[Attribute]:
    """The attributes that the rules test, each with any label that only a rule names."""
    named = _named_labels(rule_set)
    return [
        replace(attribute, labels=tuple(dict.fromkeys([*attribute.labels, *named[attribute.name]])))
        for attribute in rule_set.header.attributes
        if attribute.name in named
    ]


def read_attributes(rule_set: RuleSet) -> list[Attribute]:
    """Those, and any exposure."""
    tested = tested_attributes(rule_set)
    exposure = rule_set.header.exposure
    return tested if exposure is None or exposure in tested else [*tested, exposure]


def decimal_places(arithmetic: Arithmetic) -> int | None:
    """To which a sum is rounded, so that 0.1 + 0.2 - 0.3 is 0. Whole amounts and factors need none."""
    match arithmetic:
        case Adding(exponent):
            return -exponent if 0 < -exponent <= _MOST_PLACES else None
        case Multiplying():
            return None
        case _:
            assert_never(arithmetic)


def label_groups(attribute: Attribute, rule_set: RuleSet) -> dict[str, str]:
    """The text that stands for each label that the rules name, which is usually itself. Of many labels, those that no
    rule tells apart share one, so that an export lists them just once."""
    tests = (test for body in rule_set.bodies for test in body if test.attribute == attribute.name)
    named = {label for test in tests for label in test.labels}
    if len(named) <= _MOST_SINGLE_LABELS:
        return {label: label for label in named}
    groups: dict[str, str] = {}
    for piece in pieces_of(attribute, rule_set.bodies):
        if named.isdisjoint(piece.labels):
            continue
        first, *others = piece.labels
        text = f"{first} and {len(others)} more" if others else first
        while others and text in attribute.codes:
            text += "_"
        groups |= dict.fromkeys(piece.labels, text)
    return groups


def gain_parts(card: TermSum, ground: Ground) -> list[list[Line]]:
    """As `gain_lines`, but each part is a characteristic's bands, which keep their shape, or else one line."""
    fits = fitting(card, ground.better)
    parts = []
    for own in card.characteristics:
        if own.column in ground.better:
            better = next(card.lines[at].points for at in own.places if fits[at])
            parts.append(
                [card.lines[at]._replace(points=card.lines[at].points - better) for at in own.places]
            )
    adjustments = replace(card, terms=tuple(card.terms[at] for at in card.adjustments), fixed=())
    return parts + [[line] for line in gain_lines(adjustments, ground)]


def times(lines: Iterable[Line], sign: int) -> list[Line]:
    return [line._replace(points=sign * line.points) for line in lines]


def known_cells(attribute: Attribute) -> dict[str, str | None]:
    """The cells that training met and their usual variants, each with the label that the model's own reader gives
    it, or None for no value. So no export cleans a cell in a way of its own."""
    cells = [*attribute.labels, *Spellings(attribute).by_cell]
    cells += [normalized(form, trimmed(cell)) for cell in cells for form in _ACCENT_FORMS]
    cells = _in_each_case(cells) if attribute.notation.ignores_case else cells
    numbers = Counter(number_of(label, attribute.notation.decimal) for label in attribute.labels)
    if None not in numbers:
        codes = (code for code in attribute.notation.missing if code.lstrip("-").isdecimal())
        whole = [
            number_text(n) for n, count in numbers.items() if n is not None and n % 1 == 0 and count == 1
        ]
        cells += [*whole, *(f"{text}.0" for text in (*whole, *codes))]
    cells = list(dict.fromkeys([*cells, *NO_VALUE_CELLS, *_in_each_case(["true", "false"])]))
    column = TextColumn(attribute.name, cells, np.arange(len(cells)), Origin("the export"), attribute)
    found, codes_read = read_labels(column, attribute.notation.decimal or ".")
    labels = (None if math.isnan(code) else found.labels[int(code)] for code in codes_read.tolist())
    return {
        cell: label
        for cell, label in zip(cells, labels, strict=True)
        if label is None or label in attribute.codes
    }


def lowered_forms(cell: str) -> list[str]:
    """Programs lower whole words, or each letter alone, or only those of ASCII."""
    alone = "".join(letter.lower()[0] for letter in cell)
    ascii_only = "".join(letter.lower() if letter.isascii() else letter for letter in cell)
    return [cell.lower(), alone, ascii_only]


def finite_comparison(condition: Condition, attribute: Attribute) -> tuple[str, float]:
    """The same comparison without an infinite threshold, for which programs share no spelling.

    Besides <, <=, > and >=, the operator can be `present` or `never`, which need no threshold.
    """
    operator = condition.operator
    threshold = float(condition.threshold)
    largest = sys.float_info.max
    if threshold == math.inf:
        return {"<": "<=", "<=": "present", ">=": ">"}[operator], largest
    if threshold == -math.inf:
        return {"<": "never", "<=": "<", ">=": "present"}[operator], -largest
    return shortest(operator, threshold) if attribute.kind == "numeric" else (operator, threshold)
