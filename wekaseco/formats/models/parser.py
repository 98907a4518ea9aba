"""Reading rules in the syntax that `printer` prints, as people write and edit it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wekaseco.data import Header
from wekaseco.formats.models.card_reader import CardReader
from wekaseco.formats.models.column_notes import read_note
from wekaseco.formats.models.decision_text import read_cost, read_cutoff
from wekaseco.formats.models.effect_reader import EffectReader, Effects
from wekaseco.formats.models.line_reader import RULE_FORM, LineReader, Mistake, is_continued
from wekaseco.formats.models.number_reader import (
    are_for_numbers,
    read_adjustment,
    read_start,
    stated_exposure,
    stated_loss,
)
from wekaseco.formats.models.printer import HEADINGS
from wekaseco.formats.models.weka_text import are_wekas, in_our_syntax
from wekaseco.formats.models.words import CLASS_WEIGHTS, GIVEN, RELATIVE_WEIGHTS
from wekaseco.formats.models.written_text import Written
from wekaseco.formats.tables.meanings import Declaration
from wekaseco.rules.arithmetic import Adding, LossName, Multiplying, default_loss
from wekaseco.rules.probability import parse_estimate
from wekaseco.support.errors import OptionError, file_error, warn

_ESTIMATE = re.compile(
    r"probabilities are (?:(plain frequencies)|(laplace estimates)|m-estimates with m = ([^\s,]+?))"
    r"(, shrunk towards those of shorter rules)?\.?"
)
_CLASS_WEIGHTS = re.compile(r"#+\s*" + CLASS_WEIGHTS.replace(" ", r"\s+"), re.I)


def parse_rules(text: str, header: Header, source: object, loss: LossName | None = None) -> Written:
    """Read one rule a line, checking names and labels against `header`. `loss` is that of a card for a number, unless
    the text tells."""
    lines = _lines(text)
    if header.has_numbers:
        return _number_card(lines, header, source, loss)
    written = Written()
    statements = in_our_syntax(lines, header, source) if are_wekas(lines) else _statements(lines)
    _read_all(statements, header, written, source, None)
    return written


def is_for_numbers(text: str) -> bool:
    return are_for_numbers(_lines(text))


def parse_exposure(text: str) -> str | None:
    return stated_exposure(_lines(text))


def _number_card(lines: Sequence[str], header: Header, source: object, loss: LossName | None) -> Written:
    effects = Effects()
    first = Written()
    _read_all(_statements(lines), header, first, source, effects)
    told = effects.loss or stated_loss(lines)
    if not effects.values:
        return replace(first, loss=told)
    loss = told or loss or default_loss(first.exposure is not None or header.exposure is not None)
    effects.arithmetic = Adding.of(effects.values) if loss == Adding.loss else Multiplying()
    written = Written(arithmetic=effects.arithmetic, loss=loss)
    _read_all(_statements(lines), header, written, source, effects)
    return written


def _read_all(
    statements: Iterable[tuple[int, str]],
    header: Header,
    written: Written,
    source: object,
    effects: Effects | None,
) -> None:
    """There are `effects` if the class is a number."""
    card = CardReader(written, source)
    for number, line in statements:
        try:
            if line.startswith("#"):
                _read_legend(line, header, written, f"{source}, line {number}")
            elif line and effects:
                _read_number_statement(EffectReader(line, header, effects), written, card, number)
            elif line:
                _read_statement(LineReader(line, header), written, card, number)
        except Mistake as mistake:
            raise file_error(source, number, str(mistake)) from None
    card.finish()
    if not written.lines and not written.starts and written.start is None:
        raise file_error(source, None, f"there are no rules; {EffectReader.form if effects else RULE_FORM}")


def parse_notes(text: str, source: object) -> list[tuple[str, Declaration]]:
    """What the comments say of the columns. The rules are to be read under those declarations."""
    notes = []
    for number, line in enumerate(_lines(text), 1):
        try:
            if note := read_note(line):
                notes.append(note)
        except Mistake as mistake:
            raise file_error(source, number, str(mistake)) from None
    return notes


def _lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"))]


def _statements(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each with the number of the line on which it begins."""
    begun: list[str] = []
    for number, line in enumerate(lines, 1):
        begun.append(line)
        if not is_continued(line) or number == len(lines):
            yield number - len(begun) + 1, " ".join(begun)
            begun = []


def _read_statement(reader: LineReader, written: Written, card: CardReader, number: int) -> None:
    if card.reads(reader, number):
        pass
    elif reader.sees("predict") or reader.sees("cost"):
        _read_decision(reader, written)
    elif reader.skip("reason"):
        _read_wording(reader, written)
    elif len(written.lines) > len(written.bodies):
        raise Mistake(f"a rule follows the 'else' of line {written.lines[-1]}; move 'else' to the end")
    else:
        _read_rule(reader, written, number)
    reader.finish()


