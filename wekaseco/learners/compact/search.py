"""The compact learner's steps, in order."""

from collections.abc import Callable

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.heuristics.families import heuristic_named
from wekaseco.learners.compact import pool
from wekaseco.learners.compact.config import Settings
from wekaseco.learners.compact.decision_list import list_selection, positions, splitter
from wekaseco.learners.compact.decision_list.local_search import Refitter
from wekaseco.learners.compact.ensemble import ensemble_vote
from wekaseco.learners.compact.ensemble.bagging import Bagging
from wekaseco.learners.compact.ensemble.distillation import soft_targets, transfer_set
from wekaseco.learners.compact.postprocess import Polisher
from wekaseco.learners.compact.prices import condition_price, criterion_for, unordered_price
from wekaseco.learners.compact.rule_set import mean_selection
from wekaseco.learners.compact.sample import RARE, TARGET, Sample
from wekaseco.learners.compact.selection import Selection
from wekaseco.rules import Body
from wekaseco.search.columns import Columns
from wekaseco.search.finder import load_kernels
from wekaseco.search.room import SUPPORT_ROUNDING, UNLIMITED
from wekaseco.support.threads import thread_count


def warm_up(unordered: bool) -> None:
    load_kernels(heuristic_named("m-estimate"))
    for module in (pool, ensemble_vote, positions, splitter, *[mean_selection] * unordered):
        module.KERNELS.load()


def find_rules(table: Table, whole: Sample, settings: Settings, dearness: Floats | None) -> list[Body]:
    """`dearness` is by column, and multiplies the price of its conditions."""
    constants = settings.constants
    random = np.random.default_rng(settings.seed % 2**64)
    threads = thread_count(table.values.size)
    columns = Columns.of(table)
    real, sample, transfer = transfer_set(columns, whole, constants, random)

    bagging = Bagging(columns, whole, settings, table)
    bags = bagging.learn(real, random, threads)
    candidates = pool.Pool(transfer, sample.classes, sample.weights, settings.sets, dearness)
    voters = candidates.add(
        [(rule.tests, rule.label) for bag in bags for rule in bag.rules], with_prefixes=True
    )
    vote = ensemble_vote.vote(candidates, voters, bags, whole.priors, constants.vote_m, bagging.jury(real))
    targets = soft_targets(vote.shares, sample, settings)
    price = condition_price(vote, sample, columns, settings)

    room = settings.room._replace(size=UNLIMITED)
    scanner = splitter.Scanner(transfer, candidates.coder, settings)
    polisher = Polisher(transfer, scanner, settings, price)
    rule_list = list_selection.ListSelection(
        candidates, targets, price, room, threads, criterion_for(sample, price, constants)
    )
    refitter = Refitter(rule_list, scanner, transfer, settings)
    if settings.unordered:
        if len(real) >= constants.min_target_rows:  # on fewer rows, grown rules fit the synthetic ones
            rule_list.price *= constants.unordered_growing_price
            refitter.grow()
        price = unordered_price(vote, sample, columns, settings)
        shift = whole.population / whole.priors
        rule_set = mean_selection.MeanSelection(
            candidates,
            targets * shift[:, np.newaxis],
            price,
            room,
            threads,
            whole.population,
            constants.vote_m,
            whole.priors,
        )
        _choose_set(rule_set, sample, settings)
        rules = polisher.of_set(rule_set)
    else:
        _choose_list(rule_list, refitter, sample, settings)
        rules = polisher.of_list(rule_list)
    return list(map(polisher.body, rules))


def _eligible(selection: Selection, sample: Sample) -> Indexes:
    labels = selection.pool.labels
    _, p = selection.pool.real_weights
    is_supported = p >= sample.supports[labels] * (1 - SUPPORT_ROUNDING)
    return np.flatnonzero(is_supported & ((labels == TARGET) | (not sample.has_target)))


def _choose_set(selection: mean_selection.MeanSelection, sample: Sample, settings: Settings) -> None:
    def prune() -> None:
        for rule in selection.chosen.tolist():
            selection.replace(rule)

    def improve() -> None:
        selection.extend(_eligible(selection, sample))
        prune()

    improve()
    _shrink(selection, prune, improve, settings)


def _choose_list(
    selection: list_selection.ListSelection, refitter: Refitter, sample: Sample, settings: Settings
) -> None:
    def improve() -> None:
        refitter.grow()
        selection.extend(_eligible(selection, sample))
        refitter.refit()

    if sample.class_count == 2 and sample.population.min() < RARE:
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
    while selection.size > settings.room.size:
        selection.price *= settings.constants.heating
        prune()
    selection.room = settings.room
    while selection.price > price:
        selection.price = max(selection.price / 2, price)
        improve()
