"""The memory that learners take, beside what they foresee: python benchmarks/memory.py [ROWS [LEARNER...]]"""

import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import peak_bytes, show

from wekaseco.data import Attribute, Header, Table
from wekaseco.learners.footprint import distinct_numbers
from wekaseco.learners.registry import make_learner

# Columns, distinct values in each if they are few, and classes.
SHAPES = [(30, None, 2), (30, 20, 2), (2, None, 2), (10, None, 10)]


def generated(rows: int, columns: int, levels: int | None, classes: int) -> Table:
    """The first column tells the class. It is made in place, so that the peak so far is the table."""
    values = np.random.default_rng(1).random((columns + 1, rows))
    if levels:
        for column in values:
            column[:] = np.floor(column * levels) / levels
    values[-1] = np.floor(values[0] * classes)
    attributes = [Attribute(f"a{at}") for at in range(columns)]
    target = Attribute("class", "nominal", tuple(map(str, range(classes))))
    return Table.build(Header((*attributes, target), columns), values.T)


def measure(text: str, rows: int, shape: tuple[int, int | None, int]) -> list[str]:
    warnings.simplefilter("ignore")
    learner = make_learner(text)
    learner.fit(generated(300, *shape))
    table = generated(rows, *shape)
    before = peak_bytes()
    learner.fit(table)
    taken = peak_bytes() - before
    foreseen = learner.footprint(table).bytes(table, distinct_numbers(table))
    return [text, *map(str, shape), *(f"{size / table.values.nbytes:.1f}" for size in (taken, foreseen))]


def main(rows: str = "500000", *learners: str) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table = [
            pool.submit(measure, text, int(rows), shape).result()
            for text in learners or ("seco", "cn2", "ripper", "compact", "scorecard")
            for shape in SHAPES
        ]
    show(
        "Memory, in sizes of the table",
        ["learner", "columns", "levels", "classes", "taken", "foreseen"],
        table,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
