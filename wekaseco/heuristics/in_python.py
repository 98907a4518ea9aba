"""A heuristic's values for many rules, computed in Python, whatever its author wrote."""

from typing import Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.heuristics.families import Context, Heuristic
from wekaseco.support.errors import OptionError


def score_rules(
    heuristic: Heuristic,
    p: Floats,
    n: Floats,
    P: float,
    N: float,
    context: Context | None = None,
    at_once: bool = False,
) -> Floats:
    """A heuristic's values, computed in Python. Its arguments are NumPy floats, so x/0 does not raise."""
    totals = np.float64(P), np.float64(N)
    if context is not None:
        context = Context(context.length, np.float64(context.parent_p), np.float64(context.parent_n))
    with np.errstate(all="ignore"):
        if at_once:
            try:
                return _score_at_once(heuristic, p, n, *totals, context)
            except Exception:  # a branch that arrays cannot take; a real fault shows again below
                pass
        return np.array([_score_one(heuristic, *pair, *totals, context) for pair in zip(p, n, strict=True)])


def _score_at_once(
    heuristic: Any, p: Floats, n: Floats, P: float, N: float, context: Context | None
) -> Floats:
    # Copies, since `p += 1` in the user's function would change the search's own arrays.
    return np.asarray(heuristic(p.copy(), n.copy(), P, N, context), dtype=np.float64).reshape(p.shape)


def _score_one(
    heuristic: Heuristic, p: float, n: float, P: float, N: float, context: Context | None
) -> float:
    try:
        return float(heuristic(p, n, P, N, context))
    except Exception as error:
        raise OptionError(
            f"the heuristic {heuristic.name} failed at p={p:g}, n={n:g}, P={P:g}, N={N:g} with "
            f"{type(error).__name__}: {error}; it must give a number for any (p, n, P, N)"
        ) from error


def takes_arrays(heuristic: Heuristic) -> bool:
    """Whether the function gives for arrays what it gives one by one. `np.mean([p, n])`, say, does not."""
    p, n = np.array([[1, 2, 7, 30, 48, 5, 48, 19.5], [0, 9, 1, 30, 2, 60, 60, 0.5]])
    try:
        with np.errstate(all="ignore"):
            at_once = _score_at_once(heuristic, p, n, np.float64(48), np.float64(60), None)
        return np.allclose(at_once, score_rules(heuristic, p, n, 48, 60), rtol=1e-12, atol=0, equal_nan=True)
    except Exception:
        return False
