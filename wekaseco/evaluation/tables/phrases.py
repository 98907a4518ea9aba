"""What the tables of a comparison have in common."""

import math

from wekaseco.evaluation.measures import (
    ACCURACY,
    AUC,
    BRIER,
    CONDITIONS,
    COST,
    LOG_LOSS,
    LOOKUP_ENTRIES,
    RULES,
    SECONDS,
    Measure,
    measure_named,
)
from wekaseco.evaluation.trials import Experiment
from wekaseco.formats.text_tables import printable


def columns_after_accuracy(experiment: Experiment) -> tuple[Measure, ...]:
    """The usual figures, the one that is tested, and any costs and lookup entries."""
    measure = measure_named(experiment.metric)
    costs = [COST] * any(trial.costs is not None for trial in experiment.trials)
    entries = [LOOKUP_ENTRIES] * any(result.lookup_entries for result in experiment.results)
    usual = (*costs, AUC, BRIER, LOG_LOSS, RULES, CONDITIONS, *entries, SECONDS)
    return usual if measure in (ACCURACY, *usual) else (measure, *usual)


def p_text(p: float) -> str:
    """Three significant digits, or a dash."""
    return "-" if math.isnan(p) else f"{p:#.3g}"


def note(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
