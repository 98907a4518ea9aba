"""The columns of a workbook's sheet `score`, after the inputs: the results first, and then how they come about."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from openpyxl.utils import get_column_letter

from wekaseco.data.labels import number_text
from wekaseco.formats.models.card_layout import Block, Shaped
from wekaseco.formats.models.exports.shared import decimal_places, times
from wekaseco.formats.models.exports.workbook_formulas import Formulas
from wekaseco.rules import Card, NumberCard
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.shape_lines import SlopePoints, slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.term_sum import TermSum

Columns = list[tuple[str, str]]  # each one's name and formula
Cells = Mapping[
    int, str
]  # by place, where the sheet `card` has a line's points; the start's place is the last


def class_scoring(
    card: Card, subject: int, found: Sequence[Block], cells: Cells, formulas: Formulas
) -> Columns:
    total, *_ = (formulas.reserve() for _ in range(3))
    added = _combined(card, found, cells, formulas)
    even = number_text(card.sign * card.even_total(subject)) if len(card.possible) > 1 else None
    probability = (
        "1"
        if even is None
        else f"1/(1+2^MIN(1000,({even}-{total})/{number_text(card.sign * card.doubling)}))"
    )
    predicted = ""
    for least, code in card.total_ranges(subject):
        label = formulas.text(card.header.classes[code])
        reached = f"{total}>={least}" if card.scale is None else f"{total}<={-(least or 0)}"
        predicted = label if least is None else f"IF({reached},{label},{predicted})"
    for index, code in reversed(card.policy.items()):
        predicted = (
            f"IF({formulas.body(card.bodies[index])},{formulas.text(card.header.classes[code])},{predicted})"
        )
    results = [
        ("points", added),
        (f"p({card.header.classes[subject]})", probability),
        ("predicted", predicted),
    ]
    return _with_working(results, formulas)


def number_scoring(card: NumberCard, found: Sequence[Block], cells: Cells, formulas: Formulas) -> Columns:
    exposure = card.header.exposure
    *_, rate_cell = (formulas.reserve() for _ in range(1 if exposure is None else 2))
    rate = _combined(card, found, cells, formulas)
    if places := decimal_places(card.arithmetic):
        rate = f"ROUND({rate},{places})"
    if exposure is None:
        return _with_working([("predicted", rate)], formulas)
    expected = formulas.times_exposure(rate_cell, exposure.name)
    return _with_working([("predicted", expected), ("rate", rate)], formulas)


def _with_working(results: Columns, formulas: Formulas) -> Columns:
    inputs = f"A2:{get_column_letter(len(formulas.names))}2" if formulas.names else "1"
    return [*((name, f'IF(COUNTA({inputs})=0,"",{formula})') for name, formula in results), *formulas.columns]


def _combined(card: TermSum, found: Sequence[Block], cells: Cells, formulas: Formulas) -> str:
    """The start with every part, each of which gets a column."""
    formulas.read_inputs()
    join, _, _, function = formulas.operators
    parts = []
    for block in found:
        places = [entry.place for entry in block.entries]
        if block.column is None:
            parts += [
                formulas.add(
                    f"line {at + 1}",
                    f"IF({formulas.body(card.bodies[at])},{cells[at]},{formulas.constant(0)})",
                )
                for at in places
            ]
            continue
        amounts = [_fitting_band(card, places, cells, formulas)] if places else []
        amounts += [
            _shaped(card, block.column, own, cells[own.places.start], formulas) for own in block.shaped
        ]
        parts.append(formulas.add(f"{formulas.word} of {block.column}", join.join(amounts)))
    return cells[len(card.terms)] + (f"{join}{function}({parts[0]}:{parts[-1]})" if parts else "")


def shown_slope_points(card: TermSum, slope: Shaped) -> SlopePoints:
    return slope_points(times((card.lines[at] for at in slope.places), card.sign))


def _shaped(card: TermSum, column: str, own: Shaped, cell: str, formulas: Formulas) -> str:
    match own.shape:
        case Slope():
            _, blank, base = shown_slope_points(card, own)
            return formulas.slope(column, own.shape, cell, blank) + f"{base:+}" * bool(base)
        case Lookup():
            return formulas.lookup(column, own.table)
        case _:
            assert_never(own.shape)


def _fitting_band(card: TermSum, places: Sequence[int], cells: Cells, formulas: Formulas) -> str:
    """Not nested, since a spreadsheet allows only 64 levels. The lines are disjoint."""
    *tested, last = sorted(places, key=lambda at: is_other(card.bodies[at]))
    join, undo, _, _ = formulas.operators
    amounts = (
        f"IF({formulas.body(card.bodies[at])},{cells[at]}{undo}{cells[last]},{formulas.constant(0)})"
        for at in tested
    )
    return join.join([cells[last], *amounts])
