"""Generated data whose rules are known."""

import numpy as np
import pandas as pd

from wekaseco.data import Attribute, Header, Table


def planted(rows: int, seed: int = 1) -> Table:
    """Three rules, and 10% of the labels flipped, so that 90% accuracy is the limit."""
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


def many_classes(count: int, seed: int = 1) -> Table:
    """Five rows of each class, whose number is the whole part of x0. Three more columns are noise."""
    codes = np.arange(5 * count) % count
    values = np.random.default_rng(seed).random((len(codes), 5))
    values[:, 0] += codes
    values[:, 4] = codes
    attributes = [Attribute(f"x{index}") for index in range(4)]
    classes = Attribute("class", "nominal", tuple(map(str, range(count))))
    return Table.build(Header((*attributes, classes), 4, "many-classes"), values)


def patients(seed: int = 0, count: int = 40, visits: int = 20, signal: float = 0) -> pd.DataFrame:
    """Five columns and the class are each patient's own, and one varies from visit to visit."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(count, 5)).round(2)
    is_ill = random.random(count) < 1 / (1 + np.exp(-signal * traits[:, 0]))
    patient = np.repeat(np.arange(count), visits)
    frame = pd.DataFrame(traits[patient], columns=list("abcde"))
    return frame.assign(pulse=random.integers(60, 100, len(frame)), patient=patient, ill=is_ill[patient])
