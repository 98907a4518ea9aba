"""Regression from a rule's figures in training to its figures on unseen rows."""

import warnings
from dataclasses import dataclass
from typing import get_args

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.heuristics.learned import FEATURES, LearnedFormula, Network, Target, with_logarithms
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.options import check_range

FEATURE_SETS = {
    "eight": FEATURES[:8],
    "length": FEATURES,
    "ratios": ("prior", "tpr", "fpr", "precision"),
    "log": FEATURES[:8],
}
_FOLDS = 10


@dataclass(frozen=True)
class Recipe:
    """What to predict, from which features, and with how many hidden nodes; none is linear regression."""

    target: Target = "immediate"
    features: str = "eight"
    nodes: int = 0
    seed: int = 1

    def __post_init__(self) -> None:
        if self.target not in get_args(Target):
            raise OptionError(f"the target is one of {', '.join(get_args(Target))}, not {self.target!r}")
        if self.features not in FEATURE_SETS:
            raise OptionError(f"the features are one of {', '.join(FEATURE_SETS)}, not {self.features!r}")
        check_range("the number of hidden nodes", self.nodes, 0, 1000, whole=True)
        check_range("the seed", self.seed, 0, 2**32 - 1, whole=True)

    def fit(self, meta: Table) -> tuple[LearnedFormula, list[float]]:
        """The model of all records, and the cross-validated mean absolute error of each of its outputs."""
        from sklearn.model_selection import KFold

        networks = []
        errors = []
        for name in ("test_p", "test_n") if self.target == "coverage" else (self.target,):
            columns = meta.values[:, [meta.position_of(column) for column in (*FEATURES, name)]]
            columns = columns[~np.isnan(columns[:, -1])]
            X = columns[:, :-1]
            y = columns[:, -1]
            if len(y) < 2 * _FOLDS or not np.isfinite(columns).all() or (X < 0).any():
                raise DataError(
                    f"{meta.source}: fitting needs at least {2 * _FOLDS} whole records from 'meta generate'"
                )
            folds = KFold(_FOLDS, shuffle=True, random_state=self.seed).split(X)
            misses = [self._network(X[train], y[train]).predict(X[test]) - y[test] for train, test in folds]
            errors.append(float(np.abs(np.concatenate(misses)).mean()))
            networks.append(self._network(X, y))
        return LearnedFormula(self.target, tuple(networks)), errors

    def _network(self, X: Floats, y: Floats) -> Network:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor
        from sklearn.preprocessing import StandardScaler

        logarithmic = self.features == "log"
        used = [FEATURES.index(name) for name in FEATURE_SETS[self.features]]
        scaler = StandardScaler()
        inputs = scaler.fit_transform((with_logarithms(X) if logarithmic else X)[:, used])

        def unscaled(weights: Floats, constant: float) -> tuple[float, ...]:
            spread = np.zeros(len(FEATURES))
            spread[used] = weights / scaler.scale_
            return (*spread.tolist(), float(constant - spread[used] @ scaler.mean_))

        if not self.nodes:
            return Network(unscaled(*_selected_by_akaike(inputs, y)), (), logarithmic)
        centre = y.mean()
        spread = y.std() or 1.0
        perceptron = MLPRegressor(
            hidden_layer_sizes=(self.nodes,),
            activation="logistic",
            max_iter=1,
            batch_size=min(64, 1 + len(y) // 200),
            learning_rate_init=0.02,
            random_state=self.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # one epoch is the method
            perceptron.fit(inputs, (y - centre) / spread)
        (inner, outer) = perceptron.coefs_
        (inner_constants, (outer_constant,)) = perceptron.intercepts_
        nodes = zip(inner.T, inner_constants, outer[:, 0] * spread, strict=True)
        linear = unscaled(np.zeros(len(used)), outer_constant * spread + centre)
        return Network(linear, tuple((*unscaled(w, b), float(v)) for w, b, v in nodes), logarithmic)


def _selected_by_akaike(X: Floats, y: Floats) -> tuple[Floats, float]:
    """Weights and a constant by least squares, less one feature at a time while that lowers Akaike's criterion."""
    from sklearn.linear_model import LinearRegression

    # The triangular factor has the same least-squares solutions and residuals as the many rows.
    factor = np.asarray(np.linalg.qr(np.column_stack([X - X.mean(axis=0), y - y.mean()]), mode="r"))

    def fitted(kept: list[int]) -> tuple[float, list[int], Floats]:
        weights = np.zeros(X.shape[1])
        if kept:
            weights[kept] = LinearRegression(fit_intercept=False).fit(factor[:, kept], factor[:, -1]).coef_
        squares = max(((factor[:, :-1] @ weights - factor[:, -1]) ** 2).sum(), 1e-20)
        return len(y) * np.log(squares) + 2 * len(kept), kept, weights

    best = fitted(list(range(X.shape[1])))
    while best[1]:
        smaller = min((fitted([k for k in best[1] if k != out]) for out in best[1]), key=lambda fit: fit[0])
        if smaller[0] >= best[0]:
            break
        best = smaller
    return best[2], float(y.mean() - X.mean(axis=0) @ best[2])
