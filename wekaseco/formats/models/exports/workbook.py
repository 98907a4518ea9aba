"""A scorecard as a workbook: the card, and a sheet whose formulas score a row with the card's own points."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any, assert_never

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from wekaseco.data.labels import number_text
from wekaseco.formats.models.card_layout import Block, blocks
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.exports.shared import tested_attributes
from wekaseco.formats.models.exports.workbook_formulas import Formulas
from wekaseco.formats.models.score_sheet import BLANKS, card_heading
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import format_class
from wekaseco.formats.tables.workbook.writer import sheet_cell
from wekaseco.rules import Average, BestRule, Card, DecisionList, RuleSet
from wekaseco.rules.bands import is_other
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
    lookups = book.create_sheet("labels")
    for row in formulas.lookups:
        lookups.append([sheet_cell(text, lookups) for text in row])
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
    entries = sorted(
        ((entry, block) for block in found for entry in block.entries), key=lambda pair: pair[0].place
    )
    for (place, text, *figures, scores_blanks), block in entries:
        fixed = card.policy.get(place)
        note = f"always {format_class(card.header, fixed)}" if fixed is not None else BLANKS * scores_blanks
        line = [
            place + 1,
            block.column or "adjustment",
            text,
            *figures,
            block.information_value,
            note or None,
        ]
        sheet.append(_styled(sheet, line, _FORMATS))
    totals = totals_table(card, subject)
    decision = (line.removeprefix("# ") for line in decision_lines(card.decision, card.header))
    for remark in [None, *card_heading(card), *decision, *totals.note.splitlines(), _HOW, None]:
        sheet.append(_styled(sheet, [None, remark]))
    sheet.append(_styled(sheet, [None, *totals.header], font=Font(bold=True)))
    for row in totals.rows:
        sheet.append(_styled(sheet, [None, *row]))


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
    parts = []
    for block in found:
        places = [entry.place for entry in block.entries]
        if block.column is None:
            parts += [
                formulas.add(f"line {at + 1}", f"IF({formulas.body(card.bodies[at])},{_points(at)},0)")
                for at in places
            ]
            continue
        *tested, last = sorted(places, key=lambda at: is_other(card.bodies[at]))
        parts.append(
            formulas.add(f"points of {block.column}", _fitting_band(card, tested, _points(last), formulas))
        )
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


def _points(place: int) -> str:
    return _POINTS.format(_START_ROW + 1 + place)


def _fitting_band(card: Card, places: Sequence[int], otherwise: str, formulas: Formulas) -> str:
    """Not nested, since a spreadsheet allows only 64 levels. The lines are disjoint."""
    amounts = (f"IF({formulas.body(card.bodies[at])},{_points(at)}-{otherwise},0)" for at in places)
    return "+".join([otherwise, *amounts])
