"""The row against which a card's reasons are measured: an ordinary one that it decides otherwise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Floats, Mask
from wekaseco.rules.card import Card
from wekaseco.rules.column_sums import piece_shares
from wekaseco.rules.conditions import Body
from wekaseco.rules.pieces import Piece, passes
from wekaseco.rules.profile import ColumnProfile
from wekaseco.rules.term_sum import TermSum
from wekaseco.rules.totals import Row, reachable

_RARE = 0.05  # a share of the rows; points that fewer reach are no fair demand on the others
_STRIDES = (0, 0.25, 0.5, 0.75, 1)  # from a column's mean points towards its best
_ROUNDING = 1e-9


def side_of(card: Card, code: int) -> tuple[int, int]:
    """The output whose total tells for or against predicting this class, and 1 if a high one tells for it, or -1."""
    return (code, 1) if card.subject in (None, code) else (card.subject, -1)


def baseline(card: Card, code: int) -> Row:
    """For the rows that are predicted this class. If every row is, it is the least likely one."""
    output, sign = side_of(card, code)
    for row in _candidates(card, output, sign):
        (predicted,) = card.decide(card.probabilities(totals_of(card, row)))
        if (predicted == output) != (sign > 0):
            break
    sloped = {own.column for own in card.characteristics if own.shape}
    return {name: _as_number(piece) if name in sloped else piece for name, piece in row.items()}


def _as_number(piece: Piece) -> Piece:
    """One step of a slope reads better as its least value."""
    return piece if piece.low is None or piece.high is None else Piece("number", piece.value)


def fitting(card: TermSum, row: Row) -> Mask:
    """By line, whether it meets the conditions on these columns."""
    fits = np.ones(len(card.terms), dtype=bool)
    for name, piece in row.items():
        fits &= passes(card.bodies, card.header[name], [piece])[:, 0]
    return fits


def totals_of(card: Card, row: Row) -> Floats:
    """One row × classes."""
    totals = card.start_totals(1)
    for index in np.flatnonzero(fitting(card, row)):
        totals[0, card.lines[index].output] += card.lines[index].points
    return totals


def ordinary(attribute: Attribute, pieces: Sequence[Piece], trained: ColumnProfile | None) -> list[Piece]:
    """Those that a row can be asked to have: no blank, no code, and nothing beyond the training rows."""
    least, most = trained.span if trained and trained.span else (-np.inf, np.inf)
    real = [piece for piece in pieces if piece.kind in ("range", "number", "labels")]
    real += [piece for piece in pieces if piece.kind == "other" and attribute.is_ordered]
    within = [p for p in real if (p.low is None or p.low <= most) and (p.high is None or p.high > least)]
    return within or list(pieces)


def _candidates(card: Card, output: int, sign: int) -> Iterator[Row]:
    """From the mildest to the most extreme."""
    lines = [line._replace(points=sign * line.points * (line.output == output)) for line in card.lines]
    points = np.array([line.points for line in lines], dtype=np.float64)
    barring = [card.bodies[at] for at, fixed in card.policy.items() if (fixed == output) == (sign > 0)]
    alone = [body for body in barring if len({test.attribute for test in body}) == 1]
    allowed = {name: _clear_of(alone, card.header[name], own) for name, own in card.pieces.items()}
    usual = {
        name: _clear_of(barring, card.header[name], ordinary(card.header[name], own, card.profile.get(name)))
        for name, own in allowed.items()
    }
    effects = {name: _effects(card, name, own, points) for name, own in usual.items()}
    for stride in _STRIDES:
        yield {name: own[_better_than_mean(effects[name], stride)] for name, own in usual.items()}
    yield reachable(lines, usual, card.header).lowest
    yield reachable(lines, allowed, card.header).lowest


def _clear_of(policy: Sequence[Body], attribute: Attribute, pieces: list[Piece]) -> list[Piece]:
    """A value is no better if it leads to a policy rule with the same outcome."""
    testing = [body for body in policy if any(test.attribute == attribute.name for test in body)]
    leads_there = passes(testing, attribute, pieces)
    return [piece for place, piece in enumerate(pieces) if not leads_there[:, place].any()] or pieces


class _Effects(NamedTuple):
    """By piece: its `own` points; what it brings through adjustments, each counted by its rows; and its share of the
    training rows."""

    own: Floats
    joint: Floats
    shares: Floats


def _effects(card: Card, name: str, pieces: Sequence[Piece], points: Floats) -> _Effects:
    """A card knows only the rows under its lines, and these are taken to be spread evenly."""
    fits = passes(card.bodies, card.header[name], pieces)
    columns = [{test.attribute for test in body} for body in card.bodies]
    is_own = np.array([own == {name} for own in columns])
    coverages = np.array([sum(rule.counts) for rule in card.rules[:-1]]) / sum(card.class_counts)
    if not card.is_counted:
        coverages = fits.mean(axis=1)
    even = coverages / np.maximum(fits.sum(axis=1), 1)
    shares = np.where(fits[is_own], even[is_own, np.newaxis], np.inf).min(axis=0, initial=np.inf)
    is_free = np.isinf(shares)
    shares[is_free] = max(1 - shares[~is_free].sum(), 0) / max(is_free.sum(), 1)
    found = [own for own in card.characteristics if own.column == name]
    if card.is_counted and len(found) > 1 and any(own.shape for own in found):
        every = card.pieces[
            name
        ]  # a slope's last step takes in all of the next slope's rows, far from evenly
        shares = piece_shares(card, found, every)[[every.index(piece) for piece in pieces]]
    shares += _ROUNDING
    return _Effects(
        (points * is_own) @ fits, ((points * ~is_own * coverages) @ fits).round(9), shares / shares.sum()
    )


def _better_than_mean(effects: _Effects, stride: float) -> int:
    """Of the highest points that are low enough and not rare, the piece that does best in the adjustments."""
    levels, joint, shares = effects
    order = np.argsort(levels, kind="stable")
    best = levels[order[np.searchsorted(shares[order].cumsum(), _RARE)]]
    mean = levels @ shares
    level = levels[levels <= max(mean + stride * (best - mean), best) + _ROUNDING].max()
    return int(np.lexsort((-shares, joint, levels != level))[0])
