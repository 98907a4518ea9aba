"""What the benchmarks share."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from wekaseco.formats.text_tables import TextTable, as_plain

SHARED = Path(os.environ.get("WEKASECO_SHARED", Path(__file__).resolve().parents[2] / "shared"))
DATA = SHARED / "data"
SPEED_SETS = [
    DATA / f"{name}.arff"
    for name in (
        *("validation/credit-g", "tuning/soybean", "tuning/vowel", "tuning/krkp", "tuning/hypothyroid"),
        *("tuning/mushroom", "extra/splice", "validation/segment", "extra/waveform-5000", "extra/letter"),
    )
]


def given_files(default: list[Path]) -> list[Path]:
    """The files named on the command line, or else the default."""
    return [Path(word) for word in sys.argv[1:]] or default


def best_seconds(work: Callable[[], object], budget: float = 1.5) -> float:
    """The shortest time of as many runs as begin within the budget."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 30:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def show(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(as_plain(TextTable(title, header, rows)), end="\n\n", flush=True)
