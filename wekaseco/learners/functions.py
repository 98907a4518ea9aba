"""The public functions that learn: `learn`, `parse_rules` and `trace`."""

from typing import Any, cast

from wekaseco.data import Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.exchange.foreign import as_table
from wekaseco.learners.base import is_within_own_learner
from wekaseco.learners.registry import as_learner, check_settings, wrapped
from wekaseco.model import Model
from wekaseco.search.trace import LEADING, NOTHING_TO_TRACE, tracing
from wekaseco.support.errors import warn


def learn(data: Any, learner: Any = "seco", **settings: Any) -> Any:
    """Learn a model from all rows.

    Args:
        data: whatever `as_table` takes.
        learner: a text as on the command line, such as "seco -H wra", or a function or object of your own.
        **settings: any of the learner's options, under the names that its estimator has, but `seed` for -S.
    """
    chosen = as_learner(learner, **settings)
    table = data if isinstance(data, Table) else as_table(data)  # fitting checks it, so `as_table` need not
    model = chosen.fit(table)
    if not is_within_own_learner.get():
        warn_of_unlabelled(table, "learning")
        chosen.warn_of(model, table)
    return model


def parse_rules(text: str, data: Any, **settings: Any) -> Model:
    """The model of rules that a person wrote.

    Args:
        text: the rules, in the printed syntax.
        data: the rows to count them on; whatever `as_table` takes.
        **settings: any options of `wekaseco rules`, by keyword. Each overrides what the text states.
    """
    from wekaseco.learners.adapters.written import WrittenRules

    check_settings("rules", settings)
    table = as_table(data)
    warn_of_unlabelled(table, "the counts")
    learner = wrapped(WrittenRules, dict(source="the rules", rules_text=text, **settings))
    model = learner.fit(table)
    learner.warn_of(model, table)
    return cast(Model, model)


def trace(data: Any, learner: Any = "seco", *, leading: int = LEADING, **settings: Any) -> Any:
    """Learn, and give a pandas frame of what the search did.

    Args:
        data, learner, **settings: as for `learn`.
        leading: how many of each step's best candidates to list.
    """
    with tracing(leading) as record:
        learn(data, learner, **settings)
    if not record.events:
        warn(NOTHING_TO_TRACE)
    return record.to_frame()
