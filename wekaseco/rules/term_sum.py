"""What a card has, whether its total tells a class or a number."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from wekaseco.rules.bands import Characteristic, adjustment_runs, characteristics
from wekaseco.rules.conditions import Body
from wekaseco.rules.constraints import Directions
from wekaseco.rules.form import Form
from wekaseco.rules.pieces import Piece, pieces_by_column
from wekaseco.rules.rule import Rule, read_only
from wekaseco.rules.sizes import card_size, entry_count
from wekaseco.rules.terms import Line, Term


@dataclass(frozen=True, kw_only=True)
class TermSum(Form):
    """Unless it `is_counted`, its counts are only placeholders. Its points keep to the `directions`, but for policy
    rules."""

    terms: tuple[Term, ...]
    is_counted: bool = True
    directions: Directions = field(default_factory=dict, compare=False)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The start applies to every row."""
        return (*(term.rule for term in self.terms), Rule((), read_only([self.class_counts])))

    @property
    def bodies(self) -> list[Body]:
        return [line.body for line in self.lines]

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(term.rule.conditions, term.code, term.points, term.shape) for term in self.terms]

    @cached_property
    def characteristics(self) -> list[Characteristic]:
        return characteristics(self.lines, self.header, self.policy)

    @cached_property
    def adjustments(self) -> list[int]:
        """The places of the lines that are no bands. Policy rules are among them."""
        return [place for run in self.adjustment_runs for place in run]

    @cached_property
    def adjustment_runs(self) -> list[range]:
        """The places of each adjustment as it is read: several, if several classes share it."""
        return adjustment_runs(self.lines, self.characteristics, self.policy)

    @cached_property
    def shared(self) -> dict[int, range]:
        """For the place of each line of a shared adjustment, those of all its lines."""
        return {place: run for run in self.adjustment_runs if len(run) > 1 for place in run}

    @cached_property
    def pieces(self) -> dict[str, list[Piece]]:
        return pieces_by_column(self.bodies, self.header)

    def with_rules(self, change: Callable[[Rule], Rule]) -> Self:
        return replace(self, terms=tuple(replace(term, rule=change(term.rule)) for term in self.terms))

    @property
    def condition_count(self) -> int:
        return card_size(self.lines, self.characteristics, self.header, self.policy)

    @property
    def lookup_entries(self) -> int:
        return entry_count(self.lines, self.characteristics)

    @property
    def sign(self) -> int:
        """Turns points and totals into those that users see."""
        return 1
