"""Moving a card's points between its start and its characteristics, and its totals along their axis."""

from collections.abc import Sequence
from dataclasses import replace

from wekaseco.rules.bands import Characteristic
from wekaseco.rules.card import Card, Scale
from wekaseco.rules.shapes import Lookup


def at_commonest(card: Card) -> Card:
    """Each characteristic's commonest band gets 0, so that the start is an ordinary row's. A slope begins at 0."""

    def origin(own: Characteristic) -> int:
        return own.places[0] if own.shape else max(own.places, key=lambda at: sum(card.rules[at].counts))

    return _raised(card, [-card.lines[origin(own)].points for own in movable(card)])


def movable(card: Card) -> list[Characteristic]:
    """No lookup is, since a label that it does not list must get no points."""
    return [own for own in card.characteristics if own.shape != Lookup()]


def spread(card: Card) -> Card:
    """The start is shared equally among the characteristics that are bands, or else among the slopes."""
    sharing = [own for own in movable(card) if not own.shape] or movable(card)
    if card.subject is None or not sharing:
        return card
    share, rest = divmod(round(card.starts[card.subject] or 0), len(sharing))
    amounts = {own: share + (place < rest) for place, own in enumerate(sharing)}
    return _raised(card, [amounts.get(own, 0) for own in movable(card)])


def from_zero(card: Card, fraction: float = 0.0) -> Card:
    """Of two classes: the start is 0, and so is each characteristic's least. The `fraction` is added to every total."""
    lowest = (min(card.lines[place].points for place in own.places) for own in movable(card))
    card = _raised(card, [-points for points in lowest])
    return _with_origin(card, 0, round(-_lead(card) - fraction, 2) + 0.0)


def on_scale(card: Card, scale: Scale) -> Card:
    """Of two classes. The start stays whole, so the odds may move by up to half a point."""
    even = scale.even_total(card.doubling)
    return _with_origin(replace(card, scale=scale), round(even) + round(_lead(card)), even)


def _lead(card: Card) -> float:
    """Of the subject's start over its rival's."""
    return sum((card.starts[code] or 0) * (1 if code == card.subject else -1) for code in card.possible)


def _with_origin(card: Card, start: int, even: float) -> Card:
    assert card.subject is not None
    shift = start - round(card.starts[card.subject] or 0)
    starts = (
        None if own is None else start if code == card.subject else even
        for code, own in enumerate(card.starts)
    )
    by_total = ((total + shift, counts) for total, counts in card.by_total)
    return replace(card, starts=tuple(starts), by_total=tuple(by_total))


def _raised(card: Card, amounts: Sequence[int]) -> Card:
    """By movable characteristic. The starts make up for it."""
    terms = list(card.terms)
    starts = list(card.starts)
    for (_, output, places, _), amount in zip(movable(card), amounts, strict=True):
        starts[output] = (starts[output] or 0) - amount
        for place in places:
            terms[place] = replace(terms[place], points=terms[place].points + amount)
    return replace(card, terms=tuple(terms), starts=tuple(starts))
