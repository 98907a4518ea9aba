"""Saying the same with fewer conditions, where the search's single moves cannot get there."""

from collections.abc import Iterator, Sequence

import numpy as np

from wekaseco.learners.scorecard.cell_rules import is_joint, refined
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.search.cell_tests import EQUAL, NOT_EQUAL, Test, Tests, without

_MOST_INFLATION = 10  # the usual mark of collinearity


def simplify(draft: Draft, output: int, price: float) -> None:
    """A rule may lose a condition, have one turned around so that another rule can go, or ask merely whether a value
    is missing."""
    problem = draft.problem
    rules = draft.rules[output]
    variants = {
        rule: [one for one in _variants(problem, rule) if problem.allows(one)]
        for rule in rules
        if len(rule) > 1
    }
    if not variants:
        return
    pool = list(dict.fromkeys([*rules, *(one for own in variants.values() for one in own)]))
    places = {rule: place for place, rule in enumerate(pool)}
    selection = draft.selection(output, pool)
    choice = selection.fitted
    for rule, own in variants.items():
        if places[rule] in choice:
            choice = _simplest(selection, choice, places[rule], [places[one] for one in own], price)
    if choice != selection.fitted:
        draft.put(output, [pool[at] for at in choice], selection.coefficients(choice))


def drop_redundant(draft: Draft, output: int, price: float) -> None:
    """Once thresholds have met, a combination may say next to nothing that the other rules do not."""
    while len(rules := draft.rules[output]) > 1:
        selection = draft.selection(output, rules)
        are_joint = np.array([is_joint(rule) for rule in rules[1:]])
        is_redundant = are_joint & (selection.inflations(selection.fitted) > _MOST_INFLATION)
        worth = np.where(is_redundant, selection.worth_by_condition(selection.fitted), np.inf)
        if worth.min() >= price:
            return
        draft.drop(output, 1 + int(worth.argmin()))


def _simplest(
    selection: Selection, choice: list[int], rule: int, variants: Sequence[int], price: float
) -> list[int]:
    """The choice, or one with fewer conditions that has a variant in the rule's place."""
    others = [at for at in choice if at != rule]
    trials = [
        selection.without_weak([*others, variant], price) for variant in variants if variant not in others
    ]
    better = [
        trial
        for trial in trials
        if selection.conditions(trial) < selection.conditions(choice)
        and selection.profit(trial, price) > selection.profit(choice, price)
        and selection.is_readable(trial)
    ]
    return max(better, key=lambda trial: selection.profit(trial, price), default=choice)


def _variants(problem: Problem, rule: Tests) -> Iterator[Tests]:
    for test in rule:
        rest = without(rule, test)
        yield rest
        if test.is_cut:
            yield refined(rest, test.opposite(problem.tests_missing[test.column]))
            if problem.tests_missing[test.column]:
                presence = Test(
                    test.column, EQUAL if test.or_missing else NOT_EQUAL, (problem.missing_cell(test.column),)
                )
                yield refined(rest, presence)
        elif test.kind in (EQUAL, NOT_EQUAL) and test.column not in problem.marked:
            yield refined(rest, test._replace(kind=EQUAL if test.kind == NOT_EQUAL else NOT_EQUAL))
