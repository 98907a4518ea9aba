"""Columns that say the same as an earlier one."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats, Mask, Table

_SAMPLED_ROWS = 2_000
_LEAST_ROWS = 20
_LEAST_CORRELATION = 0.999  # of ranks, which allows for a unit that was converted and rounded
_MOST_CORRELATED = 2_000  # columns


def twins(table: Table, positions: Sequence[int]) -> dict[int, int]:
    """By position, the earlier column that has the same values under other names, or in the same order."""
    if len(table) < _LEAST_ROWS:
        return {}
    sample = np.asfortranarray(table.values[:: 1 + len(table) // _SAMPLED_ROWS])
    counts = dict(enumerate((1 + _changes(np.sort(sample.T)).sum(axis=1)).tolist()))
    # Numbers of many values go by their order, since any two that are a person's own would part the rows alike.
    fine = [at for at in positions if table.attributes[at].is_ordered and counts[at] >= _LEAST_ROWS]
    coarse = sorted(at for at in set(positions) - set(fine) if 2 * counts[at] <= len(sample))
    found: dict[int, int] = {}
    for likely in _changing_alike(sample, coarse):
        for first, *others in _parting_alike(table.values, likely):
            found |= dict.fromkeys(others, first)
    return _correlated(sample, fine[:_MOST_CORRELATED]) | found


def _changes(columns: Floats) -> Mask:
    """Of columns × rows, whether each row differs from the one before."""
    is_missing = np.isnan(columns)
    return (columns[:, 1:] != columns[:, :-1]) & ~(is_missing[:, 1:] & is_missing[:, :-1])


def _changing_alike(sample: Floats, positions: Sequence[int]) -> list[list[int]]:
    """Like `_parting_alike`, which need only look at the columns that change in the same rows."""
    alike: dict[bytes, list[int]] = {}
    for at, changes in zip(positions, _changes(sample.T[positions]), strict=True):
        alike.setdefault(changes.tobytes(), []).append(at)
    return [own for columns in alike.values() if len(columns) > 1 for own in _parting_alike(sample, columns)]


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
    columns = np.nan_to_num(sample.T[positions], nan=np.inf)
    order = columns.argsort()
    ranks = np.zeros(columns.shape)
    np.put_along_axis(ranks, order[:, 1:], _changes(np.take_along_axis(columns, order, 1)).cumsum(axis=1), 1)
    is_twin = np.tril(np.abs(np.corrcoef(ranks)) >= _LEAST_CORRELATION, -1)
    return {
        positions[later]: positions[int(is_twin[later].argmax())]
        for later in np.flatnonzero(is_twin.any(axis=1)).tolist()
    }
