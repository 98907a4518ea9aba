"""A user's own learner: a function from a table to a model, or an object or class whose `fit` is one."""

import copy
import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from wekaseco.data import Table
from wekaseco.learners.adapters.rates import as_rates, card_on
from wekaseco.learners.adapters.scikit import ScikitLearner
from wekaseco.learners.base import Fitted, Learner, is_within_own_learner
from wekaseco.model import Model
from wekaseco.rules import RuleSet, fires
from wekaseco.rules.class_order import with_classes
from wekaseco.rules.user_conditions import checked_body
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.options import Option, integer, number
from wekaseco.support.user_code import blamed, loaded, name_of, output_aside

_FLAGS = {"heuristic": "-H", "seed": "-S"}  # as our learners have them


@dataclass(frozen=True)
class OwnLearner(Learner):
    """`code` is a `UserCode`, or the very thing. `text` is for the model's note."""

    code: Any
    settings: Mapping[str, Any]
    text: str = ""

    def __post_init__(self) -> None:
        maker = _maker(loaded(self.code))
        table = () if inspect.isclass(maker) else ("table",)
        try:
            inspect.signature(maker).bind(*table, **self.settings)
        except TypeError as error:
            raise OptionError(
                f"{self._culprit} cannot be called with a table and its settings: {error}"
            ) from None

    @property
    def _culprit(self) -> str:
        return f"the learner {name_of(self.code)}"

    def fingerprint(self) -> None:
        return None

    def may_decide(self) -> bool:
        return True

    def takes_numbers(self) -> bool:
        """Of other code than scikit-learn's, only its model tells."""
        return self.needs_numbers() or not hasattr(loaded(self.code), "get_params")

    def needs_numbers(self) -> bool:
        with output_aside(self.code):
            return hasattr(loaded(self.code), "get_params") and ScikitLearner(self._fresh()).needs_numbers()

    def remedy(self) -> str:
        return f"check {self._culprit}"

    def warm_up(self) -> None:
        loaded(self.code)

    def fit(self, table: Table) -> Fitted:
        with output_aside(self.code):
            return self._fit(table)

    def _fresh(self) -> Any:
        """Copies keep what it stores, or edits, from reaching another fold or learner."""
        given = loaded(self.code)
        with blamed(self._culprit):
            return given(**self.settings) if inspect.isclass(given) else copy.deepcopy(given)

    def _fit(self, table: Table) -> Fitted:
        table = table.for_learning()
        settings = {} if inspect.isclass(loaded(self.code)) else self.settings
        learner = self._fresh()
        if is_scikit_learns(learner):
            return ScikitLearner(learner).fit(table)
        with blamed(self._culprit), _as_own_learner():
            model = _maker(learner)(as_rates(table).of_inputs(with_suspects=True).copy(), **settings)
        if not isinstance(model, Model):
            raise OptionError(
                f"{self._culprit} must return a Model, as learn and Model.from_conditions do, "
                f"not {type(model).__name__}"
            )
        rule_set = self._conformed(model.rule_set, table)
        if _is_of_other_values(model.rule_set, table):
            warn(
                f"{self._culprit} gave rules that cover quite other rows of its table than their counts say; "
                "if it rescales or recodes columns, do that before learning, so that the test rows are alike"
            )
        return Model(rule_set, self.text)

    def _conformed(self, rule_set: RuleSet, table: Table) -> RuleSet:
        """A model that was learned by way of a frame may have other columns, and its classes in another order."""
        header = table.header
        target = header.class_attribute
        if derived := sorted(rule_set.tested_attributes - header.positions.keys()):
            raise OptionError(
                f"{self._culprit} gave a model that tests {derived[0]!r}, which the table lacks; "
                "derive columns before learning, so that the test rows have them too"
            )
        if rule_set.header.has_numbers and not header.has_numbers:
            raise OptionError(
                f"{self._culprit} gave a model of a number, but the class {target.name!r} has labels"
            )
        if target.labels and (
            foreign := [label for label in rule_set.header.classes if label not in target.codes]
        ):
            raise OptionError(
                f"{self._culprit} gave a model with the class {foreign[0]!r}, but the table's classes are "
                f"{target.listed_labels()}; if it learns from a frame, give as_table the class_attribute"
            )
        with blamed(self._culprit):
            for body in rule_set.bodies:
                checked_body(body, header)
        if header.has_numbers:
            return card_on(rule_set, table)
        return replace(with_classes(rule_set, header.classes), header=header)


@contextmanager
def _as_own_learner() -> Iterator[None]:
    token = is_within_own_learner.set(True)
    try:
        yield
    finally:
        is_within_own_learner.reset(token)


def _is_of_other_values(rule_set: RuleSet, table: Table) -> bool:
    """A rule that covered some rows covers none of the table's, or one that left some covers all. Sampling or
    weighting the rows cannot do that."""
    for body, rule in zip(rule_set.bodies, rule_set.rules, strict=False):
        covered = fires(table, body)
        counted = sum(rule.counts)
        reached = rule.prefix_counts[0].sum()
        left_some = counted < reached and not math.isclose(counted, reached)
        if (counted > 0 and not covered.any()) or (left_some and covered.all()):
            return True
    return False


def is_scikit_learns(given: Any) -> bool:
    return hasattr(given, "get_params") and not inspect.isclass(given)


def own_options(code: Any) -> tuple[Option, ...]:
    """One for each argument of a function or a `fit` after the table, or for each of a class."""
    given = loaded(code)
    if is_scikit_learns(given):
        return ()
    arguments = list(inspect.signature(_maker(given)).parameters.values())
    if not inspect.isclass(given):
        del arguments[:1]
    return tuple(
        _option(each) for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    )


def _maker(given: Any) -> Callable[..., Any]:
    """What takes the settings."""
    if is_scikit_learns(given):
        return lambda table: None
    return given if inspect.isclass(given) else getattr(given, "fit", given)


def _option(argument: inspect.Parameter) -> Option:
    flag = _FLAGS.get(argument.name, "--" + argument.name.replace("_", "-"))
    if argument.default is False:
        return Option(flag, argument.name, "A switch.")
    has_default = argument.default is not argument.empty
    # An annotation may be a type or its name.
    kinds = (getattr(argument.annotation, "__name__", argument.annotation), type(argument.default).__name__)
    convert = next((_CONVERTERS[kind] for kind in map(str, kinds) if kind in _CONVERTERS), _number_or_text)
    advice = f"By default {argument.default!r}." if has_default else "Required."
    return Option(flag, argument.name, advice, "VALUE", convert)


def _whole_number(text: str) -> int:
    try:
        return integer(text)
    except OptionError as error:
        raise OptionError(f"{error}; to take fractions, give the argument a default such as 2.0") from None


def _truth(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise OptionError(f"{text!r} is neither true nor false")
    return text.lower() == "true"


def _number_or_text(text: str) -> int | float | str:
    for convert in (integer, number):
        with suppress(OptionError):
            return convert(text)
    return text


_CONVERTERS: dict[str, Callable[[str], Any]] = {
    "bool": _truth,
    "int": _whole_number,
    "float": number,
    "str": str,
}
