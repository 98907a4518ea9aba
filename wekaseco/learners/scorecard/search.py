"""The search for rules: rounds of proposing, choosing and refitting, while the price of a condition falls."""

import math

import numpy as np

from wekaseco.data import Indexes
from wekaseco.learners.scorecard.bins import Bins
from wekaseco.learners.scorecard.candidates import proposals
from wekaseco.learners.scorecard.cell_rules import is_slope
from wekaseco.learners.scorecard.diffuse_signal import drop_chance_slopes, has_more_signal
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.lookups import add_lookups, refit_lookups
from wekaseco.learners.scorecard.pool import Pool, add_rules, rule_at
from wekaseco.learners.scorecard.prices import Prices
from wekaseco.learners.scorecard.sample import VARIANCE
from wekaseco.learners.scorecard.selection import Selection
from wekaseco.learners.scorecard.tester import firing_of
from wekaseco.linear.newton import TOLERANCE
from wekaseco.search.cell_tests import AT_LEAST, BELOW, EQUAL, Test, Tests
from wekaseco.search.room import Room

_PRICE_DRIFT = 1.1  # the last price moves a little as the rules improve
_FEW_RULES = 4  # with the intercept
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
        self._idle = dict.fromkeys(draft.rules, 0)  # the rounds in a row that have gained next to nothing
        self._waking_price = dict.fromkeys(draft.rules, math.inf)  # above it, no rule would pay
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
        draft.regression.tolerance = TOLERANCE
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
        constants = self._problem.constants
        regression.tolerance = max(TOLERANCE, constants.fit_tolerance * self.price)
        for output in outputs:
            if self.price > self._waking_price[output] and not self._is_last_price:
                continue
            size = draft.size
            gain = self._improve(output, self.price)
            # The first few rules move the ridge so far that they must be weighed again. And while the signal is in
            # doubt, each further condition speaks for it.
            any_gain_counts = len(draft.rules[output]) <= _FEW_RULES or (
                self._prices.is_held_up and draft.size > size
            )
            idle_gain = 0 if any_gain_counts else constants.idle_gain * self.price
            is_idle = self._is_last_price and gain <= idle_gain
            self._idle[output] = self._idle[output] + 1 if is_idle else 0
            if gain:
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

    def _improve(self, output: int, price: float) -> float:
        """One round for one output. Returns what it has saved, after prices."""
        draft = self._draft
        pool, selection = self._proposed(output, price)
        # Until the limits bind, all outputs grow at one price, so that the first does not take all the room.
        room = draft.room(output) if self._is_full else Room()
        overshoot = self._problem.constants.overshoot
        path = selection.path(price, Room(room.size + overshoot, room.rules + overshoot // 2))
        hopeful = (rule_at(pool, at) for at in self._hopeful(selection, is_stuck=not path).tolist())
        self._runners_up[output] = [rule for rule in hopeful if not is_slope(rule)]
        if not path:
            self._waking_price[output] = self._problem.constants.waking_factor * selection.merits.max()
            return 0

        # Far from the current fit, the quadratic model may promise what the real loss does not keep.
        is_misled = False
        for moves in sorted({len(path), math.ceil(len(path) / 4), 1}, reverse=True):
            choice = selection.pruned(path[moves - 1], room)
            if sorted(choice) == selection.fitted:
                continue
            if gain := self._try(output, pool, selection, choice, price):
                return gain
            is_misled = True
        if is_misled:  # a rule that only lacked room may get it later
            self._failed[output] |= {rule_at(pool, at): price for at in path[0] if at not in selection.fitted}
        return 0

    def _proposed(self, output: int, price: float) -> tuple[Pool, Selection]:
        draft = self._draft
        problem = self._problem
        constants = problem.constants
        ridge = draft.regression.ridge
        coefficients = draft.regression.refit(output).coefficients
        sample = draft.sample(output, constants.sampling_noise * price)
        hopefuls = [*self._runners_up[output], *self._random_parents(output)]
        shared = draft.shared(output)
        failed = [rule for rule, own in self._failed[output].items() if own <= price * _PRICE_DRIFT]
        rules = draft.rules[output]
        pool = proposals(
            problem, output, rules, coefficients, hopefuls, shared + failed, sample, price, ridge
        )
        shared_places = add_rules(pool, shared)
        barred_places = add_rules(pool, failed)
        selection = Selection(problem, pool, sample, coefficients, ridge, shared_places)
        if len(sample.values) > VARIANCE + 1:
            selection.distrust(min(price, self._prices.chance) * constants.robust_share)
        selection.bar(barred_places)
        return pool, selection

    def _try(self, output: int, pool: Pool, selection: Selection, choice: list[int], price: float) -> float:
        """Adopts the choice if the real loss agrees that it is better, and then returns by how much."""
        draft = self._draft
        regression = draft.regression
        objective = regression.current(output).objective + price * self._cost(selection, selection.fitted)
        firing = firing_of(pool, choice, self._problem.columns.cells.by_column)
        trial = regression.trial(output, firing, selection.coefficients(choice), selection.gram(choice))
        gain = objective - trial.fit.objective - price * self._cost(selection, choice)
        if not gain > regression.tolerance or selection.forbidden(choice, trial.fit.coefficients).any():
            return 0
        old = draft.rules[output]
        rules = [old[at] if at < len(old) else rule_at(pool, at) for at in choice]
        self._problem.remember(pool, rules, choice)
        draft.adopt(output, rules, firing, trial)
        return gain

    def _hopeful(self, selection: Selection, is_stuck: bool) -> Indexes:
        """The best rules that were not taken. A search that is stuck has tried those, and draws from more."""
        count = self._problem.constants.runners_up
        best = np.argsort(-selection.merits, kind="stable")
        return self._random.permutation(best[: 3 * count])[:count] if is_stuck else best[:count]

    def _cost(self, selection: Selection, choice: list[int]) -> float:
        return selection.costs[choice].sum() - self._problem.constants.rule_discount * len(choice)

    def _random_parents(self, output: int) -> list[Tests]:
        """Tests of any columns, and of those with the steepest slopes, which cannot be extended themselves."""
        problem = self._problem
        constants = problem.constants
        slopes = [
            (-abs(own), rule[0].column) for rule, own in self._draft.by_rule(output).items() if is_slope(rule)
        ]
        sloping = list(dict.fromkeys(column for _, column in sorted(slopes)))[: constants.slope_parents]
        columns = [
            *sloping,
            *(self._random.random(constants.random_parents) * problem.bins.width).astype(int).tolist(),
        ]
        lots = self._random.random((len(columns), 2)).tolist()
        tests = (_drawn_test(problem.bins, column, *own) for column, own in zip(columns, lots, strict=True))
        return [(test,) for test in tests if test]


def _drawn_test(bins: Bins, column: int, side: float, place: float) -> Test | None:
    """By two lots from 0 to 1."""
    first, end = bins.starts[column : column + 2].tolist()
    if end - 2 - first < 2:
        return None
    is_cut = bins.is_ordered.item(column)
    choices = range(first + is_cut, end - 2)
    kind = (BELOW if side < 0.5 else AT_LEAST) if is_cut else EQUAL
    return Test(column, kind, (bins.first_cells.item(choices[int(place * len(choices))]),))
