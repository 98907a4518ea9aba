"""SeCo with a user's own parts, which run as plain Python around the compiled search."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekaseco.data import Table
from wekaseco.heuristics.families import Heuristic
from wekaseco.learners.base import learnable_rows
from wekaseco.learners.seco.counted_rule import CountedRule, Sample
from wekaseco.learners.seco.covering import MOSTLY_WRONG, Covering
from wekaseco.learners.settings import Span, option
from wekaseco.rules import Body, RatedRules
from wekaseco.rules.user_conditions import checked_body
from wekaseco.search.columns import Rows
from wekaseco.search.covering import cover
from wekaseco.search.finder import RuleFinder, Settings
from wekaseco.search.found_rules import Found
from wekaseco.search.trace import note
from wekaseco.support.errors import OptionError
from wekaseco.support.user_code import UserCode, blamed, loaded, name_of

_CODE = "function or str"
_MAX_HOLDOUT = 0.9
_SEED_WORD = 2**32  # NumPy's frozen generator takes its seed in such words


@dataclass(frozen=True)
class Part:
    """A user's function, in one of its roles."""

    role: str
    code: UserCode | Callable[..., Any]

    @classmethod
    def of(cls, role: str, given: Any) -> "Part":
        if isinstance(given, Part):
            return given
        if isinstance(given, str):
            return cls(role, UserCode.read(given))
        if not callable(given):
            raise OptionError(f"{role} is a function or FILE.py:FUNCTION, not {given!r}")
        return cls(role, given)

    def holds(self, *arguments: Any) -> bool:
        with self._blamed():
            answer = loaded(self.code)(*arguments)
            if answer is None:
                raise OptionError("it must return True or False, not None")
            return bool(answer)

    def body(self, rule: CountedRule, table: Table) -> Body:
        with self._blamed():
            return checked_body(loaded(self.code)(rule), table.header)

    def bodies(self, rules: list[CountedRule], table: Table) -> list[Body]:
        with self._blamed():
            given = loaded(self.code)(rules, table.copy())
            if not isinstance(given, Iterable):
                raise OptionError(f"it must return a list of rules, not {given!r}")
            return [checked_body(rule, table.header) for rule in given]

    def _blamed(self) -> AbstractContextManager[None]:
        return blamed(f"the {self.role} function {name_of(self.code)}")


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Each is a `Part`, or what one is made of."""

    allow: Any = option(
        None, "--allow FILE.py:FUNCTION", "Your own test of which candidates the search may take.", kind=_CODE
    )
    prune: Any = option(None, "--prune FILE.py:FUNCTION", "Your own way to prune each rule.", kind=_CODE)
    stop: Any = option(
        None, "--stop FILE.py:FUNCTION", "Your own test of when to stop adding rules.", kind=_CODE
    )
    postprocess: Any = option(
        None, "--postprocess FILE.py:FUNCTION", "Your own last step on the list of rules.", kind=_CODE
    )
    holdout: float = option(
        0.0,
        "--holdout SHARE",
        "Keep this share of the rows from growing each rule, for your own parts.",
        Span(0, _MAX_HOLDOUT, name="the share that is held out (--holdout)"),
    )

    @property
    def given_parts(self) -> dict[str, Any]:
        roles = ("allow", "prune", "stop", "postprocess")
        return {role: given for role in roles if (given := getattr(self, role)) is not None}

    def read_parts(self) -> None:
        for role, given in self.given_parts.items():
            object.__setattr__(self, role, Part.of(role, given))

    def load_parts(self) -> None:
        for part in self.given_parts.values():
            loaded(part.code)

    @property
    def change_covering(self) -> bool:
        return bool(self.allow or self.prune or self.stop or self.holdout)


class OwnCovering(Covering):
    """It keeps the remaining rows itself, since a pruned rule is not the one that the finder found."""

    def __init__(self, table: Table, heuristic: Heuristic, settings: Settings, parts: Parts) -> None:
        settings = replace(
            settings,
            allow=self._allows if parts.allow else None,
            min_positives=settings.min_positives * (1 - parts.holdout),
        )
        super().__init__(RuleFinder.on(table, heuristic, settings), table.source)
        self._table = table
        self._parts = parts
        self._random = np.random.RandomState(divmod((settings.seed or 0) % _SEED_WORD**2, _SEED_WORD))

    @property
    def remaining(self) -> Rows:
        return self._left.rows

    @property
    def positives(self) -> float:
        return self._left.totals[0]

    def _cover(self, rows: Rows) -> Iterator[tuple[Body, float]]:
        self._left = self._sample(rows)
        self._accepted: list[CountedRule] = []
        for rule in cover(self, self._accepts):
            self._accepted.append(rule)
            yield rule.conditions, self._left.count(rule.conditions).p

    @property
    def has_positives(self) -> bool:
        return self.positives > 0

    def find(self) -> CountedRule:
        self._growing = self._split() if self._parts.holdout else self._left
        self.finder.start(self._growing.rows)
        rule = self._counted(self.finder.find())
        if self._parts.prune is None or not rule.conditions:
            return rule
        pruned = self._growing.count(self._parts.prune.body(rule, self._table))
        if self.finder.tracer:
            held = pruned.held_out if self._parts.holdout else None
            remark = f"held out, p = {held.p:g}, n = {held.n:g}" if held else ""
            self.finder.tracer.pruned(pruned.conditions, pruned.p, pruned.n, remark)
        return pruned

    def remove_last(self) -> None:
        self._left = self._sample(self._left.rows[~self._left.covered(self._accepted[-1].conditions)])

    def _accepts(self, rule: CountedRule) -> bool:
        return self._passes(self._objection_to(rule), not rule.conditions)

    def _objection_to(self, rule: CountedRule) -> str | None:
        whole = self._left.count(rule.conditions)
        if not whole.p:  # covering would never end
            return "it covers no positive row"
        if self._parts.stop and self._parts.stop.holds(rule, list(self._accepted)):
            return "the stop function says so"
        # An empty rule would take every row from the classes to come, which is right only if most are its own.
        is_up_to_us = self._parts.stop is None or not rule.conditions
        return MOSTLY_WRONG if is_up_to_us and whole.p <= whole.n else None

    def _allows(self, candidate: Found) -> bool:
        return self._parts.allow.holds(self._counted(candidate))

    def _counted(self, found: Found) -> CountedRule:
        return self._growing.rule(self.finder.body(found.steps), found.p, found.n)

    def _split(self) -> Sample:
        """The growing rows, with the others as held out. Both have the same share of positives, or nearly."""
        rows = self._left.rows
        is_positive = self._table.class_codes[rows] == self.finder.target
        is_held = np.zeros(len(rows), dtype=bool)
        for group in (np.flatnonzero(is_positive), np.flatnonzero(~is_positive)):
            is_held[self._random.permutation(group)[: int(self._parts.holdout * len(group))]] = True
        return self._sample(rows[~is_held], self._sample(rows[is_held]))

    def _sample(self, rows: Rows, held_out: Sample | None = None) -> Sample:
        return Sample(self._table, self.finder.weights, rows, self.finder.target, held_out)


def postprocessed(part: Part, rule_set: RatedRules, table: Table, weighted: Table) -> list[Body]:
    """The part gets each rule but the default, counted by itself on all rows, as one for the class it predicts."""
    rows = learnable_rows(weighted)
    heads = rule_set.heads[:-1].tolist()
    samples = {head: Sample(weighted, weighted.weights, rows, head) for head in set(heads)}
    bodies = part.bodies(
        [samples[head].count(body) for head, body in zip(heads, rule_set.bodies, strict=True)], table
    )
    note(f"The postprocess function makes {len(bodies)} rules of these {len(heads)}.")
    return bodies
