"""Splitting a table as its columns' roles ask: by time, by group, or else as Weka does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekaseco.data import Column, Floats, Indexes, Table
from wekaseco.data.folds import (
    LEAVE_ONE_OUT,
    FoldCount,
    Folds,
    Split,
    check_percent,
    generator,
    least_rows,
    percentage_split,
    stratified_folds,
)
from wekaseco.data.group_dealing import dealt
from wekaseco.data.groups import groups_of
from wekaseco.data.times import moments_of
from wekaseco.support.errors import DataError, warn

_FIRST_TRAINING_SHARE = 0.5  # of the rows; a model of fewer would say little of the model of all


def split_by(table: Table) -> str:
    """As in "cross-validation by group (patient)", or nothing for Weka's splits."""
    columns = filter(None, (table.column_in("time"), table.column_in("group")))
    return " and".join(f" by {attribute.usage.role} ({attribute.name})" for attribute, _ in columns)


def cross_validation(table: Table, folds: FoldCount = 10, seed: int = 1) -> Sequence[Split]:
    least_rows(folds)
    if time := table.column_in("time"):
        count = len(table) if folds == LEAVE_ONE_OUT else folds
        return _by_time(table, time, np.linspace(_FIRST_TRAINING_SHARE, 1, count, endpoint=False), seed)
    if (groups := _several_groups(table)) is None:
        return stratified_folds(table, folds, seed)
    random = generator(seed)
    count = int(groups.max()) + 1
    if folds != LEAVE_ONE_OUT and count < folds:
        warn(f"{table.source}: there are only {count} groups, so each is a fold")
    if folds != LEAVE_ONE_OUT and count > folds:
        groups = dealt(groups, table.target.strata, np.ones(folds), seed)
    order = np.argsort(groups, kind="stable")
    return Folds(np.split(order, np.flatnonzero(np.diff(groups[order])) + 1), random)


def held_out(table: Table, percent: float, seed: int = 1, preserve_order: bool = False) -> Split:
    """About that share of the rows to learn from, and the rest to test on."""
    check_percent(percent)
    if time := table.column_in("time"):
        return _by_time(table, time, np.array([percent / 100]), seed)[0]
    if (groups := _several_groups(table)) is None:
        return percentage_split(table, percent, seed, preserve_order)
    if preserve_order:
        first_rows = np.unique(groups, return_index=True)[1][groups]
        is_tested = first_rows >= _cuts(first_rows.astype(np.float64), np.array([percent / 100]))[0]
        return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))
    order = generator(seed).shuffled(len(table))
    is_plain = table.header.class_attribute.kind in ("date", "string")
    classes = np.zeros(len(table), dtype=np.intp) if is_plain else table.target.strata
    parts = dealt(groups, classes, np.array([percent, 100 - percent]), seed)[order]
    return Split(order[parts == 0], order[parts == 1])


def _several_groups(table: Table) -> Indexes | None:
    groups = groups_of(table)
    if groups is not None and not groups.any():
        raise DataError(
            f"{table.source}: a split{split_by(table)} needs two groups or more; choose another column"
        )
    return groups


def _by_time(table: Table, time: Column, shares: Floats, seed: int) -> Sequence[Split]:
    """The rows are cut after each of these shares. Each stretch is tested on a model of all rows before it."""
    moments = moments_of(time, table.source)
    name = time.attribute.name
    known = moments[~np.isnan(moments)]
    if not len(known) or known.min() == known.max():
        raise DataError(f"{table.source}: a split by time needs two different values in {name!r}")
    if blanks := len(table) - len(known):
        warn(
            f"{table.source}: {blanks:,} of {len(table):,} rows have no time in {name!r}, so the split omits them"
        )
    cuts = _cuts(known, shares)
    stretches = np.where(np.isnan(moments), len(cuts) + 1, np.searchsorted(cuts, moments, side="right"))
    splits = _TimeFolds(stretches, len(cuts), groups_of(table), generator(seed).shuffled(16))
    if not splits:
        raise DataError(f"{table.source}: there are too few groups for a split{split_by(table)}")
    return splits


class _TimeFolds(Sequence[Split]):
    """Each is made when its turn comes, as in `Folds`. `stretches` are by row, and 1 to `last` are tested."""

    def __init__(self, stretches: Indexes, last: int, groups: Indexes | None, seed: Indexes) -> None:
        self._stretches = stretches
        self._last = last
        self._groups = groups
        self._seed = seed
        self._count = last if groups is None else sum(1 for _ in self)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Split]:
        random = np.random.default_rng(self._seed)
        for stretch in range(1, self._last + 1):
            split = Split(
                np.flatnonzero(self._stretches < stretch), np.flatnonzero(self._stretches == stretch)
            )
            split = split if self._groups is None else _parted(split, self._groups, random)
            if len(split.train) and len(split.test):
                yield split

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def _cuts(moments: Floats, shares: Floats) -> Floats:
    """The first moment after about each share of the rows. Rows of one moment stay on one side."""
    distinct, counts = np.unique(moments, return_counts=True)
    before = counts.cumsum()[:-1]
    nearest = np.searchsorted((before[:-1] + before[1:]) / 2, shares * len(moments))
    return distinct[1:][np.unique(nearest)]


def _parted(split: Split, groups: Indexes, random: np.random.Generator) -> Split:
    """Half of the groups that are on both sides lose their earlier rows, and the others their later ones."""
    shared = random.permutation(np.intersect1d(groups[split.train], groups[split.test]))
    train = split.train[~np.isin(groups[split.train], shared[::2])]
    return Split(train, split.test[~np.isin(groups[split.test], shared[1::2])])
