"""Candidate rules, each with the list of the rows that it fires on."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.search.columns import Cells, Rows, missing_cell
from wekaseco.search.hashing import integer_bits, mix, slot_for
from wekaseco.search.steps import EQUAL, NOT_EQUAL, keep_passing
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("compact-pool")

# A rule's (test, cell) pairs.
Tests = tuple[tuple[int, int], ...]

_EMPTY = -1
_SPARE_CANDIDATES = 1024  # room for refitting to add a few at a time
_MAX_SPARE_ROWS = 2**26  # room in `fired` costs nothing until it is written, and saves copying


class _Candidate(Record):
    rule: int  # which of the rules added it is a prefix of
    length: int  # of that prefix
    label: int
    size: int  # its conditions, as they will be worded
    start: int  # of its part of `fired`
    end: int
    signature: np.uint64  # a hash of its class and its rows


class _Test(Record):
    test: int
    cell: int


class Candidates(Struct):
    """The first rows are real ones, with `classes` and `weights`, and any others are synthetic."""

    cells: Cells
    real_rows: int
    classes: Int32s
    weights: Float64s
    counts_sets: bool  # labels that are excluded may be worded as the set of the others

    items: Annotated[Any, Array(_Candidate.dtype)]
    count: int = 0
    fired: Int32s  # each candidate's rows in ascending order, one candidate after another
    fired_count: int = 0
    slots: Int64s  # a hash table from a signature to its candidate
    slot_count: int = 0


class _NewRules(Struct):
    tests: Annotated[Any, Array(_Test.dtype)]  # of all, one rule after another
    starts: Int64s  # each one's first test
    labels: Int64s
    first_number: int
    with_prefixes: bool
    candidates: Int64s  # each whole rule's, once it is entered
    every_row: Int32s
    covered: Int32s  # by the prefix at hand


class Pool:
    """Of candidates for one class that fire on the same rows, only the smallest is kept."""

    def __init__(self, cells: Cells, classes: Indexes, weights: Floats, counts_sets: bool) -> None:
        self._rules: list[Tests] = []
        self._every_row = np.arange(cells.rows, dtype=np.int32)
        self.candidates = Candidates(
            cells=cells,
            real_rows=len(classes),
            classes=classes.astype(np.int32),
            weights=weights,
            counts_sets=counts_sets,
            items=np.empty(0, dtype=_Candidate.dtype),
            fired=np.empty(0, dtype=np.int32),
            slots=np.empty(0, dtype=np.int64),
        )

    def __len__(self) -> int:
        return self.candidates.count

    @property
    def labels(self) -> Indexes:
        return self.candidates.items["label"][: len(self)]

    @property
    def sizes(self) -> Indexes:
        return self.candidates.items["size"][: len(self)]

    @property
    def row_counts(self) -> Indexes:
        items = self.candidates.items[: len(self)]
        return items["end"] - items["start"]

    def tests(self, candidate: int) -> Tests:
        item = self.candidates.items[candidate]
        return self._rules[item["rule"]][: item["length"]]

    def rows(self, candidate: int) -> Rows:
        item = self.candidates.items[candidate]
        return self.candidates.fired[item["start"] : item["end"]]

    def add(self, rules: Sequence[tuple[Tests, int]], with_prefixes: bool) -> Indexes:
        """Add rules for their classes, and on request each prefix that is mostly right. Returns the whole rules'
        candidates."""
        bodies = [tests for tests, _ in rules]
        starts = np.cumsum([0, *map(len, bodies)], dtype=np.int64)
        new = _NewRules(
            tests=np.fromiter(chain.from_iterable(chain.from_iterable(bodies)), np.int64).view(_Test.dtype),
            starts=starts,
            labels=np.array([label for _, label in rules], dtype=np.int64),
            first_number=len(self._rules),
            with_prefixes=with_prefixes,
            candidates=np.empty(len(rules), dtype=np.int64),
            every_row=self._every_row,
            covered=np.empty_like(self._every_row),
        )
        self._rules += bodies
        prefix_count = int(starts[-1])
        self._make_room_for_candidates(prefix_count)
        done = 0
        while (
            done := _enter_rules(self.candidates, new, done, len(rules), len(self.candidates.fired))
        ) < len(rules):
            self._make_room_for_rows(len(bodies[done]), prefix_count)
        return new.candidates

    def _make_room_for_candidates(self, more: int) -> None:
        candidates = self.candidates
        if len(self) + more >= len(candidates.items):
            capacity = 1 << (len(self) + more + _SPARE_CANDIDATES).bit_length()
            items = np.empty(capacity, dtype=_Candidate.dtype)
            items[: len(self)] = candidates.items[: len(self)]
            candidates.items = items
            candidates.slot_count = 2 * capacity
            candidates.slots = np.full(candidates.slot_count, _EMPTY, dtype=np.int64)
            _rehash(candidates)

    def _make_room_for_rows(self, next_prefixes: int, all_prefixes: int) -> None:
        candidates = self.candidates
        used = candidates.fired_count
        needed = used + next_prefixes * candidates.cells.rows
        if needed > len(candidates.fired):
            spare = min(all_prefixes * candidates.cells.rows, _MAX_SPARE_ROWS)
            fired = np.empty(2 * needed + spare, dtype=np.int32)
            fired[:used] = candidates.fired[:used]
            candidates.fired = fired


@KERNELS.entry
def _enter_rules(candidates: Candidates, new: _NewRules, first: int, end: int, fired_capacity: int) -> int:
    """Enter rules until `fired` may run out, or it is time to let Python answer Ctrl-C. Returns the next rule."""
    cells = candidates.cells
    for rule in range(first, end):
        length = new.starts[rule + 1] - new.starts[rule]
        may_overflow = candidates.fired_count + length * cells.rows > fired_capacity
        if may_overflow or (rule - first) * cells.rows > WORK_PER_CALL:
            return rule
        source = new.every_row
        size = cells.rows
        for prefix in range(1, length + 1):
            step = new.tests[new.starts[rule] + prefix - 1]
            size = keep_passing(cells, step.test, step.cell, source, size, new.covered)
            source = new.covered
            if prefix == length or (
                new.with_prefixes and _is_mostly(candidates, new.labels[rule], source, size)
            ):
                new.candidates[rule] = _enter(candidates, new, rule, prefix, size)
    return end


@KERNELS.entry
def _rehash(candidates: Candidates) -> None:
    for index in range(candidates.count):
        candidates.slots[_slot(candidates, candidates.items[index].signature)] = index


@kernel
def _is_mostly(candidates: Candidates, label: int, rows: Int32s, size: int) -> bool:
    """Whether more than half of the real rows' weight has this class."""
    lead = 0.0
    for at in range(size):
        row = rows[at]
        if row >= candidates.real_rows:
            break
        lead += candidates.weights[row] * (1.0 if candidates.classes[row] == label else -1.0)
    return lead > 0


