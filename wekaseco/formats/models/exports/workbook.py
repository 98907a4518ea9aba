"""A scorecard as a workbook: the card, and a sheet whose formulas score a row with the card's own points."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, assert_never

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from wekaseco.data.labels import number_text
from wekaseco.formats.models.card_layout import Block, Shaped, blocks
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.exports.shared import tested_attributes, times
from wekaseco.formats.models.exports.workbook_formulas import Formulas
from wekaseco.formats.models.score_sheet import BLANKS, card_heading, shape_notes, shape_summary
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import format_class, format_places
from wekaseco.formats.tables.workbook.writer import sheet_cell
from wekaseco.rules import Average, BestRule, Card, DecisionList, RuleSet
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.shape_lines import SlopePoints, slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.support.errors import OptionError

_HEADER = (
    "line",
    "characteristic",
    "band",
    "points",
    "rows",
    "share",
    "rate",
    "WoE",
    "information value",
    "note",
)
_WIDTHS = (7, 26, 52, 8, 10, 8, 8, 8, 17, 30)
_FORMATS = (*["General"] * 4, "#,##0", "0.0%", "0.0%", "0.00", "0.000", "General")
_POINTS = "card!$D${}"
_START_ROW = 2
_INPUT = PatternFill("solid", fgColor="FFF6D5")
_HOW = "To score a row, type its values into the shaded cells of the sheet 'score'. For more rows, copy that row down."
_MOST_FORMULA = 8192  # characters, in Excel


def render(rule_set: RuleSet) -> bytes:
    refusal = OptionError(
        "a workbook holds a scorecard whose points are all for one class; export to sql or python"
    )
    match rule_set:
        case DecisionList() | BestRule() | Average():
            raise refusal
        case Card(subject=subject):
            if subject is None:
                raise refusal
        case _:
            assert_never(rule_set)
    book = Workbook(write_only=True)
    found = blocks(rule_set)
    formulas = Formulas(tested_attributes(rule_set))
    scoring = _scoring(rule_set, subject, found, formulas)
    if any(len(formula) > _MOST_FORMULA for _, formula in scoring):
        raise OptionError("this card is too large for a spreadsheet's formulas; learn one with --max-size")
    _add_card(book.create_sheet("card"), rule_set, subject, found)
    _add_score(book.create_sheet("score"), formulas.names, scoring)
    for name, rows in (formulas.tables | {"labels": formulas.labels}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([sheet_cell(text, sheet) for text in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _styled(sheet: Any, values: Iterable[Any], formats: Sequence[str] = (), **style: Any) -> list[Any]:
    cells = []
    for place, value in enumerate(values):
        is_text = isinstance(value, str)
        cell = (
            sheet_cell(value, sheet) if is_text else WriteOnlyCell(sheet, None if value != value else value)
        )
        cell.number_format = formats[place] if formats else "General"
        for name, setting in style.items():
            setattr(cell, name, setting)
        cells.append(cell)
    return cells


def _add_card(sheet: Any, card: Card, subject: int, found: Sequence[Block]) -> None:
    for place, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(place)].width = width
    sheet.freeze_panes = "A2"
    sheet.append(_styled(sheet, _HEADER, font=Font(bold=True)))
    rows = sum(card.class_counts) if card.is_counted else math.nan
    start = [
        None,
        "start",
        None,
        card.sign * (card.starts[subject] or 0),
        rows,
        1,
        card.class_counts[subject] / rows,
    ]
    sheet.append(_styled(sheet, start, _FORMATS))
    for line in _lines(card, found).values():
        sheet.append(_styled(sheet, line, _FORMATS))
    totals = totals_table(card, subject)
    shapes = (note.replace("at the end", "on a sheet of its own") for note in shape_notes(card))
    decision = (line.removeprefix("# ") for line in decision_lines(card.decision, card.header))
    for remark in [None, *card_heading(card), *shapes, *decision, *totals.note.splitlines(), _HOW, None]:
        sheet.append(_styled(sheet, [None, remark]))
    sheet.append(_styled(sheet, [None, *totals.header], font=Font(bold=True)))
    for row in totals.rows:
        sheet.append(_styled(sheet, [None, *row]))


def _lines(card: Card, found: Sequence[Block]) -> dict[int, list[Any]]:
    """The card's rows in order, by first place. A lookup has one, and so has a slope, with the points of a unit."""
    lines = {}
    for block in found:
        name = block.column or "adjustment"
        for place, text, *figures, scores_blanks in block.entries:
            fixed = card.policy.get(place)
            note = BLANKS * scores_blanks if fixed is None else f"always {format_class(card.header, fixed)}"
            lines[place] = [place + 1, name, text, *figures, block.information_value, note or None]
        for own in block.shaped:
            each = None if own.shape == Lookup() else _slope_points(card, own).each
            note = shape_summary(own) + f"; {BLANKS}" * own.scores_blanks
            amounts = [each, None, None, None, None, block.information_value]
            lines[own.places.start] = [format_places(own.places), name, own.text, *amounts, note]
    return dict(sorted(lines.items()))


