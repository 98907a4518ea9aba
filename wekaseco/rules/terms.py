"""The terms that a card adds up.

Every kind tells the `code` of the class that it speaks for, and its `worth` on rows.
Whatever needs more of a term reads it from a `Term`, so mypy names each place that a new kind must be taught.
"""

from dataclasses import dataclass
from typing import NamedTuple

from wekaseco.data import Indexes, Table
from wekaseco.rules.conditions import Body, fires
from wekaseco.rules.rule import Rule


@dataclass(frozen=True)
class RuleTerm:
    """So many points wherever a rule fires."""

    rule: Rule
    code: int
    points: int

    def worth(self, table: Table) -> Indexes:
        return self.points * fires(table, self.rule.conditions).astype(int)


Term = RuleTerm


class Line(NamedTuple):
    """A rule with its points for one output, before it is counted."""

    body: Body
    output: int
    points: int
