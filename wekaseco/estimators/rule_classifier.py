"""What our scikit-learn classifiers share: labels, probabilities, class weights and costs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, cast

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from wekaseco.data import Floats, Header
from wekaseco.data.labels import label_for, label_text
from wekaseco.decisions.choice import ByCutoff, ByShare, choice_of
from wekaseco.decisions.costs import cost_matrix, given_costs
from wekaseco.estimators.base import RuleEstimator
from wekaseco.exchange.foreign import is_typed
from wekaseco.exchange.frame_columns import is_scipys_missing
from wekaseco.exchange.frames import as_pandas
from wekaseco.formats.models import migrations
from wekaseco.learners.base import Learner
from wekaseco.learners.controls import is_balanced, weights_by_label
from wekaseco.learners.delivery import delivered
from wekaseco.model import match
from wekaseco.rules import prediction
from wekaseco.rules.class_order import with_classes
from wekaseco.support.errors import OptionError, suggestion, warn


class RuleClassifier(ClassifierMixin, RuleEstimator):
    costs: Any

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "model_" in state:
            ordered = migrations.in_estimators_order(state["model_"].rule_set, state["classes_"])
            state = state | {"model_": replace(state["model_"], rule_set=ordered)}
        super().__setstate__(state)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Any:
        """`X` is a frame or an array. A table, liac-arff's dict or Instances brings its own class, and needs no `y`.
        `sample_weight` gives each row's weight, and `groups` says which rows belong together."""
        y = y if y is None or is_typed(X) else self._checked_target(as_pandas(y))
        given = None if y is None or is_typed(X) else _classes_of(y)
        table = self._table(X, y, weights=sample_weight, groups=groups)
        classes = np.array(sorted(table.header.classes), dtype=object) if given is None else given
        labels = [label_text(label) for label in classes]
        _ = table.class_target  # which refuses a number, though the learner might take it
        learner = self._learner(table.header, labels)
        model: Any = delivered(learner, learner.fit(table), table)
        self.model_ = replace(model, rule_set=with_classes(model.rule_set, labels))
        self.classes_ = classes
        return self

    def _learner(self, header: Header | None = None, labels: Sequence[str] = ()) -> Learner:
        settings = self._settings()
        class_weight = settings.get("class_weight")
        if header is not None and class_weight is not None and not is_balanced(class_weight):
            settings["class_weight"] = _weights_of_present_classes(class_weight, header)
        if header is not None and self.costs is not None:
            settings["costs"] = _costs_by_label(self.costs, header, labels or sorted(header.classes))
        for key in ("cutoff", "top"):
            if header is not None and settings.get(key) is not None:
                label = cast(ByCutoff | ByShare, choice_of(**{key: settings[key]})).label
                settings[key] = None if _absent([label], header, key) else settings[key]
        return self._made(settings)

    def _is_only_its_learner(self) -> bool:
        own = type(self)
        is_inherited = own.fit is RuleClassifier.fit and own.predict_proba is RuleClassifier.predict_proba
        return is_inherited and self.nominal is None and not self._of_columns()

    def _checked_target(self, y: Any) -> Any:
        import pandas as pd

        if not isinstance(y, pd.Series):
            is_plain = hasattr(y, "__array__") or not pd.isna(np.asarray(y, dtype=object)).any()
            y = column_or_1d(y if is_plain else np.asarray(y, dtype=object), warn=True)
        return y

    def predict_proba(self, X: Any) -> Floats:
        """Rows × `classes_`."""
        rows = self._rows(X)
        return self.model_.predict_proba(rows)

    def predict(self, X: Any) -> np.ndarray:
        """The class under the model's decision. Of two that tie, it is the one that the printed rule names."""
        rows = self._rows(X)
        rule_set = self.model_.rule_set
        return self.classes_[prediction.predicted(rule_set, match(rows, rule_set))]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows that are predicted correctly."""
        check_is_fitted(self)
        if not isinstance(self.classes_[0], bytes):
            return super().score(X, y, sample_weight)
        return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))


def _classes_of(y: Any) -> np.ndarray:
    """In sorted order."""
    import pandas as pd

    labels = pd.Series(y).dropna().infer_objects().tolist()
    if labels and isinstance(labels[0], bytes):  # which scikit-learn's checks refuse
        return np.array(sorted({label for label in labels if not is_scipys_missing(label)}), dtype=object)
    known = np.asarray(labels or y)
    assert_all_finite(known, input_name="y")
    check_classification_targets(known)
    classes = np.unique(known)
    if isinstance(y.dtype, np.dtype) and y.dtype != object:
        return classes.astype(y.dtype)
    return classes.astype(object) if classes.dtype.kind == "U" else classes


def _absent(keys: Iterable[Any], header: Header, parameter: str) -> list[Any]:
    """A fold may lack a rare class. So may the whole table if the label is mistyped, hence the warning."""
    target = header.class_attribute
    labels = {key: label_for(key, target) for key in keys}
    absent = [key for key, label in labels.items() if label not in target.codes]
    if absent and not set(target.labels) <= set(labels.values()):
        label = labels[absent[0]]
        warn(
            f"{parameter} names {label!r}{suggestion(label, target.labels)}, but no training row has that class"
        )
    return absent


def _weights_of_present_classes(class_weight: Any, header: Header) -> Any:
    weights = weights_by_label(class_weight)
    absent = _absent(weights, header, "class_weight")
    return {key: weight for key, weight in weights.items() if key not in absent} if absent else class_weight


def _costs_by_label(costs: Any, header: Header, labels: Sequence[str]) -> Any:
    """Those of the classes that are present. A matrix follows `classes_`, which the table's order need not."""
    given = given_costs(costs)
    if isinstance(given, Mapping):
        named = {key: key if isinstance(key, tuple) else (key,) for key in given}
        absent = _absent(chain(*named.values()), header, "costs")
        present = {key: cost for key, cost in given.items() if set(named[key]).isdisjoint(absent)}
        return (present or None) if absent else costs
    size = len(given) if isinstance(given, np.ndarray) and given.ndim == 2 else len(labels)
    if size > len(labels):
        labels = _all_labels(header, labels, size)
    matrix = cost_matrix(given, replace(header.class_attribute, labels=tuple(labels))).matrix
    cells = {
        (labels[actual], labels[predicted]): cost for (actual, predicted), cost in np.ndenumerate(matrix)
    }
    return {pair: cost for pair, cost in cells.items() if set(pair) <= set(header.classes)}


def _all_labels(header: Header, present: Sequence[str], count: int) -> Sequence[str]:
    """In sorted order, where the rows lack some. Only categories, or numbers from 0, tell which."""
    numbered = list(map(str, range(count)))
    if set(present) <= set(numbered):
        return numbered
    if len(header.classes) == count:
        return sorted(header.classes)
    raise OptionError(
        f"the costs are for {count} classes, and these rows have {len(present)}, so it is open which they lack; "
        "give the costs by label, or as a frame"
    )
