"""Try a heuristic of your own: python examples/own_heuristic.py"""

from pathlib import Path

import numpy as np

import wekaseco


def lower_bound(p, n, P, N, z=2.0):
    """Wilson's lower confidence bound on the rule's precision."""
    rows = p + n
    return (p + z * z / 2 - z * np.sqrt(p * n / rows + z * z / 4)) / (rows + z * z)


if __name__ == "__main__":
    data = Path(__file__).parent / "data"
    print(wekaseco.learn(wekaseco.read_arff(data / "wine.arff"), "seco", heuristic=lower_bound))
    print(wekaseco.compare(data, {"m-estimate": "seco", "lower bound": f'seco -H "{__file__}:lower_bound"'}))
