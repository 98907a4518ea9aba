"""A scorecard as a workbook: the card, and a sheet whose formulas score a row with the card's own points."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, assert_never

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from wekaseco.formats.models.card_layout import Block, blocks
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.exports.shared import read_attributes
from wekaseco.formats.models.exports.workbook_formulas import Formulas
from wekaseco.formats.models.exports.workbook_score import class_scoring, number_scoring, shown_slope_points
from wekaseco.formats.models.number_notes import actual_name
from wekaseco.formats.models.score_sheet import blanks_text, card_heading, shape_notes, shape_summary
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import arithmetic_of, format_class, format_places
from wekaseco.formats.tables.workbook.writer import sheet_cell
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.shapes import Lookup
from wekaseco.support.errors import OptionError

# Each has a title, a width and a format.
_COLUMNS = {
    own[0]: own
    for own in (
        ("line", 7, "General"),
        ("characteristic", 26, "General"),
        ("band", 52, "General"),
        ("points", 8, "General"),
        ("rows", 10, "#,##0"),
        ("share", 8, "0.0%"),
        ("rate", 8, "0.0%"),
        ("WoE", 8, "0.00"),
        ("information value", 17, "0.000"),
        ("note", 30, "General"),
    )
}
_OF_CLASSES = ("WoE", "information value")
_POINTS = "card!$D${}"
_START_ROW = 2
_INPUT = PatternFill("solid", fgColor="FFF6D5")
_HOW = "To score a row, type its values into the shaded cells of the sheet 'score'. For more rows, copy that row down."
_MOST_FORMULA = 8192  # characters, in Excel


class _Page(NamedTuple):
    """Of the sheet `card`: its columns, the start's figures, and what stands below the lines."""

    columns: Mapping[str, tuple[str, int, str]]
    start: list[float]
    remarks: Sequence[str] = ()
    totals: Sequence[Sequence[str]] = ()


def render(rule_set: RuleSet) -> bytes:
    match rule_set:
        case Card(subject=None) | DecisionList() | BestRule() | Average():
            raise OptionError(
                "a workbook holds a scorecard for a number, or one whose points are all for one class; "
                "export to sql or python"
            )
        case Card() | NumberCard():
            return _workbook(rule_set)
        case _:
            assert_never(rule_set)


def _workbook(card: Card | NumberCard) -> bytes:
    book = Workbook(write_only=True)
    found = blocks(card)
    formulas = Formulas(read_attributes(card), arithmetic_of(card))
    lines = _lines(card, found, formulas)
    cells = {place: _POINTS.format(row) for row, place in enumerate([len(card.terms), *lines], _START_ROW)}
    match card:
        case Card():
            assert card.subject is not None
            scoring = class_scoring(card, card.subject, found, cells, formulas)
            page = _class_page(card, card.subject)
        case NumberCard():
            scoring = number_scoring(card, found, cells, formulas)
            page = _number_page(card, formulas.word)
        case _:
            assert_never(card)
    if any(len(formula) > _MOST_FORMULA for _, formula in scoring):
        raise OptionError("this card is too large for a spreadsheet's formulas; learn one with --max-size")
    _add_card(book.create_sheet("card"), card, page, lines.values())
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


def _class_page(card: Card, subject: int) -> _Page:
    rows = sum(card.class_counts) if card.is_counted else math.nan
    start = [card.sign * (card.starts[subject] or 0), rows, 1, card.class_counts[subject] / rows]
    totals = totals_table(card, subject)
    decision = (line.removeprefix("# ") for line in decision_lines(card.decision, card.header))
    return _Page(_COLUMNS, start, [*decision, *totals.note.splitlines()], [totals.header, *totals.rows])


def _number_page(card: NumberCard, effect: str) -> _Page:
    changed = {"points": (effect, 12, "General"), "rate": (f"actual {actual_name(card)}", 14, "General")}
    columns = {key: changed.get(key, own) for key, own in _COLUMNS.items() if key not in _OF_CLASSES}
    whole = card.tallies[-1]
    return _Page(columns, [card.arithmetic.value(card.start), whole.rows, 1, whole.actual / whole.exposure])


def _add_card(sheet: Any, card: Card | NumberCard, page: _Page, lines: Iterable[list[Any]]) -> None:
    titles, widths, formats = zip(*page.columns.values(), strict=True)
    for place, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(place)].width = width
    sheet.freeze_panes = "A2"
    sheet.append(_styled(sheet, titles, font=Font(bold=True)))
    for line in [[None, "start", None, *page.start], *lines]:
        shown = (value for key, value in zip(_COLUMNS, line, strict=False) if key in page.columns)
        sheet.append(_styled(sheet, shown, formats))
    shapes = (note.replace("at the end", "on a sheet of its own") for note in shape_notes(card))
    for remark in [None, *card_heading(card), *shapes, *page.remarks, _HOW, None]:
        sheet.append(_styled(sheet, [None, remark]))
    for place, row in enumerate(page.totals):
        sheet.append(_styled(sheet, [None, *row], **({} if place else {"font": Font(bold=True)})))


def _lines(card: Card | NumberCard, found: Sequence[Block], formulas: Formulas) -> dict[int, list[Any]]:
    """The card's rows in order, by first place. A lookup has one, and so has a slope, with the points of a unit."""
    lines = {}
    blanks = blanks_text(card)
    for block in found:
        name = block.column or "adjustment"
        for place, text, points, *figures, scores_blanks in block.entries:
            fixed = card.policy.get(place)
            note = blanks * scores_blanks if fixed is None else f"always {format_class(card.header, fixed)}"
            lines[place] = [
                place + 1,
                name,
                text,
                formulas.worth(points),
                *figures,
                block.information_value,
                note or None,
            ]
        for own in block.shaped:
            each = None if own.shape == Lookup() else formulas.worth(shown_slope_points(card, own).each)
            note = shape_summary(own) + f"; {blanks}" * own.scores_blanks
            amounts = [each, None, None, None, None, block.information_value]
            lines[own.places.start] = [format_places(own.places), name, own.text, *amounts, note]
    return dict(sorted(lines.items()))


def _add_score(sheet: Any, inputs: Sequence[str], scoring: Sequence[tuple[str, str]]) -> None:
    names = [*inputs, *(name for name, _ in scoring)]
    for place, name in enumerate(names, 1):
        sheet.column_dimensions[get_column_letter(place)].width = min(max(len(name) + 3, 12), 40)
    sheet.append(_styled(sheet, names, font=Font(bold=True)))
    sheet.append(
        [*_styled(sheet, [None] * len(inputs), fill=_INPUT), *(f"={formula}" for _, formula in scoring)]
    )
