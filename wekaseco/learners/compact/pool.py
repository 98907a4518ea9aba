"""Candidate rules, each with the list of the rows that it fires on."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.search.columns import Columns, mix
from wekaseco.search.counting import EQUAL, NOT_EQUAL, Counter, partition
from wekaseco.search.finder import Rows
from wekaseco.support.native import Int32s, Int64s, Kernels, UInt64s, kernel

# A rule's (test, cell) pairs.
Tests = tuple[tuple[int, int], ...]

# A candidate's record: the rule added and the length of its prefix; its class and size; its part of `fired`.
RULE, LENGTH, LABEL, SIZE, START, END, FIELDS = range(7)


class Pool:
    """Of candidates for one class that fire on the same rows, only the smallest is kept.

    The first rows are real ones, with `classes` and `weights`.
    """

    def __init__(self, columns: Columns, classes: Indexes, weights: Floats, counts_sets: bool) -> None:
        self._rules: list[Tests] = []
        every_row, rule_rows, excluded = np.tile(np.arange(columns.rows + 1, dtype=np.int32), (3, 1))
        self.state = PoolState(
            **{name: getattr(columns, name) for name in ("rows", "by_column", "starts", "owners")},
            root_rows=every_row,
            rule_rows=rule_rows,
            excluded=excluded,
            real_rows=len(classes),
            group_of=classes.astype(np.int32),
            weights=weights,
            counts_sets=counts_sets,
            fired=np.empty(0, dtype=np.int32),
            records=np.empty((0, FIELDS), dtype=np.int64),
            signatures=np.empty(0, dtype=np.uint64),
        )

    def __len__(self) -> int:
        return self.state.count

    @property
    def records(self) -> np.ndarray:
        return self.state.records[: len(self)]

    def tests(self, candidate: int) -> Tests:
        rule, length = self.state.records[candidate, :LABEL].tolist()
        return self._rules[rule][:length]

    def rows(self, candidate: int) -> Rows:
        return self.state.fired[slice(*self.state.records[candidate, START:].tolist())]

    def add(self, rules: Sequence[tuple[Tests, int]], with_prefixes: bool) -> Indexes:
        """Add rules for their classes, and on request each prefix that is mostly right. Returns the whole rules'
        candidates."""
        state, first = self.state, len(self._rules)
        self._rules += [tests for tests, _ in rules]
        ends = np.cumsum([0, *(len(tests) for tests, _ in rules)], dtype=np.int64)
        self._make_room(int(ends[-1]))
        state.update(
            ends=ends,
            steps=np.fromiter(
                chain.from_iterable(chain.from_iterable(tests for tests, _ in rules)), np.int64
            ),
            labels=np.array([label for _, label in rules], dtype=np.int64),
            wholes=np.empty(len(rules), dtype=np.int64),
            first_rule=first,
            with_prefixes=with_prefixes,
        )
        done = 0
        while (done := KERNELS.expand(state, done, len(rules), len(state.fired))) < len(rules):
            needed = state.used + int(ends[done + 1] - ends[done]) * state.rows
            if needed > len(state.fired):
                # Room for all that may come costs nothing until it is written, and saves copying.
                at_most = min(int(ends[-1]) * state.rows, 2**26)
                larger = np.empty(2 * needed + at_most, dtype=np.int32)
                larger[: state.used] = state.fired[: state.used]
                state.fired = larger
        return state.wholes

    def _make_room(self, more: int) -> None:
        state = self.state
        if len(self) + more >= len(state.records):
            capacity = 1 << (len(self) + more + 1024).bit_length()
            records, signatures = (
                np.resize(state.records, (capacity, FIELDS)),
                np.resize(state.signatures, capacity),
            )
            state.update(records=records, signatures=signatures, slot_mask=2 * capacity - 1)
            state.slots = np.full(2 * capacity, -1, dtype=np.int64)
            KERNELS.rehash(state)


class PoolState(Counter):
    real_rows: int
    counts_sets: int
    fired: Int32s
    used: int
    records: Int64s
    count: int
    # A hash table from a class and a set of rows to its candidate.
    signatures: UInt64s
    slots: Int64s
    slot_mask: int
    # The rules being added.
    ends: Int64s
    steps: Int64s
    labels: Int64s
    wholes: Int64s
    first_rule: int
    with_prefixes: int


@kernel
def _size(s: PoolState, first: int, end: int) -> int:
    """The conditions that these steps come to, once those on one attribute are merged."""
    size = 0
    for step in range(first, end):
        test, attribute = s.steps[2 * step], s.owners[s.steps[2 * step + 1]]
        earlier = alike = equals = 0
        for other in range(first, end):
            if s.owners[s.steps[2 * other + 1]] == attribute:
                alike += s.steps[2 * other] == test
                earlier += s.steps[2 * other] == test and other < step
                equals += s.steps[2 * other] == EQUAL
        if earlier == 0 and test != NOT_EQUAL:
            size += 1
        elif earlier == 0 and equals == 0:
            left = s.starts[attribute + 1] - s.starts[attribute] - 1 - alike
            size += min(alike, left) if s.counts_sets or left == 1 else alike
    return size


@kernel
def _slot(s: PoolState, signature: np.uint64) -> int:
    slot = np.int64(signature) & s.slot_mask
    while s.slots[slot] >= 0 and s.signatures[s.slots[slot]] != signature:
        slot = (slot + 1) & s.slot_mask
    return slot  # type: ignore[return-value]


@kernel
def _is_mostly(s: PoolState, label: int) -> bool:
    rows, lead = s.rule_rows, 0.0
    for at in range(s.rule_size):
        if rows[at] >= s.real_rows:
            break
        lead += s.weights[rows[at]] * (1.0 if s.group_of[rows[at]] == label else -1.0)
    return lead > 0


@kernel
def _enter(s: PoolState, rule: int, length: int) -> int:
    rows, fired, used, signature = s.rule_rows, s.fired, s.used, mix(~np.uint64(s.labels[rule]))
    for at in range(s.rule_size):
        fired[used + at] = rows[at]
        signature += mix(np.uint64(rows[at] + 1))
    slot, size = _slot(s, signature), _size(s, s.ends[rule], s.ends[rule] + length)
    is_new = s.slots[slot] < 0
    if is_new:
        s.slots[slot], s.signatures[s.count] = s.count, signature
        s.records[s.count * FIELDS + START], s.records[s.count * FIELDS + END] = used, used + s.rule_size
        s.count, s.used = s.count + 1, used + s.rule_size
    record = s.slots[slot] * FIELDS
    if is_new or size < s.records[record + SIZE]:
        s.records[record + RULE], s.records[record + LENGTH] = s.first_rule + rule, length
        s.records[record + LABEL], s.records[record + SIZE] = s.labels[rule], size
    return s.slots[slot]


def expand(s: PoolState, first: int, end: int, capacity: int) -> int:
    """Enter rules until `fired` may run out, or it is time to let Python answer Ctrl-C. Returns the next rule."""
    for rule in range(first, end):
        length = s.ends[rule + 1] - s.ends[rule]
        if s.used + length * s.rows > capacity or (rule - first) * s.rows > 20_000_000:
            return rule
        source, size = s.root_rows, s.rows
        for step in range(length):
            at = 2 * (s.ends[rule] + step)
            source, size = s.rule_rows, partition(s, source, size, s.steps[at], s.steps[at + 1])
            if step == length - 1 or (s.with_prefixes and _is_mostly(s, s.labels[rule])):
                s.wholes[rule] = _enter(s, rule, step + 1)
    return end


def rehash(s: PoolState) -> int:
    for candidate in range(s.count):
        s.slots[_slot(s, s.signatures[candidate])] = candidate
    return 0


KERNELS = Kernels("compact-pool", expand, rehash)
