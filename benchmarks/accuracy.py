"""Accuracy, AUC, size and time of our learners and of peers, on the same folds of a collection.

Only the sets that every learner takes, and finishes a fold of within the limit, are counted.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from common import TooSlow, show, time_limit
from joblib import Parallel, delayed
from peers import labelled, peer

from wekaseco import read_arff
from wekaseco.data.folds import stratified_folds
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.run import predict_fold
from wekaseco.formats.tables.by_name import table_files


def cross_validate(name: str, path: Path, folds: int, limit: int) -> list[float] | None:
    """Accuracy, weighted AUC, the folds' mean conditions, and their training time."""
    learner, table = peer(name), read_arff(path)
    if learner is None or not learner.takes(table):
        return None
    parts, sizes = [], []
    for split in stratified_folds(table, folds):
        train = labelled(table.take(split.train))
        training = learner.prepare(train)
        try:
            with time_limit(limit):
                start = time.perf_counter()
                model = training()
                seconds = time.perf_counter() - start
        except TooSlow:
            return None
        trained = learner.describe(model, train)
        parts.append(predict_fold(trained, train, table.take(split.test), split.test, seconds))
        sizes.append(trained.conditions)
    metrics = Metrics(pooled := Predictions.join(parts))
    return [metrics.accuracy, metrics.weighted_auc, np.mean(sizes), pooled.fit_seconds.sum()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("-W", dest="learners", action="append", required=True, help="a peer or one of ours")
    parser.add_argument("-x", dest="folds", type=int, default=10)
    parser.add_argument("--limit", type=int, default=0, help="seconds for one fold")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    names = [
        name for name in given.learners if peer(name) or print(f"{name} is not installed, and is skipped.")
    ]
    files = table_files(given.paths)
    jobs = (delayed(cross_validate)(name, path, given.folds, given.limit) for path in files for name in names)
    flat = Parallel(given.jobs)(jobs)
    by_set = [flat[start : start + len(names)] for start in range(0, len(flat), len(names))]
    complete = np.array([row for row in by_set if None not in row]).reshape(-1, len(names), 4)
    rows = [
        [name, f"{accuracy:.2f}", f"{auc:.3f}", f"{size:.1f}", f"{seconds:.3f}"]
        for name, (accuracy, auc, size, seconds) in zip(names, complete.mean(axis=0), strict=True)
    ]
    show(
        f"Means over {len(complete)} of {len(files)} sets",
        ["learner", "accuracy", "AUC", "conditions", "seconds"],
        rows,
    )


if __name__ == "__main__":
    main()
