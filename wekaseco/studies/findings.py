"""What a study gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wekaseco.data import Floats
from wekaseco.evaluation.comparison import Comparison
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.heuristics.families import Heuristic


class Ranking(NamedTuple):
    """Average ranks over some sets, for a critical-difference diagram."""

    names: Sequence[str]
    ranks: Sequence[float]
    sets: int
    title: str


@dataclass
class Findings:
    """Tables to print. The rest is saved under its key, if the user gives a folder."""

    tables: list[TextTable] = field(default_factory=list)
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    rankings: dict[str, Ranking] = field(default_factory=dict)
    heuristics: dict[str, Heuristic] = field(default_factory=dict)
    histograms: dict[str, Floats] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


def beside(ours: float | None, published: float | None, decimals: int = 2) -> str:
    """Our figure, with the published one in brackets."""
    return figure(ours, decimals) + ("" if published is None else f" ({published:.{decimals}f})")
