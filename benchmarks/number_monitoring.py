"""How often verdicts on a card for a number are right: python benchmarks/number_monitoring.py [SEEDS [FILE ...]]"""

import sys
import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, show

from wekaseco import Model, WekasecoWarning, as_table, learn, read_table
from wekaseco.data import Table
from wekaseco.rules import fires

KINDS = ("amounts", "counts", "long tails", "weights", "groups")
SIZES = ((1_000, 1_000), (1_000, 10_000), (5_000, 1_000))  # training rows, and the file's
MOST_ROWS = 20_000  # of a real table
SEEDS_OF_HALVES = 6


def generated(kind: str, rows: int, seed: int, level: float = 1, effect: float = 1) -> Table:
    """The `level` multiplies every mean, and the flag keeps this share of its `effect`."""
    draw = np.random.default_rng(seed)
    person = np.arange(rows) // (5 if kind == "groups" else 1)
    frame = pd.DataFrame({f"x{at}": draw.normal(size=rows)[person].round(2) for at in range(8)})
    frame["flag"] = np.where(frame.x1 + draw.normal(size=rows)[person] > 0.7, "yes", "no")
    flag = effect * (frame.flag == "yes")
    mean = level * 2.0 ** (frame.x0 > 0.5) * 1.2 ** frame.x1.clip(-2, 2) * 2.0**flag
    match kind:
        case "amounts":
            y = 100 * level + 30 * (frame.x0 > 0.5) + 8 * frame.x1 + 20 * flag + 20 * draw.normal(size=rows)
            return as_table(frame.assign(y=y))
        case "counts":
            years = draw.uniform(0.05, 2, rows)
            return as_table(frame.assign(years=years, y=draw.poisson(mean * years)), exposure="years")
        case "long tails":
            return as_table(frame.assign(y=mean * draw.lognormal(0, 1, rows)))
        case "weights":
            weights = 50 * draw.lognormal(0, 0.8, rows)
            return as_table(frame.assign(w=weights, y=mean * draw.gamma(4, size=rows)), weight="w")
    y = mean * draw.gamma(8, size=rows)[person] * draw.gamma(8, size=rows)
    return as_table(frame.assign(person=person, y=y), group="person")


def blamed(model: Model, table: Table) -> set[str]:
    """The characteristics whose actual values have moved, with start for the level."""
    frame = model.to_frame(table)
    moved = frame[frame["change"].str.contains("actual")]
    return set(moved["characteristic"].fillna(moved["rule"]))


def has_alarm(model: Model, table: Table) -> bool:
    return bool(model.to_frame(table)["verdict"].isin(["shifted", "broken"]).any())


def on_generated(seeds: int) -> list[list[str]]:
    rows = []
    for kind, (trained, tested) in product(KINDS, SIZES):
        outcomes = []
        for seed in range(seeds):
            loss = "squared" if kind == "amounts" else "poisson"
            model = learn(generated(kind, trained, 2 * seed), "scorecard", loss=loss)
            void = blamed(model, generated(kind, tested, 2 * seed + 1, effect=0))
            raised = blamed(model, generated(kind, tested, 2 * seed + 1, level=1.3))
            alarm = has_alarm(model, generated(kind, tested, 2 * seed + 1))
            outcomes.append([alarm, bool(void), void == {"flag"}, bool(raised), raised == {"start"}])
        rows.append(
            [kind, f"{trained:,}", f"{tested:,}", *(f"{own:.0%}" for own in np.mean(outcomes, axis=0))]
        )
    return rows


def scaled(table: Table, rows: np.ndarray, model: Model) -> Table:
    """These rows have 30% more; or if the card adds, 30% of the mean more."""
    values = table.values.copy()
    target = values[:, table.header.class_index]
    target += 0.3 * rows * (target if "factor" in model.to_frame() else np.nanmean(target))
    return replace(table, values=values)


def on_halves(path: Path, seeds: int) -> list[str]:
    table = read_table(path, **({"exposure": "duration"} if "motorcycle" in path.name else {}))
    outcomes = []
    for seed in range(seeds):
        order = np.random.default_rng(100 + seed).permutation(len(table))
        first, second = map(
            table.take, np.array_split(order if table.header.exposure else order[:MOST_ROWS], 2)
        )
        model = learn(first, "scorecard", loss="poisson" if seed % 2 or table.header.exposure else "squared")
        lines = model.to_frame().iloc[:-1]
        line = (lines["coverage"] - 0.2).abs().add(lines["shape"].notna()).idxmin()  # a plain one, if any is
        changed = blamed(model, scaled(second, fires(second, model.rule_set.bodies[line]), model))
        name = lines["characteristic"].fillna(lines["rule"])[line]
        raised = blamed(model, scaled(second, np.ones(len(second)), model))
        outcomes.append(
            [has_alarm(model, second), bool(changed), changed == {name}, bool(raised), raised == {"start"}]
        )
    return [path.name.partition(".")[0], str(seeds), *map(str, np.sum(outcomes, axis=0))]


if __name__ == "__main__":
    warnings.simplefilter("ignore", WekasecoWarning)
    count = int(sys.argv[1]) if sys.argv[1:] else 20
    found = ["false alarms", "line's change found", "on it alone", "level found", "on the start alone"]
    show(f"Generated data, {count} seeds", ["target", "trained on", "file", *found], on_generated(count))
    paths = list(map(Path, sys.argv[2:])) or sorted(
        [*(DATA / "numeric").iterdir(), *(DATA / "rates").iterdir()]
    )
    halves = [on_halves(path, min(count, SEEDS_OF_HALVES)) for path in paths]
    show("Real tables, in random halves", ["table", "files", *found], halves)
