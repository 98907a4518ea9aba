"""What an evaluation keeps. Every metric derives from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wekaseco.data import Floats, Indexes


@dataclass(frozen=True, eq=False)
class Predictions:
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        from wekaseco.formats.models import migrations

        vars(self).update(migrations.predictions_state(state))

    @classmethod
    def join(cls, parts: Sequence[Predictions]) -> Predictions:
        """Pool some folds, numbering them in the order given."""
        starts = np.cumsum([0] + [part.fold_count for part in parts])
        return cls(
            parts[0].classes,
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.folds + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.actual for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.distributions for part in parts]),
            np.concatenate([part.train_class_weights for part in parts]),
            np.concatenate([part.train_sizes for part in parts]),
            np.concatenate([part.fit_seconds for part in parts]),
            np.concatenate([part.predicted for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def fold_count(self) -> int:
        return len(self.train_sizes)

    @cached_property
    def predicted(self) -> Indexes:
        """Each row's predicted class, or -1 where the classifier gave none any probability."""
        return np.where(self.distributions.max(axis=1) > 0, self.decided, -1)

    def of_fold(self, fold: int) -> Predictions:
        """One fold, counted from 0, as a run of its own."""
        tested = np.flatnonzero(self.folds == fold)
        return Predictions(
            self.classes,
            self.rows[tested],
            np.zeros_like(tested),
            self.actual[tested],
            self.weights[tested],
            self.distributions[tested],
            self.train_class_weights[[fold]],
            self.train_sizes[[fold]],
            self.fit_seconds[[fold]],
            self.predicted[tested],
            None if self.model_sizes is None else self.model_sizes[[fold]],
        )
