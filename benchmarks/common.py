"""What the benchmarks share."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from wekaseco.data import Table
from wekaseco.formats.text_tables import TextTable, as_plain
from wekaseco.learners.registry import make_learner
from wekaseco.support.timers import Phase, phase_seconds

SHARED = Path(os.environ.get("WEKASECO_SHARED", Path(__file__).resolve().parents[2] / "shared"))
DATA = SHARED / "data"
# The tests set this to 1, as they only need to see that a script runs.
MOST_REPEATS = int(os.environ.get("WEKASECO_BENCHMARK_REPEATS", sys.maxsize))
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


def best_seconds(work: Callable[[], object], budget: float = 1.5, most: int = 30) -> float:
    """The shortest time of as many runs as begin within the budget."""
    times: list[float] = []
    while sum(times) < budget and len(times) < min(most, MOST_REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes() -> int:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class TooSlow(BaseException):
    """Not an Exception, which the code being timed might catch."""


@contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    """Raise TooSlow after this long, where the system has alarms. 0 is no limit."""

    def stop(*_: object) -> None:
        raise TooSlow

    if not seconds or not hasattr(signal, "SIGALRM"):
        yield
        return
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


def show(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(as_plain(TextTable(title, header, rows)), end="\n\n", flush=True)


def phases_of(learner: str, table: Table) -> Mapping[Phase, float]:
    """Seconds, in one more fit of one of our learners."""
    ours = make_learner(learner)
    ours.warm_up()
    with phase_seconds() as seconds:
        ours.fit(table)
    return seconds


def show_phases(title: str, seconds: Mapping[str, Mapping[Phase, float]]) -> None:
    """By table. Nothing is shown for a learner without timers."""
    phases = get_args(Phase)
    rows = [[name, *(f"{1000 * own.get(phase, 0):.1f}" for phase in phases)] for name, own in seconds.items()]
    if any(len(own) > 1 for own in seconds.values()):
        shares = [mean(own.get(phase, 0) / sum(own.values()) for own in seconds.values()) for phase in phases]
        show(title, ["table", *phases], [*rows, ["mean share", *(f"{share:.0%}" for share in shares)]])


def show_variants(title: str, variants: dict[str, Any], path: str, runs: int, folds: int) -> None:
    """The means of a comparison of these learners."""
    from wekaseco import compare
    from wekaseco.evaluation.summary import Summary

    summary = Summary(compare(path, variants, folds=folds, runs=runs, jobs=2, new_rows=False))
    digits = {"accuracy": 2, "weighted_auc": 4, "log_loss": 4, "conditions": 1}
    columns = [[f"{mean:.{count}f}" for mean in summary.mean(field)] for field, count in digits.items()]
    rows = [list(row) for row in zip(variants, *columns, strict=True)]
    show(title, ["variant", "accuracy", "AUC", "log loss", "conditions"], rows)
