"""A first command, which compiles, beside another checkout's: python benchmarks/first_run.py CHECKOUT [LEARNER...]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import show

ROOT = Path(__file__).resolve().parents[1]
TABLE = ROOT / "examples" / "data" / "wine.arff"


def seconds_without_cache(checkout: Path, learner: str) -> float:
    command = [sys.executable, "-m", "wekaseco", learner, "-t", str(TABLE), "-no-cv"]
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        environment = os.environ | {"WEKASECO_CACHE": cache}
        subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start


def main(checkout: str, *learners: str) -> None:
    rows = []
    for learner in learners or ("scorecard", "compact", "seco", "ripper", "cn2"):
        ours, theirs = (seconds_without_cache(folder, learner) for folder in (ROOT, Path(checkout)))
        rows.append([learner, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"])
    show("Seconds", ["learner", "this checkout", "the other", "ratio"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