def _slope_points(card: Card, slope: Shaped) -> SlopePoints:
    return slope_points(times((card.lines[at] for at in slope.places), card.sign))


def _add_score(sheet: Any, inputs: Sequence[str], scoring: Sequence[tuple[str, str]]) -> None:
    names = [*inputs, *(name for name, _ in scoring)]
    for place, name in enumerate(names, 1):
        sheet.column_dimensions[get_column_letter(place)].width = min(max(len(name) + 3, 12), 40)
    sheet.append(_styled(sheet, names, font=Font(bold=True)))
    sheet.append(
        [*_styled(sheet, [None] * len(inputs), fill=_INPUT), *(f"={formula}" for _, formula in scoring)]
    )


def _scoring(card: Card, subject: int, found: Sequence[Block], formulas: Formulas) -> list[tuple[str, str]]:
    """The columns after the inputs: the results first, and then how they come about."""
    total, *_ = (formulas.reserve() for _ in range(3))
    formulas.read_inputs()
    cells = {place: _POINTS.format(row) for row, place in enumerate(_lines(card, found), _START_ROW + 1)}
    parts = []
    for block in found:
        places = [entry.place for entry in block.entries]
        if block.column is None:
            parts += [
                formulas.add(f"line {at + 1}", f"IF({formulas.body(card.bodies[at])},{cells[at]},0)")
                for at in places
            ]
            continue
        amounts = [_fitting_band(card, places, cells, formulas)] if places else []
        amounts += [
            _shaped(card, block.column, own, cells[own.places.start], formulas) for own in block.shaped
        ]
        parts.append(formulas.add(f"points of {block.column}", "+".join(amounts)))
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
    added = _POINTS.format(_START_ROW) + (f"+SUM({parts[0]}:{parts[-1]})" if parts else "")
    results = [
        ("points", added),
        (f"p({card.header.classes[subject]})", probability),
        ("predicted", predicted),
    ]
    inputs = f"A2:{get_column_letter(len(formulas.names))}2" if formulas.names else "1"
    return [*((name, f'IF(COUNTA({inputs})=0,"",{formula})') for name, formula in results), *formulas.columns]


def _shaped(card: Card, column: str, own: Shaped, cell: str, formulas: Formulas) -> str:
    match own.shape:
        case Slope():
            _, blank, base = _slope_points(card, own)
            return formulas.slope(column, own.shape, cell, blank) + f"{base:+}" * bool(base)
        case Lookup():
            return formulas.lookup(column, own.table)
        case _:
            assert_never(own.shape)


def _fitting_band(card: Card, places: Sequence[int], cells: Mapping[int, str], formulas: Formulas) -> str:
    """Not nested, since a spreadsheet allows only 64 levels. The lines are disjoint."""
    *tested, last = sorted(places, key=lambda at: is_other(card.bodies[at]))
    amounts = (f"IF({formulas.body(card.bodies[at])},{cells[at]}-{cells[last]},0)" for at in tested)
    return "+".join([cells[last], *amounts])
