"""Reading CSV beside pandas: python benchmarks/csv_reading.py [ROWS [FILE...]]

The files are generated, and any others that are named are first written as CSV. pandas is told each file's form,
which wekaseco has to find.
"""

import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from common import best_seconds, show

from wekaseco import read_csv, read_table, to_frame


class Case(NamedTuple):
    """With how it is written, and what each reader is told."""

    name: str
    frame: pd.DataFrame
    writing: Mapping[str, Any] = MappingProxyType({})
    theirs: Mapping[str, Any] = MappingProxyType({})
    ours: Mapping[str, Any] = MappingProxyType({})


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
    amounts = (1e4 * floats.iloc[:, :3]).abs()
    yield Case("floats of 17 digits", floats.join(outcome))
    yield Case("whole numbers", (100 * floats).astype(int).join(outcome))
    yield Case("labels", labels)
    yield Case("mixed, with blanks", mixed)
    yield Case("the same, as R writes", mixed, {"quoting": 2, "na_rep": "NA", "lineterminator": "\r\n"})
    yield Case("the same, with decimal commas", mixed, european, european)
    yield Case("the same, with identifiers", mixed.rename("id-{}".format).rename_axis("id").reset_index())
    coded = floats.round(4).mask(floats > 2).join(labels)
    yield Case("under --missing", coded, {"na_rep": "-999"}, {"na_values": [-999]}, {"missing": "-999"})
    yield Case("amounts in thousands", amounts.map("{:,.2f}".format).join(outcome), theirs={"thousands": ","})
    yield Case("amounts with a sign, as text to pandas", amounts.map("${:,.2f}".format).join(outcome))
    yield Case("ISO timestamps", timed, {"date_format": "%Y-%m-%dT%H:%M:%S"}, dates)
    yield Case("ISO days", timed, {"date_format": "%Y-%m-%d"}, dates)
    for name, pattern, ours in [
        ("timestamps, day first", "%d/%m/%Y %H:%M", {}),
        ("timestamps, month first", "%m/%d/%Y %I:%M:%S %p", {}),
        ("days with months' names", "%d %b %Y", {}),
        ("timestamps with months' names", "%d-%b-%Y %H:%M:%S", {}),
        ("under --date-format", "%d.%m.%Y %H:%M", {"date_format": "dd.MM.yyyy HH:mm"}),
    ]:
        yield Case(name, timed, {"date_format": pattern}, dates | {"date_format": pattern}, ours)


def main(rows: str = "200000", *files: str) -> None:
    warnings.simplefilter("ignore")
    named = [Case(Path(file).name.partition(".")[0], to_frame(read_table(file))) for file in files]
    table = []
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for case in [*generated(int(rows)), *named]:
            case.frame.to_csv(path, index=False, **case.writing)
            # Codes such as 250 and V58 need telling.
            labels = case.frame.select_dtypes("category").columns.tolist()
            ours = best_seconds(partial(read_csv, path, nominal=labels, **case.ours), budget=0.7)
            theirs = best_seconds(partial(pd.read_csv, path, **case.theirs), budget=0.7)
            ratios.append(ours / theirs)
            size = path.stat().st_size / 1e6
            table.append([case.name, f"{size:.1f}", f"{ours:.3f}", f"{theirs:.3f}", f"{ratios[-1]:.2f}"])
    table.append(["geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}"])
    show(
        f"Seconds to read, beside pandas {pd.__version__}",
        ["file", "MB", "wekaseco", "pandas", "ratio"],
        table,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
