"""The terms that a card adds up.

Every kind tells the `code` of the class that it speaks for, and its `worth` on rows.
Whatever needs more of a term reads it from a `Term`, so mypy names each place that a new kind must be taught.

A slope and a lookup are bands like any others, which have a `shape` that lets them be printed as one line. So whatever
only computes with a card need not know of them.
"""

from dataclasses import dataclass
from typing import NamedTuple

from wekaseco.data import Indexes, Table
from wekaseco.rules.conditions import Body, fires
from wekaseco.rules.rule import Rule
from wekaseco.rules.shapes import Shape


@dataclass(frozen=True)
class RuleTerm:
    """So many points wherever a rule fires."""

    rule: Rule
    code: int
    points: int
    shape: Shape = None

    def worth(self, table: Table) -> Indexes:
        return self.points * fires(table, self.rule.conditions).astype(int)


Term = RuleTerm


class Line(NamedTuple):
    """A rule with its points for one output, before it is counted."""

    body: Body
    output: int
    points: int
    shape: Shape = None
