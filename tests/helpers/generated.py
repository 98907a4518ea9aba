"""Tables whose rows belong together."""

import numpy as np
import pandas as pd


def patients(seed=0, count=40, visits=20, signal=0.0):
    """Five columns and the class are each patient's own, and the pulse varies from visit to visit."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(count, 5)).round(2)
    is_ill = random.random(count) < 1 / (1 + np.exp(-signal * traits[:, 0]))
    patient = np.repeat(np.arange(count), visits)
    frame = pd.DataFrame(traits[patient], columns=list("abcde"))
    return frame.assign(pulse=random.integers(60, 100, len(frame)), patient=patient, ill=is_ill[patient])


def independent(rows=600, seed=0, **more):
    """Nothing is odd about it, but for any `more` columns."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows)).round(4)
    y = np.where(x + random.normal(size=rows) > 0.5, "yes", "no")
    return pd.DataFrame(
        {"x": x, "z": z, "colour": random.choice(["red", "green", "blue"], rows), **more, "y": y}
    )
