"""What every layout of a card shows: its lines in blocks, and its totals in ranges. Points have the sign that
users see, and `words.points_text` writes them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats
from wekaseco.formats.models.band_text import band_text
from wekaseco.formats.models.shape_text import Entries, lookup_text, slope_text
from wekaseco.formats.models.words import arithmetic_of, span_text
from wekaseco.rules import Card, Condition, NumberCard
from wekaseco.rules.arithmetic import Arithmetic
from wekaseco.rules.bands import Characteristic, of_each_column
from wekaseco.rules.column_sums import blank_share, column_points
from wekaseco.rules.evidence import counts_by_class, weights_of_evidence
from wekaseco.rules.number_card import Tally
from wekaseco.rules.pools import of_own_pool, pools_of, ranked, rule_pools
from wekaseco.rules.shape_lines import lookup_points, slope_points
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.syntax import format_body, quote
from wekaseco.rules.term_sum import TermSum

_LONGEST_NAME = 90  # characters
_MOST_RANGES = 15
_TAIL = 0.005  # a share of the training rows, beyond which the totals of each end make one range
_TELLING_DOUBLINGS = 7  # from even odds; beyond, a probability is within 1% of certain


class Entry(NamedTuple):
    """A line with its figures. The weight of evidence has the sign of the points that it would call for. For a number
    there is none, and the `rate` is the actual mean, or with an exposure the actual rate."""

    place: int
    text: str
    points: int
    rows: float
    share: float
    rate: float
    woe: float
    scores_blanks: bool


class Shaped(NamedTuple):
    """A slope or a lookup, which is printed as one line. Its `entries` have the weights of evidence of their pools.
    `ends` are the places of its lowest and its highest step, or of its labels with the least and the most points, and
    `rates` are of their pools. A slope's `table` is empty."""

    shape: Slope | Lookup
    text: str
    entries: list[Entry]
    ends: tuple[int, int]
    rates: tuple[float, float]
    table: Entries
    scores_blanks: bool
    arithmetic: Arithmetic | None

    @property
    def places(self) -> range:
        return range(self.entries[0].place, self.entries[-1].place + 1)

    @property
    def span(self) -> tuple[int, int]:
        """The points at its `ends`."""
        first, last = (self.entries[at - self.places.start].points for at in self.ends)
        return first, last


class Shared(NamedTuple):
    """An adjustment that several classes share, which is printed as one line. It has an entry for each class."""

    places: range
    entries: list[Entry]

    @property
    def scores_blanks(self) -> bool:
        return any(entry.scores_blanks for entry in self.entries)


class Block(NamedTuple):
    """A column's plain bands, and then its slopes or its lookup; or with no `column`, some adjustments. Those are
    either `entries` for the one `output`, or `shared`. `span` has the least and the most that they add up to."""

    column: str | None
    output: int
    entries: list[Entry]
    span: tuple[int, int]
    information_value: float = math.nan
    shaped: Sequence[Shaped] = ()
    shared: Sequence[Shared] = ()

    @property
    def all_entries(self) -> list[Entry]:
        joined: list[Shaped | Shared] = [*self.shaped, *self.shared]
        return [*self.entries, *(entry for own in joined for entry in own.entries)]


def blocks(card: Card | NumberCard, counts: Floats | None = None) -> list[Block]:
    """`counts` is rules × classes, or for a number an array of each rule's `Tally`; by default of the training rows."""
    layout = _Layout(card, counts)
    firsts = {own[0].places[0]: own for own in of_each_column(card.characteristics)}
    runs = groupby(sorted([*firsts, *card.adjustments]), lambda at: firsts.get(at) or _kind(card, at))
    return [
        layout.column(firsts[places[0]]) if places[0] in firsts else layout.adjustments(places)
        for places in (list(run) for _, run in runs)
    ]


