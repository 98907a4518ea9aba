"""What `compare` returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, NamedTuple

from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.result import Result
from wekaseco.evaluation.result_arff import experimenter_table
from wekaseco.evaluation.result_tables import comparison_tables
from wekaseco.formats.tables.arff.writer import write_arff
from wekaseco.formats.tables.csv.writer import csv_text
from wekaseco.formats.text_tables import TextTable, as_latex, as_markdown, as_plain
from wekaseco.support.errors import OptionError
from wekaseco.support.files import FilePath, write_whole

if TYPE_CHECKING:
    import pandas as pd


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

    @property
    def collections(self) -> tuple[str, ...]:
        """The folders that the data sets were found in."""
        return tuple(dict.fromkeys(trial.collection for trial in self.trials if trial.collection))

    def within(self, collection: str) -> Comparison:
        """The part that comes from one folder, named as it was given."""
        trials = tuple(trial for trial in self.trials if trial.collection == collection)
        if not trials:
            known = ", ".join(map(repr, self.collections)) or "none"
            raise OptionError(f"no result comes from the folder {collection!r}; the folders are: {known}")
        datasets = {trial.dataset for trial in trials}
        return replace(self, trials=trials, failures=tuple(f for f in self.failures if f.dataset in datasets))

    def __str__(self) -> str:
        return "\n\n".join(map(as_plain, comparison_tables(self)))

    def __repr__(self) -> str:
        sets = len({trial.dataset for trial in self.trials})
        return f"<Comparison: learners {len(self.learners)}, data sets {sets}, failures {len(self.failures)}>"

    def to_frame(self) -> pd.DataFrame:
        """One result a row, with NaN for an undefined figure."""
        import pandas as pd

        frame = pd.DataFrame(self.results)
        return frame.assign(
            rules=pd.to_numeric(frame["rules"]), conditions=pd.to_numeric(frame["conditions"])
        )

    def to_csv(self, path: FilePath) -> None:
        """Write one result a row."""
        rows = (result.as_dict().values() for result in self.results)
        write_whole(path, [csv_text((field.name for field in fields(Result)), rows)])

    def to_markdown(self, path: FilePath | None = None) -> str:
        """The tables as Markdown, also written to `path` if there is one."""
        return self._rendered(as_markdown, path)

    def to_latex(self, path: FilePath | None = None) -> str:
        """The tables as LaTeX that needs booktabs, also written to `path` if there is one."""
        return self._rendered(as_latex, path)

    def to_arff(self, path: FilePath) -> None:
        """Write one row for each fold and learner, for the Analyse panel of Weka's Experimenter."""
        write_arff(experimenter_table(self), path)

    def _rendered(self, render: Callable[[TextTable], str], path: FilePath | None) -> str:
        text = "\n\n".join(map(render, comparison_tables(self))) + "\n"
        if path is not None:
            write_whole(path, [text])
        return text
