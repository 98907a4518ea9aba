"""Cohen's RIPPER ("Fast Effective Rule Induction", 1995), rule for rule as Weka's JRip."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Table
from wekaseco.heuristics.choice import HeuristicLike, as_heuristic
from wekaseco.heuristics.families import GAIN, Heuristic
from wekaseco.learners.controls import Controlled
from wekaseco.learners.ripper import coverage, description_length, pruning_split, random_start
from wekaseco.learners.ripper.constants import EPSILON
from wekaseco.learners.ripper.grower import Grower
from wekaseco.learners.ripper.irep import Builder
from wekaseco.learners.ripper.optimisation import optimise
from wekaseco.learners.ripper.options import RipperOptions
from wekaseco.learners.settings import heuristic_option
from wekaseco.rules import Body, tightest
from wekaseco.search.columns import Rows
from wekaseco.search.finder import RuleFinder, Settings, load_kernels


@dataclass(frozen=True, kw_only=True)
class Ripper(RipperOptions, Controlled):
    heuristic: HeuristicLike | None = heuristic_option(None, " Default: RIPPER's gain.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "heuristic", self.growing_heuristic)

    @property
    def growing_heuristic(self) -> Heuristic:
        return GAIN if self.heuristic is None or self.heuristic == "gain" else as_heuristic(self.heuristic)

    def warm_up(self) -> None:
        super().warm_up()
        load_kernels(self.growing_heuristic)
        for module in (coverage, pruning_split, description_length):
            module.KERNELS.load()

    def fingerprint(self) -> str:
        return self.growing_heuristic.fingerprint()

    def find_rules(self, table: Table) -> list[Body]:
        if len(table.header.classes) == 1:
            return []
        run = _Run(self, table)
        rows = run.labelled
        weights = run.class_weights[run.class_order].tolist()
        bodies = []
        for place, target in enumerate(run.class_order[:-1]):
            weight_left = table.weights.take(rows) @ (run.class_codes.take(rows) == target)
            if weights[place] >= EPSILON and weight_left > 0:
                found, rows = run.learn_class(rows, target, weights[place] / sum(weights[place:]))
                bodies += found
        return bodies

    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        weights = table.class_weights()
        if np.count_nonzero(weights) == 1:
            return [[] for _ in targets]
        run = _Run(self, table)
        by_class = []
        for target in targets:
            run.reseed()
            found, _ = run.learn_class(run.labelled, target, weights[target] / sum(weights[run.class_order]))
            by_class.append([body for body in found if body])
        return by_class


class _Run:
    """What the classes of one fit share."""

    def __init__(self, options: Ripper, table: Table) -> None:
        options.check_rows(table)
        self.options = options
        classes = table.class_target
        self.class_codes = classes.codes
        self.class_weights = classes.sums
        self.labelled = np.flatnonzero(self.class_codes >= 0).astype(np.int32)
        growing_share = 1 if options.no_pruning else 1 - 1 / options.folds
        settings = Settings(
            seed=None,
            observed_thresholds=True,
            min_positives=growing_share * (options.min_support or 0),
            max_conditions=options.max_conditions,
            tolerated_error=EPSILON,
            min_winning_positives=options.min_weight - EPSILON,
        )
        self.finder = RuleFinder.on(table, options.growing_heuristic, settings)
        self.coverage = coverage.Coverage(self.finder.columns.cells, self.finder.weights)
        self.conditions = description_length.possible_conditions(
            table, self.finder.columns.cells, self.class_codes >= 0
        )
        self.random, self.class_order = random_start.begin(
            table, self.labelled, self.class_weights, options.seed
        )
        self.reseed()

    def reseed(self) -> None:
        self.splitter = pruning_split.Splitter(
            self.class_codes, self.class_order, self.options.folds, self.random
        )

    def learn_class(self, rows: Rows, target: int, share: float) -> tuple[list[Body], Rows]:
        """The class's rules, and the rows that they leave, in the order that the next class starts from.

        `share` is the class's, and so that of the errors which are expected to be false positives.
        """
        options = self.options
        checks_errors = not options.no_error_check
        self.finder.aim(target)
        self.coverage.aim(rows, self.class_codes == target)
        lengths = description_length.DescriptionLength(
            self.coverage.task, share, self.conditions, checks_errors
        )
        splitter = None if options.no_pruning else self.splitter
        grower = Grower(rows, self.finder, self.coverage, lengths, splitter, checks_errors)
        builder = Builder(grower, [], rows)
        builder.build()
        rules = builder.rules
        left = builder.left if rules else rows
        for _ in range(0 if options.no_pruning else options.optimizations):
            rules = optimise(grower, self.splitter, rules)
            left = self.coverage.rows_left(rules, rows)
        return [tightest(self.finder.body(rule.steps)) for rule in rules], left
