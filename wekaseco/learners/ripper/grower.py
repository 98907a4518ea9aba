"""Learning one class against the rest: its rows, and how a rule is grown and pruned on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from wekaseco.learners.ripper.constants import EPSILON
from wekaseco.learners.ripper.coverage import Candidate, Coverage, Steps
from wekaseco.learners.ripper.description_length import DescriptionLength
from wekaseco.learners.ripper.pruning_split import Splitter
from wekaseco.search.columns import Rows
from wekaseco.search.finder import RuleFinder


@dataclass(frozen=True)
class Grower:
    """Without a splitter, nothing is pruned."""

    rows: Rows
    finder: RuleFinder
    coverage: Coverage
    lengths: DescriptionLength
    splitter: Splitter | None
    checks_errors: bool

    def announce(self, purpose: str, prefix: Steps = ()) -> None:
        """Tell a trace what the next searches are for, and the conditions that their rules will follow."""
        if tracer := self.finder.tracer:
            tracer.purpose = f"{purpose}, on the rows where {tracer.text(prefix)}" if prefix else purpose

    def grow(self, rows: Rows) -> Steps:
        self.finder.start(rows)
        return self.finder.find().steps

    def grow_further(self, rule: Candidate, rows: Rows) -> Steps:
        """Add conditions to a rule, right after `grow` on the same rows, whose totals a heuristic still gets."""
        self.finder.start(self.coverage.rows(rule, rows))
        return rule.steps + self.finder.find(keeps_totals=True, depth=len(rule.steps)).steps

    def prune(
        self, steps: Steps, rows: Rows, later: Sequence[Candidate] = (), by_accuracy: bool = False
    ) -> Candidate:
        """The shortest prefix that does best on rows that did not grow it, and that the later rules leave: by its
        Laplace precision or by accuracy.

        The empty prefix scores by Laplace in both.
        """
        (all_p, all_n), *prefixes = self.coverage.prefix_counts(steps, rows, later)
        total = all_p + all_n
        if total <= EPSILON:
            return self.coverage.prefix(steps, len(steps))
        worths = [(all_p + 1) / (total + 2)]
        worths += [(p + (all_n - n)) / total if by_accuracy else (p + 1) / (p + n + 2) for p, n in prefixes]
        length = worths.index(max(worths))
        if self.finder.tracer:
            p, n = [[all_p, all_n], *prefixes][length]
            self.finder.tracer.pruned(
                self.finder.body(steps[:length]), p, n, "these counts are of the pruning rows"
            )
        return self.coverage.prefix(steps, length)
