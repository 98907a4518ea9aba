"""A whole command, and reading ARFF, beside Weka: python benchmarks/start_up.py [FILE [ROWS]]"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import SPEED_SETS, best_seconds, show

from wekaseco import read_arff
from wekaseco.weka.jvm import java_class, java_home, weka_jar


def median_seconds(commands: list[list[object]], home: str, runs: int) -> list[float]:
    """Commands take turns, so that a busy spell slows all alike. The first round is not counted."""
    times: list[list[float]] = [[] for _ in commands]
    environment = os.environ | {"WEKA_HOME": home}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    for _ in range(runs + 1):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            subprocess.run(list(map(str, command)), env=environment, check=True, capture_output=True)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def write_large_file(path: Path, rows: int) -> None:
    """20 numeric attributes and 10 nominal ones, with a value in a hundred missing."""
    random = np.random.default_rng(1)
    labels = np.array(["red", "green", "blue", "'off white'"])
    cells = np.c_[random.normal(size=(rows, 20)).round(4).astype(str), random.choice(labels, (rows, 10))]
    cells[random.random(cells.shape) < 0.01] = "?"
    kinds = ["numeric"] * 20 + ["{" + ",".join(labels) + "}"] * 10
    header = "".join(f"@attribute a{index} {kind}\n" for index, kind in enumerate(kinds))
    path.write_text(f"@relation large\n{header}@data\n" + "\n".join(map(",".join, cells.tolist())) + "\n")


def load_in_weka(path: Path) -> None:
    loader = java_class("weka.core.converters.ArffLoader")()
    loader.setFile(java_class("java.io.File")(str(path)))
    loader.getDataSet()


def main(data: object = SPEED_SETS[0], rows: str = "200000") -> None:
    java = shutil.which("java") or java_home() / "bin" / "java"
    with tempfile.TemporaryDirectory() as folder:
        ours = [sys.executable, "-m", "wekaseco", "seco", "-t", data]
        theirs = [
            java,
            "-Dweka.packageManager.offline=true",
            "-cp",
            weka_jar(),
            "weka.classifiers.rules.JRip",
            "-t",
            data,
        ]
        times = {"whole command": median_seconds([ours, theirs], folder, runs=7 if int(rows) > 1000 else 1)}
        large = Path(folder, "large.arff")
        write_large_file(large, int(rows))
        readers = (read_arff, load_in_weka)
        times[f"read {rows} × 30"] = [best_seconds(partial(read, large), budget=4) for read in readers]
    table = [[task, f"{a:.3f}", f"{b:.3f}", f"{a / b:.2f}"] for task, (a, b) in times.items()]
    show("Seconds", ["task", "wekaseco", "Weka", "wekaseco / Weka"], table)


if __name__ == "__main__":
    main(*sys.argv[1:])
