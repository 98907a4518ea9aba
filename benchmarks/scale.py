"""A learner on planted data: python benchmarks/scale.py [ROWS [LEARNER]]

The learner, by default compact, is set beside JRip at ROWS rows (default 100,000), and beside itself at ten times as
many. Each size and number of threads runs in a process of its own, whose peak memory is measured.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

from common import best_seconds, peak_bytes, show
from planted import planted

from wekaseco.learners.registry import make_learner


def measure(text: str, rows: int, threads: int) -> tuple[float, float, float, str, int]:
    """Seconds, peak bytes, accuracy on fresh rows, the rules and their conditions."""
    os.environ["WEKASECO_THREADS"] = str(threads)
    learner, table, models = make_learner(text), planted(rows), []
    learner.fit(planted(min(rows, 5000)))
    seconds = best_seconds(lambda: models.append(learner.fit(table)), budget=rows / 50_000, most=3)
    peak = peak_bytes()
    fresh = planted(100_000, seed=2)
    accuracy = 100 * (models[0].predict_proba(fresh).argmax(axis=1) == fresh.class_codes).mean()
    return seconds, peak, accuracy, str(models[0]), models[0].size[1]


def in_own_process(*arguments: object) -> tuple[float, float, float, str, int]:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(partial(measure, *arguments)).result()


def main(rows: str = "100000", learner: str = "compact") -> None:
    few, many = int(rows), 10 * int(rows)
    cases = [("jrip", few, 1), (learner, few, 1), (learner, many, 1), (learner, many, 2)]
    jrip, small, large, threaded = results = [in_own_process(*case) for case in cases]
    lines = [
        [*map(str, case), f"{seconds:.2f}", f"{accuracy:.2f}", str(size)]
        for case, (seconds, _, accuracy, _, size) in zip(cases, results, strict=True)
    ]
    show("Planted data", ["learner", "rows", "threads", "seconds", "accuracy", "conditions"], lines)
    ratios = {
        "JRip's time over ours": jrip[0] / small[0],
        "time at ten times the rows": large[0] / small[0],
        "growth of peak memory, in tables": (max(large[1], threaded[1]) - small[1]) / (many * 21 * 8),
        "one thread's time over two's": large[0] / threaded[0],
    }
    show("Ratios", ["figure", "ratio"], [[name, f"{ratio:.2f}"] for name, ratio in ratios.items()])
    print("Two threads give", "the same rules." if large[3] == threaded[3] else "OTHER RULES.")


if __name__ == "__main__":
    main(*sys.argv[1:])
