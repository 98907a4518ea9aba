"""The tables that show a comparison."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from wekaseco.data.folds import validation_name
from wekaseco.evaluation import significance
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.significance import (
    LEAST_FRIEDMAN_SETS,
    LEAST_PAIRED_SETS,
    LEAST_RANKED_LEARNERS,
    LEVEL,
)
from wekaseco.evaluation.summary import Summary
from wekaseco.evaluation.trials import Experiment, Trial
from wekaseco.formats.text_tables import TextTable, figure, printable


class Column(NamedTuple):
    """A field of `Result`, with its decimals for one set and for a mean."""

    field: str
    heading: str
    decimals: int
    mean_decimals: int


# The columns after accuracy, per set and overall.
COLUMNS = (
    Column("weighted_auc", "AUC", 3, 3),
    Column("brier", "Brier", 3, 3),
    Column("log_loss", "log loss", 3, 3),
    Column("rules", "rules", 0, 1),
    Column("conditions", "conditions", 0, 1),
    Column("fit_seconds", "seconds", 3, 3),
)
_MOST_LEARNERS_FOR_ALL_PAIRS = 4


def comparison_tables(experiment: Experiment) -> list[TextTable]:
    """Every table that applies. One that lacks the sets for its test has a note in place of rows."""
    tables = [per_set_table(experiment)]
    if len({trial.dataset for trial in experiment.trials}) < 2:
        return tables
    summary = Summary(experiment)
    tables.append(overall_table(experiment))
    if len(summary.learners) >= 2:
        tables.append(pairwise_table(experiment))
    if len(summary.learners) >= LEAST_RANKED_LEARNERS:
        tables.append(friedman_table(experiment))
    if len(summary.learners) >= 2 and len(experiment.collections) == 2:
        tables.append(spearman_table(experiment))
    return tables


def t_test(trial: Trial, baseline: Trial) -> tuple[float, float]:
    """The mean gain in accuracy a fold, and its p. A fold with no labelled row is left out."""
    folds = np.array(
        [
            (Metrics(ours).accuracy, Metrics(theirs).accuracy, len(ours), ours.train_sizes[0])
            for run, other in zip(trial.runs, baseline.runs, strict=True)
            for ours, theirs in ((run.of_fold(at), other.of_fold(at)) for at in range(run.fold_count))
        ]
    )
    a, b, tested, trained = folds[~np.isnan(folds).any(axis=1)].T
    if len(a) == 0:
        return np.nan, np.nan
    return float((a - b).mean()), significance.corrected_t_test(a, b, tested.sum() / trained.sum())


def per_set_table(experiment: Experiment) -> TextTable:
    """Each result, with the corrected t-test of its accuracy against the baseline's."""
    baselines = {t.dataset: t for t in experiment.trials if t.learner == experiment.baseline}
    tested = bool(baselines) and len(experiment.learners) > 1
    rows = []
    for trial in experiment.trials:
        row = [trial.dataset, trial.learner, figure(trial.result.accuracy, 2)]
        row += [figure(getattr(trial.result, column.field), column.decimals) for column in COLUMNS]
        rows.append(row + (_t_test_cells(trial, baselines.get(trial.dataset)) if tested else []))
    header = ["data set", "learner", "accuracy", *(column.heading for column in COLUMNS)]
    notes = []
    if tested:
        header += ["p", "verdict"]
        notes.append(
            f"p: corrected t-test of accuracy against {experiment.baseline}; better or worse if p < {LEVEL}."
        )
        if len({trial.dataset for trial in experiment.trials}) == 1:
            notes.append("One data set is too few for the tests across sets.")
    elif len(experiment.learners) > 1:
        notes.append(f"No t-test: the baseline, {experiment.baseline}, has no result.")
    if unread := [failure.dataset for failure in experiment.failures if failure.learner is None]:
        notes.append(f"Could not be used: {', '.join(unread)}.")
    for learner in experiment.learners:
        if failed := [failure.dataset for failure in experiment.failures if failure.learner == learner]:
            notes.append(f"{learner} failed on {', '.join(failed)}.")
    runs = f"{experiment.runs} runs of " if experiment.runs > 1 else ""
    title = f"Results of {runs}{validation_name(experiment.folds)}, seed {experiment.seed}"
    return TextTable(title, header, rows, left=2, note=_note(notes))


def overall_table(experiment: Experiment) -> TextTable:
    summary = Summary(experiment)
    sets = len(summary.datasets)
    if not sets:
        return TextTable("Overall", (), (), note="There is no data set on which every learner succeeded.")
    columns = [
        ("macro accuracy", summary.mean("accuracy"), 2),
        ("micro accuracy", summary.micro_accuracy, 2),
        ("rank", summary.ranks(), 2),
        *((column.heading, summary.mean(column.field), column.mean_decimals) for column in COLUMNS),
    ]
    rows = [
        [learner, *(figure(values[at], decimals) for _, values, decimals in columns)]
        for at, learner in enumerate(summary.learners)
    ]
    notes = []
    if summary.left_out:
        notes.append(f"Left out from here on, for lack of a result: {', '.join(summary.left_out)}.")
    if failed := [learner for learner in experiment.learners if learner not in summary.learners]:
        notes.append(f"Left out for failing everywhere: {', '.join(failed)}.")
    for column in COLUMNS:
        if (kept := len(summary.defined(column.field))) < sets:
            notes.append(f"{column.heading}: the mean of {_sets(kept)}; it is undefined on the rest.")
    header = ["learner", *(heading for heading, _, _ in columns)]
    return TextTable(f"Overall, on {_sets(sets)}", header, rows, note=_note(notes))


