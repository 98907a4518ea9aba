"""A line of a card for a number, whose effects are amounts such as +12,000 or factors such as × 1.25."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NoReturn

from wekaseco.data import Header
from wekaseco.formats.models.amount_text import TIMES
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.rules.arithmetic import FACTOR_DIGITS, MOST_DIGITS, Adding, Arithmetic, LossName
from wekaseco.rules.reach import MOST_EXPONENT, MOST_RESULT
from wekaseco.support.options import for_shell

EFFECT_FORM = f"write an amount such as +12,000, -0.35 or 0, or a factor such as {TIMES} 1.25 or x 1"

_FACTOR_SIGNS = (TIMES, "x", "*")
_SIGNS = (*_FACTOR_SIGNS, "+", "-")
_DASHES = str.maketrans("\u2212\u2013", "--")
_FIGURE = re.compile(r"([×x*]?)([+-]?)((?:[0-9][0-9,]*+\.?[0-9,]*+|\.[0-9,]++)(?:e[+-]?[0-9]{1,3})?)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")
_OF_CLASSES = ("else", "always", "never", "odds", "scale", "predict", "cost")


@dataclass
class Effects:
    """The size of a point depends on all amounts. So the text is read twice: first to gather its `values` and its
    `loss`, and then under their `arithmetic`."""

    values: list[float] = field(default_factory=list)
    loss: LossName | None = None
    arithmetic: Arithmetic | None = None

    def points(self, figure: Decimal) -> int:
        value = float(figure)
        if self.arithmetic is None:
            self.values.append(value)
            return 0
        adds = self.arithmetic.loss == Adding.loss
        if not adds and value <= 0:
            raise Mistake(
                f"a card that multiplies needs a start and factors above 0, not {figure}; write a small one"
            )
        points = self.arithmetic.points(value)
        if adds and abs(points) >= 10**MOST_DIGITS:
            raise Mistake(
                f"from {figure:,} down to the card's last place are more than {MOST_DIGITS} digits; round them"
            )
        if Decimal(repr(self.arithmetic.value(points))) != figure:
            raise Mistake(f"{figure:,} has more digits than a card keeps; round it to {FACTOR_DIGITS}")
        return points


class EffectReader(LineReader):
    form = f"a rule takes one line: if CONDITION and CONDITION then +12,000 or then {TIMES} 1.25"

    def __init__(self, line: str, header: Header, effects: Effects) -> None:
        super().__init__(line, header)
        self.effects = effects

    def sees_points(self) -> bool:
        return self.sees_text()

    def points(self) -> int:
        sign, figure = self._figure(EFFECT_FORM)
        if figure and not sign:
            raise Mistake(f"{figure:,} may be an amount or a factor; write +{figure:,} or {TIMES} {figure}")
        loss: LossName = "poisson" if sign in _FACTOR_SIGNS else "squared"
        if self.effects.loss not in (None, loss):
            raise Mistake(
                f"a card adds or multiplies, but this one has both amounts and factors; write all alike, with 0 or "
                f"{TIMES} 1 for no effect"
            )
        self.effects.loss = loss
        return self.effects.points(figure)

    def are_alike(self, points: int, others: int) -> bool:
        arithmetic = self.effects.arithmetic
        return arithmetic is None or arithmetic.value(points) == arithmetic.value(others)

    def start(self, form: str) -> int:
        sign, figure = self._figure(form)
        if sign in _FACTOR_SIGNS:
            raise Mistake(f"the start is a plain number; {form}")
        return self.effects.points(figure)

    def _figure(self, form: str) -> tuple[str, Decimal]:
        """Its first sign, if it has any, and its value."""
        self.refuse_words_of_classes()
        if not self.sees_text():
            raise self.expected("a number", form)
        if self._sees_name():
            self.head()
        text = self._word()
        if text in _SIGNS and self.sees_text():
            text += self._word()
        while self.left[-1][0] == "mark":
            text += self._word() + self._word()
        if not (match := _FIGURE.fullmatch(text)):
            raise Mistake(f"expected a number, not {text[:60]!r}; {form}")
        times, sign, digits = match.groups()
        if "," in digits and (times or not _THOUSANDS.fullmatch(digits)):
            raise Mistake(
                f"the comma in {text[:60]!r} may be a decimal mark; write a point for that, or leave it out"
            )
        figure = Decimal(sign + digits.replace(",", ""))
        if figure and not 1 / MOST_RESULT < abs(figure) < 10**MOST_EXPONENT:
            raise Mistake(f"{text[:60]!r} is too {'large' if abs(figure) > 1 else 'small'}; use another unit")
        return times or sign, figure

    def _word(self) -> str:
        return self.left.pop()[1].lower().translate(_DASHES)

    def head(self) -> NoReturn:
        raise self.for_classes("a label after '='")

    def refuse_words_of_classes(self) -> None:
        if word := next(filter(self.sees, _OF_CLASSES), None):
            raise self.for_classes(repr(word))

    def for_classes(self, what: str) -> Mistake:
        name = self.header.class_attribute.name
        return Mistake(
            f"{what} is for classes, but {name!r} is a number; delete it, or give --nominal {for_shell(name)} if "
            "its values are labels"
        )
