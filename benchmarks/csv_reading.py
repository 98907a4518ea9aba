"""Reading CSV beside pandas: python benchmarks/csv_reading.py [ROWS [FILE...]]

The files are generated, and any others that are named are first written as CSV. pandas is told each file's form,
which wekaseco has to find.
"""

import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import best_seconds, show

from wekaseco import read_csv, read_table, to_frame

# A name, a frame, how it is written, and what pandas is told to read it.
Case = tuple[str, pd.DataFrame, dict[str, Any], dict[str, Any]]


def generated(rows: int) -> Iterator[Case]:
    random = np.random.default_rng(1)
    floats = pd.DataFrame(random.normal(size=(rows, 10))).add_prefix("x")
    labels = pd.DataFrame(random.choice(["red", "green", "off white"], (rows, 5))).add_prefix("c")
    outcome = labels[["c0"]]
    mixed = floats.round(2).mask(floats > 2).join(labels)
    seconds = pd.to_datetime(random.integers(10**9, 17 * 10**8, rows), unit="s")
    timed = pd.DataFrame({"time": seconds, "x": floats["x0"].round(2)}).join(outcome)
    dates = {"parse_dates": ["time"]}
    european = {"sep": ";", "decimal": ","}
    yield "floats of 17 digits", floats.join(outcome), {}, {}
    yield "whole numbers", (100 * floats).astype(int).join(outcome), {}, {}
    yield "labels", labels, {}, {}
    yield "mixed, with blanks", mixed, {}, {}
    yield "the same, as R writes", mixed, {"quoting": 2, "na_rep": "NA", "lineterminator": "\r\n"}, {}
    yield "the same, with decimal commas", mixed, european, european
    yield "the same, with identifiers", mixed.rename("id-{}".format).rename_axis("id").reset_index(), {}, {}
    yield "ISO timestamps", timed, {"date_format": "%Y-%m-%dT%H:%M:%S"}, dates
    yield "ISO days", timed, {"date_format": "%Y-%m-%d"}, dates
    for name, pattern in [("day first", "%d/%m/%Y %H:%M"), ("month first", "%m/%d/%Y %I:%M:%S %p")]:
        yield f"timestamps, {name}", timed, {"date_format": pattern}, dates | {"date_format": pattern}


def main(rows: str = "200000", *files: str) -> None:
    warnings.simplefilter("ignore")
    named: list[Case] = [
        (Path(file).name.partition(".")[0], to_frame(read_table(file)), {}, {}) for file in files
    ]
    table = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, frame, writing, reading in [*generated(int(rows)), *named]:
            frame.to_csv(path, index=False, **writing)
            labels = frame.select_dtypes(
                "category"
            ).columns.tolist()  # codes such as 250 and V58 need telling
            ours = best_seconds(partial(read_csv, path, nominal=labels))
            theirs = best_seconds(partial(pd.read_csv, path, **reading))
            size = path.stat().st_size / 1e6
            table.append([name, f"{size:.1f}", f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"])
    show("Seconds to read", ["file", "MB", "wekaseco", "pandas", "wekaseco / pandas"], table)


if __name__ == "__main__":
    main(*sys.argv[1:])
