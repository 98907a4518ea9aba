"""The search for rules: rounds of proposing, choosing and refitting, while the price of a condition falls."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from wekaseco.data import Indexes
from wekaseco.learners.scorecard.card import Card
from wekaseco.learners.scorecard.pricing import Pricing
from wekaseco.learners.scorecard.proposing import proposals
from wekaseco.learners.scorecard.selecting import Room, Selection
from wekaseco.learners.scorecard.settings import UNLIMITED
from wekaseco.points.logistic import newton
from wekaseco.points.regression import TOLERANCE
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, Test, Tests

_PRICE_DRIFT = 1.1  # the last price moves a little as the rules improve
_SHORT_ROOM = 0.3  # the share of the size limit from which the price falls slowly


class Search:
    def __init__(self, card: Card, seed: int) -> None:
        self._card = card
        self._task = card.task
        self._random = np.random.default_rng(seed % 2**64)
        self._runners_up: dict[int, list[Tests]] = {code: [] for code in card.rules}
        self._failed: dict[int, set[Tests]] = {code: set() for code in card.rules}
        self._is_full = False

    def run(self) -> float:
        """Returns the last price."""
        card = self._card
        constants = self._task.constants
        pricing = Pricing(self._task, card.regression.null_deviance, len(card.rules))
        price = pricing.first
        last_rounds = 0
        idle = dict.fromkeys(card.rules, 0)
        while last_rounds < constants.last_rounds and (active := self._active(idle)):
            is_last_price = price <= pricing.last * _PRICE_DRIFT
            for code in active:
                has_changed = self._improve(code, price)
                idle[code] = idle[code] + 1 if is_last_price and not has_changed else 0
            if card.is_too_large:
                self._is_full = True
                card.drop_weakest()
            last_rounds += is_last_price
            pricing.observe(card.regression.deviance(), card.size)
            if card.rule_count:
                coefficients = np.concatenate([own[1:] for own in card.regression.coefficients.values()])
                card.regression.set_ridge(pricing.ridge(np.abs(coefficients).max()))
            is_room_short = card.size > _SHORT_ROOM * self._task.limits.size
            price *= constants.slow_cooling if is_room_short else constants.cooling
            price = max(price, pricing.last)
        return price

    def _active(self, idle: Mapping[int, int]) -> list[int]:
        """The classes that deserve another round, given how many in a row have changed nothing."""
        patience = self._task.constants.idle_rounds
        return [
            code
            for code, rules in self._card.rules.items()
            if idle[code] < (1 if len(rules) > 1 else patience)
        ]

    def _improve(self, code: int, price: float) -> bool:
        """One round for one class. Returns whether its rules have changed."""
        card = self._card
        task = self._task
        regression = card.regression
        fit = regression.refit(code, regression.firings[code], regression.coefficients[code])
        outcome = regression.outcome(code)
        rules = card.rules[code]
        pool = proposals(task, code, rules, [*self._runners_up[code], *self._random_parents()], fit, price)
        selection = Selection(task, pool, outcome, fit)
        selection.is_barred[:] = [rule in self._failed[code] for rule in pool]
        # Until the limits bind, all classes grow at one price, so that the first does not take all the room.
        room = card.room(code) if self._is_full else Room(UNLIMITED, UNLIMITED)
        overshoot = task.constants.overshoot
        path = selection.path(price, Room(room.size + overshoot, room.rules + overshoot // 2))
        self._runners_up[code] = [pool[at] for at in self._hopeful(selection, is_stuck=not path)]
        if not path:
            return False

        # Far from the current fit, the quadratic model may promise what the real loss does not keep.
        objective = fit.loss + price * self._cost(rules)
        for moves in sorted({len(path), math.ceil(len(path) / 4), 1}, reverse=True):
            choice = selection.pruned(path[moves - 1], room)
            if sorted(choice) == selection.fitted:
                continue
            chosen = [pool[at] for at in choice]
            firing = task.tester.firing(chosen)
            trial = newton(firing, outcome, selection.coefficients(choice), fit.ridge, TOLERANCE)
            is_better = trial.loss + price * self._cost(chosen) < objective - TOLERANCE
            if is_better and not selection.forbidden(choice, trial.coefficients).any():
                card.rules[code] = chosen
                regression.adopt(code, firing, outcome, trial)
                return True
        self._failed[code].update(pool[at] for at in path[0] if at >= len(rules))
        return False

    def _hopeful(self, selection: Selection, is_stuck: bool) -> Indexes:
        """The best rules that were not taken. A search that is stuck has tried those, and draws from more."""
        count = self._task.constants.runners_up
        best = np.argsort(-selection.merits, kind="stable")
        return self._random.permutation(best[: 3 * count])[:count] if is_stuck else best[:count]

    def _cost(self, rules: Sequence[Tests]) -> float:
        return self._task.size(rules) - self._task.constants.rule_discount * len(rules)

    def _random_parents(self) -> list[Tests]:
        task = self._task
        bins = task.bins
        parents: list[Tests] = []
        for column in self._random.integers(bins.width, size=task.constants.random_parents).tolist():
            cells = bins.first_cells[bins.starts[column] : bins.starts[column + 1] - 2].tolist()
            if len(cells) > 1:
                kind = (BELOW, AT_LEAST)[self._random.integers(2)] if bins.is_ordered[column] else EQUAL
                cell = cells[self._random.integers(kind != EQUAL, len(cells))]
                parents.append((Test(column, kind, (cell,)),))
        return parents
