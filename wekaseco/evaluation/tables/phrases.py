"""What the tables of a comparison have in common."""

import math

from wekaseco.evaluation.measures import (
    ACCURACY,
    AUC,
    BRIER,
    CONDITIONS,
    CORRELATION,
    COST,
    DEVIANCE,
    LOG_LOSS,
    LOOKUP_ENTRIES,
    MAE,
    NUMBER_RMSE,
    R2,
    RULES,
    SECONDS,
    Measure,
)
from wekaseco.evaluation.predictions import NumberPredictions
from wekaseco.evaluation.trials import Experiment
from wekaseco.formats.text_tables import figure, printable


def shown_measures(experiment: Experiment) -> tuple[Measure, ...]:
    """Accuracy or R², the figure that is tested, the usual ones, and any costs and lookup entries."""
    costs = [COST] * any(trial.costs is not None for trial in experiment.trials)
    entries = [LOOKUP_ENTRIES] * any(result.lookup_entries for result in experiment.results)
    first, *scores = ACCURACY, *costs, AUC, BRIER, LOG_LOSS
    if experiment.has_numbers:
        runs = (trial.runs[0] for trial in experiment.trials)
        are_counts = all(isinstance(run, NumberPredictions) and run.are_counts for run in runs)
        first, *scores = R2, CORRELATION, MAE, NUMBER_RMSE, *[DEVIANCE] * are_counts
    usual = (*scores, RULES, CONDITIONS, *entries, SECONDS)
    return (first, *usual) if experiment.measure in (first, *usual) else (first, experiment.measure, *usual)


def figure_of(measure: Measure, value: float | None) -> str:
    return figure(value, measure.near(value).decimals)


def p_text(p: float) -> str:
    """Three significant digits, or a dash."""
    return "-" if math.isnan(p) else f"{p:#.3g}"


def note(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
