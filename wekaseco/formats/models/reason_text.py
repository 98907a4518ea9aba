"""Reasons in words, and the user's own wording for them."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any, assert_never

import numpy as np

from wekaseco.data import Table
from wekaseco.data.labels import number_text
from wekaseco.formats.models.amount_text import TIMES, effect_text, figure_text
from wekaseco.formats.models.band_text import piece_text
from wekaseco.formats.models.words import format_class
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.arithmetic import MOST_DIGITS, Adding, Arithmetic, Multiplying
from wekaseco.rules.baselines import baseline, fitting, side_of, totals_of
from wekaseco.rules.pieces import passes
from wekaseco.rules.reasons import Ground, Reasons
from wekaseco.rules.syntax import format_cell, quote
from wekaseco.rules.totals import Row
from wekaseco.rules.typical import typical_row
from wekaseco.support.errors import OptionError, suggestion

PRODUCT_DIGITS = 6  # enough to check a product by hand


def worded(rule_set: RuleSet, wording: Any) -> RuleSet:
    """With these words or codes too, by column. None takes a column's away."""
    if not isinstance(wording, Mapping):
        raise OptionError(
            f"the wording of reasons is a mapping from columns' names to texts, not {wording!r}"
        )
    names = rule_set.header.positions.keys() - {rule_set.header.class_attribute.name}
    for name, text in wording.items():
        if name not in names:
            raise OptionError(
                f"a reason is worded for {name!r}, which is no column{suggestion(str(name), names)}"
            )
        if text is not None and not str(text).strip():
            raise OptionError(f"the reason for {name!r} has no wording; give some words or a code")
    joined = {**rule_set.wording, **wording}
    return replace(rule_set, wording={name: str(text) for name, text in joined.items() if text is not None})


def wording_lines(rule_set: RuleSet) -> list[str]:
    return [f"reason for {quote(name)} = {quote(text)}" for name, text in rule_set.wording.items()]


def baseline_sentence(card: Card, code: int) -> str:
    row = baseline(card, code)
    output, _ = side_of(card, code)
    total = number_text(card.sign * totals_of(card, row)[0, output])
    which = format_class(card.header, code)
    return f"Reasons for {which} are measured against this baseline, whose total is {total}: {_row_text(card, row)}."


def typical_sentence(card: NumberCard) -> str:
    row = typical_row(card)
    total = card.start + sum(line.points for line in compress(card.lines, fitting(card, row)))
    what = "rate" if card.header.exposure else "prediction"
    value = result_text(card.arithmetic, card.arithmetic.value(total))
    return f"Reasons are measured against this typical row, whose {what} is {value}: {_row_text(card, row)}."


def _row_text(rule_set: RuleSet, row: Row) -> str:
    return "; ".join(
        f"{quote(name)} {piece_text(piece, rule_set.header[name])}" for name, piece in row.items()
    )


def reason_texts(rule_set: RuleSet, table: Table, found: Reasons) -> np.ndarray:
    """Rows × ranks, as in `savings is 300, not >= 6000 (+18)`. It is empty where there is no reason."""
    texts = np.full(found.chosen.shape, "", dtype=object)
    for place in np.unique(found.chosen[found.chosen >= 0]).tolist():
        rows, ranks = np.nonzero(found.chosen == place)
        ground = found.grounds[place]
        if ground.rule is not None:
            role = "policy" if ground.rule in rule_set.policy else "rule"
            texts[rows, ranks] = f"{role} {ground.rule + 1}: {ground.code}"
            continue
        clauses = zip(*(_clauses(rule_set, table, rows, ground, name) for name in ground.better), strict=True)
        prefix = f"{ground.code}: " if ground.is_worded else ""
        gains = found.gains[rows, ranks].tolist()
        shown = {gain: _gain_text(rule_set, gain) for gain in set(gains)}
        texts[rows, ranks] = [
            f"{prefix}{'; '.join(filter(None, own))} ({shown[gain]})"
            for own, gain in zip(clauses, gains, strict=True)
        ]
    return texts


def reason_columns(rule_set: RuleSet, table: Table, found: Reasons, with_codes: bool) -> dict[str, list[str]]:
    parts = {"reason": reason_texts(rule_set, table, found)}
    if with_codes:
        parts["code"] = np.array([*(ground.code for ground in found.grounds), ""], dtype=object)[found.chosen]
    return {
        f"{name} {rank}": column
        for name, own in parts.items()
        for rank, column in enumerate(own.T.tolist(), 1)
    }


def _clauses(rule_set: RuleSet, table: Table, rows: np.ndarray, ground: Ground, name: str) -> np.ndarray:
    """Empty for a row whose value is as good as the better one, which happens among columns that act together."""
    attribute, column = table.column(table.header.positions[name])
    values, places = np.unique(column[rows], return_inverse=True)
    better = ground.better[name]
    fits = passes(rule_set.bodies, attribute, [*(better._replace(value=value) for value in values), better])
    is_alike = (fits[:, :-1] == fits[:, -1:]).all(axis=0)
    instead = piece_text(better, attribute)
    texts = [f"{quote(name)} is {format_cell(value, attribute)}, not {instead}" for value in values.tolist()]
    return np.where(is_alike, "", np.array(texts, dtype=object))[places]


def _gain_text(rule_set: RuleSet, gain: float) -> str:
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return f"{gain:+.3f}"
        case Card():
            return f"{gain:+.0f}"
        case NumberCard():
            return move_text(rule_set.arithmetic, round(gain))
        case _:
            assert_never(rule_set)


def move_text(arithmetic: Arithmetic, points: int, digits: int = 4) -> str:
    """An amount is exact. A product of factors may be long, so it has these `digits`, or enough to differ from 1."""
    match arithmetic:
        case Adding():
            return effect_text(arithmetic, points)
        case Multiplying():
            factor = arithmetic.value(points)
            telling = 2 - math.floor(math.log10(abs(factor - 1) or 1))
            return f"{TIMES} {figure_text(factor, max(digits, telling))}".replace(",", "")
        case _:
            assert_never(arithmetic)


def result_text(arithmetic: Arithmetic, value: float) -> str:
    """A sum is exact."""
    return figure_text(value, MOST_DIGITS if arithmetic.loss == "squared" else PRODUCT_DIGITS)
