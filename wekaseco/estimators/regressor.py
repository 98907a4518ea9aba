"""The scorecard as a scikit-learn regressor."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d

from wekaseco.data import Floats, Table
from wekaseco.estimators.base import RuleEstimator
from wekaseco.estimators.parameters import EXPOSURE, OF_COLUMNS
from wekaseco.exchange.frames import as_pandas
from wekaseco.learners.delivery import delivered
from wekaseco.learners.entries import AROUND
from wekaseco.model import match
from wekaseco.support.errors import DataError

_FOR_CLASSES = ("scale", "spread", "max_points", "class_weight", "target", *(option.key for option in AROUND))


class ScorecardRegressor(
    RegressorMixin,
    RuleEstimator,
    learner="scorecard",
    without=_FOR_CLASSES,
    of_columns=(*OF_COLUMNS, EXPOSURE),
):
    """Rules whose round amounts add up to a number, or whose round factors multiply to one."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Any:
        """`X` is a frame or an array. A table, liac-arff's dict or Instances brings its own target, and needs no `y`.
        With an `exposure`, `y` is the count and not the rate. `groups` says which rows belong together."""
        table = self._table(X, y, weights=sample_weight, groups=groups, numeric_class=True)
        _check_numbers(table)
        learner = self._learner()
        self.model_ = delivered(learner, learner.fit(table), table)
        return self

    def _checked_target(self, y: Any) -> Any:
        """As one column, which keeps its name."""
        import pandas as pd

        name = y.columns[0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else getattr(y, "name", None)
        y = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True))
        if y.dtype.kind == "M":
            raise DataError("y holds dates; subtract an origin, and give the days or seconds")
        y = y.dt.total_seconds() if y.dtype.kind == "m" else y
        try:
            numbers = y.to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise DataError(
                f"y must hold numbers ({error}); convert it, or for labels use ScorecardClassifier"
            ) from None
        assert_all_finite(numbers, allow_nan=not np.isnan(numbers).all(), input_name="y")
        return pd.Series(numbers, name=name or "y")

    def predict(self, X: Any) -> Floats:
        """Each row's number; with an `exposure`, the expected count."""
        rows = self._rows(X)
        return self.model_.predict(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², on the rows that have a target and any exposure."""
        rows = self._rows(X)
        card = self.model_.rule_set
        table = match(rows, card)
        actual = self._checked_target(as_pandas(y)).to_numpy()
        check_consistent_length(actual, table.weights, sample_weight)
        is_known = ~np.isnan(actual) & (card.exposures(table) > 0)
        weights = None if sample_weight is None else np.asarray(sample_weight)[is_known]
        return float(r2_score(actual[is_known], card.predicted(table)[is_known], sample_weight=weights))

    def predict_rate(self, X: Any) -> Floats:
        """Each row's number for one unit of exposure."""
        rows = self._rows(X)
        return self.model_.predict_rate(rows)

    def predict_interval(self, X: Any, percent: float = 90) -> Floats:
        """Rows × 2: the ends of a range that holds about this `percent` of the actual numbers."""
        rows = self._rows(X)
        return self.model_.predict_interval(rows, percent)

    def _is_only_its_learner(self) -> bool:
        is_inherited = (
            type(self).fit is ScorecardRegressor.fit and type(self).predict is ScorecardRegressor.predict
        )
        return is_inherited and self.nominal is None and not self._of_columns()


def _check_numbers(table: Table) -> None:
    if not table.header.has_numbers:
        target = table.header.class_attribute
        raise DataError(
            f"{table.source}: {target.name!r} is {target.kind}, and no number; use ScorecardClassifier"
        )
