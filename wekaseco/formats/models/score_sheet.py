"""A scorecard as text, with the table in which to look a total up."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import assert_never

from wekaseco.data.labels import number_text
from wekaseco.formats.models.amount_text import figure_text
from wekaseco.formats.models.card_layout import Block, Entry, Shaped, Shared, blocks
from wekaseco.formats.models.column_notes import column_notes, constraint_notes
from wekaseco.formats.models.decision_text import decision_lines
from wekaseco.formats.models.number_notes import (
    actual_name,
    counting_notes,
    loss_note,
    number_heading,
    number_start,
)
from wekaseco.formats.models.reason_text import baseline_sentence, wording_lines
from wekaseco.formats.models.shape_text import extremes_text, table_lines
from wekaseco.formats.models.totals_text import totals_table, weight_lines
from wekaseco.formats.models.words import (
    UNCOUNTED,
    arithmetic_of,
    format_class,
    format_places,
    format_weight,
    points_text,
    policy_notes,
    signed,
    span_text,
    weights_notes,
)
from wekaseco.formats.text_tables import as_plain
from wekaseco.rules import Card, NumberCard
from wekaseco.rules.bands import Characteristic
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.syntax import quote
from wekaseco.support.messages import listed

HEADING = "A scorecard: to the start, add the points"
BLANKS = "points for a blank"
POOLED = "The rates of a slope or lookup are of the fifth or so of the rows at each of its ends."
SHARED = "A shared adjustment is tested once. If it fits, each class that it names gets its own points."

_FULL_UNITS = (
    "A slope ('for each') counts full units from its lower bound: none below it, and no more past the upper."
)
_WIDEST_BAND = 44  # characters; a longer one wraps
_WIDEST_RULE = 66
_WIDEST_SHARED = 88
_WIDEST_COMMENT = 108
_QUOTED = r"'(?:[^'\\]|\\.)*+'"
# The reader continues a line that ends in a comma or in `and`. A baseline is a comment, so it may break elsewhere.
_BREAK = re.compile(f"{_QUOTED}|(,| and) ")
_BASELINE_BREAK = re.compile(f"{_QUOTED}|([:;]| or) ")


def format_scorecard(card: Card) -> str:
    found = blocks(card)
    legend = [
        *card_heading(card)[:2],
        *shape_notes(card),
        *[SHARED] * bool(card.shared),
        *policy_notes(card),
        *missing_notes(card, found),
        *column_notes(card),
        *constraint_notes(card),
        "In [ ] are the training rows of a line, by weight; their share of all; the rate of its class among them;",
        "and its weight of evidence (WoE), which sums up that rate. Points also allow for the other columns.",
        *[POOLED] * any(block.shaped for block in found),
        *[UNCOUNTED] * (not card.is_counted),
        *weights_notes(card),
    ]
    paragraphs = [
        _comments(legend),
        decision_lines(card.decision, card.header),
        wording_lines(card),
        _scale_statements(card),
        *_sections(card, found),
        _comments(weight_lines(card) if card.subject is None else _totals(card, card.subject)),
        _comments(_baselines(card)),
        *_tables(found, lambda code: f" for {format_class(card.header, code)}" * (card.subject is None)),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def format_number_card(card: NumberCard) -> str:
    found = blocks(card)
    legend = [
        *number_heading(card),
        *shape_notes(card),
        *missing_notes(card, found),
        *column_notes(card),
        *constraint_notes(card),
        f"In [ ] are a line's training rows, their share, and their actual {actual_name(card)}.",
        *[POOLED.replace("rates", f"{actual_name(card)}s")] * any(block.shaped for block in found),
        *weights_notes(card),
        loss_note(card),
    ]
    sheet = _Sheet(card, found)
    paragraphs = [
        _comments(legend),
        wording_lines(card),
        [number_start(card)],
        *(sheet.paragraph(block, "") for block in found),
        *_tables(found, lambda _: ""),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _comments(lines: Sequence[str]) -> list[str]:
    return [f"# {line}".rstrip() for line in lines]


def _points(amount: float) -> str:
    return f"{number_text(amount)} point{'s' * (amount != 1)}"


def card_heading(card: Card | NumberCard) -> list[str]:
    match card:
        case Card():
            return _points_heading(card)
        case NumberCard():
            return number_heading(card)
        case _:
            assert_never(card)


def _points_heading(card: Card) -> list[str]:
    """How to add it up, what a high total means, and on what scale."""
    has_shapes = any(own.shape for own in card.characteristics)
    parts = [f"{'the one line of ' * (not has_shapes)}each characteristic"] * bool(card.characteristics)
    parts += ["every adjustment" if parts else "every rule"] * bool(card.adjustments or not parts)
    method = f"{HEADING} of {' and of '.join(parts)} that fits."
    doubling = _points(card.doubling)
    if (subject := card.subject) is None:
        lead = f"A lead of {doubling} makes one class twice as likely as another."
        return [method, "Each class has a total. The higher it is, the likelier that class.", lead]
    which = format_class(card.header, subject)
    if card.scale is not None:
        odds = f"At {card.scale.score} the odds against it are {number_text(card.scale.odds)} to 1"
        return [
            method,
            f"The higher the score, the less likely is {which}.",
            f"{odds}, and they double every {doubling}.",
        ]
    even = f", and are even at {card.even_total(subject):.4g}" if len(card.possible) > 1 else ""
    return [
        method,
        f"The higher the total, the likelier is {which}.",
        f"Its odds double every {doubling}{even}.",
    ]


def shape_notes(card: Card | NumberCard) -> Iterator[str]:
    """How to work the slopes and lookups, if it has any."""
    found = card.characteristics
    slopes = [own for own in found if own.shape not in (None, Lookup())]
    if slopes:
        yield from _slope_notes(card, slopes)
    if any(own.shape == Lookup() for own in found):
        yield "A lookup's table is at the end. Its training figures flatter it, as those very rows placed its labels."
    if any(own.shape for own in found) and not card.header.has_numbers:
        yield "Of a characteristic's bands, just one fits. Each slope or lookup adds to that."


def _slope_notes(card: Card | NumberCard, slopes: Sequence[Characteristic]) -> Iterator[str]:
    match card:
        case Card():
            yield _FULL_UNITS
            yield "A special code gets nothing from it, and a blank only what 'missing' says."
            if any(card.lines[own.places[0]].points for own in slopes):
                yield "On top of that, every row gets the points before a slope's 'and', even with a blank or a code."
        case NumberCard():
            yield from counting_notes(card)
            if any(card.header[own.column].usage.special for own in slopes):
                yield "A special code has no units."
        case _:
            assert_never(card)


def blanks_text(card: Card | NumberCard) -> str:
    return "an effect for a blank" if card.header.has_numbers else BLANKS


def missing_notes(card: Card | NumberCard, found: Sequence[Block]) -> Iterator[str]:
    if card.adjustments:
        yield "In a rule, a missing value fails every condition that does not name it."
    numbers = []
    for block in found:
        numbers += [str(entry.place + 1) for entry in block.entries if entry.scores_blanks]
        numbers += [format_places(own.places) for own in block.shaped if own.scores_blanks]
        numbers += [format_places(own.places) for own in block.shared if own.scores_blanks]
    if numbers:
        subject = f"Lines {listed(numbers, 12)} give" if len(numbers) > 1 else f"Line {numbers[0]} gives"
        caveat = "That holds only if values go missing for the same reasons as in training."
        yield f"{subject} {blanks_text(card)}. {caveat}"


def _rival(card: Card) -> int | None:
    """Of two classes, the one that gets no points. It is not printed."""
    others = [code for code in card.possible if code != card.subject]
    return others[0] if card.subject is not None and len(others) == 1 else None


def _scale_statements(card: Card) -> list[str]:
    if card.scale is not None:
        statement = f"scale {card.scale.score}:{number_text(card.scale.odds)}:{number_text(card.doubling)}"
        return [f"{statement}  # {card_heading(card)[2]}"]
    even = None if (rival := _rival(card)) is None else card.starts[rival]
    return [
        f"odds double every {_points(card.doubling)}",
        *([f"odds are even at {_points(even)}"] if even else []),
    ]


def _sections(card: Card, found: Sequence[Block]) -> Iterator[list[str]]:
    """Lines keep their order, so one that is not for the class of the last start names its own."""
    started: list[int] = []
    sheet = _Sheet(card, found)
    for block in found:
        if block.shared:
            waiting = [code for code in card.possible if code not in started]
            started += waiting
            yield [start_statement(card, code) for code in waiting]
            shared = (line for own in block.shared for line in _shared_lines(card, own, sheet.digits))
            yield ["# Adjustments that several classes share", *shared]
            continue
        if block.output not in started:
            started.append(block.output)
            yield [start_statement(card, block.output)]
        own_class = "" if block.output == started[-1] else f" for {format_class(card.header, block.output)}"
        yield sheet.paragraph(block, own_class)
    yield [
        start_statement(card, code)
        for code in range(len(card.starts))
        if code not in (*started, _rival(card))
    ]


class _Sheet:
    """The blocks that are for one output. The lines of all stand under each other."""

    def __init__(self, card: Card | NumberCard, found: Sequence[Block]) -> None:
        self._card = card
        runs = [*(own.places for block in found for own in block.shaped), *card.shared.values()]
        self.digits = max(map(len, [str(len(card.terms)), *map(format_places, runs)]))
        bands = [own for block in found if block.column is not None for own in block.entries]
        rules = [own for block in found if block.column is None for own in block.entries]
        self._bands = _Grid(card, bands, True, self.digits)
        self._rules = _Grid(card, rules, False, self.digits)

    def paragraph(self, block: Block, own_class: str) -> list[str]:
        card = self._card
        if block.column is not None:
            bands = self._bands.lines(block.entries, "")
            return [self._title(block, own_class), *bands, *map(self._shaped_line, block.shaped)]
        kind = "Adjustments" if card.characteristics else "Rules"
        is_policy = block.entries[0].place in card.policy
        return [f"# {'Policy' if is_policy else kind}", *self._rules.lines(block.entries, own_class)]

    def _title(self, block: Block, own_class: str) -> str:
        arithmetic = arithmetic_of(self._card)
        span = "points " * (arithmetic is None) + span_text(block.span, arithmetic)
        value = f"information value {block.information_value:.3f}, " * (
            not math.isnan(block.information_value)
        )
        return f"characteristic {quote(block.column or '')}{own_class}  [{value}{span}]"

    def _shaped_line(self, own: Shaped) -> str:
        card = self._card
        name, rate_text = _rate_words(card)
        figures = shape_summary(own) + f", {name} {' to '.join(map(rate_text, own.rates))}" * card.is_counted
        mark = f"  # {blanks_text(card)}" * own.scores_blanks
        return f"{format_places(own.places):>{self.digits}}. {own.text}  [{figures}]{mark}"


def _rate_words(card: Card | NumberCard) -> tuple[str, Callable[[float], str]]:
    """The name of what a line's rows had, and how it is written."""
    match card:
        case Card():
            return "rate", _percent
        case NumberCard():
            return actual_name(card), figure_text
        case _:
            assert_never(card)


