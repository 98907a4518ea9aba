"""What every layout of a card shows: its lines in blocks, and its totals in ranges. Points are those that users see."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.models.band_text import band_text
from wekaseco.rules import Card
from wekaseco.rules.evidence import counts_by_class, weights_of_evidence
from wekaseco.rules.syntax import format_body, quote

_LONGEST_NAME = 90  # characters
_MOST_RANGES = 15
_TAIL = 0.005  # a share of the training rows, beyond which the totals of each end make one range
_TELLING_DOUBLINGS = 7  # from even odds; beyond, a probability is within 1% of certain


class Entry(NamedTuple):
    """A line with its figures. The weight of evidence has the sign of the points that it would call for."""

    place: int
    text: str
    points: int
    rows: float
    share: float
    rate: float
    woe: float
    scores_blanks: bool


class Block(NamedTuple):
    """A characteristic; or with no `column`, some adjustments."""

    column: str | None
    output: int
    entries: list[Entry]
    information_value: float = math.nan

    @property
    def span(self) -> tuple[int, int]:
        points = [entry.points for entry in self.entries]
        return min(points), max(points)


def blocks(card: Card, counts: Floats | None = None) -> list[Block]:
    """`counts` is rules × classes, by default of the training rows."""
    counts = counts_by_class(card)[:, :-1] if counts is None else counts
    evidence = {code: weights_of_evidence(counts, code, counts[-1]) for code in card.possible}
    rows = counts.sum(axis=1)
    with np.errstate(invalid="ignore"):
        shares = rows / rows[-1]
        rates = counts / rows[:, np.newaxis]

    def entry(place: int, text: str, usual: int = 0) -> Entry:
        _, output, points, _ = card.lines[place]
        woe = card.sign * evidence[output][0][place] + 0.0
        figures = (rows[place], shares[place], rates[place, output], woe)
        return Entry(place, text, card.sign * points, *figures, _scores_blanks(card, place, usual))

    found = []
    firsts = {own.places[0]: own for own in card.characteristics}
    for _, places in groupby(
        sorted([*firsts, *card.adjustments]), lambda at: firsts.get(at) or _kind(card, at)
    ):
        if (own := firsts.get(first := next(places))) is None:
            entries = [entry(at, format_body(card.bodies[at], card.header)) for at in (first, *places)]
            found.append(Block(None, card.lines[first].output, entries))
            continue
        usual = _usual_points(card, own.places)
        entries = [entry(at, band_text(card.bodies[at], card.header[own.column]), usual) for at in own.places]
        parts = evidence[own.output][1][list(own.places)]
        found.append(
            Block(own.column, own.output, entries, math.nan if np.isnan(parts).all() else np.nansum(parts))
        )
    return found


def _kind(card: Card, place: int) -> tuple[int, bool]:
    return card.lines[place].output, place in card.policy


def _usual_points(card: Card, places: Sequence[int]) -> int:
    """Those of the commonest band; or in a card without counts, those nearest to 0."""
    commonest = max(places, key=lambda at: (sum(card.rules[at].counts), -abs(card.lines[at].points)))
    return card.lines[commonest].points


def _scores_blanks(card: Card, place: int, usual: int) -> bool:
    """Whether training had blanks that get other points here than the `usual` ones."""
    body, _, points, _ = card.lines[place]
    refusing = {test.attribute for test in body if not test.passes_missing}
    return any(
        test.operator == "is missing" or points != usual
        for test in body
        if test.attribute not in refusing
        and (test.attribute not in card.profile or card.profile[test.attribute].missing)
    )


def line_names(card: Card) -> list[str]:
    """Each line apart from its block."""
    names = {
        entry.place: entry.text if block.column is None else f"{quote(block.column)}: {entry.text}"
        for block in blocks(card)
        for entry in block.entries
    }
    return [names[place] for place in range(len(names))]


def shortened(name: str) -> str:
    """For a table that has the line's number beside it."""
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


class TotalBand(NamedTuple):
    """Its least and its greatest total, with their probabilities; the class that all predict; and its training rows."""

    ends: tuple[int, int]
    probabilities: tuple[float, float]
    predicted: int
    rows: float
    rate: float

    @property
    def text(self) -> str:
        return " to ".join(map(str, dict.fromkeys(self.ends)))


def total_bands(card: Card, subject: int) -> list[TotalBand]:
    """Of the totals that can occur, as users see them ascend."""
    totals = card.occurring_totals(subject)
    turns = [least for least, _ in card.total_ranges(subject) if least is not None]
    edges = totals if len(totals) <= _MOST_RANGES else np.union1d(_edges(card, subject, totals, turns), turns)
    trained = dict(card.by_total)
    bands = []
    for own in filter(len, np.split(totals, np.searchsorted(totals, edges))):
        ends = [int(own[0]), int(own[-1])][:: card.sign]
        shares = card.probabilities_at(subject, ends)
        counts = np.sum([trained.get(total, [0.0] * len(card.starts)) for total in own.tolist()], axis=0)
        bands.append(
            TotalBand(
                (card.sign * ends[0], card.sign * ends[1]),
                (shares[0, subject], shares[1, subject]),
                int(card.decide(shares)[0]),
                counts.sum() if trained else math.nan,
                counts[subject] / counts.sum() if counts.any() else math.nan,
            )
        )
    return bands[:: card.sign]


def _edges(card: Card, subject: int, totals: np.ndarray, turns: list[int]) -> list[int]:
    """Evenly spaced over where the training rows are, and where the decision turns."""
    if card.by_total:
        rows = np.cumsum([sum(counts) for _, counts in card.by_total])
        ends = [card.by_total[at][0] for at in np.searchsorted(rows, np.array([_TAIL, 1 - _TAIL]) * rows[-1])]
    elif len(card.possible) > 1:
        ends = [
            round(card.even_total(subject) + side * _TELLING_DOUBLINGS * card.doubling) for side in (-1, 1)
        ]
    else:
        ends = [totals[0], totals[-1]]
    low, high = np.clip([min(*ends, *turns), max(*ends, *turns)], totals[0], totals[-1]).tolist()
    step = 1 + (high - low) // (_MOST_RANGES - 2)
    anchor = turns[0] if turns else 0
    return list(range(low + (anchor - low) % step, high + 1, step))
