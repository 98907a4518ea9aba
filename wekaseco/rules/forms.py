"""Scoring forms: the ways in which the rules that fire on a row give its probabilities.

A vote is the name that users and files have for one. It is turned into a form here, and nowhere else. Whatever
depends on the form matches on `Form` and ends with `assert_never`, so mypy lists every place that a new one needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.rules.points import Points
from wekaseco.rules.rule import ClassCounts
from wekaseco.support.errors import OptionError

Vote = Literal["first", "best", "mean", "sum", "points"]

LIST_VOTE: Vote = "first"
POINTS_VOTE: Vote = "points"
UNORDERED_VOTES: tuple[Vote, ...] = ("best", "mean", "sum")


@dataclass(frozen=True)
class FirstHit:
    """The first rule in `order` that fires decides. It holds the index of each rule but the default."""

    order: tuple[int, ...]


@dataclass(frozen=True)
class Average:
    """The rules that fire average their probabilities. `weights` has one for each rule but the default.

    The rules in `policy` have no weight. The first of them that fires gives the probabilities alone.
    """

    weights: tuple[float, ...]
    policy: tuple[int, ...] = ()


Form = FirstHit | Average | Points


def checked_vote(vote: Vote) -> Vote:
    """A user's choice for unordered rules."""
    if vote not in UNORDERED_VOTES:
        raise OptionError(f"the vote is best, mean or sum, not {vote!r}")
    return vote


def scoring_form(
    vote: Vote,
    sizes: Iterable[float],
    distributions: Floats,
    heads: Indexes,
    class_counts: ClassCounts,
    policy: tuple[int, ...],
) -> Form:
    """The rules' `sizes` in rows, their `distributions` and their `heads` leave out the default rule. `policy` has
    the indexes of those with a fixed outcome."""
    match vote:
        case "first":
            return FirstHit(tuple(range(len(heads))))
        case "best":
            ranked = by_confidence(distributions, heads, class_counts)
            return FirstHit((*policy, *(index for index in ranked if index not in policy)))
        case "mean" | "sum":
            weights = sizes if vote == "sum" else (1.0,) * len(heads)
            return Average(tuple(0.0 if at in policy else own for at, own in enumerate(weights)), policy)
        case "points":
            raise ValueError("a scorecard's form is its points, which do not follow from counts")
        case _:
            assert_never(vote)


def by_confidence(distributions: Floats, heads: Indexes, class_counts: ClassCounts) -> tuple[int, ...]:
    """The most confident rule first. Of equals, that of the more frequent class, and then the earlier."""
    confidence = distributions.max(axis=1)
    frequency = np.array(class_counts)[heads]
    return tuple(np.lexsort((-frequency, -confidence)).tolist())
