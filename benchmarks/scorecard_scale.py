"""How the scorecard's time grows: python benchmarks/scorecard_scale.py [ROWS]

From a Parquet file of ROWS rows (default 1,000,000) and of ten times as many, each in a process of its own; with two
threads; and with ten times the columns, labels or classes, on a fiftieth of the rows. All the data is generated.
"""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

os.environ.update(WEKASECO_THREADS="1")

import numpy as np
from common import best_seconds, peak_bytes, phases_of, show, show_phases
from planted import planted, shaped

from wekaseco import Table, learn, read_table, to_frame
from wekaseco.learners.registry import make_learner

ALL_DIGITS = 17


def write(path: Path, rows: int) -> None:
    to_frame(planted(rows, decimals=ALL_DIGITS)).to_parquet(path)


def from_parquet(path: Path) -> tuple[float, float, float, int]:
    """Seconds, peak memory in tables, accuracy on fresh rows, and conditions."""
    warnings.simplefilter("ignore")
    learn(planted(5000), "scorecard")
    start = time.perf_counter()
    table = read_table(path)
    model = learn(table, "scorecard")
    seconds = time.perf_counter() - start
    memory = peak_bytes() / table.values.nbytes
    fresh = planted(100_000, seed=2)
    return seconds, memory, 100 * np.mean(model.predict(fresh) == to_frame(fresh)["class"]), model.size[1]


def in_own_process(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def show_rows(rows: int) -> None:
    measures = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (rows, 10 * rows):
            path = Path(folder, "table.parquet")
            in_own_process(write, path, count)
            measures[count] = in_own_process(from_parquet, path)
    lines = [
        [
            f"{count:,}",
            f"{seconds:.2f}",
            f"{seconds / measures[rows][0]:.1f}",
            f"{memory:.2f}",
            f"{right:.2f}",
            str(size),
        ]
        for count, (seconds, memory, right, size) in measures.items()
    ]
    show(
        "From Parquet",
        ["rows", "seconds", "ratio", "peak memory, in tables", "accuracy", "conditions"],
        lines,
    )


def timed_fit(table: Table, threads: int = 1) -> tuple[float, Any]:
    os.environ["WEKASECO_THREADS"] = str(threads)
    learner = make_learner("scorecard")
    models = []
    return best_seconds(lambda: models.append(learner.fit(table)), budget=4, most=3), models[0]


def show_threads(rows: int) -> None:
    lines = []
    phases = {}
    tables = {"three rules": planted(rows), "the same, unrounded": planted(rows, decimals=ALL_DIGITS)}
    for name, table in (tables | {"slopes and labels": shaped(rows)}).items():
        (one, model), (two, threaded) = (timed_fit(table, threads) for threads in (1, 2))
        same = "yes" if str(model) == str(threaded) else "NO"
        lines.append([name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}", str(model.size[1]), same])
        phases[name] = phases_of("scorecard", table)
    show("Threads", ["table", "seconds on one", "on two", "ratio", "conditions", "the same card"], lines)
    show_phases("Milliseconds on two threads", phases)


def show_shapes(rows: int) -> None:
    lines = []
    for name, few in (("columns", 20), ("labels", 100), ("classes", 3)):
        (small, model), (large, other) = (
            timed_fit(shaped(rows, **{name: count})) for count in (few, 10 * few)
        )
        sizes = f"{model.size[1]}, {other.size[1]}"
        lines.append(
            [f"{few} and {10 * few} {name}", f"{small:.2f}, {large:.2f}", f"{large / small:.1f}", sizes]
        )
    show("Ten times as many", ["table", "seconds", "ratio", "conditions"], lines)


def main(rows: str = "1000000") -> None:
    warnings.simplefilter("ignore")
    show_rows(int(rows))
    show_threads(int(rows))
    show_shapes(max(int(rows) // 50, 500))


if __name__ == "__main__":
    main(*sys.argv[1:])
