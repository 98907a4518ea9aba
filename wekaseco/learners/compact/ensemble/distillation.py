"""What the few rules are to imitate: the ensemble's vote as soft targets, on real rows and on synthetic ones."""

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes
from wekaseco.learners.compact.config import Constants, Settings
from wekaseco.learners.compact.sample import Sample
from wekaseco.search.columns import Columns


def transfer_set(
    columns: Columns, whole: Sample, constants: Constants, random: np.random.Generator
) -> tuple[Indexes, Sample, Columns]:
    """The real rows that get targets, their sample, and their cells followed by the synthetic rows'."""
    cells = columns.cells
    max_rows = min(
        constants.max_target_rows, constants.max_target_cells // max(whole.class_count, cells.width)
    )
    real, sample = (
        _sampled(whole, max_rows, random) if cells.rows > max_rows else (np.arange(cells.rows), whole)
    )
    synthetic_count = max(0, min(constants.min_target_rows, max_rows) - len(real))
    real_cells = cells.by_column[:, real]
    synthetic = _mixtures(real_cells, sample.classes, synthetic_count, constants.mixing, random)
    return real, sample, columns.with_rows(np.hstack([real_cells, synthetic]))


def _sampled(sample: Sample, count: int, random: np.random.Generator) -> tuple[Indexes, Sample]:
    """About that many rows, taken from the classes in turn, so that a rare one keeps all of its own. Each class then
    weighs what it would in a plain sample."""
    sizes = np.bincount(sample.classes)
    by_class = np.argsort(sample.classes + random.random(len(sample.classes)) / 2)
    turns = np.arange(len(by_class)) - (sizes.cumsum() - sizes).repeat(sizes)
    rows = np.sort(by_class[turns <= np.partition(turns, count)[count]])
    classes = sample.classes[rows]
    share = len(rows) / len(by_class)
    factors = share * sample.weights.sum() * sample.priors / np.bincount(classes, sample.weights[rows])
    return rows, sample._replace(
        classes=classes, weights=sample.weights[rows] * factors[classes], supports=share * sample.supports
    )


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


def vote_share(sample: Sample, most: float, halving_rows: float) -> float:
    """Of the soft targets. It falls with the rows, since many labels speak for themselves."""
    return most * halving_rows / (halving_rows + float(sample.weights.sum()))


def soft_targets(shares: Floats, sample: Sample, settings: Settings) -> Floats:
    """Classes × rows: the vote's `shares` of all rows, which this overwrites, and the real rows' labels, together as
    heavy as the real rows. A synthetic row weighs as the one that it was copied from."""
    constants = settings.constants
    if settings.unordered:
        share = vote_share(sample, constants.unordered_vote_share, constants.unordered_vote_rows)
    else:
        share = vote_share(sample, constants.vote_share, constants.vote_rows)
    row_weights = np.resize(sample.weights, shares.shape[1])
    shares *= row_weights * (share * sample.weights.sum() / row_weights.sum())
    shares[sample.classes, np.arange(len(sample.classes))] += (1 - share) * sample.weights
    return shares
