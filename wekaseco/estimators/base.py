"""What our scikit-learn estimators share."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from wekaseco.data import Floats, Header, Indexes, Mask, Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.estimators.parameters import OF_COLUMNS, give_parameters
from wekaseco.exchange.foreign import as_table, is_typed, typed_table
from wekaseco.exchange.frames import as_pandas, is_frame
from wekaseco.exchange.new_data import goes_by_position
from wekaseco.learners.adapters.scikit import OwnEstimator
from wekaseco.learners.base import Learner
from wekaseco.learners.entries import LEARNERS
from wekaseco.learners.registry import make_learner
from wekaseco.learners.settings import Setting
from wekaseco.model import ModelRule
from wekaseco.rules.importances import importances
from wekaseco.support.errors import DataError


class RuleEstimator(BaseEstimator, OwnEstimator):
    """Parameters are the learner's settings, but for `random_state` (its seed) and those about columns."""

    _learner_name: ClassVar[str]
    _setting_keys: ClassVar[list[str]]
    _column_keys: ClassVar[list[str]]

    __metadata_request__fit: ClassVar = {"groups": True}

    nominal: Any
    random_state: Any

    if TYPE_CHECKING:

        def __init__(self, *heuristic: Any, **parameters: Any) -> None: ...

    def __init_subclass__(
        cls,
        learner: str | None = None,
        without: Collection[str] = (),
        of_columns: Sequence[Setting] = OF_COLUMNS,
        **more: Any,
    ) -> None:
        super().__init_subclass__(**more)
        if learner is not None:
            settings = [setting for setting in LEARNERS[learner].settings if setting.key not in without]
            cls._learner_name = learner
            cls._setting_keys = [setting.key for setting in settings if setting.key != "seed"]
            cls._column_keys = [setting.key for setting in of_columns]
            give_parameters(cls, settings, of_columns)

    def _table(self, X: Any, y: Any, **reading: Any) -> Table:
        """To learn from. It notes the features."""
        reading |= {"nominal": () if self.nominal is None else self.nominal, **self._of_columns()}
        self.__dict__.pop("feature_names_in_", None)
        if is_typed(X):
            table = as_table(X, y, **reading)
            names = [a.name for a in table.attributes if a is not table.header.class_attribute]
        else:
            if y is None:
                raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None")
            y = self._checked_target(as_pandas(y))
            X = as_pandas(X)
            X = X if is_frame(X) and X.shape[1] else _checked_array(X)
            names = (
                list(X.columns) if is_frame(X) and all(isinstance(name, str) for name in X.columns) else []
            )
            table = as_table(X, y, **reading)
        warn_of_unlabelled(table, "learning")
        self.n_features_in_ = len(table.attributes) - 1
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return table

    @abstractmethod
    def _checked_target(self, y: Any) -> Any:
        """`y` as one column, which keeps its name."""

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _of_columns(self) -> dict[str, Any]:
        return {key: given for key in self._column_keys if (given := getattr(self, key)) is not None}

    def _learner(self, header: Header | None = None) -> Learner:
        return self._made(self._settings())

    def _settings(self) -> dict[str, Any]:
        """A subclass may have parameters of its own, so the learner's are picked by name."""
        return {key: getattr(self, key) for key in self._setting_keys}

    def _made(self, settings: dict[str, Any]) -> Learner:
        seed = self.random_state
        if not hasattr(seed, "__index__"):
            seed = check_random_state(seed).randint(2**31 - 1)
        return make_learner(self._learner_name, seed=seed, **settings)

    def _read_as(self, header: Header) -> None:
        special = {
            attribute.name: attribute.usage.special for attribute in header.inputs if attribute.usage.special
        }
        used = [attribute.name for attribute in header.inputs if not attribute.name.isdecimal()]
        for key, value in {"special": special or None, "exact_labels": True, "use": used}.items():
            if getattr(self, key) is None:
                setattr(self, key, value)

    def _rows(self, X: Any) -> Any:
        """Columns go by name if both sides have names, and otherwise by position."""
        check_is_fitted(self)
        if (table := typed_table(X)) is not None:
            return table
        X = as_pandas(X)
        if is_frame(X) and not goes_by_position(list(map(str, X.columns)), self._feature_names()):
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
        """Each feature's share of the Gini impurity that conditions remove, or of the points that they move."""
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