def pairwise_table(experiment: Experiment, all_pairs: bool = False) -> TextTable:
    """Every pair of a few learners; of many, each against the baseline, unless `all_pairs` is set."""
    summary = Summary(experiment)
    learners = summary.learners
    scores = summary.defined("accuracy").T
    title = "Accuracy, pair by pair"
    if not scores.size:
        return TextTable(title, (), (), note="There is no data set to compare the learners on.")
    pairs = list(combinations(range(len(learners)), 2))
    if not all_pairs and len(learners) > _MOST_LEARNERS_FOR_ALL_PAIRS and experiment.baseline in learners:
        baseline = learners.index(experiment.baseline)
        pairs = [(at, baseline) for at in range(len(learners)) if at != baseline]
    rows = []
    notes = []
    for a, b in pairs:
        wins, losses, ties = significance.win_loss_tie(scores[a], scores[b])
        tests = significance.sign_test(wins, losses), significance.wilcoxon(scores[a], scores[b])
        rows.append([learners[a], learners[b], f"{wins}/{losses}/{ties}", *map(p_text, tests)])
        if wins + losses < LEAST_PAIRED_SETS:
            notes = [
                f"Too few data sets where p is a dash: the tests need {LEAST_PAIRED_SETS} without a tie."
            ]
    header = ["learner", "against", "win/loss/tie", "sign test p", "Wilcoxon p"]
    return TextTable(title, header, rows, left=2, note=_note(notes))


def friedman_table(experiment: Experiment) -> TextTable:
    """Friedman's test and, if it finds a difference, whom each learner beats by Nemenyi's."""
    summary = Summary(experiment)
    scores = summary.defined("accuracy")
    sets, learners = scores.shape
    title = "Friedman and Nemenyi tests"
    if learners < LEAST_RANKED_LEARNERS:
        return TextTable(title, (), (), note=f"Too few learners: the tests need {LEAST_RANKED_LEARNERS}.")
    if sets < LEAST_FRIEDMAN_SETS:
        return TextTable(title, (), (), note=f"Too few data sets: the tests need {LEAST_FRIEDMAN_SETS}.")
    if np.isnan(p := significance.friedman(scores)):
        return TextTable(title, (), (), note="The learners tie on every data set.")
    gap = significance.critical_difference(learners, sets)
    ranked = sorted(zip(summary.ranks(), summary.learners, strict=True), key=lambda pair: pair[0])
    rows = []
    for rank, learner in ranked:
        beaten = [other for other_rank, other in ranked if p < LEVEL and other_rank - rank >= gap]
        rows.append([learner, ", ".join(beaten) or "-", figure(rank, 2)])
    notes = [
        f"Friedman's p is {p_text(p)}: " + ("the ranks differ." if p < LEVEL else "no difference is shown."),
        f"Nemenyi's critical difference at {LEVEL} is {gap:.3f}.",
    ]
    return TextTable(title, ["learner", "better than", "rank"], rows, left=2, note=_note(notes))


def spearman_table(experiment: Experiment) -> TextTable:
    """How alike two collections rank the learners."""
    title = "Spearman's correlation"
    if len(experiment.collections) != 2:
        return TextTable(title, (), (), note="The correlation needs exactly two folders of data sets.")
    title += f" between {' and '.join(experiment.collections)}"
    first, second = (Summary(experiment.within(name)) for name in experiment.collections)
    if first.learners != second.learners:
        return TextTable(title, (), (), note="No correlation: a learner failed on all of one folder.")
    if len(first.learners) < LEAST_RANKED_LEARNERS:
        return TextTable(title, (), (), note=f"Too few learners: it needs {LEAST_RANKED_LEARNERS}.")
    figures = {
        "macro accuracy": (first.mean("accuracy"), second.mean("accuracy")),
        "micro accuracy": (first.micro_accuracy, second.micro_accuracy),
        "rank": (first.ranks(), second.ranks()),
        "conditions": (first.mean("conditions"), second.mean("conditions")),
    }
    rows = []
    for name, (a, b) in figures.items():
        known = ~np.isnan(a + b)
        rows.append([name, str(known.sum()), figure(significance.spearman(a[known], b[known]), 5)])
    note = f"A dash: all learners tie in one folder, or fewer than {LEAST_RANKED_LEARNERS} have the figure."
    undefined = any(row[-1] == "-" for row in rows)
    return TextTable(title, ["ranked by", "learners", "correlation"], rows, note=note if undefined else "")


def p_text(p: float) -> str:
    """Three significant digits, or a dash."""
    return "-" if np.isnan(p) else f"{p:#.3g}"


def _t_test_cells(trial: Trial, baseline: Trial | None) -> list[str]:
    if baseline is None:
        return ["-", ""]
    if trial is baseline:
        return ["", "baseline"]
    gain, p = t_test(trial, baseline)
    direction = "better" if gain > 0 else "worse"
    return [p_text(p), direction if p < LEVEL else ""]


def _sets(count: int) -> str:
    return f"{count} data set{'' if count == 1 else 's'}"


def _note(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
