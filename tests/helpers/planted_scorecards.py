"""Tables whose classes are drawn from known points, or from nothing."""

import numpy as np
import pandas as pd


def columns(rows, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": random.integers(18, 90, rows),
            "income": random.lognormal(10.5, 0.5, rows).round(),
            "debt": random.random(rows).round(3),
            "flag": (random.random(rows) < 0.2).astype(int),
            "town": random.choice(list("abcdefgh"), rows),
            **{f"noise{index}": random.normal(size=rows).round(2) for index in range(4)},
        }
    )


def drawn(X, log_odds, seed):
    """The frame with a last column y of 'bad' and 'good'."""
    is_bad = np.random.default_rng(seed + 1000).random(len(X)) < 1 / (1 + np.exp(-log_odds))
    return X.assign(y=np.where(is_bad, "bad", "good"))


def planted(rows, seed=1):
    X = columns(rows, seed)
    log_odds = -2.5 + 1.5 * (X.age < 30) + 1.0 * X.flag - 1.2 * X.town.isin(["b", "e"])
    return drawn(X, log_odds + 2.5 * ((X.debt >= 0.6) & (X.income < 40000)), seed)
