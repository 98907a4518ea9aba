"""Generated data with three known rules and 10% of its labels flipped, so that 90% accuracy is the limit."""

import numpy as np

from wekaseco.data import Attribute, Header, Table


def planted(rows: int, seed: int = 1) -> Table:
    random = np.random.default_rng(seed)
    values = np.empty((rows, 21), order="F")
    for column in range(20):
        values[:, column] = random.normal(size=rows).round(3) if column < 15 else random.integers(0, 5, rows)
    x, z = values.T, values.T[15:]
    truth = (
        (x[0] > 0.5) & (z[0] == 1) | (x[1] < -0.3) & (x[2] > 0.2) & (z[1] != 0) | (x[3] > 1.2) & (x[4] > 0)
    )
    values[:, 20] = truth ^ (random.random(rows) < 0.1)
    attributes = [Attribute(f"x{index}") for index in range(15)]
    attributes += [Attribute(f"z{index}", "nominal", tuple("01234")) for index in range(5)]
    return Table.build(
        Header((*attributes, Attribute("class", "nominal", ("no", "yes"))), 20, "planted"), values
    )
