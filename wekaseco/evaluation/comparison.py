"""What `compare` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.result import Result


@dataclass(frozen=True, eq=False)
class Trial:
    """One learner on one data set: its result, each run's predictions, and the model of all rows as text.

    `dataset` is the result's, unless two files share that name; then it is the path. `collection` is the
    folder that the file was found in, or empty if the file itself was named.
    """

    dataset: str
    collection: str
    result: Result
    runs: tuple[Predictions, ...]
    model: str

    @property
    def learner(self) -> str:
        return self.result.learner


class Failure(NamedTuple):
    """A data set that could not be read, if `learner` is None, or else a learner that failed on it."""

    dataset: str
    learner: str | None
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Learners on data sets. Run r, counted from 0, has the folds of `seed` + r."""

    trials: tuple[Trial, ...]
    failures: tuple[Failure, ...]
    learners: tuple[str, ...]
    baseline: str
    folds: int
    seed: int
    runs: int

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(trial.result for trial in self.trials)
