"""The gains that compact's kernels report, against losses worked out afresh from the rows."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import random_table
from helpers.cell_tests import every_test, passing

from wekaseco.learners.compact.decision_list.criterion import Criterion
from wekaseco.learners.compact.decision_list.list_selection import ListSelection
from wekaseco.learners.compact.decision_list.splitter import Scanner
from wekaseco.learners.compact.ensemble.ensemble_vote import confidences
from wekaseco.learners.compact.learner import Compact
from wekaseco.learners.compact.pool import Pool, merged
from wekaseco.learners.compact.postprocess import Polisher
from wekaseco.learners.compact.rule_set.mean_selection import MeanSelection
from wekaseco.rules import body_size, fires
from wekaseco.search import cell_tests
from wekaseco.search.cell_tests import AT_LEAST, EQUAL, NOT_EQUAL
from wekaseco.search.columns import Columns
from wekaseco.search.room import Room

NO_LIMITS = Room()
SETTINGS = Compact()._settings()


def random_pool(seed):
    """Random rules, each with tests of distinct columns, and random soft targets."""
    random = np.random.default_rng(seed)
    table = random_table(seed, rows=60, weighted=False)
    table = table.take(np.flatnonzero(table.class_codes >= 0))
    columns = Columns.of(table)
    classes = len(table.header.classes)
    choices = [every_test(columns, column) for column in range(len(columns.attributes))]

    def rule():
        chosen = random.permutation(len(choices))[: random.integers(1, 4)]
        return tuple(choices[column][random.integers(len(choices[column]))] for column in chosen)

    pool = Pool(columns, table.class_codes, table.weights, counts_sets=True)
    pool.add([(rule(), random.integers(classes)) for _ in range(25)], with_prefixes=True)
    masks = np.array([passing(columns, pool.tests(candidate)) for candidate in range(len(pool))])
    targets = random.random((classes, len(table)))
    return SimpleNamespace(table=table, columns=columns, pool=pool, masks=masks, targets=targets, rule=rule)


@pytest.mark.parametrize("seed", range(15))
def test_a_candidate_has_the_rows_and_the_size_of_its_wording(seed):
    made = random_pool(seed)
    wording = Polisher(made.columns, None, SETTINGS, 1)
    for candidate, mask in enumerate(made.masks):
        body = wording.body(made.pool.tests(candidate))
        assert made.pool.rows(candidate).tolist() == np.flatnonzero(mask).tolist()
        assert (fires(made.table, body) == mask).all()
        assert made.pool.sizes[candidate] == body_size(body, made.table.header)


def test_a_later_test_tightens_or_replaces_an_earlier_one():
    test = cell_tests.Test
    assert merged((test(0, AT_LEAST, (2,)), test(0, AT_LEAST, (5,)))) == (test(0, AT_LEAST, (5,)),)
    assert merged((test(0, NOT_EQUAL, (3,)), test(0, NOT_EQUAL, (1,)))) == (test(0, NOT_EQUAL, (1, 3)),)
    assert merged((test(0, NOT_EQUAL, (3,)), test(0, EQUAL, (1,)))) == (test(0, EQUAL, (1,)),)


def list_merit(made, chosen, default, priors, costs, m):
    """The first class is the base."""
    left = np.ones(len(made.table), dtype=bool)
    merit = 0
    for mask, label in [*((made.masks[rule], made.pool.labels[rule]) for rule in chosen), (left, default)]:
        sums = made.targets[:, left & mask].sum(axis=1)
        left &= ~mask
        p = sums[label]
        rate = (p + m * priors[label]) / (sums.sum() + m)
        rival = 1 - label if len(priors) == 2 else 0
        merit += 2 * p * math.log(rate / priors[label])
        merit += 2 * (sums.sum() - p) * math.log((1 - rate) / (1 - priors[label]))
        merit += max(costs[label] * p, costs[rival] * sums[rival])
    return merit


def random_list(made, random, exception_price):
    priors = made.targets.sum(axis=1) / made.targets.sum()
    criterion = Criterion(
        class_count=len(priors),
        priors=priors,
        costs=1 + random.random(len(priors)),
        base=0,
        m=3.0,
        exception_price=exception_price,
        has_limits=False,
        supports=np.zeros(len(priors)),
        needs_lift=False,
    )
    return ListSelection(made.pool, made.targets, 0.1, NO_LIMITS, 1, criterion)


@pytest.mark.parametrize("seed", range(15))
def test_a_lists_gains_equal_its_merit_worked_out_afresh(seed):
    made = random_pool(seed)
    random = np.random.default_rng(seed)
    selection = random_list(made, random, exception_price=0.0)
    priors, costs = selection.criterion.priors, selection.criterion.costs
    # Each list is reached from the one before, which shares its start and its end.
    order = random.permutation(len(made.pool))
    for places in ([0, 1, 2], [0, 3, 1, 2], [0, 2], [3, 0, 2]):
        chosen = order[places].tolist()
        selection.adopt(np.array(chosen))
        left = made.table.class_codes[~made.masks[chosen].any(axis=0)]
        default = 0 if len(priors) == 2 else (costs * np.bincount(left, minlength=len(priors))).argmax()
        merit = list_merit(made, chosen, default, priors, costs, 3)
        assert -selection.loss == pytest.approx(merit)
        for candidate, gain in enumerate(selection.measure(np.arange(len(made.pool)))[0]):
            lists = ([*chosen[:at], candidate, *chosen[at:]] for at in range(len(chosen) + 1))
            best = max(list_merit(made, longer, default, priors, costs, 3) for longer in lists)
            assert gain == pytest.approx(max(0, best - merit), abs=1e-7)


@pytest.mark.parametrize("seed", range(15))
def test_a_rule_pays_as_an_exception_if_it_has_more_of_the_base_class_than_it_passes_on(seed):
    made = random_pool(seed)
    chosen = np.random.default_rng(seed).permutation(len(made.pool))[:5]
    free, priced = (random_list(made, np.random.default_rng(seed), price) for price in (0.0, 1.0))
    free.adopt(chosen)
    priced.adopt(chosen)
    left = np.ones(len(made.table), dtype=bool)
    exceptions = 0
    for mask in made.masks[chosen]:
        own, rest = (made.targets[:, left & side].sum(axis=1) for side in (mask, ~mask))
        exceptions += own[0] * rest.sum() > rest[0] * own.sum()
        left &= ~mask
    assert priced.loss - free.loss == pytest.approx(exceptions)


def test_no_step_of_choosing_makes_a_list_worse():
    for seed in range(40):
        made = random_pool(seed)
        made.targets **= 6  # so that rules have something to gain
        selection = random_list(made, np.random.default_rng(seed), exception_price=5.0)
        objectives = [selection.objective]
        for candidate in range(len(made.pool)):
            selection.extend(np.array([candidate]))
            objectives.append(selection.objective)
        for rule in selection.chosen.tolist():
            selection.replace(rule)
            objectives.append(selection.objective)
        assert np.diff(objectives).max() < 1e-9, seed


@pytest.mark.parametrize("seed", range(15))
def test_a_scan_finds_the_best_of_all_tests_in_every_place(seed):
    made = random_pool(seed)
    columns = made.columns
    scanner = Scanner(columns, made.pool.coder, SETTINGS)
    scanner.gains[:] = np.random.default_rng(seed).normal(size=len(made.table))
    rule = made.rule()
    price = 0.3

    def net_gain(others, test):
        return scanner.gains[passing(columns, (*others, test))].sum() - price * (
            len(test.cells) + test.or_missing
        )

    def is_telling(others, test):
        """Presence is tested only where some row at hand lacks the value."""
        missing = columns.known_cells(test.column).stop
        return (
            missing not in test.cells
            or missing in columns.cells.by_column[test.column][passing(columns, others)]
        )

    gains = scanner.scan(rule, np.arange(len(made.table), dtype=np.int32), price)
    assert np.isfinite(gains).any()
    for place, column in zip(*np.nonzero(np.isfinite(gains)), strict=True):
        others = rule[:place] + rule[place + 1 :]
        best = max(net_gain(others, test) for test in every_test(columns, column) if is_telling(others, test))
        assert gains[place, column] == pytest.approx(best)
        assert net_gain(others, scanner.test(place, column)) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(15))
def test_an_unordered_sets_gains_equal_the_squared_error_worked_out_afresh(seed):
    made = random_pool(seed)
    pool, masks, targets = made.pool, made.masks, made.targets
    weights = targets.sum(axis=0)
    priors = targets.sum(axis=1) / targets.sum()
    alphas = confidences(pool, np.arange(len(pool)), priors, 1, population=priors)[:, np.newaxis]
    shares = alphas * np.eye(len(priors))[pool.labels] + (1 - alphas) * priors
    unvoted = ~masks[:3].any(axis=0)
    default = targets[:, unvoted].sum(axis=1) / max(weights[unvoted].sum(), 1e-9)

    def loss(chosen):
        votes = masks[chosen].sum(axis=0)[:, np.newaxis]
        predicted = np.where(votes, masks[chosen].T @ shares[chosen] / np.maximum(votes, 1), default)
        return weights @ (predicted**2).sum(axis=1) - 2 * (predicted * targets.T).sum()

    selection = MeanSelection(pool, targets, 0.1, NO_LIMITS, 1, priors, 1, sample_priors=priors)
    selection.adopt(np.array([0, 3]))
    selection.adopt(np.array([0, 1, 2]))
    expected = [loss([0, 1, 2]) - loss([0, 1, 2, candidate]) for candidate in range(len(pool))]
    assert selection.measure(np.arange(len(pool)))[0] == pytest.approx(expected, abs=1e-6)
