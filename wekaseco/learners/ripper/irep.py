"""Adding rules for one class until their description grows too long."""

from wekaseco.learners.ripper.constants import EPSILON, MAX_ERROR_RATE, SURPLUS_BITS
from wekaseco.learners.ripper.coverage import Candidate
from wekaseco.learners.ripper.grower import Grower
from wekaseco.search.columns import Rows
from wekaseco.search.covering import cover


class Builder:
    """Extends `rules`, whose uncovered rows are `left`.

    The order of rows decides the next split. It is that of `left`; but the first split may start from another,
    and in a class's first pass the order that it makes is kept from then on.
    """

    def __init__(
        self, grower: Grower, rules: list[Candidate], left: Rows, first_order: Rows | None = None
    ) -> None:
        self.grower = grower
        self.rules = rules
        self.left = left
        self.has_positives = True
        self._order = left if first_order is None else first_order
        self._keeps_first_split = first_order is None
        self._length = grower.lengths.empty_length
        self._least_length = self._length
        self._was_stopped = False

    def build(self) -> None:
        self.grower.announce("")
        for rule in cover(self, self._accepts):
            self.rules.append(rule)
        if (tracer := self.grower.finder.tracer) and not self._was_stopped:
            tracer.all_covered()

    def find(self) -> Candidate:
        grower = self.grower
        if grower.splitter is None:
            return grower.prune(grower.grow(self.left), self.left[:0])
        order, cut = grower.splitter.split(self._order)
        if self._keeps_first_split:
            self.left = order
            self._keeps_first_split = False
        grown = grower.grow(order[:cut])
        return grower.prune(grown, order[cut:])

    def remove_last(self) -> None:
        self.left = self.grower.coverage.rows_left(self.rules[-1:], self.left)
        self._order = self.left

    def _accepts(self, rule: Candidate) -> bool:
        objection = self._objection_to(rule)
        self._was_stopped = objection is not None
        if tracer := self.grower.finder.tracer:
            tracer.judged(objection, f"the description length is {self._length:.1f} bits")
        return objection is None

    def _objection_to(self, rule: Candidate) -> str | None:
        self._length += self.grower.lengths.relative([*self.rules, rule], len(self.rules))
        self._least_length = min(self._least_length, self._length)
        p, n, positives_left = self.grower.lengths.last_counts([*self.rules, rule])
        self.has_positives = positives_left > EPSILON
        if self._length > self._least_length + SURPLUS_BITS:
            return f"the description length is more than {SURPLUS_BITS:g} bits above the least so far"
        if p <= EPSILON:
            return "it covers no positive row"
        if self.grower.checks_errors and n / (p + n) >= MAX_ERROR_RATE:
            return "half or more of the rows that it covers are negative"
        return None
