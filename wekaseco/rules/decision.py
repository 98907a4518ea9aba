"""From probabilities to the predicted class: the likeliest, by a cut-off, or at the least expected cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes

# Class codes, the winner of a tie first. Empty, it stands for the order in which they are declared.
TieOrder = tuple[int, ...]

MOST_COST = 1e100  # in size; any sum of costs is then finite

_TIE_MARGIN = 1e-13


class Top(NamedTuple):
    """The share of the rows that a cut-off was to flag, and the nearest to it that ties allowed."""

    wanted: float
    flagged: float


@dataclass(frozen=True)
class Cutoff:
    """One class is predicted where its probability is at least this, and elsewhere the likeliest other."""

    code: int
    probability: float
    top: Top | None = None


@dataclass(frozen=True)
class LeastCost:
    """The matrix has a row for each actual class, and a column for each predicted one."""

    matrix: tuple[tuple[float, ...], ...]

    @classmethod
    def of(cls, matrix: Floats) -> "LeastCost":
        return cls(tuple(map(tuple, matrix.tolist())))


# None is for the likeliest class.
Decision = Cutoff | LeastCost | None


def likeliest(distributions: Floats, tie_order: TieOrder = ()) -> Indexes:
    """The code of each row's most probable class. Classes that the order leaves out have no probability."""
    if not tie_order:
        return distributions.argmax(axis=1)
    return np.array(tie_order)[distributions.take(tie_order, axis=1).argmax(axis=1)]


def decide(decision: Decision, distributions: Floats, tie_order: TieOrder = ()) -> Indexes:
    """The code of the class that is predicted from each row of probabilities."""
    order = tie_order or tuple(range(distributions.shape[1]))
    match decision:
        case None:
            return likeliest(distributions, tie_order)
        case Cutoff(code, probability):
            others = tuple(other for other in order if other != code)
            return np.where(distributions[:, code] >= probability, code, likeliest(distributions, others))
        case LeastCost(matrix):
            return likeliest(-_expected_costs(distributions, matrix, order), tie_order)
        case _:
            assert_never(decision)


def _expected_costs(distributions: Floats, matrix: Sequence[Sequence[float]], order: TieOrder) -> Floats:
    """Added up class by class, as Weka and the exports do, so that near ties fall alike."""
    expected = np.zeros(distributions.shape)
    for actual in order:
        expected += np.outer(distributions[:, actual], matrix[actual])
    return expected


def with_firm_ties(decision: Decision, order: TieOrder) -> Decision:
    """The same decision, with a margin by which ties fall as they should whatever the last bits are."""
    match decision:
        case None:
            return None
        case Cutoff(_, probability):
            return replace(decision, probability=probability * (1 - _TIE_MARGIN))
        case LeastCost(matrix):
            return LeastCost.of(np.array(matrix) + np.argsort(order) * _TIE_MARGIN * np.abs(matrix).max())
        case _:
            assert_never(decision)


def of_classes(decision: Decision, codes: Sequence[int]) -> Decision:
    """For these classes in this order. A code beyond the old ones is that of a new class, which costs 1 to miss,
    and is no cheaper to predict than any other."""
    match decision:
        case None:
            return None
        case Cutoff(code):
            return replace(decision, code=codes.index(code)) if code in codes else None
        case LeastCost(matrix):
            known = len(matrix)
            wider = 1 - np.eye(max(known, max(codes) + 1))
            wider[:known] = np.max(matrix, axis=1, keepdims=True)
            wider[:known, :known] = matrix
            return LeastCost.of(wider[np.ix_(codes, codes)])
        case _:
            assert_never(decision)


def without_top(decision: Decision) -> Decision:
    """For a model whose probabilities change: the cut-off stays, but it may flag another share."""
    return replace(decision, top=None) if isinstance(decision, Cutoff) else decision


def costs_of(decision: Decision, class_count: int) -> Floats | None:
    """The matrix that it decides by, if any, with room for the classes that only new data has."""
    widened = of_classes(decision, range(class_count))
    return np.array(widened.matrix) if isinstance(widened, LeastCost) else None
