"""Cohen's RIPPER ("Fast Effective Rule Induction", 1995), rule for rule as Weka's JRip."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Table
from wekaseco.heuristics.choice import HeuristicLike, as_heuristic
from wekaseco.heuristics.families import GAIN
from wekaseco.learners.controls import Controlled
from wekaseco.learners.ripper import EPSILON, description_length, seeding, splitting
from wekaseco.learners.ripper.building import Builder, Task
from wekaseco.learners.ripper.growing import growing_style
from wekaseco.learners.ripper.optimising import optimise
from wekaseco.learners.ripper.options import RipperOptions
from wekaseco.rules import Body, tightest
from wekaseco.search.finder import Rows, RuleFinder, load_kernels


@dataclass(frozen=True, kw_only=True)
class Ripper(RipperOptions, Controlled):
    heuristic: HeuristicLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(
            self, "heuristic", GAIN if self.heuristic in (None, "gain") else as_heuristic(self.heuristic)
        )

    def warm_up(self) -> None:
        super().warm_up()
        load_kernels(as_heuristic(self.heuristic or GAIN))
        splitting.KERNELS.load()
        description_length.KERNELS.load()

    def find_rules(self, table: Table) -> list[Body]:
        if len(table.header.classes) == 1:
            return []
        run = _Run(self, table)
        rows, bodies = run.labelled, []
        weights = table.class_weights()[run.class_order].tolist()
        for place, target in enumerate(run.class_order[:-1]):
            if weights[place] >= EPSILON and table.weights[rows] @ (table.class_codes[rows] == target) > 0:
                found, rows = run.learn_class(rows, target, weights[place] / sum(weights[place:]))
                bodies += found
        return bodies

    def find_class_rules(self, table: Table, targets: Sequence[int]) -> list[list[Body]]:
        weights = table.class_weights()
        if np.count_nonzero(weights) == 1:
            return [[] for _ in targets]
        run, by_class = _Run(self, table), []
        for target in targets:
            run.reseed()
            found, _ = run.learn_class(run.labelled, target, weights[target] / sum(weights[run.class_order]))
            by_class.append([body for body in found if body])
        return by_class


class _Run:
    """What the classes of one fit share."""

    def __init__(self, options: Ripper, table: Table) -> None:
        options.check_rows(table)
        self.options, self.table = options, table
        self.labelled = np.flatnonzero(table.class_codes >= 0).astype(np.int32)
        growing_share = 1 if options.no_pruning else 1 - 1 / options.folds
        style = growing_style(
            options.min_weight, growing_share * (options.min_support or 0), options.max_conditions
        )
        self.finder = RuleFinder.on(table, as_heuristic(options.heuristic or GAIN), style)
        self.conditions = description_length.possible_conditions(table, self.finder.columns)
        self.random, self.class_order = seeding.begin(table, options.seed)
        self.reseed()

    def reseed(self) -> None:
        self.splitter = splitting.Splitter(self.table, self.class_order, self.options.folds, self.random)

    def learn_class(self, rows: Rows, target: int, share: float) -> tuple[list[Body], Rows]:
        """The class's rules, and the rows that they leave, in the order that the next class starts from."""
        options, finder, checks_errors = self.options, self.finder, not self.options.no_error_check
        finder.aim(target)
        positive = self.table.class_codes == target
        ledger = description_length.Ledger(
            finder.weights, positive, rows, share, self.conditions, checks_errors
        )
        task = Task(rows, finder, ledger, None if options.no_pruning else self.splitter, checks_errors)
        builder = Builder(task, [], rows)
        builder.build()
        rules, left = builder.rules, builder.left if builder.rules else rows
        for _ in range(0 if options.no_pruning else options.optimizations):
            rules = optimise(task, self.splitter, rules)
            left = task.uncovered(rows, rules)
        return [tightest(finder.body(rule.steps)) for rule in rules], left
