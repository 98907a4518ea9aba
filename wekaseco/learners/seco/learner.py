"""The separate-and-conquer learner of Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning
Heuristics" (2010)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wekaseco.data import Table
from wekaseco.heuristics.choice import HeuristicLike, as_heuristic
from wekaseco.learners.base import learnable_rows, rarest_first
from wekaseco.learners.controls import Controlled
from wekaseco.learners.seco.covering import Covering
from wekaseco.learners.seco.parts import OwnCovering, Parts, postprocessed
from wekaseco.rules import Body
from wekaseco.search.finder import RuleFinder, Settings, load_kernels
from wekaseco.support.options import check_range

# It is told each class and rule as the rule is accepted.
Watcher = Callable[[int, Body], object]

_MAX_BEAM_WIDTH = 1_000_000  # enough for an exhaustive search of a small table
_MAX_HOLDOUT = 0.9


@dataclass(frozen=True, kw_only=True)
class SeCo(Parts, Controlled):
    heuristic: HeuristicLike = "m-estimate"
    beam_width: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the beam width (-B)", self.beam_width, 1, _MAX_BEAM_WIDTH, whole=True)
        object.__setattr__(self, "heuristic", as_heuristic(self.heuristic))
        check_range("the share that is held out (--holdout)", self.holdout, 0, _MAX_HOLDOUT)
        self.read_parts()

    def warm_up(self) -> None:
        super().warm_up()
        self.load_parts()
        load_kernels(as_heuristic(self.heuristic))

    def fingerprint(self) -> str | None:
        return None if self.given_parts else as_heuristic(self.heuristic).fingerprint()

    def search_settings(self) -> Settings:
        return Settings(
            seed=self.seed,
            beam_width=self.beam_width,
            min_positives=self.min_support or 0.0,
            max_conditions=self.max_conditions,
        )

    def covering(self, table: Table) -> Covering:
        heuristic = as_heuristic(self.heuristic)
        if self.change_covering:
            return OwnCovering(table, heuristic, self.search_settings(), self)
        return Covering(RuleFinder.on(table, heuristic, self.search_settings()), table.source)

    def search(self, table: Table, weighted: Table, target: int | None) -> list[Body]:
        bodies = super().search(table, weighted, target)
        if self.postprocess is None:
            return bodies
        return postprocessed(self.postprocess, self.counted(bodies, weighted), table, weighted)

    def find_rules(self, table: Table) -> list[Body]:
        covering = self.covering(table)
        class_codes = table.class_codes
        rows = learnable_rows(table)
        bodies: list[Body] = []
        for target in rarest_first(table)[:-1]:
            for body in covering.bodies(rows, target):
                if not body:  # it fires on all that is left, as the default rule does
                    return bodies
                bodies.append(body)
            rows = covering.remaining
            rows = rows[class_codes[rows] != target]
        return bodies

    def find_class_rules(
        self, table: Table, targets: Sequence[int], watch: Watcher | None = None
    ) -> list[list[Body]]:
        covering = self.covering(table)
        rows = learnable_rows(table)
        by_class: list[list[Body]] = []
        for target in targets:
            by_class.append([])
            for body in covering.bodies(rows, target):
                if watch:
                    watch(target, body)
                if body:
                    by_class[-1].append(body)
        return by_class
