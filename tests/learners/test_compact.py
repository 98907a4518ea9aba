import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from helpers import EXAMPLES, random_table
from hypothesis import given
from hypothesis import strategies as st
from planted import planted

from wekaseco import as_table, learn, read_arff
from wekaseco.data import Attribute, Header, Table
from wekaseco.learners.compact import wording
from wekaseco.learners.compact.averaging import MeanSelection
from wekaseco.learners.compact.listing import ListSelection
from wekaseco.learners.compact.pool import Pool
from wekaseco.learners.compact.voting import confidences
from wekaseco.rules import body_size
from wekaseco.rules.prediction import fires
from wekaseco.search import round_numbers, threads
from wekaseco.search.columns import Columns
from wekaseco.search.steps import AT_LEAST, AT_MOST, EQUAL, NOT_EQUAL

LOANS = EXAMPLES / "loans.arff"


def accuracy(model, table):
    return (model.predict_proba(table).argmax(axis=1) == table.class_codes).mean()


def test_it_finds_planted_rules_among_noise():
    model = learn(planted(20_000), "compact")
    assert accuracy(model, planted(20_000, seed=2)) > 0.89
    assert model.size[1] <= 12
    assert model.rule_set.tested_attributes == {"x0", "x1", "x2", "x3", "x4", "z0", "z1"}


@pytest.mark.parametrize("options", ["", "-U"])
def test_pure_noise_gets_next_to_no_rules(options):
    random = np.random.default_rng(0)
    tables = [
        as_table(random.normal(size=(600, 8)), random.integers(0, 2 + seed % 2, 600)) for seed in range(12)
    ]
    assert sum(learn(table, f"compact {options}").size == (1, 0) for table in tables) >= 11


def test_threads_do_not_change_the_rules(monkeypatch):
    monkeypatch.setattr(threads, "_LEAST_CELLS", 0)
    models = []
    for count in "13":
        monkeypatch.setenv("WEKASECO_THREADS", count)
        models.append([learn(planted(3000), learner) for learner in ("compact", "compact -U")])
    assert models[0] == models[1]


def test_rows_gathered_under_weights_count_as_much():
    rows = [[a, b, int(a == 1 and b != 2)] for a in range(3) for b in range(4)]
    header = Header(tuple(Attribute(name, "nominal", tuple("0123")) for name in "abc"), 2)
    table = Table.build(header, rows, [200] * 12)
    assert (accuracy(model := learn(table, "compact"), table), model.size[1]) == (1, 2)


def test_sets_and_negations_can_be_switched_off():
    random = np.random.default_rng(0)
    X = random.integers(0, 9, (3000, 3))
    table = as_table(
        X, np.isin(X[:, 0], [1, 4, 7]) & (X[:, 1] != 2) & (X[:, 2] != 5), nominal=["x0", "x1", "x2"]
    )

    def operators(options):
        model = learn(table, f"compact --target True {options}")
        assert accuracy(model, table) > 0.93  # with no rule it is 0.74
        return {condition.operator for rule in model.rules for condition in rule.conditions}

    assert operators("") == {"in", "!="}
    assert operators("--no-sets") == {"=", "!="}
    assert operators("--no-negations") in ({"="}, {"in"}, {"=", "in"})
    assert operators("--no-sets --no-negations") == {"="}


def random_pool(seed):
    """A pool of random rules, the rows that their wording fires on, and random soft targets."""
    random, table = np.random.default_rng(seed), random_table(seed, rows=60, weighted=False)
    table = table.take(np.flatnonzero(table.class_codes >= 0))
    columns, classes = Columns.of(table), len(table.header.classes)
    inner = [cell for owner in range(len(columns.attributes)) for cell in columns.known_cells(owner)[1:-1]]

    def test():
        cell = int(random.choice(inner))
        return int(
            random.choice([AT_LEAST, AT_MOST] if columns.attribute(cell).is_ordered else [EQUAL, NOT_EQUAL])
        ), cell

    pool = Pool(columns.cells, table.class_codes, table.weights, counts_sets=True)
    rules = [
        (tuple(test() for _ in range(random.integers(1, 4))), random.integers(classes))
        for _ in range(25 * bool(inner))
    ]
    pool.add(rules, with_prefixes=True)
    masks = [np.isin(np.arange(len(table)), pool.rows(candidate)) for candidate in range(len(pool))]
    for candidate, mask in enumerate(masks):
        if mask.any():
            body = wording.body(pool.tests(candidate), columns, True, True)
            assert (fires(table, body) == mask).all()
            assert pool.sizes[candidate] == body_size(body, table.header)
    return pool, masks, random.random((classes, len(table)))


