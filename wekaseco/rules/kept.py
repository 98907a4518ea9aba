"""What a card keeps when its points are fitted."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from wekaseco.rules import origins
from wekaseco.rules.card import Card, Scale
from wekaseco.rules.constraints import Directions


class Kept(NamedTuple):
    """What is given when points are fitted. `policy` has the fixed outcomes by index; those rules keep to no
    constraint. The `origin` says which bands get 0: the commonest; the lowest, from a start of 0; or none, as the start
    is spread over them."""

    doubling: float | None = None
    directions: Directions = MappingProxyType({})
    policy: Mapping[int, int] = MappingProxyType({})
    scale: Scale | None = None
    origin: Literal["commonest", "zero", "spread"] = "commonest"

    @classmethod
    def of(cls, card: Card) -> "Kept":
        kept = cls(card.doubling, card.directions, card.policy, card.scale)
        if (
            card.subject is None
            or len(card.possible) != 2
            or card.starts[card.subject]
            or not origins.movable(card)
        ):
            return kept
        least = {min(card.lines[place].points for place in own.places) for own in origins.movable(card)}
        if card.scale is None and least == {0} and any(card.starts):
            return kept._replace(origin="zero")
        has_zeros = all(
            any(not card.lines[place].points for place in own.places) for own in origins.movable(card)
        )
        return kept if has_zeros else kept._replace(origin="spread")

    @property
    def offset(self) -> float:
        """Of the total of even odds from a whole one."""
        even = 0.0 if self.scale is None or self.doubling is None else self.scale.even_total(self.doubling)
        return even - round(even)

    def applied(self, card: Card, fraction: float = 0.0) -> Card:
        if self.scale is not None:
            card = origins.on_scale(card, self.scale)
        if self.origin == "zero" and card.terms:
            return origins.from_zero(card, fraction)
        return origins.spread(card) if self.origin == "spread" else card
