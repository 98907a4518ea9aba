"""The stratified random split into rows that grow a rule and rows that prune it."""

import numpy as np

from wekaseco.data import Indexes
from wekaseco.data.java_random import INCREMENT, MASK, MULTIPLIER, STATE_BITS, JavaRandom
from wekaseco.search.columns import Rows
from wekaseco.support.native import Int32s, Int64s, Kernels, Struct, kernel

KERNELS = Kernels("ripper-split")

_DRAW_BITS = 31  # the state's highest, from which Java makes a number below a bound


class Splitter:
    def __init__(self, class_codes: Indexes, class_order: list[int], folds: int, random: JavaRandom) -> None:
        self._strata = _Strata(
            random_state=random.state,
            folds=folds,
            count=len(class_order),
            stratum_of=np.argsort(class_order).astype(np.int32)[class_codes],
            ends=np.empty(len(class_order) + 1, dtype=np.int64),
            rows=np.empty(len(class_codes), dtype=np.int32),
            grouped=np.empty(len(class_codes), dtype=np.int32),
        )

    def split(self, rows: Rows) -> tuple[Rows, int]:
        """The rows in a new order, and how many of the first are for growing."""
        strata = self._strata
        strata.rows[: len(rows)] = rows
        _deal(strata, len(rows))
        return strata.rows[: len(rows)].copy(), len(rows) * (strata.folds - 1) // strata.folds


class _Strata(Struct):
    random_state: int  # that of a java.util.Random
    folds: int
    count: int
    stratum_of: Int32s  # by row: its class's place in JRip's order
    ends: Int64s  # of each stratum in `grouped`
    rows: Int32s
    grouped: Int32s


@KERNELS.entry
def _deal(strata: _Strata, size: int) -> None:
    """Group the rows by class, shuffle each class, and deal them all out to the folds in turn. With three folds:

    rows        A1 B1 A2 B2 B3 A3 B4
    shuffled    A3 A1 A2 B2 B4 B1 B3
    dealt       A3 B2 B3 | A1 B4 | A2 B1
    """
    _group(strata, size)
    first = 0
    for stratum in range(strata.count):
        _shuffle(strata, first, strata.ends[stratum] - first)
        first = strata.ends[stratum]
    dealt = 0
    for fold in range(min(strata.folds, size)):
        at = fold
        while at < size:
            strata.rows[dealt] = strata.grouped[at]
            dealt += 1
            at += strata.folds


@kernel
def _group(strata: _Strata, size: int) -> None:
    """A counting sort. `ends` first holds where each stratum begins, and moves on as it fills."""
    ends = strata.ends
    for stratum in range(strata.count + 1):
        ends[stratum] = 0
    for at in range(size):
        ends[strata.stratum_of[strata.rows[at]] + 1] += 1
    for stratum in range(strata.count):
        ends[stratum + 1] += ends[stratum]
    for at in range(size):
        row = strata.rows[at]
        stratum = strata.stratum_of[row]
        strata.grouped[ends[stratum]] = row
        ends[stratum] += 1


@kernel
def _shuffle(strata: _Strata, first: int, size: int) -> None:
    grouped = strata.grouped
    for bound in range(size, 1, -1):
        drawn = first + _next_int(strata, bound)
        last = first + bound - 1
        grouped[drawn], grouped[last] = grouped[last], grouped[drawn]


@kernel
def _next_int(strata: _Strata, bound: int) -> int:
    """As `JavaRandom.next_int`."""
    while True:
        strata.random_state = (strata.random_state * MULTIPLIER + INCREMENT) & MASK
        bits = strata.random_state >> (STATE_BITS - _DRAW_BITS)
        if bound & (bound - 1) == 0:
            return bound * bits >> _DRAW_BITS
        remainder = int(np.int64(np.uint32(bits) % np.uint32(bound)))  # 32-bit division is quicker
        if bits - remainder + bound <= 2**_DRAW_BITS:
            return remainder
