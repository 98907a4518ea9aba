"""What an evaluation keeps. Every metric derives from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from wekaseco.data import Floats, Indexes


class _Folded:
    """Arrays with an entry for each tested row, named in `BY_ROW`, and with one for each fold, in `BY_FOLD`."""

    BY_ROW: ClassVar[tuple[str, ...]]
    BY_FOLD: ClassVar[tuple[str, ...]]

    folds: Indexes
    train_sizes: Indexes
    model_sizes: Floats | None

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Pool some folds, numbering them in the order given."""
        starts = np.cumsum([0] + [part.fold_count for part in parts])
        folds = np.concatenate([part.folds + start for part, start in zip(parts, starts, strict=False)])
        names = (*cls.BY_ROW, *cls.BY_FOLD)
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return parts[0]._with(**arrays, folds=folds, model_sizes=None)

    def __len__(self) -> int:
        return len(self.folds)

    @property
    def fold_count(self) -> int:
        return len(self.train_sizes)

    def of_fold(self, fold: int) -> Self:
        """One fold, counted from 0, as a run of its own."""
        tested = np.flatnonzero(self.folds == fold)
        arrays = {name: getattr(self, name)[tested] for name in self.BY_ROW}
        arrays |= {name: getattr(self, name)[[fold]] for name in self.BY_FOLD}
        sizes = None if self.model_sizes is None else self.model_sizes[[fold]]
        return self._with(**arrays, folds=np.zeros_like(tested), model_sizes=sizes)

    def _with(self, **changes: Any) -> Self:
        return replace(self, **changes)  # type: ignore[type-var]


@dataclass(frozen=True, eq=False)
class Predictions(_Folded):
    """The predictions of one run, in the order tested.

    Per tested row: `rows` is its index in its table, `folds` its fold from 0, `actual` its class or -1
    where that is missing, then its `weights`, predicted `distributions` and the class that was `decided` on.
    Per fold: the weight of each class in the training set, that set's number of rows, and the training time.
    A comparison adds `model_sizes`: the rules and conditions of each fold's model, or NaN if it has no rules.
    """

    classes: tuple[str, ...]
    rows: Indexes
    folds: Indexes
    actual: Indexes
    weights: Floats
    distributions: Floats
    train_class_weights: Floats
    train_sizes: Indexes
    fit_seconds: Floats
    decided: Indexes
    model_sizes: Floats | None = None

    BY_ROW = ("rows", "actual", "weights", "distributions", "decided")
    BY_FOLD = ("train_class_weights", "train_sizes", "fit_seconds")

    def __setstate__(self, state: dict[str, Any]) -> None:
        from wekaseco.formats.models import migrations

        vars(self).update(migrations.predictions_state(state))

    @cached_property
    def predicted(self) -> Indexes:
        """Each row's predicted class, or -1 where the classifier gave none any probability."""
        return np.where(self.distributions.max(axis=1) > 0, self.decided, -1)


@dataclass(frozen=True, eq=False)
class NumberPredictions(_Folded):
    """The same for a numeric class. `actual` is NaN where a row has no number or no exposure, and `predicted` where
    the regressor gave none. `exposures` are 1 if the table has none, and `train_means` are for each unit of them.
    The numbers `are_counts` if none is negative, and they are whole or have an exposure.
    """

    are_counts: bool
    rows: Indexes
    folds: Indexes
    actual: Floats
    weights: Floats
    exposures: Floats
    predicted: Floats
    train_means: Floats
    train_sizes: Indexes
    fit_seconds: Floats
    model_sizes: Floats | None = None

    BY_ROW = ("rows", "actual", "weights", "exposures", "predicted")
    BY_FOLD = ("train_means", "train_sizes", "fit_seconds")
    classes: ClassVar[tuple[str, ...]] = ()  # as in its header

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return replace(super().join(parts), are_counts=all(part.are_counts for part in parts))


AnyPredictions = Predictions | NumberPredictions
