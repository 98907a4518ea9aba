"""The compact learner's steps, in order."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from wekaseco.data import Floats, Indexes, Table
from wekaseco.heuristics.families import heuristic_named
from wekaseco.learners.compact import averaging, listing, pool, teaching, wording
from wekaseco.learners.compact.bagging import Bag, learn_bags
from wekaseco.learners.compact.constants import Constants
from wekaseco.learners.compact.pool import END, LABEL, SIZE, START, Pool
from wekaseco.learners.compact.refitting import unions, variants
from wekaseco.learners.compact.selecting import Selection
from wekaseco.rules import Body
from wekaseco.search.columns import Columns
from wekaseco.search.finder import RuleFinder, Style, load_kernels
from wekaseco.search.threads import thread_count


@dataclass(frozen=True, kw_only=True)
class Wishes:
    seed: int
    unordered: bool
    negations: bool
    sets: bool
    penalty: float
    most_rules: float  # besides the default
    most_conditions: int | None
    least_support: float
    target: int | None
    constants: Constants


def warm_up() -> None:
    load_kernels(heuristic_named("accuracy"))
    for module in (pool, teaching, listing, averaging):
        module.KERNELS.load()


def find_rules(table: Table, wishes: Wishes) -> list[Body]:
    """Every row of the table has a class and some weight."""
    k, random = wishes.constants, np.random.default_rng(wishes.seed % 2**64)
    if wishes.target is None:
        classes = (np.cumsum(table.class_weights() > 0) - 1)[table.class_codes]
    else:
        classes = (table.class_codes == wishes.target).astype(np.intp)
    priors = np.bincount(classes, table.weights) / table.weights.sum()
    if np.count_nonzero(priors) < 2 or len(table.attributes) < 2:
        return []
    threads = thread_count(table.values.size)
    columns = Columns(table)

    most = min(k.most_lesson_rows, k.most_lesson_cells // max(len(priors), columns.width))
    real = (
        np.arange(len(table))
        if len(table) <= most
        else np.sort(random.choice(len(table), most, replace=False))
    )
    invented = max(0, min(k.lesson_rows, most) - len(real))
    cells = teaching.with_mixtures(columns.by_column[:, real], classes[real], invented, k.mixing, random)
    lesson_columns = columns.with_cells(cells)
    candidates = Pool(lesson_columns, classes[real], table.weights[real], wishes.sets)

    bags = _bags(columns, classes, table.weights, real, wishes, random, threads)
    bagged = [(tuple(step[:2] for step in rule.steps), label) for bag in bags for rule, label in bag.rules]
    if not bagged:
        return []
    verdict = teaching.vote(candidates, candidates.add(bagged, with_prefixes=True), bags, priors, k.vote_m)
    price = _price(verdict, table.weights[real].sum(), len(priors), wishes)
    truth, sharpness = (k.unordered_truth, 1) if wishes.unordered else (k.truth, k.sharpness)
    lesson = _lesson(verdict.shares**sharpness, classes[real], table.weights[real], truth)

    selection: Selection
    if wishes.unordered:
        selection = averaging.MeanSelection(
            candidates, lesson, price, wishes.most_rules, threads, priors, k.vote_m
        )
        _build_set(selection, wishes)
    else:
        default = None if wishes.target is None else 0
        selection = listing.ListSelection(
            candidates, lesson, price, wishes.most_rules, threads, default, k.purity
        )
        _build_list(selection, lesson_columns, wishes)
    return [
        wording.body(candidates.tests(rule), columns, wishes.sets, wishes.negations)
        for rule in selection.chosen
    ]


def _bags(
    columns: Columns,
    classes: Indexes,
    weights: Floats,
    watched: Indexes,
    wishes: Wishes,
    random: np.random.Generator,
    threads: int,
) -> list[Bag]:
    k, class_count = wishes.constants, int(classes.max()) + 1
    share = min(k.bag_share, k.largest_bag / len(weights))
    count = round(
        min(max(k.bagged_rows / (share * len(weights)), k.fewest_bags, k.least_passes / share), k.bags)
    )
    # Unless m and the support grow with the table, noise is learned rule by tiny rule.
    per_class = share * weights.sum() / class_count
    heuristic = heuristic_named(f"m-estimate:{min(max(k.search_m, per_class / 50), 1e100)}")
    style = Style(
        seed=wishes.seed,
        negates=wishes.negations,
        attribute_share=k.attribute_share,
        least_p=max(share * wishes.least_support, per_class / 500),
        most_conditions=min(wishes.most_conditions or k.longest_rule, k.longest_rule),
    )
    new_finder = partial(RuleFinder, columns, classes, weights, heuristic, style)
    seeds = random.integers(2**63, size=count).tolist()
    return learn_bags(new_finder, weights, range(class_count), seeds, share, watched, threads)


def _price(verdict: teaching.Verdict, weight: float, classes: int, wishes: Wishes) -> float:
    """What a condition must gain. That rises with the bags' errors on unseen rows, as gains by chance do; and
    steeply where the bags do no better there than luck might."""
    k = wishes.constants
    by_errors = min(k.price * math.sqrt(verdict.errors), k.price_cap * math.log1p(verdict.errors))
    price = k.least_price + by_errors / (classes - 1) ** 0.25
    doubt = (k.doubt * math.log(max(weight / 4, 1)) / max(verdict.evidence, 0.01)) ** 8
    return (
        wishes.penalty
        * price
        * (k.unordered_price + k.unordered_doubt * doubt if wishes.unordered else 1 + doubt)
    )


def _lesson(shares: Floats, classes: Indexes, weights: Floats, truth: float) -> Floats:
    """The vote on all rows and the real labels, together as heavy as the real rows. An invented row weighs as the
    one that it was copied from."""
    spread = np.resize(weights, shares.shape[1])
    lesson = shares * (spread / shares.sum(axis=0) * ((1 - truth) * weights.sum() / spread.sum()))
    lesson[classes, np.arange(len(classes))] += truth * weights
    return lesson


def _eligible(selection: Selection, wishes: Wishes) -> Indexes:
    """Without the candidates that could not pay even if they were the only rule to get their rows right."""
    records = selection.pool.records
    most_weight = np.cumsum(np.r_[0, np.sort(selection.lesson.sum(axis=0))[::-1]])[
        records[:, END] - records[:, START]
    ]
    eligible = 2 * most_weight > selection.penalty * records[:, SIZE]
    return np.flatnonzero(eligible & (records[:, LABEL] == 1 if wishes.target is not None else True))


def _build_set(selection: averaging.MeanSelection, wishes: Wishes) -> None:
    selection.extend(_eligible(selection, wishes))
    for rule in selection.chosen:
        selection.replace(rule, np.empty(0, dtype=np.intp))
    selection.chosen.sort(key=lambda rule: selection.priors[selection.pool.records[rule, LABEL]])


def _build_list(selection: listing.ListSelection, columns: Columns, wishes: Wishes) -> None:
    candidates, longest = selection.pool, wishes.most_conditions or math.inf
    style = Style(seed=None, negates=wishes.negations, most_conditions=1)
    finder = RuleFinder(
        columns,
        np.zeros(columns.rows, dtype=np.intp),
        np.ones(columns.rows),
        heuristic_named("accuracy"),
        style,
    )
    selection.extend(_eligible(selection, wishes))
    for _ in range(wishes.constants.refits):
        before = selection.chosen
        for rule in before:
            tests, label = wording.merged(candidates.tests(rule), columns), candidates.records[rule, LABEL]
            found = variants(finder, tests, selection.stakes(rule), wishes.sets, longest)
            proposals = candidates.add([(variant, label) for variant in found], with_prefixes=False)
            selection.replace(rule, proposals[candidates.records[proposals, SIZE] <= longest])
        if wishes.sets:
            _unite_siblings(selection, columns, longest)
        if selection.chosen == before:
            return
        selection.extend(_eligible(selection, wishes))


def _unite_siblings(selection: listing.ListSelection, columns: Columns, longest: float) -> None:
    """Make one rule of those that differ only in an attribute's labels, where that pays."""
    candidates, rules = selection.pool, selection.chosen
    described = {rule: (candidates.tests(rule), int(candidates.records[rule, LABEL])) for rule in rules}
    for siblings, tests in unions(described, columns):
        kept = selection.chosen
        if set(siblings) <= set(kept):
            (united,) = candidates.add([(tests, described[siblings[0]][1])], with_prefixes=False).tolist()
            changed = [
                united if rule == siblings[0] else rule
                for rule in kept
                if rule not in (*siblings[1:], united)
            ]
            if candidates.records[united, SIZE] > longest or selection.total(kept) <= selection.total(
                changed
            ):
                selection.adopt(kept)
