"""Training and start-up beside another checkout's: python benchmarks/revision.py CHECKOUT [FILE...]

The two take turns, so that a busy spell slows both alike.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import MOST_REPEATS, SPEED_SETS, show

HERE = Path(__file__).resolve().parents[1]
LEARNERS = ("scorecard", "seco", "cn2", "ripper", "compact", "compact -U")
COMMANDS = ("scorecard", "seco", "compact")
SECONDS = 3  # for each figure
# It uses only what every release has. For each line of its input, it prints the seconds of one fit.
TRAINER = """
import sys, time, wekaseco
table = wekaseco.read_arff(sys.argv[1])
for learner in sys.stdin:
    start = time.perf_counter()
    wekaseco.learn(table, learner)
    print(time.perf_counter() - start, flush=True)
"""


def environment() -> dict[str, str]:
    settings = os.environ | {"WEKASECO_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)
    return settings


def ratio(ours: Callable[[], float], theirs: Callable[[], float], seconds: float) -> float:
    """The median of the pairs' ratios. The first pair, which may compile, is not counted."""
    ours()
    theirs()
    ratios: list[float] = []
    end = time.perf_counter() + seconds
    while len(ratios) < min(3, MOST_REPEATS) or (time.perf_counter() < end and len(ratios) < MOST_REPEATS):
        ratios.append(ours() / theirs())
    return statistics.median(ratios)


def start_trainer(checkout: Path, path: Path) -> subprocess.Popen[str]:
    """Python imports from the current folder first."""
    command = [sys.executable, "-c", TRAINER, str(path)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=checkout, env=environment(), stdin=pipe, stdout=pipe, text=True)


def fit_seconds(trainer: subprocess.Popen[str], learner: str) -> float:
    print(learner, file=trainer.stdin, flush=True)
    return float(trainer.stdout.readline())


def command_seconds(checkout: Path, words: list[str]) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "wekaseco", *words]
    subprocess.run(command, cwd=checkout, env=environment(), check=True, capture_output=True)
    return time.perf_counter() - start


def main(checkout: str, *files: str) -> None:
    other = Path(checkout)
    if not (other / "wekaseco" / "__init__.py").is_file():
        sys.exit(f"{other} is no checkout of wekaseco")
    paths = [Path(file).resolve() for file in files] or SPEED_SETS
    ratios = {}
    for path in paths:
        with start_trainer(HERE, path) as ours, start_trainer(other, path) as theirs:
            ratios[path.stem] = [
                ratio(partial(fit_seconds, ours, learner), partial(fit_seconds, theirs, learner), SECONDS)
                for learner in LEARNERS
            ]
    ratios["geometric mean"] = list(map(statistics.geometric_mean, zip(*ratios.values(), strict=True)))
    rows = [[name, *(f"{value:.2f}" for value in values)] for name, values in ratios.items()]
    show("Training time, as a share of the other's", ["data set", *LEARNERS], rows)

    rows = []
    for words in (["--help"], *([learner, "-t", str(paths[0]), "-no-cv"] for learner in COMMANDS)):
        share = ratio(
            partial(command_seconds, HERE, words), partial(command_seconds, other, words), 5 * SECONDS
        )
        rows.append([words[0], f"{share:.2f}"])
    show(f"A whole command on {paths[0].stem}, likewise", ["command", "time"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
