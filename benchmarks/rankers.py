"""The models that people rank rows with, behind the interface of `peers`.

pip install lightgbm imodels six optbinning interpret-core
pip install --no-deps fasterrisk requests "numpy<2.3"
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from peers import Peer, Trained, cells, predictors

from wekaseco.data import Floats, Table

_COMMONEST_LABELS = 30


class LightGBM(Peer):
    """Up to 400 trees of 20 leaves at a rate of 0.06, stopped early on 15% of the rows. It takes labels as they are."""

    needs = "lightgbm"

    def prepare(self, table: Table) -> Callable[[], Any]:
        import lightgbm

        X, y = cells(table), table.class_codes
        nominal = [index for index, attribute in enumerate(predictors(table)) if not attribute.is_ordered]
        is_held_out = np.random.default_rng(1).random(len(table)) < 0.15
        classes = len(table.header.classes)
        objective = (
            {"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}
        )
        settings = objective | {"num_leaves": 20, "learning_rate": 0.06, "num_threads": 1, "verbose": -1}
        parts = [(X[rows], y[rows]) for rows in (~is_held_out, is_held_out)]

        def train() -> Any:
            fitted = lightgbm.Dataset(*parts[0], categorical_feature=nominal)
            stopping = lightgbm.early_stopping(20, verbose=False)
            return lightgbm.train(
                settings, fitted, 400, [fitted.create_valid(*parts[1])], callbacks=[stopping]
            )

        return train

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            shares = model.predict(cells(test), num_threads=1)
            return shares if shares.ndim == 2 else np.c_[1 - shares, shares]

        leaves = [tree["num_leaves"] for tree in model.dump_model()["tree_info"]]
        return Trained(predict_proba, sum(leaves) - len(leaves))


class Ebm(Peer):
    """InterpretML's explainable boosting machine, with 1 outer bag and 10 pairs of columns. Its defaults, 14 bags and
    three pairs for each column, would take hours on the large tables. It takes labels as they are. Its size is the
    number of scores in its tables, for the bins and pairs of bins that have rows."""

    needs = "interpret"
    settings: ClassVar[dict[str, int]] = {"outer_bags": 1, "interactions": 10}

    def prepare(self, table: Table) -> Callable[[], Any]:
        from interpret.glassbox import ExplainableBoostingClassifier

        kinds = ["continuous" if attribute.is_ordered else "nominal" for attribute in predictors(table)]
        machine = ExplainableBoostingClassifier(
            feature_types=kinds, n_jobs=1, random_state=1, **self.settings
        )
        X = cells(table)
        return lambda: machine.fit(X, table.class_codes)

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            shares = np.zeros((len(test), len(table.header.classes)))
            shares[:, model.classes_] = model.predict_proba(cells(test))
            return shares

        terms = zip(model.term_scores_, model.bin_weights_, strict=True)
        return Trained(predict_proba, sum(scores[weights > 0].size for scores, weights in terms))


class DefaultEbm(Ebm):
    settings: ClassVar[dict[str, int]] = {}


def _label_flags(values: Floats, trained: Floats) -> list[Any]:
    commonest = np.argsort(-np.bincount(trained.astype(int)), kind="stable")[:_COMMONEST_LABELS]
    return [values == code for code in commonest]


class _OnNumbers(Peer):
    """It gets a 0/1 column for each of the commonest labels, and for a missing number the median and a flag."""

    needs = "sklearn"

    def estimator(self) -> Any:
        raise NotImplementedError

    def size(self, model: Any) -> int:
        raise NotImplementedError

    def prepare(self, table: Table) -> Callable[[], Any]:
        X = self._numbers(table, table)
        return lambda: self.estimator().fit(X, table.class_codes)

    def describe(self, model: Any, table: Table) -> Trained:
        def predict_proba(test: Table) -> Floats:
            shares = np.zeros((len(test), len(table.header.classes)))
            shares[:, np.unique(table.class_codes)] = model.predict_proba(self._numbers(test, table))
            return shares

        return Trained(predict_proba, self.size(model))

    @staticmethod
    def _numbers(table: Table, train: Table) -> Floats:
        columns = []
        for attribute, trained, values in zip(predictors(train), cells(train).T, cells(table).T, strict=True):
            known = trained[~np.isnan(trained)]
            if not attribute.is_ordered:
                columns += _label_flags(values, known)
            elif len(known):
                columns.append(np.nan_to_num(values, nan=np.median(known)))
                columns += [np.isnan(values)] * (len(known) < len(trained))
        return np.column_stack(columns).astype(np.float64)


class Logistic(_OnNumbers):
    """On standardised columns. Its size is their number."""

    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))

    def size(self, model: Any) -> int:
        return model[-1].coef_.size


class SmallTree(_OnNumbers):
    """16 leaves of at least 20 rows, split by log loss. Its size is in splits."""

    def estimator(self) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(
            criterion="log_loss", max_leaf_nodes=16, min_samples_leaf=20, random_state=1
        )

    def size(self, model: Any) -> int:
        return model.get_n_leaves() - 1


class Figs(_OnNumbers):
    """Tan and others' sum of small trees, with 15 splits."""

    needs = "imodels"

    def takes(self, table: Table) -> bool:
        return len(table.header.classes) == 2

    def estimator(self) -> Any:
        from imodels import FIGSClassifier

        return FIGSClassifier(max_rules=15, random_state=1)

    def size(self, model: Any) -> int:
        return model.complexity_


