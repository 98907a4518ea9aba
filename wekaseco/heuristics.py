"""Rule learning heuristics. A rule covers p of P positive and n of N negative rows; larger is better.

Each formula is a plain function of numbers, which the search compiles as it stands.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wekaseco.errors import OptionError, suggestion
from wekaseco.options import check_range, number


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator != 0 else 0.0


def tpr(p: float, n: float, P: float, N: float) -> float:
    return ratio(p, P)


def negative_fpr(p: float, n: float, P: float, N: float) -> float:
    return -ratio(n, N)


def coverage(p: float, n: float, P: float, N: float) -> float:
    return ratio(p + n, P + N)


def precision(p: float, n: float, P: float, N: float) -> float:
    return ratio(p, p + n)


def laplace(p: float, n: float, P: float, N: float) -> float:
    return ratio(p + 1, p + n + 2)


def accuracy(p: float, n: float, P: float, N: float) -> float:
    return p - n


def wra(p: float, n: float, P: float, N: float) -> float:
    return ratio(p, P) - ratio(n, N)


def correlation(p: float, n: float, P: float, N: float) -> float:
    return ratio(p * N - n * P, math.sqrt(P * N * (p + n) * max(0.0, P - p + N - n)))


def cost(p: float, n: float, P: float, N: float, c: float) -> float:
    return c * p - (1 - c) * n


def relative_cost(p: float, n: float, P: float, N: float, c: float) -> float:
    return c * ratio(p, P) - (1 - c) * ratio(n, N)


def f_measure(p: float, n: float, P: float, N: float, beta: float) -> float:
    # The harmonic mean of precision and tpr, as one fraction.
    return ratio((beta * beta + 1) * p, beta * beta * P + p + n)


def m_estimate(p: float, n: float, P: float, N: float, m: float) -> float:
    return ratio(p + m * ratio(P, P + N), p + n + m)


def kloesgen(p: float, n: float, P: float, N: float, omega: float) -> float:
    return coverage(p, n, P, N) ** omega * (ratio(p, p + n) - ratio(P, P + N))


def class_laplace(p: float, n: float, P: float, N: float, classes: float) -> float:
    """CN2's form of the Laplace estimate."""
    return ratio(p + 1, p + n + classes)


def gain(p: float, n: float, parent_p: float, parent_n: float) -> float:
    """RIPPER's information gain over the parent rule, as JRip computes it, or 0 if there is none."""
    after, before = (p + 1) / (p + n + 1), (parent_p + 1) / (parent_p + parent_n + 1)
    return p * (math.log(after) / math.log(2) - math.log(before) / math.log(2)) if after > before else 0.0


class Family(NamedTuple):
    """A formula; its parameter's default and upper limit, if it has one; and when it is monotone."""

    formula: Callable[..., float]
    default: float | None = None
    most: float = 1e100
    is_monotone: Callable[[float], bool] = lambda _: True


FAMILIES = {
    "tpr": Family(tpr, is_monotone=lambda _: False),
    "fpr": Family(negative_fpr),
    "coverage": Family(coverage, is_monotone=lambda _: False),
    "precision": Family(precision),
    "laplace": Family(laplace),
    "accuracy": Family(accuracy),
    "wra": Family(wra),
    "correlation": Family(correlation),
    "cost": Family(cost, 0.437, 1, lambda c: c < 1),
    "relative-cost": Family(relative_cost, 0.342, 1, lambda c: c < 1),
    # From some size on, the parameter swamps n in floating point, and the score no longer falls with it.
    "f-measure": Family(f_measure, 0.5, is_monotone=lambda beta: beta <= 1e3),
    "m-estimate": Family(m_estimate, 22.466, is_monotone=lambda m: m <= 1e9),
    "kloesgen": Family(kloesgen, 0.4323, is_monotone=lambda omega: omega <= 1),
}


@dataclass(frozen=True)
class Heuristic:
    """A formula with its parameters.

    It is `monotone` if it never falls with p and always falls with n. Then h(p, 0) bounds all refinements
    of a rule, and the best threshold lies at a class boundary. The search takes these shortcuts only then.
    A `relative` one scores a step, not a rule: it gets the parent's counts in place of P and N.
    """

    name: str
    formula: Callable[..., float]
    parameters: tuple[float, ...] = ()
    monotone: bool = False
    relative: bool = False

    def __call__(self, p: float, n: float, P: float, N: float) -> float:
        return self.formula(p, n, P, N, *self.parameters)


GAIN = Heuristic("gain", gain, monotone=True, relative=True)


def heuristic_named(given: str, other_names: Iterable[str] = ()) -> Heuristic:
    """The heuristic of NAME or NAME:VALUE. A message lists `other_names` too."""
    name, colon, text = given.partition(":")
    family = family_named(name, other_names)
    if family.default is None:
        if colon:
            raise OptionError(f"the heuristic {name} has no parameter; write {name} alone")
        return Heuristic(name, family.formula, (), family.is_monotone(0))
    try:
        value = number(text) if colon else family.default
    except OptionError as error:
        raise OptionError(f"the parameter of {name}: {error}; write, say, {name}:{family.default}") from None
    check_range(f"the parameter of {name}", value, 0, family.most)
    return Heuristic(given, family.formula, (value,), family.is_monotone(value))


def family_named(name: str, other_names: Iterable[str] = ()) -> Family:
    if name not in FAMILIES:
        known = [*FAMILIES, *other_names]
        if name in known:
            raise OptionError(f"the heuristic {name} has no parameter; write {name} alone")
        raise OptionError(
            f"there is no heuristic {name!r}{suggestion(name, known)}; choose from {', '.join(known)}"
        )
    return FAMILIES[name]
