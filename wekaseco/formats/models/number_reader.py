"""Reading the statements that only a card for a number has, and making its lines."""

import re
from collections.abc import Sequence
from contextlib import suppress

from wekaseco.data import Header
from wekaseco.formats.models.effect_reader import EFFECT_FORM, EffectReader
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.formats.models.number_notes import LOSS_WORDS, PER_UNIT
from wekaseco.formats.models.written_text import Written
from wekaseco.rules.arithmetic import Arithmetic, LossName
from wekaseco.rules.bands import banded
from wekaseco.rules.reach import is_within_reach
from wekaseco.rules.syntax import quote
from wekaseco.rules.terms import Line
from wekaseco.support.errors import file_error

_START = re.compile(r"start\s+at\b", re.I)
_OR_FIT = "or have all effects fitted to the data with --points"


def stated_loss(lines: Sequence[str]) -> LossName | None:
    """That of a printed heading."""
    comments = [" ".join(line.lstrip("#").lower().split()) for line in lines if line.startswith("#")]
    headings = {loss: words.heading.lower() for loss, words in LOSS_WORDS.items()}
    return next((loss for loss, own in headings.items() if any(c.startswith(own) for c in comments)), None)


def are_for_numbers(lines: Sequence[str]) -> bool:
    """That takes no table, which is then to be read with a numeric class."""
    return any(map(_START.match, lines)) or stated_loss(lines) is not None


def stated_exposure(lines: Sequence[str]) -> str | None:
    """Likewise. A faulty start is named later, when the whole text is read."""
    with suppress(Mistake):
        for line in filter(_START.match, lines):
            reader = LineReader(line, Header((), 0))
            while reader.sees_later("unit", "of"):
                reader.left.pop()
            return reader.text("the exposure") if reader.skip("of") else None
    return None


def read_start(reader: EffectReader, written: Written) -> None:
    target = reader.header.class_attribute.name
    form = f"write: start at 100 for {quote(target)}; and for a rate, go on with: {PER_UNIT} COLUMN"
    if reader.sees("with"):
        raise reader.for_classes("'start with', unlike 'start at',")
    reader.require("at", form)
    if written.start is not None:
        raise Mistake("an earlier line is the start; delete one of the two")
    written.start = reader.start(form)
    reader.require("for", form)
    if (name := reader.text("the class")) != target:
        raise Mistake(
            f"the class is {target!r}, not {name[:60]!r}; write that, or choose another class with -c"
        )
    if not reader.sees_text():
        return
    for word in PER_UNIT.split():
        reader.require(word, form)
    exposure = reader.attribute()
    if exposure.kind != "numeric":
        raise Mistake(
            f"an exposure is a number, but {exposure.name!r} is {exposure.kind}; name another column"
        )
    written.exposure = exposure.name


def read_adjustment(reader: EffectReader, written: Written, number: int) -> None:
    reader.require("if", reader.form)
    written.bodies.append(reader.body())
    written.shapes.append(None)
    written.amounts.append(reader.points() if reader.skip("then") else None)
    written.classes.append(None)
    written.fixed.append(None)
    written.lines.append(number)
    if reader.sees_next(",", "always"):
        raise reader.for_classes("'always'")


def written_effects(written: Written, arithmetic: Arithmetic, header: Header, source: object) -> list[Line]:
    """It must state them all, and its start."""
    for line, amount in zip(written.lines, written.amounts, strict=True):
        if amount is None:
            raise file_error(source, line, f"this line has no effect; {EFFECT_FORM}; {_OR_FIT}")
    if written.start is None:
        example = f"start at 100 for {quote(header.class_attribute.name)}"
        raise file_error(source, None, f"a scorecard needs a line like {example!r}, {_OR_FIT}")
    lines = written.number_lines
    if not is_within_reach(lines, written.start, arithmetic, header):
        raise file_error(
            source, None, "these effects can come to too much to compute with; make them smaller"
        )
    # Rules that overlap become one band, which is worth just what is printed for it.
    return [
        line if line.shape else line._replace(points=arithmetic.points(arithmetic.value(line.points)))
        for line in banded(lines, header)
    ]
