"""Weka's cross-validation folds and percentage split, row for row."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Final, Literal, NamedTuple

import numpy as np

from wekaseco.data import Indexes, Table
from wekaseco.data.java_random import JavaRandom, chain_ends
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.options import check_range, integer

LEAVE_ONE_OUT: Final = "loo"
FoldCount = int | Literal["loo"]


class Split(NamedTuple):
    """Row indexes, in the order in which Weka presents them. JRip's rules depend on that order."""

    train: Indexes
    test: Indexes


def fold_count(text: str) -> FoldCount:
    return LEAVE_ONE_OUT if text == LEAVE_ONE_OUT else integer(text)


def least_rows(folds: FoldCount) -> int:
    """That a table needs for so many folds."""
    if folds == LEAVE_ONE_OUT:
        return 2
    check_range("the number of folds (-x)", folds, 2, whole=True)
    return int(folds)


def validation_name(folds: FoldCount) -> str:
    return "leave-one-out cross-validation" if folds == LEAVE_ONE_OUT else f"{folds}-fold cross-validation"


class Folds(Sequence[Split]):
    """Each training set is made when its turn comes, since those of leave-one-out would fill any memory."""

    def __init__(self, tests: list[Indexes], random: JavaRandom) -> None:
        self._tests = tests
        self._random = random

    def __len__(self) -> int:
        return len(self._tests)

    def __iter__(self) -> Iterator[Split]:
        random = copy(self._random)
        dealt = np.concatenate(self._tests)
        start = 0
        for test in self._tests:
            others = np.concatenate((dealt[:start], dealt[start + len(test) :]))
            yield Split(others[random.shuffled(len(others))], test)
            start += len(test)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def stratified_folds(table: Table, folds: FoldCount = 10, seed: int = 1) -> Sequence[Split]:
    """The splits of Weka's `-x folds -s seed`. It stratifies only classes, and cuts numbers into blocks."""
    folds = max(len(table), 2) if folds == LEAVE_ONE_OUT else least_rows(folds)
    _check_rows_are_independent(table)
    random = generator(seed)
    if len(table) < folds:
        remedy = f"use -x {len(table)} or fewer" if len(table) > 1 else "cross-validation needs more rows"
        raise DataError(
            f"{table.source}: {folds} folds need at least {folds} rows, but it has {len(table)}; {remedy}"
        )
    order = random.shuffled(len(table))
    if table.header.has_numbers:
        return Folds(np.array_split(order, folds), random)
    order = _grouped_by_class(order, table.class_codes)
    return Folds([order[fold::folds].copy() for fold in range(folds)], random)


def percentage_split(table: Table, percent: float, seed: int = 1, preserve_order: bool = False) -> Split:
    """The split of Weka's `-split-percentage`, which is not stratified."""
    check_percent(percent)
    _check_rows_are_independent(table)
    random = generator(seed)
    train_size = math.floor(len(table) * percent / 100 + 0.5)
    if not 0 < train_size < len(table):
        raise DataError(
            f"{table.source}: a split at {percent:g}% of {len(table)} rows leaves none for "
            f"{'testing' if train_size else 'training'}; choose a percentage nearer to 50"
        )
    order = np.arange(len(table)) if preserve_order else random.shuffled(len(table))
    return Split(order[:train_size], order[train_size:])


def check_percent(percent: float) -> None:
    if not 0 < percent < 100:
        raise OptionError(f"-split-percentage must be above 0 and below 100, not {percent:g}")


def _check_rows_are_independent(table: Table) -> None:
    """Weka deals rows out one by one, which would flatter a model whose rows belong together or follow each other."""
    if tied := table.column_in("group") or table.column_in("time"):
        column = tied.attribute
        raise DataError(
            f"{table.source}: Weka's splits would ignore the {column.usage.role} column {column.name!r}"
        )


def generator(seed: int) -> JavaRandom:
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