class OptBinning(Peer):
    """Its Scorecard, with default bins on the columns whose information value is 0.02 or more. Its size is in cuts
    between the bins of values; those of special codes and blanks are not counted."""

    needs = "optbinning"
    takes = Figs.takes

    def prepare(self, table: Table) -> Callable[[], Any]:
        from optbinning import BinningProcess, Scorecard
        from sklearn.linear_model import LogisticRegression

        X = self._frame(table)
        labelled = [
            name for name, attribute in zip(X, predictors(table), strict=True) if not attribute.is_ordered
        ]
        process = BinningProcess(
            list(X), categorical_variables=labelled, selection_criteria={"iv": {"min": 0.02}}
        )
        card = Scorecard(process, LogisticRegression(max_iter=300))
        return lambda: card.fit(X, table.class_codes, metric_missing="empirical")

    def describe(self, model: Any, table: Table) -> Trained:
        summary = model.binning_process_.summary()
        cuts = int((summary.n_bins[summary.selected] - 1).sum())
        return Trained(lambda test: model.predict_proba(self._frame(test)), cuts)

    @staticmethod
    def _frame(table: Table) -> Any:
        import pandas as pd

        return pd.DataFrame(cells(table)).add_prefix("x")


class FasterRisk(Peer):
    """Liu and others' score of 7 items of -5 to 5 points. It chooses among 19 thresholds of each number, the commonest
    labels, and blanks."""

    needs = "fasterrisk"
    takes = Figs.takes

    def prepare(self, table: Table) -> Callable[[], Any]:
        from fasterrisk.fasterrisk import RiskScoreOptimizer

        items = self._items(table, table)
        is_used = items.std(axis=0) > 0

        def train() -> Any:
            optimizer = RiskScoreOptimizer(items[:, is_used], 2.0 * table.class_codes - 1, k=7)
            optimizer.optimize()
            multiplier, intercept, own = optimizer.get_models(0)
            points = np.zeros(len(is_used))
            points[is_used] = own
            return intercept / multiplier, points / multiplier

        return train

    def describe(self, model: Any, table: Table) -> Trained:
        intercept, weights = model

        def predict_proba(test: Table) -> Floats:
            shares = 1 / (1 + np.exp(-intercept - self._items(test, table) @ weights))
            return np.c_[1 - shares, shares]

        return Trained(predict_proba, np.count_nonzero(weights))

    @staticmethod
    def _items(table: Table, train: Table) -> Floats:
        columns = []
        for attribute, trained, values in zip(predictors(train), cells(train).T, cells(table).T, strict=True):
            known = trained[~np.isnan(trained)]
            columns += [np.isnan(values)] * (len(known) < len(trained))
            if not attribute.is_ordered:
                columns += _label_flags(values, known)
            elif len(known):
                columns += [
                    values <= cut
                    for cut in np.unique(np.quantile(known, np.arange(1, 20) / 20, method="lower"))
                ]
        return np.column_stack(columns).astype(np.float64)


RANKERS = {
    "LightGBM": LightGBM,
    "EBM": Ebm,
    "EBM, defaults": DefaultEbm,
    "logistic regression": Logistic,
    "tree, 16 leaves": SmallTree,
    "FIGS": Figs,
    "OptBinning": OptBinning,
    "FasterRisk": FasterRisk,
}
