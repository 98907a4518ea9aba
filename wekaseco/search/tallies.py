"""Counting kernels: the weight of each group of rows in each cell, as a rule narrows. They hold no policy."""

import math
import sys

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats
from wekaseco.search.cell_sets import CellSets, add_marked, mark_rows, new_cell_sets, pays_for
from wekaseco.search.columns import Cells
from wekaseco.search.steps import passes, passing_cells
from wekaseco.support.native import Bools, Float64Matrix, Float64s, Int32s, Struct, kernel

# The groups of rows when one class is learned against the rest. There are always at least these two.
NEGATIVE, POSITIVE = range(2)

_FRACTION_BITS = sys.float_info.mant_dig - 1


class Tally(Struct):
    """A histogram of some rows."""

    rows: Int32s
    size: int = 0
    counts: Float64Matrix  # groups × cells, and zero outside the occupied cells
    occupied: Int32s  # the cells that have weight, in ascending order
    occupied_count: int = 0
    totals: Float64s  # by group


class Counter(Struct):
    """The `root` tally is of the rows that remain to be covered, and the `rule` tally of those among them that
    the rule at hand covers. As either narrows, only its occupied cells are visited."""

    cells: Cells
    groups: int
    group_of: Int32s  # by row
    weights: Float64s
    sets: CellSets
    root: Tally
    rule: Tally
    excluded: Int32s  # the rows that the last condition turned away
    is_removed: Bools  # by row, and all false between calls


def new_counter(cells: Cells, groups: int, group_of: NDArray[np.int32], weights: Floats) -> Counter:
    def new_tally() -> Tally:
        return Tally(
            rows=np.empty(cells.rows, dtype=np.int32),
            counts=np.zeros((groups, len(cells.values))),
            occupied=np.empty(len(cells.values), dtype=np.int32),
            totals=np.zeros(groups),
        )

    return Counter(
        cells=cells,
        groups=groups,
        group_of=group_of,
        weights=weights,
        sets=new_cell_sets(cells, groups),
        root=new_tally(),
        rule=new_tally(),
        excluded=np.empty(cells.rows, dtype=np.int32),
        is_removed=np.zeros(cells.rows, dtype=bool),
    )


def exact_weights(weights: Floats) -> Floats:
    """Weights rounded, by about 2⁻⁵² of their total, so that any sum of them is exact.

    Counts then do not depend on the order of rows, and can be had by subtraction.
    """
    if (weights == 1).all():
        return weights.copy()
    _, exponent = math.frexp(weights.sum())
    grain = max(math.ldexp(1.0, exponent - _FRACTION_BITS), math.ulp(0.0))
    return np.maximum(np.rint(weights / grain), weights > 0) * grain


@kernel
def count_root(counter: Counter) -> None:
    """Tally the root's rows afresh."""
    root = counter.root
    _clear(root, counter.groups)
    _add_rows(counter, root, root.rows, root.size, 1.0)
    root.occupied_count = counter.cells.starts[counter.cells.width]
    for cell in range(root.occupied_count):
        root.occupied[cell] = cell
    _keep_occupied(root, root, counter.groups)


@kernel
def count_rule(counter: Counter, wider: Tally) -> None:
    """Tally the rule's rows afresh. They occupy none but the cells of `wider`, which may be its old self."""
    rule = counter.rule
    _clear(rule, counter.groups)
    _add_rows(counter, rule, rule.rows, rule.size, 1.0)
    _keep_occupied(rule, wider, counter.groups)


@kernel
def narrow(counter: Counter, test: int, cell: int, from_root: bool) -> None:
    """Make the rule tally that of the root, or of the rule so far, with one more condition.

    Only the smaller side is counted. If 900 of 1,000 rows pass, the other 100 are subtracted from the old tally;
    if 100 pass, those are counted afresh.
    """
    rule = counter.rule
    parent = counter.root if from_root else rule
    excluded_count = _partition(counter, parent, test, cell)
    if excluded_count >= rule.size:
        count_rule(counter, parent)
        return
    if from_root:
        _copy_counts(parent, rule, counter.groups)
    _add_rows(counter, rule, counter.excluded, excluded_count, -1.0)
    _keep_occupied(rule, parent, counter.groups)


