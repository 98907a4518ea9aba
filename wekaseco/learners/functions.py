"""The public functions that learn: `learn`, `parse_rules` and `trace`."""

from typing import Any, cast

from wekaseco.data import Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.exchange.foreign import COLUMN_KEYWORDS, as_table
from wekaseco.formats.tables.meanings import entries
from wekaseco.learners.base import Fitted, Learner, is_within_own_learner
from wekaseco.learners.delivery import delivered
from wekaseco.learners.registry import as_learner, check_settings, wrapped
from wekaseco.model import Model
from wekaseco.search.trace import LEADING, NOTHING_TO_TRACE, tracing
from wekaseco.support.errors import OptionError, warn


def learn(data: Any, learner: Any = "seco", **settings: Any) -> Any:
    """Learn a model from all rows.

    Args:
        data: whatever `as_table` takes.
        learner: a text as on the command line, such as "seco -H wra", or a function or object of your own.
        **settings: any of the learner's options, under the names that its estimator has, but `seed` for -S; and
            `group`, `groups`, `time`, `weight`, `exposure`, `numeric_class`, `use`, `missing`, `special`, `order` and
            `exact_labels`, as `as_table` takes them.
    """
    roles = _taken_roles(settings)
    chosen = as_learner(learner, **settings)
    is_ready = isinstance(data, Table) and not roles  # fitting checks it, so `as_table` need not
    table = data if is_ready else as_table(data, **_stated_by(chosen) | roles)
    model = _for_users(chosen.fit(table), table, learner if isinstance(learner, str) else "")
    if is_within_own_learner.get():
        return model
    warn_of_unlabelled(table, "learning")
    return delivered(chosen, model, table)


def _stated_by(learner: Learner) -> dict[str, Any]:
    return {"numeric_class": learner.needs_numbers(), "exposure": learner.exposure()}


def _for_users(fitted: Fitted, table: Table, learner: str) -> Fitted:
    if isinstance(fitted, Model):
        return fitted
    from wekaseco.learners.adapters.conversion import as_model, undecided
    from wekaseco.learners.adapters.weka_result import WekaResult
    from wekaseco.learners.adapters.weka_trained import WekaModel

    if isinstance(undecided(fitted), WekaModel):
        return WekaResult.of(fitted, table, learner)
    try:
        return as_model(fitted, table, learner)
    except OptionError as error:
        raise OptionError(
            f"learn gives rule models, but {error}; to evaluate it, give it to compare"
        ) from None


def _taken_roles(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: settings.pop(key) for key in COLUMN_KEYWORDS if key in settings}


def parse_rules(text: str, data: Any, **settings: Any) -> Model:
    """The model of rules that a person wrote.

    Args:
        text: the rules, in the printed syntax.
        data: the rows to count them on; whatever `as_table` takes.
        **settings: any options of `wekaseco rules`, by keyword. Each overrides what the text states. Roles and
            codes are given as to `learn`.
    """
    from wekaseco.learners.adapters.written import WrittenRules

    roles = _taken_roles(settings)
    check_settings("rules", settings)
    learner = wrapped(WrittenRules, dict(source="the rules", rules_text=text, **settings))
    roles["missing"] = [*entries(roles.get("missing")), *learner.codes().missing]
    table = as_table(data, **_stated_by(learner) | roles)
    warn_of_unlabelled(table, "the counts")
    return cast(Model, delivered(learner, learner.fit(table), table))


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