class _Layout:
    def __init__(self, card: Card | NumberCard, counts: Floats | None) -> None:
        self._card = card
        pools = rule_pools(card)
        match card:
            case Card():
                actual = counts_by_class(card)[:, :-1] if counts is None else counts
                self._rows = sizes = actual.sum(axis=1)
                pooled = of_own_pool(actual, pools)
                self._evidence = {
                    code: weights_of_evidence(pooled, code, actual[-1]) for code in card.possible
                }
            case NumberCard():
                columns = dict(
                    zip(Tally._fields, np.transpose(card.tallies if counts is None else counts), strict=True)
                )
                self._rows, sizes = columns["rows"], columns["exposure"]
                actual = columns["actual"][:, np.newaxis]
                unknown = np.full(len(sizes), math.nan)
                self._evidence = {0: (unknown, unknown)}
            case _:
                assert_never(card)
        with np.errstate(invalid="ignore", over="ignore"):
            self._shares = self._rows / self._rows[-1]
            self._rates = actual / sizes[:, np.newaxis]
            self._pooled_rates = of_own_pool(actual, pools) / of_own_pool(sizes, pools)[:, np.newaxis]

    def adjustments(self, places: list[int]) -> Block:
        card = self._card
        texts = (format_body(card.lines[at].body, card.header) for at in places)
        entries = [
            self._entry(at, text, _scores_blanks(card, at, 0)) for at, text in zip(places, texts, strict=True)
        ]
        points = [entry.points for entry in entries]
        block = Block(None, card.lines[places[0]].output, entries, (min(points), max(points)))
        if places[0] not in card.shared:
            return block
        runs = groupby(entries, lambda entry: card.shared[entry.place])
        return block._replace(entries=[], shared=[Shared(run, list(own)) for run, own in runs])

    def column(self, found: Sequence[Characteristic]) -> Block:
        """Only each characteristic's own counts are known, so the most telling gives the information value."""
        card = self._card
        name, output, _, _ = found[0]
        entries = [entry for own in found if own.shape is None for entry in self._bands(own)]
        shaped = [self._shaped(own, own.shape) for own in found if own.shape is not None]
        points = card.sign * column_points(card, found)[1]
        value = np.fmax.reduce([self._information_value(own) for own in found])
        return Block(name, output, entries, (int(points.min()), int(points.max())), value, shaped)

    def _information_value(self, own: Characteristic) -> float:
        parts = self._evidence[own.output][1][[pool.start for pool in pools_of(self._card, own)]]
        return math.nan if np.isnan(parts).all() else np.nansum(parts)

    def _bands(self, own: Characteristic) -> list[Entry]:
        card = self._card
        usual = _usual_points(card, own)
        entries = []
        for at in own.places:
            body, _, points, shape = card.lines[at]
            scores_blanks = _scores_blanks(card, at, usual) and (shape is None or points != usual)
            entries.append(self._entry(at, band_text(body, card.header[own.column]), scores_blanks))
        return entries

    def _shaped(self, own: Characteristic, shape: Slope | Lookup) -> Shaped:
        card = self._card
        lines = [card.lines[at]._replace(points=card.sign * card.lines[at].points) for at in own.places]
        run = ranked(card, own)
        arithmetic = arithmetic_of(card)
        match shape:
            case Slope():
                text = slope_text(shape, slope_points(lines), arithmetic)
                table = {}
            case Lookup():
                text = lookup_text(arithmetic)
                table = lookup_points(lines)
                run = run[:: -card.sign]
            case _:
                assert_never(shape)
        entries = self._bands(own)
        first, last = self._pooled_rates[[run[0], run[-1]], own.output]
        scores_blanks = any(entry.scores_blanks for entry in entries)
        return Shaped(
            shape, text, entries, (run[0], run[-1]), (first, last), table, scores_blanks, arithmetic
        )

    def _entry(self, place: int, text: str, scores_blanks: bool) -> Entry:
        _, output, points, _ = self._card.lines[place]
        sign = self._card.sign
        woe = sign * self._evidence[output][0][place] + 0.0
        figures = (self._rows[place], self._shares[place], self._rates[place, output], woe)
        return Entry(place, text, sign * points, *figures, scores_blanks)


def _kind(card: TermSum, place: int) -> tuple[int | None, bool]:
    return None if place in card.shared else card.lines[place].output, place in card.policy


def _usual_points(card: TermSum, own: Characteristic) -> int:
    """Those of the commonest band, or in a card without counts those nearest to 0; of a slope's median step; and of a
    label that a lookup does not list."""
    match own.shape:
        case None:
            usual = max(own.places, key=lambda at: (sum(card.rules[at].counts), -abs(card.lines[at].points)))
        case Slope():
            usual = _median_step(card, own)
        case Lookup():
            return 0
        case _:
            assert_never(own.shape)
    return card.lines[usual].points


def _median_step(card: TermSum, own: Characteristic) -> int:
    """The blanks that share a step's line have no say."""
    steps = ranked(card, own)
    blanks = blank_share(card, own.column) * sum(card.class_counts)
    rows = [sum(card.rules[at].counts) - blanks * card.lines[at].body[0].or_missing for at in steps]
    below = np.maximum(rows, 0).cumsum()
    return steps[np.searchsorted(below, below[-1] / 2)]


def _scores_blanks(card: TermSum, place: int, usual: int) -> bool:
    """Whether training had blanks that get other points here than the `usual` ones."""
    body, _, points, _ = card.lines[place]
    refusing = {test.attribute for test in body if not test.passes_missing}
    return any(
        test.operator == "is missing" or points != usual
        for test in body
        if test.attribute not in refusing
        and (test.attribute not in card.profile or card.profile[test.attribute].missing)
    )


def line_names(card: Card | NumberCard) -> list[str]:
    """Each line apart from its block. A band of a slope or a lookup goes by its pool."""
    names = [format_body(line.body, card.header) if line.shape is None else "" for line in card.lines]
    for own in card.characteristics:
        for pool in pools_of(card, own):
            names[pool.start : pool.stop] = [f"{quote(own.column)}: {pool_text(card, pool)}"] * len(pool)
    return names


def pool_text(card: Card | NumberCard, pool: range) -> str:
    lines = [card.lines[at] for at in pool]
    body, _, _, shape = lines[0]
    attribute = card.header[body[0].attribute]
    has_blanks = any(line.body[0].passes_missing for line in lines)
    if shape == Lookup() and body[0].operator != "is missing":
        points = sorted({card.sign * lines[0].points, card.sign * lines[-1].points})
        return f"labels with {span_text(points, arithmetic_of(card))}" + ", missing" * has_blanks
    if len(lines) > 1:
        bounds = [test for test in body if test.operator == ">="]
        bounds += [test for test in lines[-1].body if test.operator != ">="]
        tests = bounds or [Condition(attribute.name, ">=", -math.inf)]
        body = tuple(replace(test, or_missing=has_blanks) for test in tests)
    return band_text(body, attribute)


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