@kernel
def remove_rule_rows(counter: Counter) -> None:
    """Take the rule's rows out of the root."""
    root = counter.root
    rule = counter.rule
    _add_rows(counter, root, rule.rows, rule.size, -1.0)
    _keep_occupied(root, root, counter.groups)
    for at in range(rule.size):
        counter.is_removed[rule.rows[at]] = True
    kept = 0
    for at in range(root.size):
        row = root.rows[at]
        root.rows[kept] = row
        kept += not counter.is_removed[row]
    root.size = kept
    for at in range(rule.size):
        counter.is_removed[rule.rows[at]] = False


@kernel
def _partition(counter: Counter, parent: Tally, test: int, cell: int) -> int:
    """Make the parent's rows that pass the rule's, and the others `excluded`. Returns how many those are."""
    column = counter.cells.by_column[counter.cells.owners[cell]]
    passing = passing_cells(counter.cells, test, cell)
    size = parent.size
    passed = 0
    for at in range(size):
        row = parent.rows[at]
        # Writing to both lists avoids a branch that cannot be predicted.
        counter.rule.rows[passed] = row
        counter.excluded[at - passed] = row
        passed += passes(column[row], passing)
    counter.rule.size = passed
    return size - passed


@kernel
def _add_rows(counter: Counter, tally: Tally, rows: Int32s, size: int, sign: float) -> None:
    sets = counter.sets
    groups = counter.groups
    if pays_for(sets, size, groups) and mark_rows(
        sets, rows, size, groups, counter.group_of, counter.weights
    ):
        add_marked(sets, groups, sign, tally.counts, tally.totals)
        _add_to_others(counter, tally, rows, size, sign)
    else:
        _add_each(counter, tally, rows, size, sign)


@kernel
def _add_to_others(counter: Counter, tally: Tally, rows: Int32s, size: int, sign: float) -> None:
    """To the columns that have no sets."""
    sets = counter.sets
    for at in range(size if sets.other_count else 0):
        counts = tally.counts[counter.group_of[rows[at]]]
        row_cells = counter.cells.by_row[rows[at]]
        for other in range(sets.other_count):
            counts[row_cells[sets.others[other]]] += sign


@kernel
def _add_each(counter: Counter, tally: Tally, rows: Int32s, size: int, sign: float) -> None:
    for at in range(size):
        row = rows[at]
        group = counter.group_of[row]
        weight = sign * counter.weights[row]
        tally.totals[group] += weight
        counts = tally.counts[group]
        row_cells = counter.cells.by_row[row]
        for attribute in range(counter.cells.width):
            counts[row_cells[attribute]] += weight


@kernel
def _keep_occupied(tally: Tally, wider: Tally, groups: int) -> None:
    """List those of the wider tally's cells in which this one has weight."""
    kept = 0
    for at in range(wider.occupied_count):
        cell = wider.occupied[at]
        weight = tally.counts[NEGATIVE][cell] + tally.counts[POSITIVE][cell]
        if groups > POSITIVE + 1:
            for group in range(POSITIVE + 1, groups):
                weight += tally.counts[group][cell]
        tally.occupied[kept] = cell
        kept += weight > 0
    tally.occupied_count = kept


@kernel
def _clear(tally: Tally, groups: int) -> None:
    for group in range(groups):
        tally.totals[group] = 0.0
        for at in range(tally.occupied_count):
            tally.counts[group][tally.occupied[at]] = 0.0


@kernel
def _copy_counts(source: Tally, target: Tally, groups: int) -> None:
    _clear(target, groups)
    for group in range(groups):
        target.totals[group] = source.totals[group]
        for at in range(source.occupied_count):
            cell = source.occupied[at]
            target.counts[group][cell] = source.counts[group][cell]
