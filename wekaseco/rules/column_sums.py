"""What a column's characteristics come to together, where it has slopes beside its bands."""

from collections.abc import Sequence

import numpy as np

from wekaseco.data import Indexes
from wekaseco.rules.bands import Characteristic
from wekaseco.rules.card import Card
from wekaseco.rules.pieces import Piece, passes, pieces_of


def column_points(card: Card, found: Sequence[Characteristic]) -> tuple[list[Piece], Indexes]:
    """The pieces that these characteristics of one column tell apart, and the sum of their points in each."""
    lines = [card.lines[at] for own in found for at in own.places]
    bodies = [line.body for line in lines]
    attribute = card.header[found[0].column]
    pieces = pieces_of(attribute, bodies)
    return pieces, np.array([line.points for line in lines]) @ passes(bodies, attribute, pieces)


def blank_share(card: Card, name: str) -> float:
    """Of the training rows, without their weights; or 0 if that is not known."""
    trained = card.profile.get(name)
    return trained.missing / trained.rows if trained and trained.rows else 0.0
