"""What a model remembers of its training rows: enough to tell a share of a file, and too little to tell any one row.

Each row's hash gives it a bucket and a sign. A bucket keeps one bit, the sign of most of its rows, and every sixth bit
is then turned at random, as in Warner's randomised response. So a new row agrees with its bucket half of the time, and
a training row three times in four at best.
"""

import math
from typing import NamedTuple

import numpy as np

from wekaseco.data import Mask, Table
from wekaseco.data.groups import groups_of
from wekaseco.data.row_hashes import Hashes, hashed_inputs, mixed, row_hashes

MOST_BYTES = 2**12
LEAST_LEAD = 0.001

_LEAST_ROWS = 50  # of training and of a file; an answer about fewer would be one about each of them
_BUCKETS_PER_ROW = 2
_TURNED = 6  # one bit in so many
_LEAST_Z = 3  # standard errors, by which a share must be above 0
_LEAST_SHARE = 0.01
_Z_95 = 1.96
_WIDEST_MARGIN = 0.5  # beyond which nothing is worth saying


class Seen(NamedTuple):
    """The share of a file's distinct rows that were learned from, and the margin of its 95% interval. It is 0 where
    chance would explain the estimate, and the margin then reaches as high as before."""

    share: float
    margin: float

    @classmethod
    def of(cls, share: float, standard_error: float) -> "Seen | None":
        margin = _Z_95 * standard_error
        if share > max(_LEAST_Z * standard_error, _LEAST_SHARE):
            return cls(min(share, 1.0), margin)
        margin += max(share, 0)
        return cls(0.0, margin) if margin <= _WIDEST_MARGIN else None

    @property
    def sentence(self) -> str:
        return f"{str(self).capitalize()}."

    def __str__(self) -> str:
        if not self.share:
            hidden = max(self.margin, _LEAST_SHARE)
            return f"there is no sign of rows that the model learned from, though up to {hidden:.0%} may not show"
        margin = f" (±{self.margin:.0%})" * (self.margin >= 0.01)
        return f"about {self.share:.0%}{margin} of these rows are ones that the model learned from, and they flatter it"


def seen_fields(seen: Seen | None) -> dict[str, float | None]:
    return {"seen_share": seen and seen.share, "seen_margin": seen and seen.margin}


class Sketch(NamedTuple):
    """`lead` is how much more than half of the distinct training rows agree with their bits. `twins` is the share of
    new rows that will equal a training row by chance, as Good and Turing estimate it."""

    bits: bytes
    lead: float
    twins: float

    def seen_in(self, table: Table) -> Seen | None:
        """The table has all inputs of the model."""
        hashes = np.unique(_hashes(table))
        if len(hashes) < _LEAST_ROWS:
            return None
        agreeing = _agree(np.unpackbits(np.frombuffer(self.bits, np.uint8)).view(np.bool_), hashes)
        contrast = self.lead * (1 - self.twins)
        share = (float(agreeing.mean()) - 0.5 - self.lead * self.twins) / contrast
        return Seen.of(share, 0.5 / math.sqrt(len(hashes)) / contrast)


def sketch_of(table: Table) -> Sketch | None:
    """A group has one row in it, so that many rows do not give one person away."""
    hashes = _hashes(table)
    distinct, counts = np.unique(hashes, return_counts=True)
    kept = distinct
    if (groups := groups_of(table)) is not None:
        order = np.argsort(hashes)
        kept = np.unique(hashes[order][np.unique(groups[order], return_index=True)[1]])
    if len(kept) < _LEAST_ROWS:
        return None
    size = 8 * min(math.ceil(_BUCKETS_PER_ROW * len(kept) / 8), MOST_BYTES)
    buckets, signs = _places(kept, size)
    lots = mixed(np.arange(size, dtype=np.uint64) + kept.sum())  # which only all rows together would tell
    votes = np.bincount(buckets, 2.0 * signs - 1, size)
    bits = np.where(votes == 0, lots >> np.uint64(63), votes > 0).astype(bool) ^ (
        lots % np.uint64(_TURNED) == 0
    )
    lead = round(float(_agree(bits, distinct).mean()) - 0.5, 4)
    twins = round(_twin_share(counts) if groups is None else _twin_share_between(hashes, groups), 4)
    return Sketch(np.packbits(bits).tobytes(), lead, twins) if lead >= LEAST_LEAD and twins < 1 else None


def seen_exactly(train: Table, test: Table) -> Seen | None:
    """Where the training rows are at hand. Both have the same inputs."""
    distinct, counts = np.unique(_hashes(train), return_counts=True)
    tested = _hashes(test)
    twins = _twin_share(counts)
    if twins == 1:
        return None
    share = (float(np.isin(tested, distinct).mean()) - twins) / (1 - twins)
    # Twins come in pairs within the training rows.
    variance = twins * (1 - twins) * (1 / len(tested) + 2 / len(train))
    return Seen.of(share, math.sqrt(variance) / (1 - twins))


def _hashes(table: Table) -> Hashes:
    return row_hashes(table, hashed_inputs(table))


def _twin_share(counts: np.ndarray) -> float:
    return 1 - int(np.count_nonzero(counts == 1)) / int(counts.sum())


def _twin_share_between(hashes: Hashes, groups: np.ndarray) -> float:
    """Copies within a group are no chance."""
    _, firsts = np.unique(hashes + mixed(groups.astype(np.uint64)), return_index=True)
    return _twin_share(np.unique(hashes[firsts], return_counts=True)[1])


def _places(hashes: Hashes, size: int) -> tuple[np.ndarray, Mask]:
    hashes = mixed(hashes)
    return ((hashes >> np.uint64(1)) % np.uint64(size)).astype(np.intp), (hashes & np.uint64(1)).astype(bool)


def _agree(bits: Mask, hashes: Hashes) -> Mask:
    buckets, signs = _places(hashes, len(bits))
    return bits[buckets] == signs