@kernel
def _enter(candidates: Candidates, new: _NewRules, rule: int, length: int, row_count: int) -> int:
    """The candidate of a prefix, whose rows are `new.covered`."""
    start = candidates.fired_count
    signature = mix(~integer_bits(new.labels[rule]))
    for at in range(row_count):
        candidates.fired[start + at] = new.covered[at]
        signature += mix(integer_bits(new.covered[at] + 1))
    slot = _slot(candidates, signature)
    is_new = candidates.slots[slot] == _EMPTY
    if is_new:
        candidates.slots[slot] = candidates.count
        candidates.count += 1
        candidates.fired_count += row_count
    item = candidates.items[candidates.slots[slot]]
    if is_new:
        item.signature = signature
        item.label = new.labels[rule]
        item.start = start
        item.end = start + row_count
    size = _worded_size(candidates, new, new.starts[rule], new.starts[rule] + length)
    if is_new or size < item.size:
        item.rule = new.first_number + rule
        item.length = length
        item.size = size
    return candidates.slots[slot]


@kernel
def _slot(candidates: Candidates, signature: np.uint64) -> int:
    """The one that holds this signature, or the empty one where it belongs."""
    slot = slot_for(signature, candidates.slot_count)
    while (
        candidates.slots[slot] != _EMPTY and candidates.items[candidates.slots[slot]].signature != signature
    ):
        slot = (slot + 1) & (candidates.slot_count - 1)
    return slot


@kernel
def _worded_size(candidates: Candidates, new: _NewRules, first: int, end: int) -> int:
    """The conditions that these tests come to in `wording`, once those on one attribute are merged.

    x >= 2, x >= 5              1: only the tighter bound stays
    c != a, c != b              2; or 1 if c has three labels, as c = the third
    c != a, c = b               1: the equality implies the exclusion
    """
    cells = candidates.cells
    size = 0
    for at in range(first, end):
        test = new.tests[at].test
        attribute = cells.owners[new.tests[at].cell]
        alike = 0
        is_repeat = False
        has_equality = False
        for other in range(first, end):
            if cells.owners[new.tests[other].cell] == attribute:
                alike += new.tests[other].test == test
                is_repeat |= new.tests[other].test == test and other < at
                has_equality |= new.tests[other].test == EQUAL
        if is_repeat:
            continue
        if test != NOT_EQUAL:
            size += 1
        elif not has_equality:
            labels_left = missing_cell(cells, attribute) - cells.starts[attribute] - alike
            size += min(alike, labels_left) if candidates.counts_sets or labels_left == 1 else alike
    return size
