"""A user's scikit-learn classifier, as a learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekaseco.data import Floats, Header, Table
from wekaseco.learners.base import Learner
from wekaseco.support.errors import DataError, OptionError


@dataclass(frozen=True)
class ScikitLearner(Learner):
    """Each fit is of a fresh clone. It gets numbers as they are, a 0/1 column for each label, and NaN for a
    missing number."""

    estimator: Any

    def __post_init__(self) -> None:
        from sklearn.base import is_classifier

        is_estimator = hasattr(self.estimator, "get_params") and not isinstance(self.estimator, type)
        if not (is_estimator and is_classifier(self.estimator)):
            raise OptionError(f"a learner is a text or a scikit-learn classifier, not {self.estimator!r}")

    def fingerprint(self) -> None:
        return None

    def fit(self, table: Table) -> "FittedEstimator":
        from sklearn.base import clone

        table = table.for_learning()
        table = table.take(np.flatnonzero(table.class_codes >= 0))
        weights = {} if (table.weights == 1).all() else {self._weight_parameter(table): table.weights}
        labels = np.array(table.header.classes, dtype=object)[table.class_codes]
        return FittedEstimator(
            clone(self.estimator).fit(feature_matrix(table), labels, **weights), table.header
        )

    def _weight_parameter(self, table: Table) -> str:
        from sklearn.utils.validation import has_fit_parameter

        prefix = ""
        final = self.estimator
        while hasattr(final, "steps"):
            name, final = final.steps[-1]
            prefix += f"{name}__"
        if not has_fit_parameter(final, "sample_weight"):
            raise DataError(f"{table.source} has row weights, which {type(final).__name__} cannot use")
        return f"{prefix}sample_weight"


@dataclass(frozen=True)
class FittedEstimator:
    estimator: Any
    header: Header
    size: None = None

    def predict_proba(self, table: Table) -> Floats:
        """An estimator that gives no probabilities is certain of its prediction."""
        codes = self.header.class_attribute.codes
        distributions = np.zeros((len(table), len(codes)))
        if hasattr(self.estimator, "predict_proba"):
            columns = [codes[label] for label in self.estimator.classes_]
            distributions[:, columns] = self.estimator.predict_proba(feature_matrix(table))
        else:
            predicted = [codes[label] for label in self.estimator.predict(feature_matrix(table))]
            distributions[np.arange(len(table)), predicted] = 1
        return distributions

    def __str__(self) -> str:
        return repr(self.estimator)


def feature_matrix(table: Table) -> Floats:
    blocks = [np.empty((len(table), 0))]
    for index, attribute in enumerate(table.attributes):
        if index != table.header.class_index and attribute.kind != "string":
            column = table.values[:, [index]]
            blocks.append(column if attribute.is_ordered else column == np.arange(len(attribute.labels)))
    return np.hstack(blocks)
