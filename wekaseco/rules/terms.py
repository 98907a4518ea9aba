"""The terms that a card adds up.

Every kind tells the `code` of the class that it speaks for, its `worth` on rows, its `reach`, its `size` and its
`text`. Whatever needs more of a term reads it from a `Term`, so mypy names each place that a new kind must be taught.
"""

from dataclasses import dataclass
from typing import NamedTuple

from wekaseco.data import Header, Indexes, Table
from wekaseco.rules.conditions import Body, body_size, fires
from wekaseco.rules.rule import Rule
from wekaseco.rules.syntax import format_body


@dataclass(frozen=True)
class RuleTerm:
    """So many points wherever a rule fires."""

    rule: Rule
    code: int
    points: int

    def worth(self, table: Table) -> Indexes:
        return self.points * fires(table, self.rule.conditions).astype(int)

    @property
    def reach(self) -> tuple[int, int]:
        """The least and the most that it can be worth."""
        return min(self.points, 0), max(self.points, 0)

    def size(self, header: Header) -> int:
        return body_size(self.rule.conditions, header)

    def text(self, header: Header) -> str:
        return format_body(self.rule.conditions, header)


Term = RuleTerm


class Line(NamedTuple):
    """A rule with its points for one output, before it is counted."""

    body: Body
    output: int
    points: int
