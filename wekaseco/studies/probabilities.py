"""Sulzmann and Fürnkranz's study of probability estimates for JRip's rules."""

from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.data.folds import FoldCount, least_rows, stratified_folds
from wekaseco.evaluation.compare import read_all, reading
from wekaseco.evaluation.jobs import Workers
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.predictions import Predictions
from wekaseco.evaluation.run import predict_fold
from wekaseco.evaluation.significance import (
    LEAST_FRIEDMAN_SETS,
    average_ranks,
    critical_difference,
    friedman,
    win_loss_tie,
)
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.learners.base import rarest_first
from wekaseco.learners.jrip import JRip
from wekaseco.model import Model
from wekaseco.search.rule_counts import count_rules
from wekaseco.studies.findings import Findings, Ranking
from wekaseco.studies.published import PRUNING_WINS
from wekaseco.support.errors import DataError, warn
from wekaseco.support.options import check_range

_ESTIMATES = list(product(("naive", "laplace", "m:2", "m:5", "m:10"), (False, True)))
_NAMES = ["JRip's own", *(name + " shrunk" * shrunk for name, shrunk in _ESTIMATES)]
_ORDERS = ("ordered", "unordered")
_PRUNINGS = ("pruned", "unpruned")
_VARIANTS = list(product(_ORDERS, _PRUNINGS))


def study_probabilities(
    *paths: str,
    folds: FoldCount = 10,
    seed: int = 1,
    runs: int = 1,
    class_attribute: int | str = "last",
    read_options: dict[str, Any] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **_: Any,
) -> Findings:
    check_range("the number of runs", runs, 1, whole=True)
    datasets = read_all(paths, reading(class_attribute, read_options), least_rows(folds))
    learners = [JRip(unordered=order == "unordered", no_pruning=p == "unpruned") for order, p in _VARIANTS]
    tasks = [
        _Task(d.table, learner, folds, seed + run)
        for d in datasets
        for learner in learners
        for run in range(runs)
    ]
    scores = np.array(Workers(jobs, scheduler).values(tasks, "Cross-validating"))
    aucs = scores.reshape(len(datasets), len(_VARIANTS), runs, len(_NAMES)).mean(axis=2)
    defined = np.isfinite(aucs).all(axis=(1, 2))
    if not defined.any():
        raise DataError("AUC needs a data set with at least two classes")
    if not defined.all():
        warn(
            f"left out {', '.join(datasets[at].label for at in np.flatnonzero(~defined))}: AUC needs two classes"
        )
    by_variant = dict(zip(_VARIANTS, aucs[defined].transpose(1, 0, 2), strict=True))
    findings = Findings()
    for (order, pruning), table in by_variant.items():
        _add_ranking(findings, order, pruning, table)
    findings.tables += [_pruning_table(by_variant), _order_table(by_variant)]
    return findings


@dataclass(frozen=True)
class _Task:
    table: Table
    learner: JRip
    folds: FoldCount
    seed: int

    def __call__(self) -> list[float]:
        """The weighted AUC of each estimate. They share each fold's rules."""
        by_fold = []
        for split in stratified_folds(self.table, self.folds, self.seed):
            train = self.table.take(split.train)
            test = self.table.take(split.test)
            own, model = jrips_own_and_ours(self.learner, train)
            models = [own, *(model.with_probability(*estimate) for estimate in _ESTIMATES)]
            by_fold.append([predict_fold(each, train, test, split.test) for each in models])
        return [Metrics(Predictions.join(parts)).weighted_auc for parts in zip(*by_fold, strict=True)]


def jrips_own_and_ours(learner: JRip, table: Table) -> tuple[Model, Model]:
    """The same rules with JRip's counts and with ours. Unordered, JRip counts each class's rules as a list."""
    if not learner.unordered:
        return (model := learner.fit(table)), model
    by_class = learner.find_class_rules(table, rarest_first(table))
    ours = count_rules(list(chain(*by_class)), table, "best")
    own = [rule for bodies in by_class for rule in count_rules(bodies, table).rules[:-1]]
    return Model(replace(ours, rules=(*own, ours.rules[-1]))), Model(ours)


def _add_ranking(findings: Findings, order: str, pruning: str, aucs: Floats) -> None:
    names = list(_NAMES)
    if order == "ordered":  # a list's own probabilities are the naive ones, and must not be ranked twice
        names = ["JRip's own = naive", *names[2:]]
        aucs = aucs[:, 1:]
    sets = len(aucs)
    title = f"JRip, {order}, {pruning}"
    ranks = average_ranks(aucs)
    rows = [
        [
            name,
            figure(column.mean(), 4),
            figure(rank, 2),
            "{}/{}/{}".format(*win_loss_tie(column, aucs[:, 0])),
        ]
        for name, column, rank in zip(names, aucs.T, ranks, strict=True)
    ]
    p = friedman(aucs)
    gap = critical_difference(len(names), sets)
    note = f"{sets} sets. Friedman's p is {p:.2g}, and Nemenyi's critical difference {gap:.2f}."
    if np.isnan(p):
        note = f"No Friedman test: it needs {LEAST_FRIEDMAN_SETS} sets and some difference."
    header = ["estimate", "weighted AUC", "average rank", "win/loss/tie to JRip's own"]
    findings.tables.append(TextTable(title, header, rows, note=note))
    findings.rankings[f"{order}-{pruning}"] = Ranking(names, ranks.tolist(), sets, title)


def _duels(one: Floats, other: Floats) -> list[str]:
    return ["{}/{}/{}".format(*win_loss_tie(a, b)) for a, b in zip(one.T, other.T, strict=True)]


def _pruning_table(aucs: dict[tuple[str, str], Floats]) -> TextTable:
    columns = [
        [
            f"{duel} ({wins})"
            for duel, wins in zip(
                _duels(aucs[order, "pruned"], aucs[order, "unpruned"]), PRUNING_WINS[order], strict=True
            )
        ]
        for order in _ORDERS
    ]
    note = "Win/loss/tie of the pruned model. In brackets, its published wins on 33 other sets."
    return TextTable(
        "Pruned against unpruned", ["estimate", *_ORDERS], list(zip(_NAMES, *columns, strict=True)), note=note
    )


def _order_table(aucs: dict[tuple[str, str], Floats]) -> TextTable:
    columns = [_duels(aucs["unordered", pruning], aucs["ordered", pruning]) for pruning in _PRUNINGS]
    rows = list(zip(_NAMES, *columns, strict=True))
    return TextTable(
        "Unordered against ordered",
        ["estimate", *_PRUNINGS],
        rows,
        note="Win/loss/tie of the unordered model.",
    )
