"""A second evaluation beside Weka's, on new groups or later rows, where Weka's splits may flatter."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekaseco.data import Table
from wekaseco.data.folds import Split
from wekaseco.evaluation.measures import ACCURACY, AUC, CORRELATION, KAPPA, LOG_LOSS, MAE, NUMBER_RMSE, R2
from wekaseco.evaluation.metrics import metrics_of
from wekaseco.evaluation.predictions import AnyPredictions, NumberPredictions
from wekaseco.evaluation.result import NUMBER_FIGURES
from wekaseco.evaluation.run import evaluate, predictions_of
from wekaseco.learners.base import Fitted, Learner
from wekaseco.model import Model
from wekaseco.screening.ties import Tie, TieKind, time_tie
from wekaseco.support.errors import WekasecoError, collected_warnings, warn

FIGURES = ("rows", "accuracy", "weighted_auc", "kappa", "rmse", "brier", "log_loss")
NOTE = "The same learner on the same columns, split as under --group or --time, so that the test rows are really new."

_SHOWN = {False: (ACCURACY, AUC, KAPPA, LOG_LOSS), True: (R2, CORRELATION, MAE, NUMBER_RMSE)}  # has numbers
_NOTABLE_FALL = 0.05  # in AUC, or in R²
_PROBED_ROWS = 1_000


class Recheck(NamedTuple):
    """The same learner on the same columns, under splits that heed a tie. `figures` are by the names in `FIGURES` or
    `NUMBER_FIGURES`, with None for one that is undefined."""

    kind: TieKind
    column: str | None
    figures: dict[str, float | None]

    @property
    def name(self) -> str:
        return (
            f"{self.kind.replace('_', ' ')} ({self.column})"
            if self.column
            else "rows without a copy in training"
        )


def figures_of(predictions: AnyPredictions) -> dict[str, float | None]:
    metrics = metrics_of(predictions)
    names = NUMBER_FIGURES if isinstance(predictions, NumberPredictions) else FIGURES
    values = {name: float(getattr(metrics, name)) for name in names}
    return {name: value if math.isfinite(value) else None for name, value in values.items()}


def headings(has_numbers: bool) -> list[str]:
    return [measure.heading for measure in _SHOWN[has_numbers]]


def cells_of(figures: dict[str, float | None]) -> list[str]:
    """Under the `headings`."""
    shown = ((measure, figures[measure.field]) for measure in _SHOWN[R2.field in figures])
    return ["-" if value is None else f"{value:.{measure.near(value).decimals}f}" for measure, value in shown]


def as_fields(rechecks: Iterable[Recheck]) -> dict[str, Any]:
    """To go beside a result's own."""
    return {recheck.kind: {"column": recheck.column, **recheck.figures} for recheck in rechecks}


def rechecked(
    learner: Learner, table: Table, ties: Iterable[Tie], split: Callable[[Table], Sequence[Split]]
) -> tuple[Recheck, ...]:
    """One that cannot be made must not cost the user Weka's figures."""
    rechecks = []
    for tie in ties:
        try:
            with collected_warnings():  # of splits that the user did not ask for
                predictions = evaluate(learner, table, split(tie.table))
        except WekasecoError as error:
            warn(f"there are no figures for {tie.kind.replace('_', ' ')}: {error}")
            continue
        rechecks.append(Recheck(tie.kind, tie.column, figures_of(predictions)))
    return tuple(rechecks)


def warn_of_tie(tie: Tie, rechecks: Iterable[Recheck] = (), usual: AnyPredictions | None = None) -> None:
    """Many a date is harmless. So where later rows do about as well as the `usual` ones, their figures say enough."""
    found = ""
    if recheck := next((each for each in rechecks if each.kind == tie.kind), None):
        has_numbers = tie.table.header.has_numbers
        field = (R2 if has_numbers else AUC).field
        is_level = (
            usual and (recheck.figures[field] or 0) >= getattr(metrics_of(usual), field) - _NOTABLE_FALL
        )
        if tie.kind == "later_rows" and is_level:
            return
        score, auc, *_ = cells_of(recheck.figures)
        rows = tie.kind.replace("_", " ") if tie.column else "new rows"
        figures = f"R² is {score}" if has_numbers else f"accuracy is {score}% and AUC {auc}"
        found = f": on {rows}, {figures}"
    warn(f"{tie.table.source}: {tie.cause}, so a split that ignores this may flatter{found}; {tie.remedy}")


def date_tie(table: Table, model: Callable[[], Fitted]) -> Tie | None:
    """Of the first date that the model of all rows tests, unless the table has its time already."""
    dates = [a.name for a in table.header.inputs if a.kind == "date"]
    if not dates or table.column_in("time"):
        return None
    fitted = model()
    return next((time_tie(table, name) for name in dates if _tests(fitted, table, name)), None)


def _tests(fitted: Fitted, table: Table, name: str) -> bool:
    """Another program's classifier shows it by predicting otherwise once the dates are swapped."""
    if isinstance(fitted, Model):
        return name in fitted.rule_set.tested_attributes
    rows = table.take(np.arange(0, len(table), 1 + len(table) // _PROBED_ROWS))
    values = rows.values.copy()
    dates = values[:, table.header.positions[name]]
    order = np.argsort(dates)
    dates[order] = dates[order[::-1]]
    swapped = replace(rows, values=values)
    if table.header.has_numbers:
        before, after = (predictions_of(fitted, table, each).predicted for each in (rows, swapped))
        return not np.array_equal(before, after, equal_nan=True)
    return not np.array_equal(fitted.predict_proba(rows), fitted.predict_proba(swapped))
