"""Scoring with 20 rules beside a random forest of 10 trees: python benchmarks/predicting.py [ROWS]"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from common import best_seconds, show
from planted import planted
from sklearn.ensemble import RandomForestClassifier

from wekaseco import SeCoClassifier, as_table


def main(rows: str = "1000000") -> None:
    train = planted(2000).values
    X, y, fresh = train[:, :-1], train[:, -1], np.ascontiguousarray(planted(int(rows), 2).values[:, :-1])
    forest = RandomForestClassifier(10, random_state=0).fit(X, y)
    lines = []
    for name, settings in {"list": {}, "mean vote": {"unordered": True, "vote": "mean"}}.items():
        ours = SeCoClassifier(**settings).fit(X, y)
        ours.model_ = ours.model_.recount(as_table(X, y), rules=range(19))
        theirs = best_seconds(partial(forest.predict_proba, fresh))
        for kind, data in {"array": fresh, "frame": pd.DataFrame(fresh)}.items():
            seconds = best_seconds(partial(ours.predict_proba, data))
            lines.append(
                [f"{name}, {kind}", str(ours.model_.size[1]), f"{seconds:.3f}", f"{seconds / theirs:.2f}"]
            )
    show(f"predict_proba on {rows} rows", ["20 rules", "conditions", "seconds", "over the forest's"], lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
