"""The compact learner's steps, in order."""

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.heuristics.families import heuristic_named
from wekaseco.learners.compact import averaging, listing, pool, voting, wording
from wekaseco.learners.compact.bagging import Bagging
from wekaseco.learners.compact.distillation import soft_targets, transfer_set
from wekaseco.learners.compact.pricing import condition_price
from wekaseco.learners.compact.refitting import Refitter
from wekaseco.learners.compact.selecting import Selection
from wekaseco.learners.compact.settings import Settings
from wekaseco.rules import Body
from wekaseco.search import coverage
from wekaseco.search.columns import Columns
from wekaseco.search.finder import load_kernels
from wekaseco.search.threads import thread_count

# The two classes that are learned when there is a target.
_OTHERS, _TARGET = range(2)


def warm_up() -> None:
    load_kernels(heuristic_named("accuracy"))
    for module in (coverage, pool, voting, listing, averaging):
        module.KERNELS.load()


def find_rules(table: Table, settings: Settings) -> list[Body]:
    """Every row of the table has a class and some weight."""
    constants = settings.constants
    random = np.random.default_rng(settings.seed % 2**64)
    classes = _classes(table, settings.target)
    priors = np.bincount(classes, table.weights) / table.weights.sum()
    if np.count_nonzero(priors) < 2 or len(table.attributes) < 2:
        return []
    threads = thread_count(table.values.size)
    columns = Columns.of(table)
    real, transfer = transfer_set(columns, classes, len(priors), constants, random)

    bags = Bagging(columns, classes, table.weights, settings).learn(real, random, threads)
    bagged = [(tuple(step[:2] for step in rule.steps), label) for bag in bags for rule, label in bag.rules]
    if not bagged:
        return []
    candidates = pool.Pool(transfer.cells, classes[real], table.weights[real], settings.sets)
    voters = candidates.add(bagged, with_prefixes=True)

    vote = voting.vote(candidates, voters, bags, priors, constants.vote_m)
    targets = soft_targets(vote.shares, classes[real], table.weights[real], settings)
    price = condition_price(vote, table.weights[real].sum(), len(priors), settings)

    shared = (candidates, targets, price, settings.max_rules, threads)
    if settings.unordered:
        chosen = _choose_set(averaging.MeanSelection(*shared, priors, constants.vote_m), settings)
    else:
        default = None if settings.target is None else _OTHERS
        chosen = _choose_list(listing.ListSelection(*shared, default, constants.purity), transfer, settings)
    return [
        wording.body(candidates.tests(rule), columns, settings.sets, settings.negations) for rule in chosen
    ]


def _classes(table: Table, target: int | None) -> Indexes:
    """Each row's, numbered without the classes that no row has."""
    if target is not None:
        return np.where(table.class_codes == target, _TARGET, _OTHERS)
    numbers = np.cumsum(table.class_weights() > 0) - 1
    return numbers[table.class_codes]


def _eligible(selection: Selection, settings: Settings) -> Indexes:
    """Without the candidates that could not pay even if they were the only rule to get their rows right."""
    candidates = selection.pool
    heaviest_first = np.sort(selection.targets.sum(axis=0))[::-1]
    max_weight = np.cumsum(np.r_[0, heaviest_first])[candidates.row_counts]
    max_gain = 2 * max_weight  # a row's squared error is at most 2
    is_eligible = max_gain > selection.price * candidates.sizes
    if settings.target is not None:
        is_eligible &= candidates.labels == _TARGET
    return np.flatnonzero(is_eligible)


def _choose_set(selection: averaging.MeanSelection, settings: Settings) -> list[int]:
    """The rarest class's rules come first."""
    selection.extend(_eligible(selection, settings))
    no_proposals = np.empty(0, dtype=np.intp)
    for rule in selection.chosen:
        selection.replace(rule, no_proposals)
    return sorted(selection.chosen, key=lambda rule: selection.priors[selection.pool.labels[rule]])


def _choose_list(selection: listing.ListSelection, columns: Columns, settings: Settings) -> list[int]:
    refitter = Refitter(selection, columns, settings)
    selection.extend(_eligible(selection, settings))
    for _ in range(settings.constants.refits):
        before = selection.chosen
        refitter.refit()
        if selection.chosen == before:
            break
        selection.extend(_eligible(selection, settings))
    return selection.chosen
