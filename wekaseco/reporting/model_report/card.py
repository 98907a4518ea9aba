"""A scorecard's part of the report."""

from typing import NamedTuple

import numpy as np

from wekaseco.formats.models.card_layout import Block, blocks
from wekaseco.formats.models.reason_text import baseline_sentence
from wekaseco.formats.models.score_sheet import card_heading
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import signed
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.reporting.model_report.sentences import shown
from wekaseco.reporting.pages import inline
from wekaseco.reporting.plots.one_model import characteristic_chart
from wekaseco.rules import Card
from wekaseco.rules.monitoring import Monitoring

_MOST_PICTURES = 40


class Section(NamedTuple):
    """A characteristic; or with no `column`, some adjustments. `label` is the class of its points."""

    block: Block
    column: str | None
    label: str
    summary: str
    picture: str | None


class CardPart(NamedTuple):
    heading: list[str]
    starts: list[tuple[str, str]]
    sections: list[Section]
    totals: TextTable | None
    baseline: str | None


def card_part(card: Card, found: Monitoring) -> CardPart:
    classes = list(map(shown, card.header.classes))
    sections = []
    for place, block in enumerate(blocks(card)):
        least, most = map(signed, block.span)
        summary = (
            f"{least} to {most} points"
            + f", information value {figure(block.information_value, 3)}" * card.is_counted
        )
        is_drawn = block.column is not None and place < _MOST_PICTURES
        picture = _picture(block, found) if is_drawn else None
        sections.append(
            Section(block, block.column and shown(block.column), classes[block.output], summary, picture)
        )
    subject = card.subject
    started = card.possible if subject is None else [subject]
    starts = [(classes[code], f"{card.sign * (card.starts[code] or 0) + 0:g}") for code in started]
    if subject is None:
        return CardPart(card_heading(card), starts, sections, None, None)
    baseline = baseline_sentence(card, subject) if card.terms else None
    return CardPart(card_heading(card), starts, sections, totals_table(card, subject), baseline)


def _picture(block: Block, found: Monitoring) -> str:
    places = np.array([entry.place for entry in block.entries])
    points = np.array([entry.points for entry in block.entries])
    sides = [found.training] if found.is_training_data else [found.training, found.current]
    shares = [side.coverage[places] for side in sides]
    return inline(characteristic_chart(places + 1, points, shares, [side.rate[places] for side in sides]))
