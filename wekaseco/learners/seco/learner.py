"""The separate-and-conquer learner of Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning
Heuristics" (2010)."""

from dataclasses import dataclass
from itertools import takewhile

from wekaseco.data import Table
from wekaseco.heuristics.choice import as_heuristic
from wekaseco.learners.base import learnable_rows, rarest_first
from wekaseco.learners.seco.beam_learner import BeamLearner
from wekaseco.learners.seco.covering import Covering
from wekaseco.learners.seco.parts import OwnCovering, Parts, postprocessed
from wekaseco.rules import Body
from wekaseco.search.finder import RuleFinder


@dataclass(frozen=True, kw_only=True)
class SeCo(BeamLearner, Parts):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.read_parts()

    def warm_up(self) -> None:
        self.load_parts()
        super().warm_up()

    def fingerprint(self) -> str | None:
        return None if self.given_parts else super().fingerprint()

    def covering(self, table: Table) -> Covering:
        heuristic = as_heuristic(self.heuristic)
        if self.change_covering:
            return OwnCovering(table, heuristic, self.search_settings(), self)
        return Covering(RuleFinder.on(table, heuristic, self.search_settings()), table.source)

    def search(self, table: Table, weighted: Table, target: int | None) -> list[Body]:
        bodies = super().search(table, weighted, target)
        if self.postprocess is None:
            return bodies
        bodies = postprocessed(self.postprocess, self.counted(bodies, weighted), table, weighted)
        # In a list, a rule with no conditions is the default.
        return list(filter(None, bodies) if self.unordered else takewhile(bool, bodies))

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
            rows = rows.compress(class_codes.take(rows) != target)
        return bodies
