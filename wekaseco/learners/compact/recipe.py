"""The compact learner's steps, in order."""

from collections.abc import Callable

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.heuristics.families import heuristic_named
from wekaseco.learners.compact import averaging, listing, pool, positions, scanning, voting
from wekaseco.learners.compact.bagging import Bagging
from wekaseco.learners.compact.distillation import soft_targets, transfer_set
from wekaseco.learners.compact.polishing import Polisher
from wekaseco.learners.compact.pricing import condition_price, criterion_for, unordered_price
from wekaseco.learners.compact.refitting import Refitter
from wekaseco.learners.compact.selecting import Room, Selection
from wekaseco.learners.compact.settings import Settings
from wekaseco.learners.compact.task import RARE, TARGET, Task
from wekaseco.learners.compact.wording import Wording
from wekaseco.learners.controls import SUPPORT_ROUNDING
from wekaseco.rules import Body
from wekaseco.search.columns import Columns
from wekaseco.search.finder import load_kernels
from wekaseco.search.threads import thread_count


def warm_up(unordered: bool) -> None:
    load_kernels(heuristic_named("m-estimate"))
    for module in (pool, voting, positions, scanning, *[averaging] * unordered):
        module.KERNELS.load()


def find_rules(table: Table, task: Task, settings: Settings) -> list[Body]:
    constants = settings.constants
    random = np.random.default_rng(settings.seed % 2**64)
    threads = thread_count(table.values.size)
    columns = Columns.of(table)
    real, sample, transfer = transfer_set(columns, task, constants, random)

    bags = Bagging(columns, task, settings).learn(real, random, threads)
    candidates = pool.Pool(transfer, sample.classes, sample.weights, settings.sets)
    voters = candidates.add(
        [(rule.tests, rule.label) for bag in bags for rule in bag.rules], with_prefixes=True
    )
    vote = voting.vote(candidates, voters, bags, task.priors, constants.vote_m)
    targets = soft_targets(vote.shares, sample, settings)
    price = condition_price(vote, sample, columns, settings)

    room = Room(np.inf, settings.max_rules, settings.max_conditions)
    scanner = scanning.Scanner(transfer, candidates.coder, settings)
    polisher = Polisher(transfer, scanner, settings, price)
    rule_list = listing.ListSelection(
        candidates, targets, price, room, threads, criterion_for(sample, price, constants)
    )
    refitter = Refitter(rule_list, scanner, transfer, settings)
    if settings.unordered:
        if len(real) >= constants.min_target_rows:  # on fewer rows, grown rules fit the synthetic ones
            rule_list.price *= constants.unordered_growing_price
            refitter.grow()
        price = unordered_price(vote, sample, columns, settings)
        rule_set = averaging.MeanSelection(
            candidates, targets, price, room, threads, task.priors, constants.vote_m
        )
        _choose_set(rule_set, sample, settings)
        rules = polisher.of_set(rule_set)
    else:
        _choose_list(rule_list, refitter, sample, settings)
        rules = polisher.of_list(rule_list)
    return list(map(Wording(columns, settings, polisher.thresholds).body, rules))


def _eligible(selection: Selection, task: Task) -> Indexes:
    labels = selection.pool.labels
    _, p = selection.pool.real_weights
    is_supported = p >= task.supports[labels] * (1 - SUPPORT_ROUNDING)
    return np.flatnonzero(is_supported & ((labels == TARGET) | (not task.has_target)))


def _choose_set(selection: averaging.MeanSelection, task: Task, settings: Settings) -> None:
    def prune() -> None:
        for rule in selection.chosen.tolist():
            selection.replace(rule)

    def improve() -> None:
        selection.extend(_eligible(selection, task))
        prune()

    improve()
    _shrink(selection, prune, improve, settings)


def _choose_list(
    selection: listing.ListSelection, refitter: Refitter, task: Task, settings: Settings
) -> None:
    def improve() -> None:
        refitter.grow()
        selection.extend(_eligible(selection, task))
        refitter.refit()

    if task.class_count == 2 and task.priors.min() < RARE:
        # Else one broad rule for the common class comes first, and hides the tiers behind it.
        with selection.without_exceptions():
            improve()
    for _ in range(settings.constants.rounds):
        before = selection.chosen
        improve()
        if np.array_equal(selection.chosen, before):
            break
    _shrink(selection, refitter.refit, improve, settings)


def _shrink(
    selection: Selection, prune: Callable[[], None], improve: Callable[[], None], settings: Settings
) -> None:
    """Raise the price until the rules fit the size limit, and lower it again to fill what room is left."""
    price = selection.price
    while selection.size > settings.max_size:
        selection.price *= settings.constants.heating
        prune()
    selection.room = selection.room._replace(size=settings.max_size)
    while selection.price > price:
        selection.price = max(selection.price / 2, price)
        improve()
