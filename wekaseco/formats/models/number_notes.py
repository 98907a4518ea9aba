"""What a card for a number says of itself: how to work it, and where it starts."""

from collections.abc import Iterator
from typing import NamedTuple

from wekaseco.formats.models.amount_text import exact_text, figure_text
from wekaseco.formats.models.words import format_weight
from wekaseco.rules import NumberCard
from wekaseco.rules.arithmetic import LossName
from wekaseco.rules.syntax import quote


class LossWords(NamedTuple):
    heading: str
    effect: str
    undo: str
    loss: str


LOSS_WORDS: dict[LossName, LossWords] = {
    "squared": LossWords("A scorecard that adds: to the start, add", "amount", "subtract", "squared error"),
    "poisson": LossWords(
        "A scorecard that multiplies: multiply the start by", "factor", "divide", "Poisson deviance"
    ),
}
PER_UNIT = "per unit of"


def number_heading(card: NumberCard) -> list[str]:
    """How to work it, and what comes of that."""
    words = LOSS_WORDS[card.arithmetic.loss]
    target = quote(card.header.class_attribute.name)
    result = f"The result is the predicted {target}."
    if exposure := card.header.exposure:
        name = quote(exposure.name)
        result = f"The result is a rate: {target} {PER_UNIT} {name}. Times a row's {name}, it is the expected count."
    return [f"{words.heading} the {words.effect} of every line that fits.", result]


def loss_note(card: NumberCard) -> str:
    loss = card.arithmetic.loss
    if card.is_chosen:
        return (
            f"The data chose this loss, {LOSS_WORDS[loss].loss}; --loss squared or --loss poisson forces one."
        )
    return f"Its loss is {LOSS_WORDS[loss].loss} (--loss {loss})."


def counting_notes(card: NumberCard) -> Iterator[str]:
    undo = LOSS_WORDS[card.arithmetic.loss].undo
    yield "A slope counts units from the value after 'above', rounded down: 2.7 units are 2, and -0.3 are -1."
    yield f"Negative units {undo}. A value beyond a bound counts as that bound. A blank gets only what 'missing' says."


def actual_name(card: NumberCard) -> str:
    return "rate" if card.header.exposure else "mean"


def number_start(card: NumberCard) -> str:
    header = card.header
    per_unit = f" {PER_UNIT} {quote(header.exposure.name)}" if header.exposure else ""
    whole = card.tallies[-1]
    figures = (
        f"{format_weight(whole.rows)} rows, {actual_name(card)} {figure_text(whole.actual / whole.exposure)}"
    )
    start = exact_text(card.arithmetic.value(card.start))
    return f"start at {start} for {quote(header.class_attribute.name)}{per_unit}  [{figures}]"
