"""The covering loops of one fit."""

from collections.abc import Callable, Iterator

from wekaseco.rules import Body
from wekaseco.search.columns import Rows
from wekaseco.search.covering import cover
from wekaseco.search.finder import RuleFinder
from wekaseco.search.found_rules import Found
from wekaseco.support.errors import warn

MOSTLY_WRONG = "it covers no more positive rows than negative ones"
_TOO_MANY_RULES = 2000  # for anyone to read
_FORECAST_WINDOW = 100  # rules, whose mean coverage tells how many more will come


def if_mostly_wrong(rule: Found) -> str | None:
    return None if rule.p > rule.n else MOSTLY_WRONG


class Covering:
    """It stops at the first rule that meets an `objection`, and warns once if it is heading for more rules than
    anyone would read."""

    def __init__(
        self, finder: RuleFinder, source: str, objection: Callable[[Found], str | None] = if_mostly_wrong
    ) -> None:
        self.finder = finder
        self._source = source
        self._objection = objection
        self._rule_count = 0
        self._has_warned = False

    @property
    def remaining(self) -> Rows:
        return self.finder.remaining

    @property
    def positives(self) -> float:
        return self.finder.positives

    def bodies(self, rows: Rows, target: int | None) -> Iterator[Body]:
        """The rules for a class, or without one for any."""
        if target is not None:
            self.finder.aim(target)
        recent = []
        for body, p in self._cover(rows):
            self._rule_count += 1
            recent.append(p)
            if len(recent) == _FORECAST_WINDOW:
                self._forecast(sum(recent) / len(recent))
                recent.clear()
            yield body
        if self.finder.tracer and not self.positives:
            self.finder.tracer.all_covered()

    def _cover(self, rows: Rows) -> Iterator[tuple[Body, float]]:
        """Each accepted rule, with its p."""
        self.finder.start(rows)
        for rule in cover(self.finder, lambda rule: self._passes(self._objection(rule), not rule.steps)):
            yield self.finder.body(rule.steps), rule.p

    def _passes(self, objection: str | None, is_empty: bool) -> bool:
        if self.finder.tracer:
            note = "it has no conditions, so the default rule takes all that is left" if is_empty else ""
            self.finder.tracer.judged(objection, note)
        return objection is None

    def _forecast(self, recent_size: float) -> None:
        # Rules keep shrinking, so reckon with half their recent size.
        to_come = 2 * self.positives / recent_size
        if self._rule_count + to_come >= _TOO_MANY_RULES and not self._has_warned:
            self._has_warned = True
            warn(
                f"{self._source}: this learner does not prune, and may be heading for thousands of rules, "
                "which will be slow and mostly noise; the learner 'compact' suits such a table"
            )
