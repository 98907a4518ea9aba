"""The gains that the scorecard's search reports, against refits worked out afresh from the rows."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import random_table
from helpers.cell_tests import every_test, passing
from scipy.optimize import minimize
from scipy.special import expit

from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.histograms import histograms
from wekaseco.learners.scorecard.moves import best_move
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.splitter import View, scanned
from wekaseco.linear.logistic import Softmax
from wekaseco.search.cell_tests import IN, NOT_EQUAL, Test
from wekaseco.search.room import Room

SEEDS = range(12)
FITTED = 4  # rules, with the intercept


def fitted(seed, rows=200):
    """A card of a few random rules for the first class, and a pool with some more."""
    random = np.random.default_rng(seed)
    table = random_table(seed, rows=rows)
    table = table.take(np.flatnonzero(table.is_counted))
    constants = Constants(contrary_worth=1, least_saving=np.inf)  # so that no move is looked into
    problem = Problem(table, constants, Room(), 0, {})
    choices = [every_test(problem.columns, column) for column in range(len(problem.columns.attributes))]
    pool = [()]
    fires = np.ones((len(table), 1))
    for _ in range(200):
        columns = sorted(random.permutation(len(choices))[: random.integers(1, 3)])
        rule = tuple(choices[column][random.integers(len(choices[column]))] for column in columns)
        wider = np.column_stack([fires, passing(problem.columns, rule)])
        if len(pool) < 10 and np.linalg.matrix_rank(wider) > len(pool) and wider[:, -1].mean() > 0.1:
            pool.append(rule)
            fires = wider
    count = min(FITTED, len(pool) - 1)
    draft = Draft(problem, Softmax(table.class_target, 0))
    draft.regression.tolerance = 1e-9
    draft.put(0, pool[:count], np.zeros(count))
    # The other classes have only their starts, which come to one offset.
    offset = np.logaddexp.reduce([own[0] for code, own in draft.regression.coefficients.items() if code])
    return SimpleNamespace(
        problem=problem,
        draft=draft,
        pool=pool,
        fires=fires,
        choice=list(range(count)),
        y=table.class_codes == 0,
        weights=table.weights,
        offset=offset,
        ridge=draft.regression.ridge,
        log_odds=fires[:, :count] @ draft.regression.coefficients[0] - offset,
    )


def derivatives(case):
    p = expit(case.log_odds)
    return case.weights * (case.y - p), case.weights * p * (1 - p)


def penalised_deviance(case, choice, coefficients):
    log_odds = case.fires[:, choice] @ coefficients - case.offset
    deviance = 2 * case.weights @ (np.logaddexp(0, log_odds) - case.y * log_odds)
    return deviance + case.ridge * coefficients[1:] @ coefficients[1:]


def logistic_refit(case, choice):
    return minimize(lambda own: penalised_deviance(case, choice, own), np.zeros(len(choice)), tol=1e-9).fun


def least_squares_refit(case, choice):
    """One step of iteratively reweighted least squares, which minimises the quadratic model."""
    residuals, curvatures = derivatives(case)
    working = case.log_odds + case.offset + residuals / curvatures
    scale = np.sqrt(curvatures)
    design = np.vstack(
        [case.fires[:, choice] * scale[:, np.newaxis], np.sqrt(case.ridge) * np.eye(len(choice))[1:]]
    )
    wanted = np.append(working * scale, np.zeros(len(choice) - 1))
    return np.sum((design @ np.linalg.lstsq(design, wanted, rcond=None)[0] - wanted) ** 2)


def moves(case):
    """What the search expects of each addition, removal and swap, and the choice that it leaves."""
    selection = case.draft.selection(0, case.problem.pool(case.pool))
    selection.coefficients(case.choice)
    best_move(selection._moves, 1e-12, *Room()[:2])
    savings = selection._moves.savings
    for dropped, added in itertools.product(case.choice, [0, *range(len(case.choice), len(case.pool))]):
        kept = [at for at in case.choice if at == 0 or at != dropped]
        yield savings[dropped, added], kept + [added] * (added > 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fit_is_the_least_penalised_deviance(seed):
    case = fitted(seed)
    ours = penalised_deviance(case, case.choice, case.draft.regression.coefficients[0])
    assert ours == pytest.approx(logistic_refit(case, case.choice), abs=0.05)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_move_saves_what_a_refit_of_the_quadratic_model_does(seed):
    case = fitted(seed)
    before = least_squares_refit(case, case.choice)
    for saving, choice in moves(case):
        assert saving == pytest.approx(before - least_squares_refit(case, choice), abs=1e-6)


def test_a_move_saves_about_what_a_logistic_refit_does():
    expected, saved = [], []
    for case in (fitted(seed, rows=600) for seed in SEEDS[:4]):
        before = logistic_refit(case, case.choice)
        for saving, choice in moves(case):
            expected.append(saving)
            saved.append(before - logistic_refit(case, choice))
    assert max(saved) > 5
    assert min(saved) < -2
    assert expected == pytest.approx(saved, rel=0.25, abs=0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_scan_finds_each_columns_test_with_the_best_score_statistic(seed):
    case = fitted(seed)
    problem, parents = case.problem, case.pool[: len(case.choice)]
    residuals, curvatures = derivatives(case)
    views = np.array([(parent, -1, 0.0, True, 0) for parent in case.choice], dtype=View.dtype)
    price = 1e6  # so that no set pays
    sums = histograms(problem.bins, problem.firing(parents), case.draft.sample(0))
    found = scanned(problem, 0, sums, views, price, case.ridge).best.reshape(len(views), -1)

    def statistic(parent, test):
        inside = case.fires[:, parent] > 0
        rows = inside & passing(problem.columns, [test])
        if rows.sum() in (0, inside.sum()):
            return -np.inf
        share = curvatures[rows].sum() / curvatures[inside].sum()
        excess = residuals[rows].sum() - share * residuals[inside].sum()
        return excess**2 / (curvatures[rows].sum() * (1 - share) + case.ridge)

    for parent, column in itertools.product(case.choice, range(problem.bins.width)):
        is_ordered = problem.bins.is_ordered[column]
        tests = [
            test
            for test in every_test(problem.columns, column)
            if test.kind != IN and len(test.cells) == 1 and (is_ordered or not test.or_missing)
            if not (is_ordered and test.kind == NOT_EQUAL and test.or_missing)
        ]
        best = max(statistic(parent, test) for test in tests)
        gain, kind, index, or_missing = found.item(parent, column)
        assert gain + price == pytest.approx(best, abs=1e-6)
        if best > -np.inf:
            test = Test(column, kind, (problem.bins.first_cells.item(index),), bool(or_missing))
            assert statistic(parent, test) == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_after_many_sweeps_a_choice_has_the_coefficients_of_a_fresh_solution(seed):
    case = fitted(seed)
    residuals, curvatures = derivatives(case)
    working = case.log_odds + case.offset + residuals / curvatures
    selection = case.draft.selection(0, case.problem.pool(case.pool))
    random = np.random.default_rng(seed)
    for size in random.integers(len(case.pool), size=30):
        choice = [0, *random.permutation(range(1, len(case.pool)))[:size].tolist()]
        weighted = case.fires[:, choice].T * curvatures
        ridges = np.diag([0, *[case.ridge] * size])
        expected = np.linalg.solve(weighted @ case.fires[:, choice] + ridges, weighted @ working)
        np.testing.assert_allclose(selection.coefficients(choice), expected, atol=1e-8)


@pytest.mark.parametrize("rows", [63, 64, 2100])
@pytest.mark.parametrize("seed", range(3))
def test_every_test_fires_on_the_rows_that_pass_it(seed, rows):
    problem = fitted(seed, rows).problem
    columns = range(len(problem.columns.attributes))
    rules = [(test,) for column in columns for test in every_test(problem.columns, column)[:60]]
    firing = problem.firing(rules)
    for place, rule in enumerate(rules):
        np.testing.assert_array_equal(firing.mask(place), passing(problem.columns, rule))


@pytest.mark.parametrize("seed", range(3))
def test_a_samples_sums_are_near_those_of_all_rows(seed):
    case = fitted(seed, rows=8000)
    whole, sample = (case.draft.sample(0, size) for size in (0, 3))
    assert len(sample.rows) < len(whole.rows) / 2
    exact, drawn = (own.values @ case.fires[own.rows] for own in (whole, sample))
    np.testing.assert_allclose(drawn[1:], exact[1:], rtol=0.25)
    assert np.abs(drawn[0] - exact[0]).max() < 4 * np.sqrt(3 * np.abs(whole.values[0]).sum())
