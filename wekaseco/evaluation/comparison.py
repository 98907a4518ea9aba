"""What `compare` returns. Stored pickles look for `Trial` and `Failure` here too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING

from wekaseco.evaluation.result import Result
from wekaseco.evaluation.result_arff import experimenter_table
from wekaseco.evaluation.result_tables import comparison_tables
from wekaseco.evaluation.trials import Experiment, Failure, Trial
from wekaseco.formats.tables.arff.writer import write_arff
from wekaseco.formats.tables.csv.writer import csv_text
from wekaseco.formats.text_tables import TextTable, as_html, as_latex, as_markdown, as_plain
from wekaseco.support.files import FilePath, write_whole

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Comparison", "Failure", "Trial"]


class Comparison(Experiment):
    """Learners on data sets, to print, write or turn into a frame."""

    def __str__(self) -> str:
        return "\n\n".join(map(as_plain, comparison_tables(self)))

    def __repr__(self) -> str:
        sets = len({trial.dataset for trial in self.trials})
        return f"<Comparison: learners {len(self.learners)}, data sets {sets}, failures {len(self.failures)}>"

    def _repr_html_(self) -> str:
        return as_html(*comparison_tables(self))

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
