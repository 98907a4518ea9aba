"""How time grows with the classes: python benchmarks/many_classes.py [CLASSES [LEARNER]]

The learner, by default compact, gets CLASSES classes of five rows each (default 200), and then ten times as many.
"""

import math
import os
import sys

from common import best_seconds, show
from planted import many_classes

from wekaseco.learners.registry import make_learner


def measure(text: str, count: int) -> tuple[float, float, int]:
    """Seconds, accuracy on fresh rows, and conditions."""
    learner = make_learner(text)
    learner.warm_up()
    table = many_classes(count)
    models = []
    seconds = best_seconds(lambda: models.append(learner.fit(table)), budget=math.inf, most=3)
    fresh = many_classes(count, seed=2)
    accuracy = 100 * (models[0].predict_proba(fresh).argmax(axis=1) == fresh.class_codes).mean()
    return seconds, accuracy, models[0].size[1]


def main(classes: str = "200", learner: str = "compact") -> None:
    os.environ["WEKASECO_THREADS"] = "1"
    results = {count: measure(learner, count) for count in (int(classes), 10 * int(classes))}
    least = results[int(classes)][0]
    rows = [
        [str(count), f"{seconds:.2f}", f"{seconds / least:.1f}", f"{accuracy:.1f}", str(size)]
        for count, (seconds, accuracy, size) in results.items()
    ]
    show("Many classes", ["classes", "seconds", "ratio", "accuracy", "conditions"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
