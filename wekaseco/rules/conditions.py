"""Tests of one attribute, and the conjunctions of them that are rules' bodies."""

from dataclasses import dataclass
from typing import Any, Literal

from wekaseco.data import Header

Operator = Literal["=", "!=", "<", "<=", ">=", "in", "is missing", "is not missing"]

PRESENCE_OPERATORS = ("is missing", "is not missing")


@dataclass(frozen=True)
class Condition:
    """A test of one attribute. A missing value passes only `is missing`, and any test with `or_missing`. An
    unseen label passes only `!=` and `is not missing`.

    `value` is a label for `=` and `!=`, a tuple of labels for `in`, and a number for a comparison. `=` also
    takes a number, as in `flag = 1`.
    """

    attribute: str
    operator: Operator
    value: float | str | tuple[str, ...] | None = None
    or_missing: bool = False

    @property
    def passes_missing(self) -> bool:
        return self.or_missing or self.operator == "is missing"

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels named, which are none for a comparison of numbers or a test of presence."""
        if isinstance(self.value, tuple):
            return self.value
        return (self.value,) if isinstance(self.value, str) else ()

    @property
    def threshold(self) -> float:
        if isinstance(self.value, str | tuple | None):
            raise TypeError(f"a condition with {self.operator!r} has no threshold")
        return self.value

    def __getstate__(self) -> list[Any]:
        return list(vars(self).values())

    def __setstate__(self, state: list[Any]) -> None:
        """Release 0.1.0 pickled a list of the first three fields."""
        vars(self).update(vars(Condition(*state)))


Body = tuple[Condition, ...]


def body_size(body: Body, header: Header) -> int:
    """Conditions as learned. A set counts as its values, or as those left out if they are fewer."""
    size = 0
    for condition in body:
        if condition.operator == "in":
            named = len(condition.labels)
            size += max(1, min(named, len(header[condition.attribute].labels) - named))
        else:
            size += 1
    return size


def tightest(body: Body) -> Body:
    """The same test, without the bounds that a tighter one on the same attribute implies."""
    bounds: dict[tuple[str, bool, bool], list[int]] = {}
    for position, condition in enumerate(body):
        if condition.operator in ("<", "<=", ">="):
            is_lower = condition.operator == ">="
            bounds.setdefault((condition.attribute, is_lower, condition.or_missing), []).append(position)
    implied: set[int] = set()
    for positions in bounds.values():
        positions.sort(key=lambda position: _slack(body[position]))
        implied.update(positions[1:])
    return tuple(condition for position, condition in enumerate(body) if position not in implied)


def _slack(bound: Condition) -> tuple[float, bool]:
    """Of bounds on one side of an attribute, the one that admits least has the least slack."""
    reach = -bound.threshold if bound.operator == ">=" else bound.threshold
    return reach, bound.operator == "<="
