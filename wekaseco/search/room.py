"""The limits on a model's size, as a search has them."""

from typing import NamedTuple

UNLIMITED = 2**40
SUPPORT_ROUNDING = 1e-12  # a share of the support that sums of weights may fall short by


class Room(NamedTuple):
    """The most conditions in all, the most rules besides the default, and the most conditions in one rule."""

    size: int = UNLIMITED
    rules: int = UNLIMITED
    conditions: int = UNLIMITED

    def holds(self, size: int, rules: int) -> bool:
        return size <= self.size and rules <= self.rules
