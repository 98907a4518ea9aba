"""A scorecard's part of the report."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.formats.models.card_layout import Block, Entry, Shaped, blocks, pool_text
from wekaseco.formats.models.reason_text import baseline_sentence
from wekaseco.formats.models.rule_tables import lookup_tables
from wekaseco.formats.models.score_sheet import SHARED, card_heading, shape_notes
from wekaseco.formats.models.shape_text import entry_label, sorted_entries
from wekaseco.formats.models.totals_text import totals_table
from wekaseco.formats.models.words import format_places, signed
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.reporting.model_report.sentences import shown
from wekaseco.reporting.pages import inline
from wekaseco.reporting.plots.one_model import characteristic_chart, slope_chart
from wekaseco.rules import Card
from wekaseco.rules.column_sums import column_points
from wekaseco.rules.monitoring import Monitoring
from wekaseco.rules.shapes import Lookup

MOST_LINES = 200

MOST_PICTURES = 40
_DRAWABLE = 1e300  # an axis of larger values overflows
_EXTREMES = 5  # at each end of a lookup


class Pool(NamedTuple):
    """`first` is the entry of its first rule."""

    first: Entry
    text: str
    points: str


class ShapedPart(NamedTuple):
    """A slope or a lookup. `extremes` has the latter's labels with the least points, and those with the most."""

    number: str
    text: str
    points: str
    scores_blanks: bool
    pools: list[Pool]
    extremes: list[list[tuple[str, str]]]


class Section(NamedTuple):
    """A characteristic; or with no `column`, some adjustments. `label` is the class of its points."""

    block: Block
    column: str | None
    label: str
    summary: str
    picture: str | None
    shaped: list[ShapedPart]


class CardPart(NamedTuple):
    """`is_cut` if it has too many lines to show all sections."""

    heading: list[str]
    starts: list[tuple[str, str]]
    characteristic_count: int
    sections: list[Section]
    is_cut: bool
    totals: TextTable | None
    baseline: str | None
    appendix: list[TextTable]


def card_part(card: Card, found: Monitoring) -> CardPart:
    classes = list(map(shown, card.header.classes))
    every = blocks(card)
    sizes = [len(block.entries) + len(block.shaped) + len(block.shared) for block in every]
    sections = []
    for place, block in enumerate(every):
        if sum(sizes[:place]) >= MOST_LINES:
            break
        least, most = map(signed, block.span)
        summary = (
            f"{least} to {most} points"
            + f", information value {figure(block.information_value, 3)}" * card.is_counted
        )
        is_drawn = block.column is not None and place < MOST_PICTURES
        picture = _picture(card, block, found) if is_drawn else None
        shaped = [_shaped_part(card, own, found) for own in block.shaped]
        sections.append(
            Section(
                block, block.column and shown(block.column), classes[block.output], summary, picture, shaped
            )
        )
    subject = card.subject
    started = card.possible if subject is None else [subject]
    starts = [(classes[code], f"{card.sign * (card.starts[code] or 0) + 0:g}") for code in started]
    return CardPart(
        [*card_heading(card), *shape_notes(card), *[SHARED] * bool(card.shared)],
        starts,
        sum(block.column is not None for block in every),
        sections,
        sum(sizes) > MOST_LINES,
        None if subject is None else totals_table(card, subject),
        baseline_sentence(card, subject) if subject is not None and card.terms else None,
        lookup_tables(card),
    )


def _shaped_part(card: Card, own: Shaped, found: Monitoring) -> ShapedPart:
    entries = {entry.place: entry for entry in own.entries}
    pools = [
        Pool(entries[pool[0]], pool_text(card, pool), _points(own, [entries[at].points for at in pool]))
        for pool in found.pools
        if pool.start in own.places
    ]
    lowest = sorted(sorted_entries(own.table), key=lambda pair: pair[1])
    highest = sorted(sorted_entries(own.table), key=lambda pair: -pair[1])
    ends = (
        [pair for pair in lowest[:_EXTREMES] if pair[1] < 0],
        [pair for pair in highest[:_EXTREMES] if pair[1] > 0],
    )
    extremes = [[(entry_label(label), signed(points)) for label, points in end] for end in ends]
    return ShapedPart(
        format_places(own.places), own.text, _points(own, own.span), own.scores_blanks, pools, extremes
    )


def _points(own: Shaped, run: Sequence[int]) -> str:
    ends = [run[0], run[-1]]
    return " to ".join(map(signed, dict.fromkeys(sorted(ends) if own.shape == Lookup() else ends)))


def _picture(card: Card, block: Block, found: Monitoring) -> str | None:
    """A lookup has its extremes in the place of one."""
    if not block.shaped:
        return _bands_picture(block, found)
    if block.shaped[0].shape == Lookup():
        return None
    own = [own for own in card.characteristics if (own.column, own.output) == (block.column, block.output)]
    pieces, levels = column_points(card, own)
    ranges = [at for at, piece in enumerate(pieces) if piece.kind == "range" and piece.low != math.inf]
    edges = np.array([pieces[at].low for at in ranges[1:]])
    return inline(slope_chart(edges, card.sign * levels[ranges])) if np.abs(edges).max() < _DRAWABLE else None


def _bands_picture(block: Block, found: Monitoring) -> str:
    places = np.array([entry.place for entry in block.entries])
    points = np.array([entry.points for entry in block.entries])
    sides = [found.training] if found.is_training_data else [found.training, found.current]
    shares = [side.coverage[places] for side in sides]
    return inline(characteristic_chart(places + 1, points, shares, [side.rate[places] for side in sides]))
