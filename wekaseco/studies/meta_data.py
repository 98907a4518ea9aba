"""Records of how rules that were learned on one half of a table fare on the other half."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wekaseco.data import Attribute, Floats, Header, Table
from wekaseco.data.splits import cross_validation
from wekaseco.evaluation.jobs import Workers
from wekaseco.heuristics.learned import FEATURES, rule_features
from wekaseco.learners.base import rarest_first
from wekaseco.learners.seco.learner import SeCo
from wekaseco.rules import Body
from wekaseco.search.rule_counts import count_rules
from wekaseco.support.options import check_range

HEURISTICS = ("precision", "laplace", "accuracy", "wra", "correlation")
COLUMNS = (*FEATURES, "test_p", "test_n", "delayed", "immediate")
HEADER = Header(tuple(map(Attribute, COLUMNS)), len(COLUMNS) - 1, "meta")


def generate(
    tables: Sequence[Table],
    workers: Workers,
    heuristics: Sequence[str] = HEURISTICS,
    runs: int = 5,
    seed: int = 1,
) -> Table:
    """The records of `runs` 2-fold cross-validations of each table, with each heuristic."""
    check_range("the number of runs", runs, 1, whole=True)
    learners = [SeCo(heuristic=heuristic) for heuristic in heuristics]
    learners[0].warm_up()
    tasks = [partial(_both_halves, table, learners, seed + run) for table in tables for run in range(runs)]
    return Table.build(HEADER, np.concatenate(workers.values(tasks, "Generating")))


def _both_halves(table: Table, learners: list[SeCo], seed: int) -> Floats:
    halves = [(table.take(train), table.take(test)) for train, test in cross_validation(table, 2, seed)]
    return np.concatenate([records(learner, train, test) for train, test in halves for learner in learners])


def records(learner: SeCo, train: Table, test: Table) -> Floats:
    """A row for each prefix, of one condition or more, of each rule accepted for each class against the rest."""
    accepted: dict[int, list[Body]] = {target: [] for target in rarest_first(train)}
    learner.find_class_rules(train, list(accepted), watch=lambda target, body: accepted[target].append(body))
    blocks = [np.empty((0, len(COLUMNS)))]
    for target, bodies in accepted.items():
        # Counted as a list, each rule meets only the rows of either half that earlier rules left.
        for seen, unseen in zip(
            count_rules(bodies, train).rules, count_rules(bodies, test).rules, strict=True
        ):
            (p, n), (test_p, test_n) = (_against_rest(rule.prefix_counts, target) for rule in (seen, unseen))
            with np.errstate(invalid="ignore"):
                immediate = test_p / (test_p + test_n)
            features = rule_features(p, n, p[0], n[0], np.arange(len(p)))
            block = np.column_stack([features, test_p, test_n, np.full(len(p), immediate[-1]), immediate])[1:]
            blocks.append(block[~np.isnan(block[:, -1])])
    return np.concatenate(blocks)


def _against_rest(counts: Floats, target: int) -> tuple[Floats, Floats]:
    return counts[:, target], np.delete(counts, target, axis=1).sum(axis=1)
