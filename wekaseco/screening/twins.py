"""Columns that say the same as an earlier one."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats, Table

_SAMPLED_ROWS = 2_000
_LEAST_ROWS = 20
_LEAST_CORRELATION = 0.999  # of ranks, which allows for a unit that was converted and rounded
_MOST_CORRELATED = 2_000  # columns


def twins(table: Table, positions: Sequence[int]) -> dict[int, int]:
    """By position, the earlier column that has the same values under other names, or in the same order."""
    if len(table) < _LEAST_ROWS:
        return {}
    sample = table.values[:: 1 + len(table) // _SAMPLED_ROWS]
    counts = {at: len(np.unique(sample[:, at])) for at in positions}
    # Numbers of many values go by their order, since any two that are a person's own would part the rows alike.
    fine = [at for at in positions if table.attributes[at].is_ordered and counts[at] >= _LEAST_ROWS]
    coarse = sorted(at for at in counts.keys() - fine if 2 * counts[at] <= len(sample))
    found: dict[int, int] = {}
    for likely in _parting_alike(sample, coarse):
        for first, *others in _parting_alike(table.values, likely):
            found |= dict.fromkeys(others, first)
    return _correlated(sample, fine[:_MOST_CORRELATED]) | found


def _parting_alike(values: Floats, positions: Sequence[int]) -> list[list[int]]:
    """The sets of two or more columns in which the same rows are equal."""
    alike: dict[int, list[int]] = {}
    for at in positions:
        _, firsts, places = np.unique(values[:, at], return_index=True, return_inverse=True)
        alike.setdefault(hash(firsts[places].tobytes()), []).append(at)
    return [columns for columns in alike.values() if len(columns) > 1]


def _correlated(sample: Floats, positions: Sequence[int]) -> dict[int, int]:
    if len(positions) < 2:
        return {}
    ranks = np.array([np.unique(sample[:, at], return_inverse=True)[1] for at in positions], dtype=np.float64)
    is_twin = np.tril(np.abs(np.corrcoef(ranks)) >= _LEAST_CORRELATION, -1)
    return {
        positions[later]: positions[int(is_twin[later].argmax())]
        for later in np.flatnonzero(is_twin.any(axis=1)).tolist()
    }