def _read_number_statement(reader: EffectReader, written: Written, card: CardReader, number: int) -> None:
    if card.reads(reader, number):
        pass
    elif reader.skip("start"):
        read_start(reader, written)
    elif reader.skip("reason"):
        _read_wording(reader, written)
    else:
        reader.refuse_words_of_classes()
        read_adjustment(reader, written, number)
    reader.finish()


def _read_wording(reader: LineReader, written: Written) -> None:
    form = "write: reason for COLUMN = 'your words or code'"
    reader.require("for", form)
    name = reader.attribute().name
    reader.require("=", form)
    if name in written.wording:
        raise Mistake(f"an earlier line words the reason for {name!r}; delete one of the two")
    written.wording[name] = reader.text("the wording")


def _read_decision(reader: LineReader, written: Written) -> None:
    if written.cutoff is not None or (written.costs and reader.sees("predict")):
        raise Mistake(
            "an earlier line sets the decision, which is one cut-off or else costs; delete one of the two"
        )
    if reader.skip("predict"):
        written.cutoff = read_cutoff(reader)
    elif reader.skip("cost"):
        read_cost(reader, written.costs)


def _read_rule(reader: LineReader, written: Written, number: int) -> None:
    if reader.skip("else"):
        has_head = reader.sees_text()
    elif reader.skip("if"):
        written.bodies.append(reader.body())
        written.shapes.append(None)
        has_head = reader.skip("then")
    else:
        raise reader.expected("'if' or 'else'", RULE_FORM)
    if has_head and reader.sees_rate():
        _take_subject(reader.tier(), written)
        has_head = False
    amount = reader.points() if has_head and reader.sees_points() else None
    if amount is not None:
        has_head = reader.skip("for")
    has_head = has_head and not reader.sees_always()
    written.classes.append(reader.head() if has_head else written.last_started)
    written.amounts.append(amount)
    written.lines.append(number)
    is_adjustment = amount is not None and len(written.lines) == len(written.bodies)
    if is_adjustment and reader.sees_more_points():
        _read_shared(reader, written, number)
    else:
        written.fixed.append(_read_always(reader))


def _read_shared(reader: LineReader, written: Written, number: int) -> None:
    """Each further class of a shared adjustment gets a line of its own."""
    labels = [written.classes[-1]]
    while reader.skip(",") and not reader.sees("always"):
        written.amounts.append(reader.points())
        reader.require("for", "write: then +3 for CLASS = LABEL, -2 for LABEL")
        if (label := reader.further_head()) in labels:
            raise Mistake(f"this adjustment gives the class {label!r} points twice; add them up")
        labels.append(label)
        written.classes.append(label)
        written.bodies.append(written.bodies[-1])
        written.shapes.append(None)
        written.lines.append(number)
    if reader.sees("always"):
        raise Mistake("a rule with 'always' gives points to one class; write another rule for the others")
    written.fixed += [None] * len(labels)


def _read_always(reader: LineReader) -> str | None:
    if reader.skip(",") and not reader.sees("always"):
        raise reader.expected("'always'", "write: then +3, always CLASS = LABEL")
    return reader.head() if reader.skip("always") else None


def _take_subject(label: str, written: Written) -> None:
    if written.subject not in (None, label):
        raise Mistake(f"an earlier rule gives the rate of {written.subject!r}; give all rates for one class")
    written.subject = label


def _read_legend(line: str, header: Header, written: Written, place: str) -> None:
    comment = " ".join(line.lstrip("#").lower().split())
    found: dict[str, Any] = {}
    if header.has_numbers:
        written.relative_weights = written.relative_weights or comment == RELATIVE_WEIGHTS.lower()
        return
    for vote, words in HEADINGS.items():
        if comment.startswith(words.lower()):
            found["vote"] = vote
    if match := _ESTIMATE.fullmatch(comment):
        name = "naive" if match[1] else "laplace"
        if match[3]:
            name = f"m:{match[3]}"
        try:
            found["estimate"] = parse_estimate(name, bool(match[4]))
        except OptionError as error:
            raise Mistake(str(error)) from None
    if match := _CLASS_WEIGHTS.match(line):
        found["class_weights"] = LineReader(line[match.end() :], header).class_weights()
    if comment == RELATIVE_WEIGHTS.lower():
        found["relative_weights"] = True
    if comment == GIVEN.lower():
        warn(f"{place}: such probabilities are not read back; they are estimated from the counts")
    elif not found and comment.startswith(("unordered rules", "probabilities are")):
        warn(f"{place}: not a printed legend, so taken as a mere comment; use -U, --vote or --probability")
    for key, value in found.items():
        if getattr(written, key) not in (None, value):
            raise Mistake(f"an earlier comment differs on the {key.replace('_', ' ')}; delete one of the two")
        setattr(written, key, value)
