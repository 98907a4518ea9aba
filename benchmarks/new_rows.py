"""What is named in the public tables and what that costs, figures by group, the sketch, and the speed of `check`."""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, best_seconds, show
from planted import patients
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from wekaseco import ScorecardClassifier, as_table, check, compare, learn, read_table, write_csv
from wekaseco.formats.tables.by_name import dataset_name, table_files

COLLECTIONS = ("field", "field-many", "tuning", "validation")
NAMED = ("identifier", "leak", "group", "copies")


def alarms(given: argparse.Namespace, folder: Path) -> None:
    """Each table is saved as CSV. Where a column is left out, the scorecard is also learned with it."""
    named = []
    means = []
    for collection in given.collections:
        figures = []
        for source in table_files([DATA / collection]):
            path = folder / f"{dataset_name(source)}.csv"
            table = read_table(source)
            write_csv(table, path)
            # Codes such as 428 beside V58 must be declared.
            words = [at + 1 for at, a in enumerate(table.attributes) if not all(map(str.isdigit, a.labels))]
            found = check(path, nominal=words)
            odd = [("", finding) for finding in found.findings]
            odd += [(column.name, finding) for column in found.columns for finding in column.findings]
            named += [
                [f"{collection}/{path.stem}", name, each.kind] for name, each in odd if each.kind in NAMED
            ]
            unused = [column.name for column in found.columns if column.role == "identifier"]
            now = scored(path, words)
            figures.append([*now, *(scored(path, words, unused) if unused else now)])
        means.append([collection, *(f"{mean:.4f}" for mean in np.mean(figures, axis=0))])
    show("Left out or named", ["table", "column", "as"], named)
    show("The scorecard", ["tables", "accuracy", "AUC", "accuracy, all columns", "AUC, all columns"], means)


def scored(path: Path, nominal: list[int], use: list[str] | None = None) -> tuple[float, float]:
    table = read_table(path, nominal=nominal, use=use)
    result = compare(table, "scorecard", folds=3 if len(table) > 4000 else 10, new_rows=False).results[0]
    return result.accuracy / 100, result.weighted_auc


def groups(given: argparse.Namespace, _: Path) -> None:
    rows = []
    for count, visits, signal in ((40, 20, 0), (200, 5, 0), (200, 5, 2)):
        figures = []
        for seed in range(given.seeds):
            frame = patients(seed, count, visits, signal)
            plain = compare(frame, "scorecard").trials[0]
            grouped = compare(frame, "scorecard", group="patient").results[0]
            folds = StratifiedGroupKFold(10, shuffle=True, random_state=seed)
            y = frame.pop("ill")
            shares = cross_val_predict(
                ScorecardClassifier(group="patient"),
                frame,
                y,
                groups=frame["patient"],
                cv=folds,
                method="predict_proba",
            )
            beside = plain.rechecks[0].figures["weighted_auc"]
            theirs = roc_auc_score(y, shares[:, 1])
            figures.append(
                [plain.result.weighted_auc, beside, grouped.weighted_auc, theirs, grouped.conditions]
            )
        cells = (f"{m:.3f} ± {s:.3f}" for m, s in zip(np.mean(figures, 0), np.std(figures, 0), strict=True))
        rows.append([f"{count} × {visits}, signal {signal}", *cells])
    header = ["patients", "Weka's folds", "new groups", "--group", "scikit-learn's folds", "conditions"]
    show("The scorecard's AUC: mean ± standard deviation over seeds", header, rows)


def sketch(given: argparse.Namespace, _: Path) -> None:
    rows = []
    for size in (1_000, 100_000):
        estimates = {share: [] for share in (0, 0.25, 1)}
        for seed in range(given.seeds):
            random = np.random.default_rng(seed)
            X = random.normal(size=(2 * size, 3))
            model = learn(as_table(X[:size], X[:size, 0] + X[:size, 1] > 0), "seco --max-rules 2")
            for share, own in estimates.items():
                own.append(model.seen_in(X[round(size * (1 - share)) :][:size]))
        for share, own in estimates.items():
            shares, margins = np.array(own).T
            covered = np.mean(np.abs(shares - share) <= margins)
            rows.append(
                [
                    f"{size:,}",
                    f"{share:.0%}",
                    f"{shares.mean():.1%}",
                    f"{margins.mean():.1%}",
                    f"{covered:.0%}",
                ]
            )
    show("Seen rows", ["rows", "true share", "mean estimate", "margin", "within it"], rows)


def speed(given: argparse.Namespace, folder: Path) -> None:
    random = np.random.default_rng(0)
    columns = {f"x{at}": random.normal(50, 10, given.rows).round(at % 4) for at in range(15)}
    columns |= {f"s{at}": random.choice([f"v{n}" for n in range(3 * 3**at)], given.rows) for at in range(5)}
    frame = pd.DataFrame(columns)
    frame["y"] = np.where(frame["x0"] + frame["x1"] + random.normal(0, 15, given.rows) > 115, "yes", "no")
    path = folder / "large.csv"
    frame.to_csv(path, index=False)
    ratio = best_seconds(lambda: check(path), 10) / best_seconds(lambda: read_table(path), 5)
    rows = [[f"check of {given.rows:,} rows", "reading them", f"{ratio:.2f}"]]
    for name in (
        ("validation/credit-g.arff", "field/wilt.arff.gz", "field/online-shoppers.arff.gz")
        if given.against
        else ()
    ):
        for learner in ("scorecard", "ripper"):
            ratio = command_ratio([learner, "-t", os.fspath(DATA / name)], given.against)
            rows.append([f"{learner} -t {name}", "the other checkout", f"{ratio:.2f}"])
    show("Time", ["of", "over that of", "ratio"], rows)


def command_ratio(words: list[str], other: Path) -> float:
    """The two take turns, so that both meet the same load. The first turn may compile."""

    def seconds(checkout: Path) -> float:
        command = [sys.executable, "-m", "wekaseco", *words]
        return best_seconds(
            lambda: subprocess.run(command, cwd=checkout, capture_output=True, check=True), most=1
        )

    ours, theirs = np.min([[seconds(Path(__file__).parents[1]), seconds(other)] for _ in range(7)], axis=0)
    return ours / theirs


def main() -> None:
    parts = {part.__name__: part for part in (alarms, groups, sketch, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"any of {', '.join(parts)}")
    parser.add_argument("--collections", nargs="+", default=COLLECTIONS)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--against", type=Path, help="a checkout whose commands are timed beside these")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        for name in given.parts:
            parts[name](given, Path(folder))


if __name__ == "__main__":
    main()
