"""The stratified random split into rows that grow a rule and rows that prune it."""

import numpy as np

from wekaseco.data import Table
from wekaseco.data.java_random import JavaRandom
from wekaseco.search.finder import Rows
from wekaseco.support.native import Int32s, Int64s, Kernels, Struct, kernel


class Splitter:
    def __init__(self, table: Table, class_order: list[int], folds: int, random: JavaRandom) -> None:
        self._folds = folds
        rows, bagged = np.empty((2, len(table)), dtype=np.int32)
        self._state = _Bags(
            random=random.state,
            folds=int(folds),
            bags=len(class_order),
            bag_of=np.argsort(class_order).astype(np.int32)[table.class_codes],
            ends=np.empty(len(class_order) + 1, dtype=np.int64),
            rows=rows,
            bagged=bagged,
        )

    def split(self, rows: Rows) -> tuple[Rows, int]:
        """The rows in a new order, and how many of the first are for growing."""
        self._state.rows[: len(rows)] = rows
        KERNELS.deal(self._state, len(rows))
        return self._state.rows[: len(rows)].copy(), len(rows) * (self._folds - 1) // self._folds


class _Bags(Struct):
    random: int  # the state of a java.util.Random
    folds: int
    bags: int
    bag_of: Int32s
    ends: Int64s
    rows: Int32s
    bagged: Int32s


@kernel
def _shuffle(b: _Bags, first: int, size: int) -> None:
    state, bagged = b.random, b.bagged
    for bound in range(size, 1, -1):
        while True:
            state = (state * 0x5DEECE66D + 11) & (2**48 - 1)
            bits = state >> 17
            drawn = np.int64(np.uint32(bits) % np.uint32(bound))
            if bound & (bound - 1) == 0:
                drawn = bound * bits >> 31  # type: ignore[assignment]
                break
            if bits - drawn + bound <= 2**31:
                break
        bagged[first + drawn], bagged[first + bound - 1] = bagged[first + bound - 1], bagged[first + drawn]
    b.random = state


def deal(b: _Bags, size: int) -> int:
    """Bag the rows by class, shuffle each bag, and deal them all out to the folds in turn."""
    ends, rows, bagged, bag_of = b.ends, b.rows, b.bagged, b.bag_of
    for bag in range(b.bags + 1):
        ends[bag] = 0
    for at in range(size):
        ends[bag_of[rows[at]] + 1] += 1
    for bag in range(b.bags):
        ends[bag + 1] += ends[bag]
    for at in range(size):
        bagged[ends[bag_of[rows[at]]]] = rows[at]
        ends[bag_of[rows[at]]] += 1
    for bag in range(b.bags):
        first = ends[bag - 1] if bag else 0
        _shuffle(b, first, ends[bag] - first)
    dealt = 0
    for fold in range(min(b.folds, size)):
        while fold < size:
            rows[dealt] = bagged[fold]
            dealt, fold = dealt + 1, fold + b.folds
    return 0


KERNELS = Kernels("ripper-splitting", deal)