def _shared_lines(card: Card, own: Shared, digits: int) -> list[str]:
    """Only the first class has the name of its column."""
    first = own.entries[0]
    codes = [card.lines[at].output for at in own.places]
    names = [format_class(card.header, codes[0]), *(quote(card.header.classes[code]) for code in codes[1:])]
    gains = (f"{signed(entry.points)} for {name}" for entry, name in zip(own.entries, names, strict=True))
    parts = _wrapped(f"if {first.text}  then {', '.join(gains)}", _WIDEST_SHARED)
    parts[-1] += f"  [{format_weight(first.rows)} rows {_percent(first.share)}]" * card.is_counted
    parts[-1] += f"  # {BLANKS}" * own.scores_blanks
    return _numbered(format_places(own.places), parts, digits)


def _numbered(number: str, parts: Sequence[str], digits: int) -> list[str]:
    return [f"{number:>{digits}}. {parts[0]}", *(" " * (digits + 2) + part for part in parts[1:])]


def shape_summary(own: Shaped) -> str:
    match own.shape:
        case Slope():
            return span_text(own.span, own.arithmetic) + " points" * (own.arithmetic is None)
        case Lookup():
            return extremes_text(own.table, own.arithmetic)
        case _:
            assert_never(own.shape)


def _tables(found: Sequence[Block], own_class: Callable[[int], str]) -> Iterator[list[str]]:
    for block in found:
        title = f"table of {quote(block.column or '')}{own_class(block.output)}"
        yield from (
            [title, *table_lines(own.table, own.arithmetic)] for own in block.shaped if own.shape == Lookup()
        )


