"""Candidate rules, each with the list of the rows that it fires on."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.search.cell_tests import EQUAL, IN, NOT_EQUAL, Coder, Passings, Test, Tests
from wekaseco.search.columns import Cells, Columns, Rows, missing_cell
from wekaseco.support.native import (
    WORK_PER_CALL,
    Array,
    Bools,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)
from wekaseco.support.native.hashes import integer_bits, mix, slot_for

KERNELS = Kernels("compact-pool")

_EMPTY = -1
_SPARE_CANDIDATES = 1024  # room for refitting to add a few at a time
_MAX_SPARE_ROWS = 2**26  # room in `fired` costs nothing until it is written, and saves copying


class _Candidate(Record):
    rule: int  # which of the rules added it is a prefix of
    length: int  # of that prefix
    label: int
    size: int  # its conditions, as they will be worded
    negations: int  # how many of its tests say what is not
    weight: float  # of the real rows that it fires on
    p: float  # and of those in its class
    start: int  # of its part of `fired`
    end: int
    signature: np.uint64  # a hash of its class and its rows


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
    tests: Passings  # of all, one rule after another
    members: Bools
    starts: Int64s  # each one's first test
    labels: Int64s
    first_number: int
    with_prefixes: bool
    candidates: Int64s  # each whole rule's, once it is entered
    every_row: Int32s
    covered: Int32s  # by the prefix at hand


def merged(tests: Tests) -> Tests:
    """A later test takes the place of a like one on its column, and an equality that of all. Exclusions add up."""
    kept: dict[tuple[int, int], Test] = {}
    for test in tests:
        if test.kind == EQUAL:
            kept = {key: other for key, other in kept.items() if other.column != test.column}
        elif test.kind == NOT_EQUAL and (earlier := kept.get((test.column, NOT_EQUAL))):
            test = test._replace(cells=tuple(sorted(earlier.cells + test.cells)))
        kept[test.column, test.kind] = test
    return tuple(kept.values())


class Pool:
    """Of candidates for one class that fire on the same rows, only the smallest is kept."""

    def __init__(
        self,
        columns: Columns,
        classes: Indexes,
        weights: Floats,
        counts_sets: bool,
        dearness: Floats | None = None,
    ) -> None:
        cells = columns.cells
        self.coder = Coder(columns)
        self._rules: list[Tests] = []
        self._dearness = dearness
        self._dearness_of: dict[tuple[int, int], float] = {}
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
    def negations(self) -> Indexes:
        return self.candidates.items["negations"][: len(self)]

    @property
    def real_weights(self) -> tuple[Floats, Floats]:
        """Under each candidate: of all real rows, and of those in its class."""
        items = self.candidates.items[: len(self)]
        return items["weight"], items["p"]

    def costs(self, candidates: Indexes) -> np.ndarray:
        """In prices of a condition, of which those on some columns are dearer."""
        if (dearness := self._dearness) is None:
            return self.sizes[candidates]
        keys = self.candidates.items[["rule", "length"]][candidates].tolist()
        for rule, length in set(keys) - self._dearness_of.keys():
            columns = [test.column for test in self._rules[rule][:length]]
            self._dearness_of[rule, length] = dearness[columns].mean() if columns else 1.0
        return self.sizes[candidates] * [self._dearness_of[key] for key in keys]

    def tests(self, candidate: int) -> Tests:
        item = self.candidates.items[candidate]
        return merged(self._rules[item["rule"]][: item["length"]])

    def rows(self, candidate: int) -> Rows:
        item = self.candidates.items[candidate]
        return self.candidates.fired[item["start"] : item["end"]]

    def add(self, rules: Sequence[tuple[Tests, int]], with_prefixes: bool) -> Indexes:
        """Add rules for their classes, and on request each prefix that is mostly right. Returns the whole rules'
        candidates."""
        bodies = [tests for tests, _ in rules]
        starts = np.cumsum([0, *map(len, bodies)], dtype=np.int64)
        records, members = self.coder.coded([test for tests in bodies for test in tests])
        new = _NewRules(
            tests=records,
            members=members,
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

    def truncate(self, count: int) -> None:
        """Forget all candidates but the first so many."""
        _truncate(self.candidates, count)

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
            size = _keep_passing(cells, new, new.starts[rule] + prefix - 1, source, size)
            source = new.covered
            weight, p = _real_weights(candidates, new.labels[rule], source, size)
            if prefix == length or (new.with_prefixes and 2 * p > weight):
                new.candidates[rule] = _enter(candidates, new, rule, prefix, size)
                candidates.items[new.candidates[rule]].weight = weight
                candidates.items[new.candidates[rule]].p = p
    return end


@KERNELS.entry
def _rehash(candidates: Candidates) -> None:
    for index in range(candidates.count):
        candidates.slots[_slot(candidates, candidates.items[index].signature)] = index


@KERNELS.entry
def _truncate(candidates: Candidates, count: int) -> None:
    """Last in, first out, which leaves the hash table as it was."""
    while candidates.count > count:
        item = candidates.items[candidates.count - 1]
        candidates.slots[_slot(candidates, item.signature)] = _EMPTY
        candidates.fired_count = item.start
        candidates.count -= 1


@kernel
def passes(tests: Passings, members: Bools, index: int, cell: int) -> bool:
    test = tests[index]
    if test.named > 1:
        return members[test.members + cell]
    return ((test.first <= cell) & (cell <= test.last) & (cell != test.excepted)) | (cell == test.also)


@kernel
def _keep_passing(cells: Cells, new: _NewRules, index: int, source: Int32s, size: int) -> int:
    column = cells.by_column[new.tests[index].column]
    count = 0
    for at in range(size):
        row = source[at]
        new.covered[count] = row  # writing every row avoids a branch that cannot be predicted
        count += passes(new.tests, new.members, index, column[row])
    return count


@kernel
def _real_weights(candidates: Candidates, label: int, rows: Int32s, size: int) -> tuple[float, float]:
    weight = 0.0
    p = 0.0
    for at in range(size):
        row = rows[at]
        if row >= candidates.real_rows:
            break
        weight += candidates.weights[row]
        p += candidates.weights[row] * (candidates.classes[row] == label)
    return weight, p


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
    negations = 0
    for at in range(new.starts[rule], new.starts[rule] + length):
        negations += new.tests[at].kind == NOT_EQUAL
    if is_new or size < item.size or (size == item.size and negations < item.negations):
        item.negations = negations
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
    """The conditions that these tests come to in `wording`, once they are `merged`.

    x >= 2, x >= 5              1: only the tighter bound stays
    c != a, c != b              2; or 1 if c has three labels, as c = the third
    c != a, c = b               1: the equality implies the exclusion
    """
    cells = candidates.cells
    size = 0
    for at in range(first, end):
        test = new.tests[at]
        named = 0
        is_superseded = False
        for place in range(first, end):
            other = new.tests[place]
            if other.column == test.column:
                named += other.named * (other.kind == test.kind)
                is_superseded |= place > at and other.kind in (test.kind, EQUAL)
        if is_superseded:
            continue
        labels_left = missing_cell(cells, test.column) - cells.starts[test.column] - named
        if test.kind not in (NOT_EQUAL, IN):
            size += 1
        else:
            size += max(1, min(named, labels_left)) if candidates.counts_sets or labels_left == 1 else named
    return size
