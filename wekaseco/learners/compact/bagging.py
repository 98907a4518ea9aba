"""Many rule sets, each learned on a random part of the rows."""

import threading
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.heuristics.families import MAX_PARAMETER, heuristic_named
from wekaseco.learners.compact.settings import Settings
from wekaseco.search import finder
from wekaseco.search.columns import Columns
from wekaseco.search.covering import cover
from wekaseco.search.finder import Found, RuleFinder
from wekaseco.search.threads import in_threads

_MAX_COPIES = 2**40  # of one row, which a binomial draw can still take
_LOTS_PER_BAG = 2**32  # a bag's rules draw lots by numbers of their own, whichever thread learns them


class Bag(NamedTuple):
    """Rules with their classes, and which of the judging rows are out of this bag, wholly or in part."""

    rules: list[tuple[Found, int]]
    is_out_of_bag: Mask


class Bagging:
    """A bag holds a share of the weight. A row heavier than 1 stands for several, and is thinned as they are."""

    def __init__(self, columns: Columns, classes: Indexes, weights: Floats, settings: Settings) -> None:
        constants = settings.constants
        self._columns = columns
        self._classes = classes
        self._class_count = int(classes.max()) + 1
        self._weights = weights
        self._copies = np.clip(np.ceil(weights), 1, _MAX_COPIES).astype(np.int64)
        self._has_copies = (self._copies > 1).any()
        self._share = min(constants.bag_share, constants.max_bag_rows / len(weights))
        wanted = max(
            constants.bagged_rows / (self._share * len(weights)),
            constants.min_bags,
            constants.min_passes / self._share,
        )
        self._count = round(min(wanted, constants.max_bags))

        class_weight = self._share * weights.sum() / self._class_count
        m = min(max(constants.search_m, class_weight / constants.rows_per_m), MAX_PARAMETER)
        self._heuristic = heuristic_named(f"m-estimate:{m}")
        self._search_settings = finder.Settings(
            seed=settings.seed,
            negations=settings.negations,
            attribute_share=constants.attribute_share,
            min_positives=max(self._share * settings.min_support, class_weight / constants.rows_per_support),
            max_conditions=min(settings.max_conditions or constants.max_conditions, constants.max_conditions),
        )
        self._of_thread = threading.local()
        self._has_ended = threading.Event()

    def learn(self, judging_rows: Indexes, random: np.random.Generator, threads: int) -> list[Bag]:
        seeds = random.integers(2**63, size=self._count).tolist()

        def learn_bag(number: int) -> Bag:
            kept = self._draw(np.random.default_rng(seeds[number]))
            return Bag(self._rules(kept, number), kept[judging_rows] < 1)

        try:
            return in_threads(learn_bag, range(self._count), threads)
        finally:
            self._has_ended.set()  # after Ctrl-C, the other threads must end too

    def _draw(self, random: np.random.Generator) -> np.ndarray:
        """The share of each row that is in a bag."""
        if self._has_copies:
            return random.binomial(self._copies, self._share) / self._copies
        return random.random(len(self._weights)) < self._share

    def _rules(self, kept: np.ndarray, number: int) -> list[tuple[Found, int]]:
        rows = np.flatnonzero(kept).astype(np.int32)
        rule_finder = self._finder()
        rule_finder.reset(self._weights * kept, first_rule=number * _LOTS_PER_BAG)
        rules = []
        for target in range(self._class_count):
            rule_finder.aim(target)
            rule_finder.start(rows)
            rules += [(rule, target) for rule in cover(rule_finder, self._accepts)]
        return rules

    def _finder(self) -> RuleFinder:
        if not hasattr(self._of_thread, "finder"):
            self._of_thread.finder = RuleFinder(
                self._columns, self._classes, self._weights, self._heuristic, self._search_settings
            )
        return self._of_thread.finder

    def _accepts(self, rule: Found) -> bool:
        return rule.p > rule.n and bool(rule.steps) and not self._has_ended.is_set()