def start_statement(card: Card, code: int) -> str:
    which = format_class(card.header, code)
    if (start := card.starts[code]) is None:
        return f"never {which}"
    rows = sum(card.class_counts)
    counts = f"  [{format_weight(rows)} rows, rate {card.class_counts[code] / rows:.1%}]" * card.is_counted
    return f"start with {number_text(card.sign * start)} {'against' if card.scale else 'for'} {which}{counts}"


class _Grid:
    """Lines whose points and figures stand under each other."""

    def __init__(
        self, card: Card | NumberCard, entries: Sequence[Entry], are_bands: bool, digits: int
    ) -> None:
        self._card = card
        self._then = "" if are_bands else "then "
        self._digits = digits
        self._texts = {
            entry.place: _wrapped(entry.text, _WIDEST_BAND)
            if are_bands
            else _wrapped(f"if {entry.text}", _WIDEST_RULE)
            for entry in entries
        }
        ends = (len(parts[-1]) for parts in self._texts.values())
        self._width = max((end for end in ends if end <= _WIDEST_RULE), default=0)
        self._widths = [max(map(len, column)) for column in zip(*map(self._cells, entries), strict=True)]

    def lines(self, entries: Sequence[Entry], own_class: str) -> Iterator[str]:
        card = self._card
        for entry in entries:
            points, rows, share, rate, woe = map(str.rjust, self._cells(entry), self._widths)
            fixed = card.policy.get(entry.place)
            always = "" if fixed is None else f", always {format_class(card.header, fixed)}"
            evidence = f", WoE {woe}" * (not card.header.has_numbers)
            figures = f"  [{rows} rows {share}, {_rate_words(card)[0]} {rate}{evidence}]" * card.is_counted
            mark = f"  # {blanks_text(card)}" * entry.scores_blanks
            *parts, last = self._texts[entry.place]
            parts.append(f"{last:<{self._width}}  {self._then}{points}{own_class}{always}{figures}{mark}")
            yield from _numbered(str(entry.place + 1), parts, self._digits)

    def _cells(self, entry: Entry) -> list[str]:
        points = points_text(entry.points, arithmetic_of(self._card))
        rate = _rate_words(self._card)[1](entry.rate)
        woe = "-" if math.isnan(entry.woe) else f"{entry.woe:+.2f}"
        return [points, format_weight(entry.rows), _percent(entry.share), rate, woe]


def _percent(share: float) -> str:
    return "-" if math.isnan(share) else f"{share:.1%}"


def _wrapped(text: str, width: int, breaks: re.Pattern[str] = _BREAK) -> list[str]:
    ends = [found.end() for found in breaks.finditer(text) if found[1]]
    lines = [""]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if lines[-1] and len(lines[-1]) + end - start > width + 1:
            lines.append("")
        lines[-1] += text[start:end]
    return [line.rstrip() for line in lines]


def _totals(card: Card, subject: int) -> list[str]:
    return as_plain(totals_table(card, subject)).splitlines()[2:]


def _baselines(card: Card) -> list[str]:
    if card.subject is None or not card.terms:
        return []
    sides = {code == card.subject: code for _, code in card.total_ranges(card.subject)}
    sentences = (baseline_sentence(card, sides[side]) for side in (True, False) if side in sides)
    return [line for sentence in sentences for line in _wrapped(sentence, _WIDEST_COMMENT, _BASELINE_BREAK)]
