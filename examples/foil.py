"""FOIL's gain, with a stop, after Quinlan's "Learning Logical Definitions from Relations" (1990)."""

from pathlib import Path

import numpy as np

from wekaseco import learn


def foil_gain(p, n, P, N, *, parent_p, parent_n):
    return p * (np.log2(p / (p + n)) - np.log2(parent_p / (parent_p + parent_n)))


foil_gain.is_gain = True  # it scores a step, so the search keeps its last rule


def too_long(rule, rules):
    """Stop at a rule that takes more bits to state, at 10 a condition, than to name its positive rows."""
    return 10 * len(rule.conditions) > rule.p * np.log2((rule.P + rule.N) / rule.p)


if __name__ == "__main__":
    print(learn(Path(__file__).parent / "data" / "wine.arff", "seco", heuristic=foil_gain, stop=too_long))