def test_a_lists_gains_equal_the_loss_worked_out_afresh():
    for seed in range(15):
        pool, masks, targets = random_pool(seed)
        selection = ListSelection(pool, targets, 0.1, math.inf, 1, default=0, purity=2)

        def loss(chosen, pool=pool, masks=masks, targets=targets):
            left, total = np.ones(targets.shape[1], dtype=bool), 0
            for mask, label in [*((masks[rule], pool.labels[rule]) for rule in chosen), (True, 0)]:
                t, p = targets[:, left & mask].sum(), targets[label, left & mask].sum()
                total += (t - p) * (1 + 2 * p / t) if t else 0
                left &= ~np.asarray(mask)
            return total

        chosen = list(range(min(3, len(pool))))
        selection.adopt(chosen)
        assert selection.loss == pytest.approx(loss(chosen))
        for candidate, gain in enumerate(selection.measure(np.arange(len(pool)))[0]):
            best = min(loss([*chosen[:at], candidate, *chosen[at:]]) for at in range(len(chosen) + 1))
            assert gain == pytest.approx(max(0, loss(chosen) - best), abs=1e-9)


def test_an_unordered_sets_gains_equal_the_squared_error_worked_out_afresh():
    for seed in range(15):
        pool, masks, targets = random_pool(seed)
        if len(pool) < 4:
            continue
        priors, weights = targets.sum(axis=1) / targets.sum(), targets.sum(axis=0)
        alphas = confidences(pool, np.arange(len(pool)), priors, 1)[:, np.newaxis]
        shares, masks = (
            alphas * np.eye(len(priors))[pool.labels] + (1 - alphas) * priors,
            np.array(masks),
        )
        unvoted = ~masks[:3].any(axis=0)
        default = targets[:, unvoted].sum(axis=1) / max(weights[unvoted].sum(), 1e-9)

        def loss(chosen, masks=masks, shares=shares, default=default, targets=targets):
            votes = masks[chosen].sum(axis=0)[:, np.newaxis]
            predicted = np.where(votes, masks[chosen].T @ shares[chosen] / np.maximum(votes, 1), default)
            return targets.sum(axis=0) @ (predicted**2).sum(axis=1) - 2 * (predicted * targets.T).sum()

        selection = MeanSelection(pool, targets, 0.1, math.inf, 1, priors, 1)
        selection.adopt([0, 3])
        selection.adopt([0, 1, 2])
        expected = [loss([0, 1, 2]) - loss([0, 1, 2, candidate]) for candidate in range(len(pool))]
        assert selection.measure(np.arange(len(pool)))[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (2, 3, 3),
        (0.44, 0.46, 0.45),
        (49400, 50100, 50000),
        (-0.31, -0.299, -0.3),
        (-2, 7, 0),
        (1.2, 1.9, 1.5),
        (7, math.inf, 10),
    ],
)
def test_roundest(low, high, expected):
    assert round_numbers.roundest(float(low), float(high)) == expected


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_the_roundest_number_splits_alike(pair):
    assert pair[0] < round_numbers.roundest(*pair) <= pair[1]


@given(st.integers(1, 10**6), st.integers(1, 10**4))
def test_no_rounder_number_would_do(low, gap):
    steps = [factor * 10**power for power in range(7, -1, -1) for factor in (5, 1)]
    coarsest = next(step for step in steps if (low + gap) // step > low // step)
    assert Fraction(str(round_numbers.roundest(low / 1000, (low + gap) / 1000))) * 1000 % coarsest == 0


def test_a_dates_threshold_is_the_start_of_a_month_where_it_can_be():
    low, high, expected = (
        float(np.datetime64(day, "ms").astype(int)) for day in ("2023-03-12", "2023-04-02", "2023-04-01")
    )
    assert round_numbers.roundest_date(low, high) == expected


@pytest.mark.parametrize("options", ["", "-U", "--target A", "--penalty 0.05 --no-negations"])
def test_degenerate_tables_give_models(options):
    for seed in range(60):
        table = random_table(seed, rows=3 + seed)
        values = table.values.copy()
        values[::3, [a.kind == "numeric" for a in table.attributes]] = [-np.inf, np.inf, np.nan][seed % 3]
        shares = learn(table := replace(table, values=values), f"compact {options}").predict_proba(table)
        assert shares.sum(axis=1) == pytest.approx(1)


def test_a_higher_penalty_gives_fewer_conditions():
    sizes = [learn(read_arff(LOANS), f"compact --penalty {factor}").size[1] for factor in (0.1, 1, 20)]
    assert sizes[0] > sizes[1] > sizes[2]
