"""What is done for the model that a user gets, and not for each fold's."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from wekaseco.data import Table
from wekaseco.learners.base import Fitted, Learner
from wekaseco.model import Model
from wekaseco.screening.codes import warn_of_codes
from wekaseco.screening.identifiers import warn_of_suspects
from wekaseco.screening.leaks import warn_of_leaks
from wekaseco.screening.ties import group_tie
from wekaseco.support.errors import warn

AnyFitted = TypeVar("AnyFitted", bound=Fitted)


def delivered(learner: Learner, fitted: AnyFitted, table: Table) -> AnyFitted:
    """After the warnings of the model and of its table, the model as it may be shared."""
    warn_of_suspects(table, learner.sees_suspects())
    learner.warn_of(fitted, table)
    warn_of_columns(table, tested_by(fitted, table))
    return for_sharing(learner, fitted, table)


def tested_by(fitted: Fitted, table: Table) -> set[str]:
    """Another program's classifier may test any column."""
    return fitted.rule_set.tested_attributes if isinstance(fitted, Model) else set(table.header.positions)


def warn_of_columns(table: Table, tested: Collection[str]) -> None:
    """Where nothing is evaluated. The search costs little beside learning, since it keeps to likely columns."""
    if tie := group_tie(table, tested):
        warn(f"{table.source}: {tie.cause}, so the rules may not hold for new groups; {tie.remedy}")
    warn_of_leaks(tie.table if tie else table, tested)
    warn_of_codes(table, tested)


def for_sharing(learner: Learner, fitted: AnyFitted, table: Table) -> AnyFitted:
    if not isinstance(fitted, Model):
        return fitted
    model: Model = fitted
    if table.header.has_numbers:
        from wekaseco.learners.intervals import with_intervals

        model = with_intervals(learner, model, table)
    return replace(fitted, rule_set=model.rule_set.for_sharing(table))
