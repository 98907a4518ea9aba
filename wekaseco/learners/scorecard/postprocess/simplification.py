"""Saying the same with fewer conditions, where the search's single moves cannot get there."""

from collections.abc import Iterator, Sequence

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.cell_rules import is_joint, is_slope
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.pool import REFUSED, add_rules, rule_at
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.linear.ties import TIE
from wekaseco.search.cell_tests import EQUAL, NOT_EQUAL, Test, Tests, without

_PRESENCE_DISCOUNT = 0.5  # in conditions
_MOST_INFLATION = 10  # the usual mark of collinearity


def simplify(draft: Draft, output: int, price: float) -> None:
    """A rule may lose a condition, have one turned around so that another rule can go, or ask merely whether a value
    is missing."""
    problem = draft.problem
    rules = draft.rules[output]
    variants = {place: list(_variants(problem, rule)) for place, rule in enumerate(rules) if len(rule) > 1}
    if not variants:
        return
    pool = problem.pool(rules, [one for own in variants.values() for one in own])
    places = {rule: add_rules(pool, own, must_be_allowed=True) for rule, own in variants.items()}
    by_place = [rule_at(pool, place) for place in range(pool.count)]
    selection = draft.selection(output, pool, price)
    conditions = selection.costs - _PRESENCE_DISCOUNT * np.array(
        [_presences(problem, rule) for rule in by_place]
    )
    choice = selection.fitted
    for rule, own in places.items():
        if rule in choice:
            choice = _simplest(selection, conditions, choice, rule, own, price)
    if choice != selection.fitted:
        draft.put(
            output, [by_place[at] for at in choice], selection.coefficients(choice), selection.gram(choice)
        )


def _presences(problem: Problem, rule: Tests) -> int:
    """Such a test has no threshold to believe."""
    return 0 if is_slope(rule) else sum(test.cells[0] == problem.missing_cell(test.column) for test in rule)


def drop_redundant(draft: Draft, output: int, price: float) -> None:
    """Once thresholds have met, a combination may say next to nothing that the other rules do not."""
    while len(rules := draft.rules[output]) > 1:
        is_redundant = (draft.wald(output).inflations > _MOST_INFLATION) & list(map(is_joint, rules))
        if not is_redundant.any():
            return
        worth = np.where(is_redundant, draft.worth_by_condition(output), np.inf)
        if worth.min() >= price:
            return
        draft.drop(output, int(worth.argmin()))


def _simplest(
    selection: Selection,
    conditions: Floats,
    choice: list[int],
    rule: int,
    variants: Sequence[int],
    price: float,
) -> list[int]:
    """The choice, or one with fewer conditions that has a variant in the rule's place."""

    def profit(own: list[int]) -> float:
        return selection.saving(own) - price * conditions[own].sum()

    others = [at for at in choice if at != rule]
    best = choice
    best_profit = profit(choice)
    for variant in variants:
        if variant != REFUSED and variant not in others:
            trial = selection.without_weak([*others, variant], price)
            is_simpler = conditions[trial].sum() < conditions[choice].sum() - TIE
            if is_simpler and profit(trial) > best_profit + TIE and selection.is_readable(trial):
                best = trial
                best_profit = profit(trial)
    return best


def _variants(problem: Problem, rule: Tests) -> Iterator[Tests]:
    for test in rule:
        rest = without(rule, test)
        yield rest
        if test.is_cut:
            yield _with(rest, test.opposite(problem.tests_missing[test.column]))
            if problem.tests_missing[test.column]:
                presence = Test(
                    test.column, EQUAL if test.or_missing else NOT_EQUAL, (problem.missing_cell(test.column),)
                )
                yield _with(rest, presence)
        elif test.kind in (EQUAL, NOT_EQUAL) and test.column not in problem.marked:
            yield _with(rest, test._replace(kind=EQUAL if test.kind == NOT_EQUAL else NOT_EQUAL))


def _with(rule: Tests, test: Test) -> Tests:
    """In the place of any other test of its column."""
    return tuple(sorted([test, *(old for old in rule if old.column != test.column)]))
