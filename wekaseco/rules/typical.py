"""The row against which the reasons for a number are measured: a typical one, as far as the card's counts tell."""

import math
from collections.abc import Sequence

import numpy as np

from wekaseco.rules.baselines import ordinary
from wekaseco.rules.pieces import Piece, passes
from wekaseco.rules.shapes import Slope
from wekaseco.rules.term_sum import TermSum
from wekaseco.rules.totals import Row


def typical_row(card: TermSum) -> Row:
    return {name: _typical(card, name) for name in card.pieces}


def _typical(card: TermSum, name: str) -> Piece:
    """The nearest to the origins of its slopes; then that in the commonest band; then an ordinary one; and then that
    which meets only such adjustments as most rows meet. So it is a blank only if blanks have the commonest band."""
    found = [own for own in card.characteristics if own.column == name]
    slopes = {own.places: own.shape for own in found if isinstance(own.shape, Slope)}
    usual = ordinary(card.header[name], card.pieces[name], card.profile.get(name))
    pieces = usual if slopes else card.pieces[name]
    fits = passes(card.bodies, card.header[name], pieces)
    shares = (
        np.array([sum(rule.counts) for rule in card.rules[:-1]]) / sum(card.class_counts) * card.is_counted
    )
    points = np.array([line.points for line in card.lines])
    steps_away, band_shares, band_points = np.zeros((3, len(pieces)))
    for own in found:
        bands = fits[list(own.places)].argmax(axis=0)
        if own.places in slopes:
            steps_away += np.abs(bands - slopes[own.places].centre)
        else:
            band_shares += shares.take(own.places)[bands]
            band_points += points.take(own.places)[bands]
    is_odd = np.array([piece not in usual for piece in pieces])
    agreement = (shares[card.adjustments] - 0.5) @ fits[card.adjustments]
    best = np.lexsort((-agreement.round(9), is_odd, np.abs(band_points), -band_shares, steps_away))[0]
    return _as_number(card, name, pieces[best], list(slopes.values())) if slopes else pieces[best]


def _as_number(card: TermSum, name: str, piece: Piece, slopes: Sequence[Slope]) -> Piece:
    """A step reads better as the origin in it, or if no training row is that low, as the least that one has. But
    where a first or a last step takes in rows beyond its bound, the typical one may be far from that bound."""
    trained = card.profile.get(name)
    least, most = trained.span if trained and trained.span else (-math.inf, math.inf)
    high = math.inf if piece.high is None else piece.high
    for value in (max(slope.origin, least) for slope in slopes):
        is_real = value <= most and value not in card.header[name].usage.special
        is_open = (piece.low is None and least < value) or (piece.high is None and value < most)
        if piece.kind == "range" and is_real and not is_open and piece.value <= value < high:
            return Piece("number", value)
    return piece
