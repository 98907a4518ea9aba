"""What the few rules are to imitate: the ensemble's vote as soft targets, on real rows and on synthetic ones."""

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.settings import Constants, Settings
from wekaseco.search.columns import Columns


def transfer_set(
    columns: Columns, classes: Indexes, class_count: int, constants: Constants, random: np.random.Generator
) -> tuple[Indexes, Columns]:
    """The real rows that get targets, and the cells of those followed by the synthetic rows'."""
    cells = columns.cells
    max_rows = min(constants.max_target_rows, constants.max_target_cells // max(class_count, cells.width))
    real = np.arange(cells.rows)
    if cells.rows > max_rows:
        real = np.sort(random.choice(cells.rows, max_rows, replace=False))
    synthetic_count = max(0, min(constants.min_target_rows, max_rows) - len(real))
    real_cells = cells.by_column[:, real]
    synthetic = _mixtures(real_cells, classes[real], synthetic_count, constants.mixing, random)
    return real, columns.with_rows(np.hstack([real_cells, synthetic]))


def _mixtures(
    cells: NDArray[np.int32], classes: Indexes, count: int, share: float, random: np.random.Generator
) -> NDArray[np.int32]:
    """Attributes × `count` copies of the rows in turn, each with a share of the cells of a random row of its class."""
    copied = np.arange(count) % len(classes)
    class_sizes = np.bincount(classes)
    class_starts = class_sizes.cumsum() - class_sizes
    places = class_starts[classes[copied]] + random.integers(0, class_sizes[classes[copied]])
    mates = np.argsort(classes, kind="stable")[places]
    from_mate = random.random((len(cells), count), dtype=np.float32) < share
    return np.where(from_mate, cells[:, mates], cells[:, copied])


def soft_targets(shares: Floats, classes: Indexes, weights: Floats, settings: Settings) -> Floats:
    """Classes × rows: the vote's `shares` of all rows and the real rows' labels, together as heavy as the real rows.

    A synthetic row weighs as the one that it was copied from.
    """
    constants = settings.constants
    label_share = constants.unordered_label_share if settings.unordered else constants.label_share
    if not settings.unordered:
        shares = shares**constants.sharpening
    row_weights = np.resize(weights, shares.shape[1])
    scale = (1 - label_share) * weights.sum() / row_weights.sum()
    targets = shares * (row_weights / shares.sum(axis=0) * scale)
    targets[classes, np.arange(len(classes))] += label_share * weights
    return targets
