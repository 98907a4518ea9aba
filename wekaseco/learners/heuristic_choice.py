"""What `-H` and `heuristic=` may be."""

import re
from collections.abc import Callable

from wekaseco.errors import OptionError
from wekaseco.formats.heuristic_file import FileFunction
from wekaseco.heuristics import Heuristic, heuristic_named
from wekaseco.options import number

HeuristicLike = str | Heuristic | Callable[[float, float, float, float], float]


def as_heuristic(given: HeuristicLike) -> Heuristic:
    """A heuristic from NAME[:VALUE], FILE.py:FUNCTION[:VALUE] or a function of (p, n, P, N)."""
    if isinstance(given, Heuristic):
        return given
    if callable(given):
        return Heuristic(getattr(given, "__name__", type(given).__name__), given)
    if not isinstance(given, str):
        raise OptionError(f"a heuristic is a name or a function of (p, n, P, N), not {given!r}")
    if given.endswith(".py"):
        raise OptionError(f"name the function in that file too, as in {given}:my_heuristic")
    if in_file := re.fullmatch(r"(.+\.py):([^:]*)(?::(.*))?", given):
        path, function, value = in_file.groups()
        return Heuristic(given, FileFunction.read(path, function), () if value is None else (number(value),))
    return heuristic_named(given)
