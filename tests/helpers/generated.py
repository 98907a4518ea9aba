"""A table to put one oddity into."""

import numpy as np
import pandas as pd


def independent(rows=600, seed=0, **more):
    """Nothing is odd about it, but for any `more` columns."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows)).round(4)
    y = np.where(x + random.normal(size=rows) > 0.5, "yes", "no")
    return pd.DataFrame(
        {"x": x, "z": z, "colour": random.choice(["red", "green", "blue"], rows), **more, "y": y}
    )
