"""Training time beside other rule learners, in one run and on one thread.

Each learner trains on the first of Weka's ten folds, and is tested on the rows left out. A peer that is not
installed is skipped, and one that passes the time limit on a set is left out for that set.
"""

import argparse
import os
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

os.environ.update(WEKASECO_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from common import SPEED_SETS, TooSlow, best_seconds, phases_of, show, show_phases, time_limit
from peers import Peer, labelled, peer

from wekaseco import Table, read_arff
from wekaseco.data.folds import stratified_folds

OURS = ["seco", "ripper", "compact", "cn2", "scorecard"]
LEARNERS = ["JRip", *OURS, "mlrl-seco", "wittgenstein", "Orange"]
SLOW_PEERS = ("wittgenstein", "Orange")


class Measure(NamedTuple):
    seconds: float
    conditions: int
    accuracy: float


def measure(learner: Peer, train: Table, test: Table, limit: int, budget: float) -> Measure | None:
    models, training = [], learner.prepare(train)
    try:
        with time_limit(limit):
            seconds = best_seconds(lambda: models.append(training()), budget)
    except TooSlow:
        return None
    trained = learner.describe(models[0], train)
    correct = trained.predict_proba(test).argmax(axis=1) == test.class_codes
    return Measure(seconds, trained.conditions, 100 * correct.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=SPEED_SETS)
    parser.add_argument(
        "-W", dest="learners", action="append", help="a peer or one of ours; the first is the base"
    )
    parser.add_argument(
        "--limit", type=int, default=30, help="seconds for wittgenstein and Orange on one set"
    )
    parser.add_argument(
        "--budget", type=float, default=1.5, help="seconds of repeats, of which the best counts"
    )
    given = parser.parse_args()
    found = {name: peer(name) for name in given.learners or LEARNERS}
    print(
        *(f"{name} is not installed, and is skipped.\n" for name in found if found[name] is None),
        sep="",
        end="",
    )
    learners = {name: learner for name, learner in found.items() if learner is not None}
    if "JRip" in learners:
        best_seconds(learners["JRip"].prepare(read_arff(given.files[0])), 4 * given.budget, most=1000)
    results: dict[str, dict[str, Measure | None]] = {}
    phases: dict[str, dict] = {name: {} for name in learners if name in OURS}
    for path in given.files:
        table = labelled(read_arff(path))
        train, test = map(table.take, stratified_folds(table)[0])
        results[path.stem] = {
            name: measure(learner, train, test, given.limit * (name in SLOW_PEERS), given.budget)
            for name, learner in learners.items()
            if learner.takes(table)
        }
        for name, own in phases.items():
            own[path.stem] = phases_of(name, train)
    for name, own in phases.items():
        show_phases(f"Milliseconds of {name}", own)
    report(results, list(learners))


def report(results: dict[str, dict[str, Measure | None]], names: list[str]) -> None:
    base, *others = names
    ratios = {
        name: {
            data: row[base].seconds / row[name].seconds
            for data, row in results.items()
            if row[base] and row.get(name)
        }
        for name in others
    }
    rows = [
        [
            data,
            f"{row[base].seconds:.4f}" if row[base] else "-",
            *(_ratio(ratios[name].get(data)) for name in others),
        ]
        for data, row in results.items()
    ]
    rows.append(
        [
            "geometric mean",
            "",
            *(_ratio(geometric_mean(each.values())) if each else "-" for each in ratios.values()),
        ]
    )
    show(f"How many times faster than {base}", ["data set", f"{base}, seconds", *others], rows)
    rows = [
        [
            data,
            *(
                f"{found.accuracy:.1f} ({found.conditions})" if (found := row.get(name)) else "-"
                for name in names
            ),
        ]
        for data, row in results.items()
    ]
    show("Accuracy on that fold (conditions)", ["data set", *names], rows)


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    main()
