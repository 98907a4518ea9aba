"""Whether a table's effects add or multiply."""

from collections.abc import Sequence

from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.search import Search
from wekaseco.linear.dispersed import Dispersed


def searched(
    drafts: Sequence[Draft], regressions: Sequence[Dispersed], seed: int
) -> tuple[Draft, Dispersed, float]:
    return drafts[-1], regressions[-1], Search(drafts[-1], seed).run()
