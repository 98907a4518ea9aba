"""A decision as it is asked for, before there are classes and probabilities to apply it to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, assert_never

import numpy as np

from wekaseco.data import Floats, Header, Indexes, Table
from wekaseco.data.labels import label_for, label_text
from wekaseco.decisions.costs import CostText, GivenCosts, cost_matrix, given_costs
from wekaseco.decisions.top_share import cutoff_for_share
from wekaseco.formats.models.words import format_percent
from wekaseco.rules import RuleSet, prediction
from wekaseco.rules.decision import Cutoff, Decision, LeastCost
from wekaseco.rules.number_card import needs_classes
from wekaseco.support.errors import DataError, OptionError, warn
from wekaseco.support.options import check_range, number

_NEAR_ENOUGH = 0.05  # of the share that was asked for
_OPTION_AND_VALUE = re.compile(r' (?:--?(?:cutoff|top|costs)[ =](?:"(?:\\.|[^"\\])*"|\S+))')


@dataclass(frozen=True)
class ByCutoff:
    label: Any
    probability: float


@dataclass(frozen=True)
class ByShare:
    label: Any
    share: float


@dataclass(frozen=True)
class ByCosts:
    costs: GivenCosts


Choice = ByCutoff | ByShare | ByCosts


def choice_of(cutoff: Any = None, top: Any = None, costs: Any = None) -> Choice:
    """The arguments are the options of these names: as text, or as Python's values."""
    if sum(given is not None for given in (cutoff, top, costs)) != 1:
        raise OptionError("a model has one decision, so give one of --cutoff, --top and --costs")
    if cutoff is not None:
        if isinstance(cutoff, str) and cutoff.endswith("%"):
            raise OptionError(
                "--cutoff takes a probability, such as 0.1; for the top 10% of the rows, give --top"
            )
        label, probability = _one_pair(
            cutoff, "--cutoff takes one class and its probability, as in fraud=0.2"
        )
        check_range("the probability of --cutoff", probability, 0, 1)
        return ByCutoff(label, float(probability))
    if top is not None:
        if isinstance(top, Mapping) and len(top) == 1:
            top = "{}={}".format(*map(label_text, *top.items()))
        has_sign = isinstance(top, str) and top.endswith("%")
        form = "--top takes one class and a percentage of the rows, as in fraud=10"
        label, percent = _one_pair(top[:-1] if has_sign else top, form)
        check_range("the percentage of --top", percent, 0, 100)
        if percent < 1 and not (has_sign and percent):
            raise OptionError(f"{form}; below 1, write its sign, as in fraud=0.5%, and stay above 0")
        return ByShare(label, float(percent) / 100)
    return ByCosts(given_costs(costs))


def _one_pair(given: Any, form: str) -> tuple[Any, Any]:
    if isinstance(given, str) and "=" in given:
        label, _, value = given.rpartition("=")
        return label, number(value)
    if not isinstance(given, Mapping) or len(given) != 1:
        raise OptionError(f"{form}, not {given!r}")
    return next(iter(given.items()))


def check_classes(header: Header) -> None:
    if header.has_numbers:
        raise needs_classes("a decision; leave out --cutoff, --top and --costs")


def check_labels(choice: Choice, header: Header) -> None:
    """Refuse now what would be refused after learning."""
    check_classes(header)
    if isinstance(choice, ByShare):
        _code(choice, header)
    else:
        _without_rows(choice, header)


def decision_for(
    choice: Choice, header: Header, rows: Table | None, shares: Floats | None, fixed: Indexes | None = None
) -> Decision:
    """Only a share needs `rows`, with their probabilities and the class that policy fixes for each, or -1."""
    if not isinstance(choice, ByShare):
        return _without_rows(choice, header)
    if rows is None or shares is None:
        raise OptionError("the top share is one of some rows, so give them as data")
    if not rows.weights.any():
        raise DataError(f"{rows.source}: there are no rows to take the top of")
    code = _code(choice, header)
    fixed = np.full(len(rows), -1) if fixed is None else fixed
    return cutoff_for_share(code, choice.share, shares[:, code], rows.weights / rows.weights.sum(), fixed)


def decided(rule_set: RuleSet, choice: Choice, rows: Table | None) -> RuleSet:
    """The same rules and probabilities under this decision. `rows` have been matched to them."""
    check_classes(rule_set.header)
    shares = fixed = None
    if rows is not None and isinstance(choice, ByShare):
        shares = prediction.distributions(rule_set, rows)
        is_fixed = prediction.fixing_rules(rule_set, rows) >= 0
        fixed = np.where(is_fixed, prediction.predicted(rule_set, rows, shares), -1)
    return replace(rule_set, decision=decision_for(choice, rule_set.header, rows, shares, fixed))


def _without_rows(choice: ByCutoff | ByCosts, header: Header) -> Decision:
    match choice:
        case ByCutoff():
            return Cutoff(_code(choice, header), choice.probability)
        case ByCosts(costs):
            return LeastCost.of(cost_matrix(costs, header.class_attribute).matrix)
        case _:
            assert_never(choice)


def _code(choice: ByCutoff | ByShare, header: Header) -> int:
    option = "--cutoff" if isinstance(choice, ByCutoff) else "--top"
    return header.class_code(label_for(choice.label, header.class_attribute), option)


def warn_of_decision(decision: Decision, has_class_weights: bool) -> None:
    """Call it for the model that a user gets, not for each fold's."""
    if isinstance(decision, LeastCost) and has_class_weights:
        warn(
            "the class weights are in the probabilities, so they multiply the costs; leave out one of the two"
        )
    top = decision.top if isinstance(decision, Cutoff) else None
    if top is not None and abs(top.flagged / top.wanted - 1) > _NEAR_ENOUGH:
        wanted, flagged = map(format_percent, top)
        warn(
            f"no cut-off flags the top {wanted}, since rows that tie, or that policy flags, go together; "
            f"the nearest flags {flagged}"
        )


def warn_of_class_order(choice: Choice, header: Header) -> None:
    """For classes that no file declared, whose order the user may not know."""
    check_classes(header)
    if isinstance(choice, ByCosts) and not cost_matrix(choice.costs, header.class_attribute).are_by_label:
        source = choice.costs.source if isinstance(choice.costs, CostText) else "costs"
        order = ", ".join(map(repr, header.classes))
        warn(f"{source}: took the classes in the order {order}; to be sure, give the costs by label")


def without_decision(learner: str) -> str:
    """A learner's text, less any of these options."""
    return _OPTION_AND_VALUE.sub("", learner)
