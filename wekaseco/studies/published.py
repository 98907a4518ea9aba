"""Figures from Janssen and Fürnkranz, "On the Quest for Optimal Rule Learning Heuristics" (2010), and from
Sulzmann and Fürnkranz, "A Study of Probability Estimation Techniques for Rule Learning"."""

from typing import NamedTuple


class Row(NamedTuple):
    macro: float
    micro: float
    rank: float
    size: float


# Each learner on the 27 tuning sets (table A) and on the 30 validation sets (table B).
HEURISTICS = {
    "seco -H m-estimate": (Row(85.87, 93.87, 4.54, 36.85), Row(78.67, 81.72, 4.88, 46.33)),
    "seco -H relative-cost": (Row(85.61, 92.50, 5.54, 26.11), Row(78.87, 81.80, 5.28, 25.30)),
    "seco -H kloesgen": (Row(84.82, 93.62, 5.28, 48.26), Row(78.46, 81.33, 5.67, 61.83)),
    "jrip": (Row(84.45, 93.80, 5.12, 16.93), Row(78.98, 82.42, 4.72, 12.20)),
    "seco -H f-measure": (Row(84.14, 92.94, 5.72, 41.78), Row(78.12, 81.52, 5.43, 51.57)),
    "jrip -P": (Row(83.88, 93.55, 6.28, 45.52), Row(78.54, 82.04, 5.38, 49.80)),
    "seco -H correlation": (Row(83.68, 92.39, 7.17, 37.48), Row(77.55, 80.91, 7.23, 47.33)),
    "seco -H wra": (Row(82.87, 90.43, 7.80, 14.22), Row(75.82, 79.35, 7.82, 12.00)),
    "seco -H cost": (Row(82.60, 91.09, 7.30, 106.30), Row(76.11, 78.93, 8.15, 122.87)),
    "seco -H precision": (Row(82.36, 92.21, 7.80, 101.63), Row(76.22, 79.53, 7.83, 128.37)),
    "seco -H laplace": (Row(82.28, 92.26, 7.31, 91.81), Row(76.87, 79.76, 7.08, 117.00)),
    "seco -H accuracy": (Row(82.24, 91.31, 8.11, 85.93), Row(75.65, 78.47, 8.52, 99.13)),
}

# Sets of 33 on which pruned JRip has the higher AUC: its own probabilities, then naive, Laplace and
# m = 2, 5, 10, each alone and shrunk.
PRUNING_WINS = {
    "ordered": (26, 23, 19, 20, 19, 18, 20, 19, 20, 19, 20),
    "unordered": (26, 21, 9, 8, 8, 8, 8, 8, 8, 8, 6),
}

# Table C: macro accuracy on the validation sets whose rows all have a class. None is the learner's own heuristic.
HOSTS = ("ripper", "ripper -P", "cn2 -U", "cn2", "seco")
INSIDE_HOSTS: dict[str | None, tuple[float, ...]] = {
    None: (79.19, 79.01, 78.06, 78.44),
    "m-estimate": (78.64, 78.36, 77.86, 78.17, 79.22),
    "kloesgen": (78.04, 78.10, 78.42, 78.70, 78.71),
    "f-measure": (78.54, 77.13, 77.62, 77.98, 78.70),
    "relative-cost": (77.71, 78.03, 77.53, 77.80, 79.09),
    "cost": (74.57, 70.54, 72.97, 75.75, 76.89),
}

META_RECORDS = {"immediate": 87380, "delayed": 77240}

# Mean absolute error; then macro accuracy, micro accuracy and size on the validation sets.
META_MODELS: dict[str, tuple[float | None, ...]] = {
    "linear": (0.22, 77.43, 80.19, 117.6),
    "linear-length": (None, None, None, None),
    "linear-ratios": (None, 77.20, None, None),
    "perceptron-1": (0.28, 77.81, 81.43, 121.3),
    "perceptron-5": (0.27, 77.37, 80.45, 1085.8),
    "perceptron-10": (0.27, 77.53, 80.27, 112.7),
    "linear-delayed": (0.33, 77.95, 80.97, 95.63),
    "perceptron-1-delayed": (0.35, 78.37, 81.43, 53.97),
    "linear-log-delayed": (None, 78.88, None, None),
    "meta-linear": (None, 77.43, 80.19, 117.6),
    "meta-delayed": (None, 77.59, None, None),
    "meta-log": (None, 78.88, None, None),
    "coverage-precision": (None, 76.53, None, 30.0),
    "coverage-laplace": (None, 76.80, None, 246.8),
    "coverage-accuracy": (None, 75.39, None, 110.8),
    "coverage-wra": (None, 69.89, None, 30.0),
    "coverage-correlation": (None, 58.09, None, 40.4),
}
