"""Weka's cross-validation folds and percentage split, row for row."""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.data.java_random import JavaRandom, chain_ends
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.options import check_range


class Split(NamedTuple):
    """Row indexes, in the order in which Weka presents them. JRip's rules depend on that order."""

    train: Indexes
    test: Indexes


def stratified_folds(table: Table, folds: int = 10, seed: int = 1) -> list[Split]:
    """The splits of Weka's `-x folds -s seed`."""
    check_range("the number of folds (-x)", folds, 2, whole=True)
    random = _generator(seed)
    if len(table) < folds:
        remedy = f"use -x {len(table)} or fewer" if len(table) > 1 else "cross-validation needs more rows"
        raise DataError(
            f"{table.source}: {folds} folds need at least {folds} rows, but it has {len(table)}; {remedy}"
        )
    order = _grouped_by_class(random.shuffled(len(table)), table.class_codes)
    tests = [order[fold::folds].copy() for fold in range(folds)]
    dealt = np.concatenate(tests)
    splits = []
    start = 0
    for test in tests:
        others = np.concatenate((dealt[:start], dealt[start + len(test) :]))
        splits.append(Split(others[random.shuffled(len(others))], test))
        start += len(test)
    return splits


def percentage_split(table: Table, percent: float, seed: int = 1, preserve_order: bool = False) -> Split:
    """The split of Weka's `-split-percentage`, which is not stratified."""
    if not 0 < percent < 100:
        raise OptionError(f"-split-percentage must be above 0 and below 100, not {percent:g}")
    random = _generator(seed)
    train_size = math.floor(len(table) * percent / 100 + 0.5)
    if not 0 < train_size < len(table):
        raise DataError(
            f"{table.source}: a split at {percent:g}% of {len(table)} rows leaves none for "
            f"{'testing' if train_size else 'training'}; choose a percentage nearer to 50"
        )
    order = np.arange(len(table)) if preserve_order else random.shuffled(len(table))
    return Split(order[:train_size], order[train_size:])


def _generator(seed: int) -> JavaRandom:
    check_range("the seed of the evaluation (-s)", seed, -(2**63), 2**63 - 1, whole=True)
    return JavaRandom(seed)


def _grouped_by_class(order: Indexes, class_codes: Indexes) -> Indexes:
    """Gather each class by swapping its k-th row into place k. A stable sort would give other folds."""
    rest = order
    while len(rest):
        codes = class_codes[rest]
        members = np.flatnonzero(codes == codes[0])
        gathered = rest[members]
        # A row that is swapped out to a place still inside the group gets swapped out again.
        inside = members < len(members)
        filled_from = np.arange(len(members))
        filled_from[members[inside]] = np.flatnonzero(inside)
        rest[members[~inside]] = rest[chain_ends(filled_from)[~inside]]
        rest[: len(members)] = gathered
        rest = rest[len(members) :]
    return order
