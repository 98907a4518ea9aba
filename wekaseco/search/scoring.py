"""Scoring batches of candidates: in compiled code for our heuristics, and in Python for a user's."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.heuristics import formulas
from wekaseco.heuristics.families import FAMILIES, Heuristic
from wekaseco.heuristics.learned import LearnedFormula
from wekaseco.search import network
from wekaseco.search.context import BATCH, PARAMETERS, PARENT_N, PARENT_P, TOTAL_N, TOTAL_P
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.native import Float64s, Kernels, kernel

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64, ctypes.c_void_p)


def _batched(formula: Callable[..., float]) -> Callable[..., int]:
    kernel(formula)
    third, fourth = (PARENT_P, PARENT_N) if formula is formulas.gain else (TOTAL_P, TOTAL_N)

    def plain(p: Float64s, n: Float64s, scores: Float64s, count: int, context: Float64s) -> int:
        P, N = context[third], context[fourth]
        for at in range(count):
            scores[at] = formula(p[at], n[at], P, N)
        return 1

    def with_parameter(p: Float64s, n: Float64s, scores: Float64s, count: int, context: Float64s) -> int:
        P, N, parameter = context[TOTAL_P], context[TOTAL_N], context[PARAMETERS]
        for at in range(count):
            scores[at] = formula(p[at], n[at], P, N, parameter)
        return 1

    scorer = plain if formula.__code__.co_argcount == 4 else with_parameter
    scorer.__name__ = f"score_{formula.__name__}"
    return scorer


kernel(formulas.ratio)
_FORMULAS: list[Callable[..., float]] = [
    formulas.gain,
    formulas.class_laplace,
    *(family.formula for family in FAMILIES.values()),
]
_COMPILED = {formula: _batched(formula) for formula in _FORMULAS}
KERNELS = Kernels("scoring", *_COMPILED.values())


class Scorer:
    """The candidates' buffers, and the address of code that fills `scores` and returns 1 if it succeeded."""

    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic
        self.p, self.n, self.scores = np.empty((3, BATCH + 2))
        self.failure: BaseException = KeyboardInterrupt()  # the one failure that can strike outside `try`
        formula, parameters = heuristic.formula, heuristic.parameters
        self._parts: list[Scorer] = []
        if isinstance(formula, LearnedFormula) and formula.wrapped is None:
            self.address, parameters = (
                network.KERNELS.address("score_network"),
                formula.networks[0].flattened(),
            )
        elif any(formula is compiled for compiled in _COMPILED):
            self.address = KERNELS.address(_COMPILED[formula].__name__)
        else:
            if isinstance(formula, LearnedFormula) and formula.wrapped is not None:
                halves = (
                    Heuristic(heuristic.name, LearnedFormula("coverage", (net,))) for net in formula.networks
                )
                self._parts = [*map(Scorer, halves), Scorer(formula.wrapped)]
            self._takes_arrays = not self._parts and _takes_arrays(heuristic)
            self._has_warned = False
            self._callback = _CALLBACK(self._score_in_python)
            self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self.context = np.array([0.0] * PARAMETERS + list(parameters))
        self._pointers = [array.ctypes.data for array in (self.p, self.n, self.scores, self.context)]

    def _score_for(self, caller: "Scorer", p: Floats, n: Floats) -> Floats:
        """Score part of another scorer's work, in its context."""
        self.p[: len(p)], self.n[: len(p)], self.context[:PARAMETERS] = p, n, caller.context[:PARAMETERS]
        if _CALLBACK(self.address)(*self._pointers[:3], len(p), self._pointers[3]) != 1:
            raise self.failure
        return self.scores[: len(p)]

    def _score_in_python(self, _p: int, _n: int, _scores: int, count: int, _context: int) -> int:
        try:
            p, n, scores = self.p[:count], self.n[:count], self.scores[:count]
            P, N = self.context[TOTAL_P], self.context[TOTAL_N]
            if self._parts:
                of_p, of_n, wrapped = self._parts
                p, n = of_p._score_for(self, p, n).clip(0, P), of_n._score_for(self, p, n).clip(0, N)
                scores[:] = wrapped._score_for(self, p, n)
            else:
                scores[:] = score_rules(self.heuristic, p, n, P, N, self._takes_arrays)
            undefined = np.isnan(scores)
            if undefined.any():
                scores[undefined] = -np.inf
                if not self._has_warned:
                    self._has_warned = True
                    warn(f"the heuristic {self.heuristic.name} gives NaN, as 0/0 does; such rules rank last")
        except BaseException as error:  # it cannot pass through the kernel, so the caller raises it
            self.failure = error
            return 0
        return 1


def score_rules(
    heuristic: Heuristic, p: Floats, n: Floats, P: float, N: float, at_once: bool = False
) -> Floats:
    """A heuristic's values, computed in Python. Its arguments are NumPy floats, so x/0 does not raise."""
    totals = np.float64(P), np.float64(N)
    with np.errstate(all="ignore"):
        if at_once:
            try:
                return _score_at_once(heuristic, p, n, *totals)
            except Exception:  # a branch that arrays cannot take; a real fault shows again below
                pass
        return np.array([_score_one(heuristic, *pair, *totals) for pair in zip(p, n, strict=True)])


def _score_at_once(heuristic: Any, p: Floats, n: Floats, P: float, N: float) -> Floats:
    # Copies, since `p += 1` in the user's function would change the search's own arrays.
    return np.asarray(heuristic(p.copy(), n.copy(), P, N), dtype=np.float64).reshape(p.shape)


def _score_one(heuristic: Heuristic, p: float, n: float, P: float, N: float) -> float:
    try:
        return float(heuristic(p, n, P, N))
    except Exception as error:
        raise OptionError(
            f"the heuristic {heuristic.name} failed at p={p:g}, n={n:g}, P={P:g}, N={N:g} with "
            f"{type(error).__name__}: {error}; it must give a number for any (p, n, P, N)"
        ) from error


def _takes_arrays(heuristic: Heuristic) -> bool:
    """Whether the function gives for arrays what it gives one by one. `np.mean([p, n])`, say, does not."""
    p, n = np.array([[1, 2, 7, 30, 48, 5, 48, 19.5], [0, 9, 1, 30, 2, 60, 60, 0.5]])
    try:
        with np.errstate(all="ignore"):
            at_once = _score_at_once(heuristic, p, n, np.float64(48), np.float64(60))
        return np.allclose(at_once, score_rules(heuristic, p, n, 48, 60), rtol=1e-12, atol=0, equal_nan=True)
    except Exception:
        return False
