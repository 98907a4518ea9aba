"""Counting kernels: the weight of each group of rows in each cell, as a rule narrows. They hold no policy.

There are two tallies. The *root* tally is of the rows that remain to be covered, and the *rule* tally of
those that the rule at hand covers. Each has the sorted list of its occupied cells, which only ever shrinks.
"""

from wekaseco.support.native import Bytes, Float64s, Int32s, Int64s, Struct, kernel

# What a condition asks of a row's cell. The order is that in which Weka's JRip tries them.
EQUAL, NOT_EQUAL, AT_LEAST, AT_MOST = range(4)


class Counter(Struct):
    # The fields of `Columns`.
    rows: int
    width: int
    by_row: Int32s
    by_column: Int32s
    starts: Int64s
    owners: Int32s
    ordered: Bytes

    groups: int
    group_of: Int32s
    weights: Float64s

    # `counts` is cells × groups, and is zero outside the occupied cells.
    root_rows: Int32s
    root_size: int
    root_counts: Float64s
    root_cells: Int32s
    root_cell_count: int
    root_totals: Float64s

    rule_rows: Int32s
    rule_size: int
    rule_counts: Float64s
    rule_cells: Int32s
    rule_cell_count: int
    rule_totals: Float64s

    excluded: Int32s
    is_removed: Bytes  # all zero between calls


@kernel
def cell_range(c: Counter, test: int, cell: int) -> tuple[int, int, int, int]:
    """A condition as its column's offset, the first and last cell that pass, and one between that fails."""
    attribute = c.owners[cell]
    first = cell if test in (EQUAL, AT_LEAST) else c.starts[attribute]
    last = cell if test in (EQUAL, AT_MOST) else c.starts[attribute + 1] - 2
    return attribute * c.rows, first, last, cell if test == NOT_EQUAL else -1


@kernel
def partition(c: Counter, source: Int32s, size: int, test: int, cell: int) -> int:
    """Put the rows that pass into `rule_rows`, which may be the source, and the others into `excluded`."""
    offset, first, last, hole = cell_range(c, test, cell)
    codes, kept, excluded = c.by_column, c.rule_rows, c.excluded
    passed = 0
    for at in range(size):
        row = source[at]
        code = codes[offset + row]
        # Writing to both lists avoids a branch that cannot be predicted.
        kept[passed] = row
        excluded[at - passed] = row
        passed += (first <= code) & (code <= last) & (code != hole)
    c.rule_size = passed
    return passed


@kernel
def add_rows(c: Counter, rows: Int32s, size: int, sign: float, counts: Float64s, totals: Float64s) -> None:
    codes, width, groups, group_of, weights = c.by_row, c.width, c.groups, c.group_of, c.weights
    for at in range(size):
        row = rows[at]
        group, weight = group_of[row], sign * weights[row]
        totals[group] += weight
        for place in range(row * width, (row + 1) * width):
            counts[codes[place] * groups + group] += weight


@kernel
def keep_occupied(c: Counter, counts: Float64s, cells: Int32s, size: int, occupied: Int32s) -> int:
    groups, kept = c.groups, 0
    for at in range(size):
        cell = cells[at]
        weight = counts[cell * groups] + counts[cell * groups + 1]
        for group in range(2, groups):
            weight += counts[cell * groups + group]
        occupied[kept] = cell
        kept += weight > 0
    return kept


@kernel
def clear(c: Counter, counts: Float64s, cells: Int32s, size: int, totals: Float64s) -> None:
    groups = c.groups
    for at in range(size):
        first = cells[at] * groups
        counts[first] = counts[first + 1] = 0.0
    for group in range(2, groups):
        for at in range(size):
            counts[cells[at] * groups + group] = 0.0
    for group in range(groups):
        totals[group] = 0.0


@kernel
def count_root(c: Counter) -> None:
    """Tally `root_rows` afresh."""
    clear(c, c.root_counts, c.root_cells, c.root_cell_count, c.root_totals)
    add_rows(c, c.root_rows, c.root_size, 1.0, c.root_counts, c.root_totals)
    cells, size = c.root_cells, c.starts[c.width]
    for cell in range(size):
        cells[cell] = cell
    c.root_cell_count = keep_occupied(c, c.root_counts, cells, size, cells)


@kernel
def count_rule(c: Counter, candidates: Int32s, size: int) -> None:
    """Tally `rule_rows` afresh. Their cells are among the first `size` of `candidates`."""
    clear(c, c.rule_counts, c.rule_cells, c.rule_cell_count, c.rule_totals)
    add_rows(c, c.rule_rows, c.rule_size, 1.0, c.rule_counts, c.rule_totals)
    c.rule_cell_count = keep_occupied(c, c.rule_counts, candidates, size, c.rule_cells)


@kernel
def _subtract_excluded(c: Counter, excluded: int, candidates: Int32s, size: int) -> None:
    add_rows(c, c.excluded, excluded, -1.0, c.rule_counts, c.rule_totals)
    c.rule_cell_count = keep_occupied(c, c.rule_counts, candidates, size, c.rule_cells)


@kernel
def narrow_root(c: Counter, test: int, cell: int) -> None:
    """Make the rule tally that of one condition, by whichever of its two sides has fewer rows."""
    excluded = c.root_size - partition(c, c.root_rows, c.root_size, test, cell)
    if excluded >= c.rule_size:
        count_rule(c, c.root_cells, c.root_cell_count)
        return
    clear(c, c.rule_counts, c.rule_cells, c.rule_cell_count, c.rule_totals)
    source, target, cells, groups = c.root_counts, c.rule_counts, c.root_cells, c.groups
    for group in range(groups):
        c.rule_totals[group] = c.root_totals[group]
        for at in range(c.root_cell_count):
            target[cells[at] * groups + group] = source[cells[at] * groups + group]
    _subtract_excluded(c, excluded, cells, c.root_cell_count)


@kernel
def narrow_rule(c: Counter, test: int, cell: int) -> None:
    """Add a condition to the rule tally, by whichever of its two sides has fewer rows."""
    size = c.rule_size
    excluded = size - partition(c, c.rule_rows, size, test, cell)
    if excluded >= c.rule_size:
        count_rule(c, c.rule_cells, c.rule_cell_count)
    else:
        _subtract_excluded(c, excluded, c.rule_cells, c.rule_cell_count)


@kernel
def remove_rule_rows(c: Counter) -> None:
    """Take `rule_rows` out of the root."""
    rows, removed, is_removed, size = c.root_rows, c.rule_rows, c.is_removed, c.rule_size
    add_rows(c, removed, size, -1.0, c.root_counts, c.root_totals)
    c.root_cell_count = keep_occupied(c, c.root_counts, c.root_cells, c.root_cell_count, c.root_cells)
    for at in range(size):
        is_removed[removed[at]] = 1
    kept = 0
    for at in range(c.root_size):
        rows[kept] = row = rows[at]
        kept += is_removed[row] == 0
    c.root_size = kept
    for at in range(size):
        is_removed[removed[at]] = 0
