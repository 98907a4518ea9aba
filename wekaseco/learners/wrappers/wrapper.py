"""A learner around another, which answers whatever the wrapper does not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wekaseco.data import Table
from wekaseco.formats.tables.meanings import Declarations
from wekaseco.learners.base import Fitted, Learner
from wekaseco.rules import Body
from wekaseco.rules.arithmetic import LossName
from wekaseco.support.errors import OptionError
from wekaseco.support.options import for_shell


@dataclass(frozen=True)
class Wrapper(Learner):
    learner: Learner

    def warm_up(self) -> None:
        self.learner.warm_up()

    def sees_suspects(self) -> bool:
        return self.learner.sees_suspects()

    def takes_numbers(self) -> bool:
        """So that `fit` can name the option that does not."""
        return self.learner.takes_numbers()

    def needs_numbers(self) -> bool:
        return self.learner.needs_numbers()

    def exposure(self) -> str | None:
        return self.learner.exposure()

    def may_decide(self) -> bool:
        return self.learner.may_decide()

    def for_all_rows(self) -> Learner:
        return replace(self, learner=self.learner.for_all_rows())

    def under(self, loss: LossName) -> Learner:
        return replace(self, learner=self.learner.under(loss))

    def to_be_decided(self) -> Learner:
        return replace(self, learner=self.learner.to_be_decided())

    def after(self, kept: Sequence[Body], table: Table, left: Table) -> Learner:
        return replace(self, learner=self.learner.after(kept, table, left))

    def warn_of(self, fitted: Fitted, table: Table) -> None:
        self.learner.warn_of(fitted, table)

    def codes(self) -> Declarations:
        return self.learner.codes()

    def fingerprint(self) -> str | None:
        inner = self.learner.fingerprint()
        return (
            None
            if inner is None
            else inner + repr([value for key, value in vars(self).items() if key != "learner"])
        )


def innermost(learner: Learner) -> Learner:
    return innermost(learner.learner) if isinstance(learner, Wrapper) else learner


def check_takes_target(learner: Learner, table: Table) -> None:
    """Before anything is learned, so that no fold gets the blame."""
    if table.header.has_numbers and not learner.takes_numbers():
        _ = table.class_target  # which refuses a number, and names the learner for one


def check_has_classes(table: Table, what: str) -> None:
    """`what` names something that only classes can have."""
    if table.header.has_numbers:
        name = table.header.class_attribute.name
        raise OptionError(
            f"{table.source}: {what} is for classes, but {name!r} is a number; do without it, or give "
            f"--nominal {for_shell(name)} if its values are labels"
        )
