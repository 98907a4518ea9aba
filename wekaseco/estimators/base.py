"""What our scikit-learn classifiers share."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite, check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.data.labels import label_text
from wekaseco.exchange.foreign import as_table, is_frame, typed_table
from wekaseco.learners.registry import make_learner
from wekaseco.model import ModelRule
from wekaseco.rules.figures import importances
from wekaseco.support.errors import DataError


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Parameters are the learner's settings, but for `random_state` (its seed) and `nominal`."""

    _learner_name: ClassVar[str]

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """X is a frame or an array. A table, liac-arff's dict or Instances brings its own class, and needs no y."""
        settings = self.get_params()
        seed = settings.pop("random_state")
        nominal = settings.pop("nominal") or ()
        if not hasattr(seed, "__index__"):
            seed = check_random_state(seed).randint(2**31 - 1)
        learner = make_learner(self._learner_name, seed=seed, **settings)
        self.__dict__.pop("feature_names_in_", None)
        if (table := typed_table(X)) is not None:
            table = as_table(table, y, weights=sample_weight, nominal=nominal)
            classes = np.array(sorted(table.header.classes), dtype=object)
            names = [a.name for a in table.attributes if a is not table.header.class_attribute]
        else:
            y, classes = self._checked_labels(y)
            X = X if is_frame(X) and X.shape[1] else _checked_array(X)
            names = (
                list(X.columns) if is_frame(X) and all(isinstance(name, str) for name in X.columns) else []
            )
            table = as_table(X, y, weights=sample_weight, nominal=nominal)
        self.model_: Any = learner.fit(table)
        self.classes_ = classes
        self.n_features_in_ = len(table.attributes) - 1
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _checked_labels(self, y: Any) -> tuple[Any, np.ndarray]:
        """y as one column, which keeps its name and categories, and its classes in sorted order."""
        import pandas as pd

        if y is None:
            raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if not isinstance(y, pd.Series):
            is_plain = hasattr(y, "__array__") or not pd.isna(np.asarray(y, dtype=object)).any()
            y = column_or_1d(y if is_plain else np.asarray(y, dtype=object), warn=True)
        known = np.asarray(pd.Series(y).dropna().infer_objects().tolist() or y)
        assert_all_finite(known, input_name="y")
        check_classification_targets(known)
        classes = np.unique(known)
        if isinstance(y.dtype, np.dtype) and y.dtype != object:
            return y, classes.astype(y.dtype)
        return y, classes.astype(object) if classes.dtype.kind == "U" else classes

    def _rows(self, X: Any) -> Any:
        """Columns go by name if both sides have names, and otherwise by position."""
        check_is_fitted(self)
        if (table := typed_table(X)) is not None:
            return table
        if (
            is_frame(X)
            and hasattr(self, "feature_names_in_")
            and any(isinstance(name, str) for name in X.columns)
        ):
            return X
        X = X if is_frame(X) else _checked_array(X)
        if X.shape[1] != self.n_features_in_:
            raise DataError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        return dict(
            zip(self._feature_names(), (c for _, c in X.items()) if is_frame(X) else X.T, strict=True)
        )

    def _feature_names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", importances(self.model_.rule_set)))

    def _class_columns(self) -> list[int]:
        codes = self.model_.rule_set.header.class_attribute.codes
        return [codes[label_text(label)] for label in self.classes_]

    def predict_proba(self, X: Any) -> Floats:
        """Rows × `classes_`."""
        rows = self._rows(X)
        return self.model_.predict_proba(rows).take(self._class_columns(), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class. Of two that tie, it is the one that the printed rule names."""
        rows = self._rows(X)
        columns = self._class_columns()
        in_model_order = self.classes_[np.argsort(columns)]
        return in_model_order[self.model_.predict_proba(rows)[:, np.sort(columns)].argmax(axis=1)]

    def apply(self, X: Any) -> Indexes:
        """The index in `rules_` of each row's deciding rule."""
        rows = self._rows(X)
        return self.model_.apply(rows)

    def covers(self, X: Any) -> Mask:
        """Rows × rules: whether the rule fires. The default rule's column is true where no other is."""
        rows = self._rows(X)
        return self.model_.covers(rows)

    @property
    def rules_(self) -> tuple[ModelRule, ...]:
        check_is_fitted(self)
        return self.model_.rules

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the Gini impurity that the rules' conditions remove."""
        check_is_fitted(self)
        shares = importances(self.model_.rule_set)
        return np.array([shares.get(name, 0.0) for name in self._feature_names()])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = replace(tags.input_tags, allow_nan=True, categorical=False, string=True)
        return tags


def _checked_array(X: Any) -> np.ndarray:
    if np.ma.isMaskedArray(X):
        return X
    keeps_numbers_apart_from_text = object if isinstance(X, list | tuple) else None
    return check_array(X, dtype=keeps_numbers_apart_from_text, ensure_all_finite=False, input_name="X")
