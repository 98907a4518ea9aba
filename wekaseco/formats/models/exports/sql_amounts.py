"""A card for a number as SQL, in its own amounts or factors."""

from collections.abc import Sequence
from typing import assert_never

from wekaseco.formats.models.exports.shared import decimal_places, gain_parts
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter
from wekaseco.formats.models.exports.sql_literals import number
from wekaseco.formats.models.exports.sql_reasons import ranked_reason
from wekaseco.formats.models.exports.sql_sums import point_cases
from wekaseco.rules import NumberCard
from wekaseco.rules.arithmetic import Adding, Arithmetic, Multiplying
from wekaseco.rules.reasons import Ground, card_grounds
from wekaseco.rules.terms import Line


def predicted_of(card: NumberCard, writer: ConditionWriter) -> str:
    rate = rate_of(card, writer)
    if card.header.exposure is None:
        return rate
    return f"{rate}\n      * /* the exposure */ {writer.unless_negative(card.header.exposure)}"


def rate_of(card: NumberCard, writer: ConditionWriter) -> str:
    parts = [*(own.places for own in card.characteristics), *((place,) for place in card.adjustments)]
    lines = [[card.lines[at] for at in own] for own in parts]
    return _combined(card.start, lines, card.arithmetic, writer)


def reason_of(card: NumberCard, rank: int, writer: ConditionWriter) -> str:
    def size(ground: Ground) -> str:
        """Of its move, as a whole number."""
        move = _combined(0, gain_parts(card, ground), card.arithmetic, writer)
        match card.arithmetic:
            case Adding():
                scaled = f"{move} / {writer.double(card.arithmetic.value(1))}"
            case Multiplying():
                scaled = f"LN({move}) * 1e9"
            case _:
                assert_never(card.arithmetic)
        return f"CAST(ROUND(ABS({scaled})) AS {'SIGNED' if writer.scope.dialect == 'mysql' else 'BIGINT'})"

    grounds = card_grounds(card)
    return ranked_reason(grounds, size, rank, lambda ground: writer.text(ground.code), "NULL", writer.scope)


def _combined(
    points: int, parts: Sequence[Sequence[Line]], arithmetic: Arithmetic, writer: ConditionWriter
) -> str:
    """A start of so many `points`, with the parts. It is a double."""
    cases = point_cases(parts, writer)
    start = arithmetic.value(points)
    match arithmetic:
        case Adding():
            # The start has a decimal point, or a sum of whole numbers could overflow 32 bits.
            total = "\n      + ".join([number(start, writer.scope.dialect), *cases])
            places = decimal_places(arithmetic)
            return writer.cast(f"ROUND({total}, {places})" if places else total)
        case Multiplying():
            # A double comes first, since a product of decimals overflows or loses digits.
            return "\n      * ".join([writer.double(start), *cases])
        case _:
            assert_never(arithmetic)
