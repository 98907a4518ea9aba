"""What a column's characteristics come to together, where it has slopes beside its bands."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.rules.bands import Characteristic
from wekaseco.rules.pieces import Piece, passes, pieces_of
from wekaseco.rules.term_sum import TermSum

_FAINT = 1e-4  # the weight of what is known only roughly, beside the counts


def column_points(card: TermSum, found: Sequence[Characteristic]) -> tuple[list[Piece], Indexes]:
    """The pieces that these characteristics of one column tell apart, and the sum of their points in each."""
    lines = [card.lines[at] for own in found for at in own.places]
    bodies = [line.body for line in lines]
    attribute = card.header[found[0].column]
    pieces = pieces_of(attribute, bodies)
    return pieces, np.array([line.points for line in lines]) @ passes(bodies, attribute, pieces)


def piece_shares(card: TermSum, found: Sequence[Characteristic], pieces: Sequence[Piece]) -> Floats:
    """Of the training rows, as far as the counts of these characteristics of one column tell. Where they do not, the
    rows are spread evenly."""
    places = [at for own in found for at in own.places]
    name = found[0].column
    fits = passes([card.lines[at].body for at in places], card.header[name], pieces)
    shares = np.array([sum(card.rules[at].counts) for at in places]) / sum(card.class_counts)
    is_blank = np.array([piece.kind == "missing" for piece in pieces])
    known = np.append(shares, _FAINT * blank_share(card, name))
    solved = np.linalg.lstsq(np.vstack([fits, _FAINT * is_blank]), known, rcond=None)[0]
    return solved.clip(0).round(9)


def blank_share(card: TermSum, name: str) -> float:
    """Of the training rows, without their weights; or 0 if that is not known."""
    trained = card.profile.get(name)
    return trained.missing / trained.rows if trained and trained.rows else 0.0
