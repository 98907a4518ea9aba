"""Dealing whole groups into parts that each get their share of every class."""

from __future__ import annotations

import numpy as np

from wekaseco.data import Floats, Indexes

_MOST_DEALT = 2_000  # one by one; more groups are first bundled
_JITTER = 0.25  # of a group's size, so that another seed gives other parts
_ROW_SHARE = 1e-3  # how much equal numbers of rows count beside equal numbers of each class


def dealt(groups: Indexes, classes: Indexes, capacities: Floats, seed: int) -> Indexes:
    """Each row's part. The largest groups come first, and each goes where its classes are scarcest, much as in
    scikit-learn's StratifiedGroupKFold. There must be as many groups as parts."""
    random = np.random.default_rng(seed % 2**64)
    bundles = _bundled(groups, classes, max(_MOST_DEALT, len(capacities)), random)
    counts = np.zeros((bundles.max() + 1, classes.max() + 2))  # the last is for rows without a class
    np.add.at(counts, (bundles, classes), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    shares = np.column_stack([shares, np.sqrt(_ROW_SHARE) * counts.sum(axis=1) / len(groups)])
    sizes = shares.max(axis=1) * random.uniform(1 - _JITTER, 1 + _JITTER, len(shares))
    loads = np.zeros((len(capacities), shares.shape[1]))
    parts = np.empty(len(shares), dtype=np.intp)
    for place, bundle in enumerate(np.argsort(-sizes, kind="stable")):
        own = shares[bundle]
        # Not a matrix product, whose last bit would depend on the processor.
        crowding = ((loads + own / 2) * own).sum(axis=1) / capacities
        is_empty = loads[:, -1] == 0
        if is_empty.sum() == len(shares) - place:
            crowding[~is_empty] = np.inf
        parts[bundle] = crowding.argmin()
        loads[parts[bundle]] += own
    return parts[bundles]


def _bundled(groups: Indexes, classes: Indexes, count: int, random: np.random.Generator) -> Indexes:
    """At most that many bundles, which take the groups in turn: class by class, and at random within one."""
    first_classes = classes[np.unique(groups, return_index=True)[1]]
    order = np.lexsort((random.random(len(first_classes)), first_classes))
    return (np.argsort(order) % count)[groups]
