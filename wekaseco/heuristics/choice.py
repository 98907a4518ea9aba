"""What `-H` and `heuristic=` may be."""

import re
from collections.abc import Callable
from dataclasses import replace

from wekaseco.heuristics.families import Heuristic, heuristic_named
from wekaseco.heuristics.learned import PUBLISHED, LearnedFormula
from wekaseco.heuristics.learned_file import learned_from_json
from wekaseco.heuristics.user_file import FileFunction
from wekaseco.support.errors import OptionError
from wekaseco.support.files import read_text
from wekaseco.support.options import number

HeuristicLike = str | Heuristic | Callable[[float, float, float, float], float]


def as_heuristic(given: HeuristicLike) -> Heuristic:
    """A heuristic from NAME[:VALUE], FILE.py:FUNCTION[:VALUE], FILE.json[:HEURISTIC] or a function of (p, n, P, N)."""
    if isinstance(given, Heuristic):
        return given
    if callable(given):
        return Heuristic(getattr(given, "__name__", type(given).__name__), given)
    if not isinstance(given, str):
        raise OptionError(f"a heuristic is a name or a function of (p, n, P, N), not {given!r}")
    if learned := re.fullmatch(r"(.+?\.json)(?::(.+))?", given):
        return Heuristic(given, _learned(*learned.groups()))
    if given.endswith(".py"):
        raise OptionError(f"name the function in that file too, as in {given}:my_heuristic")
    if in_file := re.fullmatch(r"(.+\.py):([^:]*)(?::(.*))?", given):
        path, function, value = in_file.groups()
        return Heuristic(given, FileFunction.read(path, function), () if value is None else (number(value),))
    return Heuristic(given, PUBLISHED[given]) if given in PUBLISHED else heuristic_named(given, PUBLISHED)


def _learned(path: str, wrapped: str | None) -> LearnedFormula:
    formula = learned_from_json(read_text(path), path)
    if formula.target != "coverage":
        if wrapped is not None:
            raise OptionError(f"{path} predicts precision, and wraps no heuristic; write {path} alone")
        return formula
    if wrapped is None:
        raise OptionError(
            f"{path} predicts p and n; add the heuristic that scores them, as in {path}:laplace"
        )
    return replace(formula, wrapped=as_heuristic(wrapped))
