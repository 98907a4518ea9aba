"""Generated data whose rules are known."""

import numpy as np
import pandas as pd

from wekaseco.data import Attribute, Header, Table


def planted(rows: int, seed: int = 1, decimals: int = 3) -> Table:
    """Three rules, and 10% of the labels flipped, so that 90% accuracy is the limit."""
    random = np.random.default_rng(seed)
    values = np.empty((rows, 21), order="F")
    for column in range(20):
        values[:, column] = (
            random.normal(size=rows).round(decimals) if column < 15 else random.integers(0, 5, rows)
        )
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


def shaped(rows: int, columns: int = 20, labels: int = 10, classes: int = 2) -> Table:
    """The odds of each class but the first go by three of ten numbers, a step of another, and two columns of labels."""
    random = np.random.default_rng(1)
    values = np.empty((rows, columns + 1), order="F")
    for column in range(columns):
        values[:, column] = (
            random.integers(0, labels, rows) if column < 2 else random.normal(size=rows).round(3)
        )
    totals = random.gumbel(size=(classes, rows))
    for own in totals[1:]:
        stepped, *sloping = 2 + random.permutation(10)[:4]
        own += 1.5 * (values[:, stepped] > 0.5) + values[:, sloping] @ random.choice([-1, -0.5, 0.5, 1], 3)
        own += random.normal(0, 0.5, labels)[values[:, :2].astype(int)].sum(axis=1)
    values[:, -1] = totals.argmax(axis=0)
    attributes = [
        Attribute(f"z{index}", "nominal", tuple(f"v{at}" for at in range(labels))) for index in range(2)
    ]
    attributes += [Attribute(f"x{index}") for index in range(2, columns)]
    attributes.append(Attribute("class", "nominal", tuple(f"c{code}" for code in range(classes))))
    return Table.build(Header(tuple(attributes), columns, "shaped"), values)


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
