"""Many rule sets, each learned on a random part of the rows."""

import math
import threading
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.times import moments_of
from wekaseco.heuristics.families import MAX_PARAMETER, heuristic_named
from wekaseco.learners.compact.config import Settings
from wekaseco.learners.compact.sample import Sample
from wekaseco.search import cell_tests, finder, steps
from wekaseco.search.cell_tests import Test, Tests
from wekaseco.search.columns import Columns
from wekaseco.search.covering import cover
from wekaseco.search.finder import RuleFinder
from wekaseco.search.found_rules import Found
from wekaseco.support.threads import in_threads

_MAX_COPIES = 2**40  # of one row, which a binomial draw can still take
_LOTS_PER_BAG = 2**32  # a bag's rules draw lots by numbers of their own, whichever thread learns them
_EARLIEST_CUT = 0.5  # in time, as a share of the rows; each bag learns up to a later one
_KINDS = {
    steps.EQUAL: cell_tests.EQUAL,
    steps.NOT_EQUAL: cell_tests.NOT_EQUAL,
    steps.AT_LEAST: cell_tests.AT_LEAST,
    steps.AT_MOST: cell_tests.BELOW,
}


class BaggedRule(NamedTuple):
    """p and n are those in its bag."""

    tests: Tests
    label: int
    p: float
    n: float


class Bag(NamedTuple):
    """Rules, and which of the judging rows are out of this bag, wholly or in part."""

    rules: list[BaggedRule]
    is_out_of_bag: Mask


class Jury(NamedTuple):
    """By judging row: whether any bag may be judged by it, and its group."""

    may_judge: Mask
    groups: Indexes | None


class Bagging:
    """A bag holds a share of the weight. A row heavier than 1 stands for several, and is thinned as they are. Under
    relative weights it is one row, which must not judge a bag that has seen it. Nor may a row of the same group, and
    where rows have times, only those that are later than the whole bag."""

    def __init__(self, columns: Columns, sample: Sample, settings: Settings, table: Table) -> None:
        constants = settings.constants
        weights = sample.weights
        self._columns = columns
        self._classes = sample.classes
        self._priors = sample.priors.tolist()
        self._weights = weights
        self._tries = constants.tries
        self._least_deviance = constants.least_deviance
        most_copies = _MAX_COPIES if sample.are_counts else 1
        self._copies = np.clip(np.ceil(weights), 1, most_copies).astype(np.int64)
        self._has_copies = (self._copies > 1).any()
        self._share = min(constants.bag_share, constants.max_bag_rows / len(weights))
        wanted = max(
            constants.min_bags + constants.bagged_rows / (self._share * len(weights)),
            constants.min_passes / self._share,
        )
        affordable = constants.max_searched_rows / (self._share * len(weights) * sample.class_count)
        self._count = round(min(wanted, max(affordable, 2), constants.max_bags))
        self._groups = groups_of(table)
        self._times = _time_ranks(table)
        self._cuts = np.linspace(_EARLIEST_CUT, 1, self._count, endpoint=False)

        class_weights = self._share * weights.sum() * sample.priors
        self._supports = (class_weights / constants.rows_per_support).tolist()
        m = min(max(constants.search_m, class_weights.mean() / constants.rows_per_m), MAX_PARAMETER)
        self._heuristic = heuristic_named(f"m-estimate:{m}")
        self._search_settings = finder.Settings(
            seed=settings.seed,
            negations=settings.negations,
            missing_tests=True,
            attribute_share=constants.attribute_share,
            max_conditions=settings.longest,
        )
        self._test_of = cache(partial(_test_of, columns))
        self._of_thread = threading.local()
        self._has_ended = threading.Event()

    def jury(self, rows: Indexes) -> Jury:
        may_judge = (
            np.ones(len(rows), dtype=bool) if self._times is None else self._times[rows] >= _EARLIEST_CUT
        )
        return Jury(may_judge, None if self._groups is None else self._groups[rows])

    def learn(self, judging_rows: Indexes, random: np.random.Generator, threads: int) -> list[Bag]:
        seeds = random.integers(2**63, size=self._count).tolist()

        def learn_bag(number: int) -> Bag:
            kept, is_out = self._parted(np.random.default_rng(seeds[number]), self._cuts[number])
            return Bag(self._rules(kept, number), is_out[judging_rows])

        try:
            return in_threads(learn_bag, range(self._count), threads)
        finally:
            self._has_ended.set()  # after Ctrl-C, the other threads must end too

    def _parted(self, random: np.random.Generator, cut: float) -> tuple[np.ndarray, Mask]:
        """The share of each row that is in a bag, and which rows judge it."""
        if self._times is None:
            kept = self._draw(random, self._share)
            return kept, kept < 1
        is_later = self._times >= cut
        if self._groups is None:
            return self._draw(random, min(self._share / cut, 1)) * ~is_later, is_later
        kept = self._draw(random, self._share) * ~is_later
        return kept, is_later & ~np.isin(self._groups, self._groups[kept > 0])

    def _draw(self, random: np.random.Generator, share: float) -> np.ndarray:
        if self._groups is not None:
            return (random.random(self._groups.max() + 1) < share)[self._groups]
        if self._has_copies:
            return random.binomial(self._copies, share) / self._copies
        return random.random(len(self._weights)) < share

    def _rules(self, kept: np.ndarray, number: int) -> list[BaggedRule]:
        rows = np.flatnonzero(kept).astype(np.int32)
        rule_finder = self._finder()
        rule_finder.reset(self._weights * kept, first_rule=number * _LOTS_PER_BAG)
        rules = []
        for label, prior in enumerate(self._priors):
            rule_finder.aim(label)
            rule_finder.require(self._supports[label])
            rule_finder.start(rows)
            for rule in cover(rule_finder, partial(self._accepts, prior), self._tries):
                rules.append(BaggedRule(tuple(map(self._test_of, rule.steps)), label, rule.p, rule.n))
        return rules

    def _finder(self) -> RuleFinder:
        if not hasattr(self._of_thread, "finder"):
            self._of_thread.finder = RuleFinder(
                self._columns, self._classes, self._weights, self._heuristic, self._search_settings
            )
        return self._of_thread.finder

    def _accepts(self, prior: float, rule: Found) -> bool:
        """A rule that is mostly right, or that has clearly more of its class than the prior says."""
        if not rule.steps or self._has_ended.is_set():
            return False
        return rule.p > rule.n or _deviance_saved(rule.p, rule.n, prior) > self._least_deviance * len(
            rule.steps
        )


def _time_ranks(table: Table) -> Floats | None:
    """The share of the rows that are earlier than each, or None if too few are to judge by. A row without a time
    counts as the earliest."""
    if (time := table.column_in("time")) is None:
        return None
    moments = np.nan_to_num(moments_of(time, table.source), nan=-np.inf)
    ranks = np.searchsorted(np.sort(moments), moments) / len(moments)
    return ranks if ranks.max() >= _EARLIEST_CUT else None


def _deviance_saved(p: float, n: float, prior: float) -> float:
    rate = p / (p + n)
    if rate <= prior:
        return 0.0
    return 2 * (p * math.log(rate / prior) + n * math.log((1 - rate) / (1 - prior)))


def _test_of(columns: Columns, step: steps.Step) -> Test:
    """A cut lies midway between the cells that the bag has on either side."""
    is_cut = step.test in (steps.AT_LEAST, steps.AT_MOST)
    cell = (step.cell + step.neighbour + 1) // 2 if is_cut else step.cell
    return Test(columns.owner(step.cell), _KINDS[step.test], (cell,))
