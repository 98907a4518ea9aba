"""Several learners on the same folds of several tables."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields

from wekaseco.data import Table
from wekaseco.evaluation.result import Result
from wekaseco.evaluation.run import evaluate
from wekaseco.folds import stratified_folds
from wekaseco.formats.csv_writer import csv_text
from wekaseco.formats.files import FilePath, write_whole
from wekaseco.formats.tables import dataset_name, read_table, table_files
from wekaseco.formats.text_tables import TextTable, as_plain, figure
from wekaseco.registry import make_learner

DEFAULT_LEARNERS = ("seco", "jrip", "jrip -P")


@dataclass(frozen=True)
class Comparison:
    results: tuple[Result, ...]

    def to_csv(self, path: FilePath) -> None:
        rows = (result.as_dict().values() for result in self.results)
        write_whole(path, csv_text([field.name for field in fields(Result)], rows))

    def __str__(self) -> str:
        header = ["dataset", "learner", "accuracy", "AUC", "kappa", "RMSE", "rules", "conditions", "seconds"]
        rows = [
            [r.dataset, r.learner, figure(r.accuracy, 2)]
            + [figure(value, 3) for value in (r.weighted_auc, r.kappa, r.rmse)]
            + [figure(r.rules, 0), figure(r.conditions, 0), figure(r.fit_seconds, 3)]
            for r in self.results
        ]
        return as_plain(TextTable("Stratified cross-validation", header, rows, left=2))


def compare(
    data: FilePath | Table | Iterable[FilePath | Table],
    learners: Iterable[str] = DEFAULT_LEARNERS,
    *,
    folds: int = 10,
    seed: int = 1,
    class_attribute: int | str = "last",
) -> Comparison:
    """Cross-validate each learner on each table, file or folder, on Weka's folds."""
    made = {text: make_learner(text) for text in learners}
    results = []
    for source in [data] if isinstance(data, str | os.PathLike | Table) else data:
        for item in [source] if isinstance(source, Table) else table_files([source]):
            table = (item if isinstance(item, Table) else read_table(item, class_attribute)).for_learning()
            splits = stratified_folds(table, folds, seed)
            for text, learner in made.items():
                runs = [evaluate(learner, table, splits)]
                results.append(Result.of(dataset_name(table.source), text, runs, learner.fit(table).size))
    return Comparison(tuple(results))
