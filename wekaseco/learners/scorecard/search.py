"""The search for rules: rounds of proposing, choosing and refitting, while the price of a condition falls."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from wekaseco.data import Indexes
from wekaseco.learners.scorecard.candidates import proposals
from wekaseco.learners.scorecard.diffuse_signal import drop_chance_slopes, has_more_signal
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.lookups import add_lookups, refit_lookups
from wekaseco.learners.scorecard.prices import Prices
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.linear.newton import TOLERANCE
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, Test, Tests
from wekaseco.search.room import Room

_PRICE_DRIFT = 1.1  # the last price moves a little as the rules improve
_SHORT_ROOM = 0.3  # the share of the size limit from which the price falls slowly


class Search:
    def __init__(self, draft: Draft, seed: int) -> None:
        self._draft = draft
        self._problem = draft.problem
        self._random = np.random.default_rng(seed % 2**64)
        self._runners_up: dict[int, list[Tests]] = {output: [] for output in draft.rules}
        # The rules that the real loss refused, each with the price at which it did.
        self._failed: dict[int, dict[Tests, float]] = {output: {} for output in draft.rules}
        self._is_full = False
        self._idle = dict.fromkeys(draft.rules, 0)  # the rounds in a row that have changed nothing
        self._prices = Prices(draft.problem, draft.regression.null_deviance, len(draft.rules))
        self.price = self._prices.first

    def begin(self, rounds: int) -> None:
        """A few rounds, from which `run` can go on."""
        for _ in range(rounds):
            self._round(self._active())

    def run(self) -> float:
        """Returns the last price."""
        draft = self._draft
        constants = self._problem.constants
        prices = self._prices
        self._cool(constants.doubting_rounds)
        if prices.is_held_up and has_more_signal(draft, self.price):
            prices.is_in_doubt = False
        for output in draft.rules:
            if add_lookups(draft, output):
                self._idle[output] = 0
        if not self._is_last_price:
            self._idle = dict.fromkeys(draft.rules, 0)
            self._lower_price()
        self._cool(constants.last_rounds)
        if prices.is_held_up:
            drop_chance_slopes(draft, self.price)
        return self.price

    @property
    def _is_last_price(self) -> bool:
        return self.price <= self._prices.last * _PRICE_DRIFT

    def _cool(self, most_rounds: int) -> None:
        """Down to the last price, and then for at most so many rounds."""
        last_rounds = 0
        while last_rounds < most_rounds and (active := self._active()):
            last_rounds += self._is_last_price
            self._round(active)

    def _round(self, outputs: list[int]) -> None:
        draft = self._draft
        regression = draft.regression
        for output in outputs:
            has_changed = self._improve(output, self.price)
            self._idle[output] = self._idle[output] + 1 if self._is_last_price and not has_changed else 0
            refit_lookups(draft, output)
        if draft.is_too_large:
            self._is_full = True
            draft.drop_weakest()
        self.price *= regression.rescale()
        self._prices.observe(regression.deviance(), regression.null_deviance, draft.size)
        if draft.rule_count:
            coefficients = np.concatenate([own[1:] for own in regression.coefficients.values()])
            regression.set_ridge(self._prices.ridge(coefficients))
        self._lower_price()

    def _lower_price(self) -> None:
        constants = self._problem.constants
        is_room_short = self._draft.size > _SHORT_ROOM * self._problem.room.size
        cooling = constants.slow_cooling if is_room_short else constants.cooling
        self.price = max(self.price * cooling, self._prices.last)

    def _active(self) -> list[int]:
        """The outputs that deserve another round."""
        patience = self._problem.constants.idle_rounds
        return [
            output
            for output, rules in self._draft.rules.items()
            if self._idle[output] < (1 if len(rules) > 1 else patience)
        ]

    def _improve(self, output: int, price: float) -> bool:
        """One round for one output. Returns whether its rules have changed."""
        draft = self._draft
        problem = self._problem
        regression = draft.regression
        fit = regression.refit(output)
        rules = draft.rules[output]
        hopefuls = [*self._runners_up[output], *self._random_parents()]
        pool = proposals(problem, output, rules, hopefuls, fit, price, regression.ridge)
        shared = draft.shared(output)
        pool = list(dict.fromkeys([*pool, *shared]))
        selection = Selection(problem, output, pool, fit, regression.ridge, shared)
        selection.is_barred[:] = [
            self._failed[output].get(rule, math.inf) <= price * _PRICE_DRIFT for rule in pool
        ]
        if (variances := regression.variances(fit)) is not None:
            selection.distrust(variances, min(price, self._prices.chance) * problem.constants.robust_share)
        # Until the limits bind, all outputs grow at one price, so that the first does not take all the room.
        room = draft.room(output) if self._is_full else Room()
        overshoot = problem.constants.overshoot
        path = selection.path(price, Room(room.size + overshoot, room.rules + overshoot // 2))
        self._runners_up[output] = [pool[at] for at in self._hopeful(selection, is_stuck=not path)]
        if not path:
            return False

        # Far from the current fit, the quadratic model may promise what the real loss does not keep.
        objective = fit.objective + price * self._cost(rules, shared)
        is_misled = False
        for moves in sorted({len(path), math.ceil(len(path) / 4), 1}, reverse=True):
            choice = selection.pruned(path[moves - 1], room)
            if sorted(choice) == selection.fitted:
                continue
            chosen = [pool[at] for at in choice]
            firing = problem.firing(chosen)
            trial = regression.trial(output, firing, selection.coefficients(choice))
            is_better = trial.objective + price * self._cost(chosen, shared) < objective - TOLERANCE
            if is_better and not selection.forbidden(choice, trial.coefficients).any():
                draft.rules[output] = chosen
                regression.adopt(output, firing, trial)
                return True
            is_misled = True
        if is_misled:  # a rule that only lacked room may get it later
            self._failed[output] |= {pool[at]: price for at in path[0] if at >= len(rules)}
        return False

    def _hopeful(self, selection: Selection, is_stuck: bool) -> Indexes:
        """The best rules that were not taken. A search that is stuck has tried those, and draws from more."""
        count = self._problem.constants.runners_up
        best = np.argsort(-selection.merits, kind="stable")
        return self._random.permutation(best[: 3 * count])[:count] if is_stuck else best[:count]

    def _cost(self, rules: Sequence[Tests], shared: Collection[Tests]) -> float:
        return self._problem.costs(rules, shared).sum() - self._problem.constants.rule_discount * len(rules)

    def _random_parents(self) -> list[Tests]:
        problem = self._problem
        bins = problem.bins
        parents: list[Tests] = []
        for column in self._random.integers(bins.width, size=problem.constants.random_parents).tolist():
            cells = bins.first_cells[bins.starts[column] : bins.starts[column + 1] - 2].tolist()
            if len(cells) > 1:
                kind = (BELOW, AT_LEAST)[self._random.integers(2)] if bins.is_ordered[column] else EQUAL
                cell = cells[self._random.integers(kind != EQUAL, len(cells))]
                parents.append((Test(column, kind, (cell,)),))
        return parents
