"""The scorecard learner, against planted points, noise and the properties that the manual promises."""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, public_set, random_table
from helpers.planted_scorecards import columns, drawn, planted
from sklearn.metrics import roc_auc_score

from wekaseco import ScorecardClassifier, as_table, learn, read_arff
from wekaseco.data import Table
from wekaseco.rules import body_size
from wekaseco.support import threads
from wekaseco.support.errors import OptionError, WekasecoError

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_a_planted_scorecard(seed):
    frame = planted(30_000, seed)
    model = learn(frame, "scorecard")
    effects = model.covers(frame)[:, :-1] * [rule.points for rule in model.rules[:-1]]
    effects = effects * np.log(2) / model.rule_set.doubling
    for names, truth in [
        ({"age"}, 1.5 * (frame.age < 30)),
        ({"flag"}, 1.0 * frame.flag),
        ({"town"}, -1.2 * frame.town.isin(["b", "e"])),
        ({"debt", "income"}, 2.5 * ((frame.debt >= 0.6) & (frame.income < 40000))),
    ]:
        own = [{c.attribute for c in rule.conditions} == names for rule in model.rules[:-1]]
        assert (abs(effects[:, own].sum(axis=1) - truth) < 0.2).mean() > 0.995, names
    assert {"age < 30", "flag = 1"} <= {rule.text for rule in model.rules}
    assert model.size[1] in (6, 7)


@pytest.mark.parametrize("name", ["tic-tac-toe", "lymphography", "credit", "audiology"])
@pytest.mark.parametrize("options", ["", "--max-conditions 1 --min-support 3 -S 3"])
def test_errors_of_rounding_settle_no_tie(name, options):
    """Another order of the rows changes the last digits of every sum, as another processor does."""
    table = read_arff(public_set(f"tuning/{name}"))
    orders = [np.random.default_rng(seed).permutation(len(table)) for seed in range(3)]
    assert len({str(learn(table.take(order), f"scorecard {options}")) for order in orders}) == 1


@pytest.mark.parametrize(("rows", "positives"), [(300, 30), (1000, 300), (5000, 100)])
def test_classes_that_one_cut_separates_get_that_cut_alone(rows, positives):
    y = np.arange(rows) < positives
    x = np.random.default_rng(0).random(rows) + y
    model = learn(as_table(x[:, np.newaxis], y), "scorecard")
    assert [rule.text for rule in model.rules[:-1]] == ["x0 < 1 (or missing)", "x0 >= 1"]


@pytest.mark.parametrize(("rows", "shares"), [(150, [0.5] * 2), (3000, [0.95, 0.05]), (600, [0.2] * 5)])
def test_noise_gives_next_to_no_rules(rows, shares):
    sizes = []
    for seed in range(8):
        y = np.random.default_rng(100 + seed).choice(len(shares), rows, p=shares).astype(str)
        sizes.append(learn(columns(rows, seed).assign(y=y), "scorecard").size[1])
    assert np.mean(sizes) < 1


def test_conditions_that_matter_only_together():
    X = columns(2000, 1)
    model = learn(drawn(X, np.where((X.debt < 0.5) ^ (X.age < 54), 3, -3), 1), "scorecard")
    fresh = columns(2000, 2)
    assert (
        model.predict(fresh) == np.where((fresh.debt < 0.5) ^ (fresh.age < 54), "bad", "good")
    ).mean() > 0.97


def test_it_finds_the_few_labels_that_matter_among_hundreds():
    X = columns(20_000, 1).assign(shop=np.random.default_rng(5).integers(0, 400, 20_000).astype(str))
    X["shop"] = "s" + X.shop
    risky = {f"s{number}" for number in range(0, 400, 50)}
    model = learn(drawn(X, -2.5 + 2.5 * X.shop.isin(risky), 1), "scorecard")
    named = {label for rule in model.rules for condition in rule.conditions for label in condition.labels}
    assert risky <= named
    assert model.size[1] <= len(risky) + 4


def test_a_smooth_effect_becomes_bands_that_stand_together():
    X = columns(20_000, 1)
    model = learn(drawn(X, (X.age - 80) / 15 + X.flag, 1), "scorecard")
    places = [at for at, rule in enumerate(model.rules) if {c.attribute for c in rule.conditions} == {"age"}]
    assert len(places) >= 4
    assert {c.attribute for rule in model.rules for c in rule.conditions} == {"age", "flag"}
    assert places == list(range(places[0], places[-1] + 1))
    assert model.covers(X)[:, places].sum(axis=1).max() == 1
    points = [model.rules[at].points for at in places]
    assert points == sorted(points)


def test_points_speak_for_the_rarer_class_or_the_target():
    frame = planted(3000)
    assert {rule.label for rule in learn(frame, "scorecard").rules} == {"bad"}
    assert {rule.label for rule in learn(frame, "scorecard --target good").rules} == {"good"}


def test_with_many_classes_each_has_rules_of_its_own():
    wine = read_arff(EXAMPLES / "wine.arff")
    model = learn(wine, "scorecard")
    assert {rule.label for rule in model.rules[:-1]} == set(model.classes)
    assert (model.predict_proba(wine).argmax(axis=1) == wine.class_codes).mean() > 0.97


def test_held_out_probabilities_rank_and_are_calibrated():
    model = learn(planted(8000), "scorecard")
    fresh = planted(40_000, seed=9)
    risk = model.predict_proba(fresh)[:, model.classes.index("bad")]
    assert risk.mean() == pytest.approx((fresh.y == "bad").mean(), rel=0.06)
    assert roc_auc_score(fresh.y == "bad", risk) > 0.8


def test_a_weight_counts_as_so_many_rows():
    frame = planted(1500)
    copies = 1 + 4 * ((frame.y == "bad") & (frame.noise0 >= 0))
    weighted = learn(as_table(frame, weights=copies), "scorecard --target bad")
    repeated = learn(frame.loc[frame.index.repeat(copies)], "scorecard --target bad")
    assert weighted.rules[-1].counts == repeated.rules[-1].counts
    assert np.abs(weighted.predict_proba(frame) - repeated.predict_proba(frame)).mean() < 0.03
    assert "noise0" in weighted.rule_set.tested_attributes


def test_a_class_weight_multiplies_the_odds_and_leaves_the_rules():
    frame = planted(3000)
    plain, weighted = learn(frame, "scorecard"), learn(frame, "scorecard --class-weight bad=4")
    assert plain.rules[:-1] == weighted.rules[:-1]
    assert weighted.rules[-1].points - plain.rules[-1].points == 2 * plain.rule_set.doubling


def test_threads_do_not_change_the_rules(monkeypatch):
    table = as_table(planted(5000))
    monkeypatch.setattr(threads, "_PART_CELLS", 1000)
    alone = learn(table, "scorecard")
    monkeypatch.setattr(threads, "_LEAST_CELLS", 1)
    monkeypatch.setenv("WEKASECO_THREADS", "3")
    assert learn(table, "scorecard") == alone


@pytest.mark.parametrize("seed", range(15))
def test_the_limits_hold(seed):
    table = random_table(seed, rows=300)
    size, rules, conditions, support = (
        np.random.default_rng(seed).integers([1, 1, 1, 0], [14, 8, 4, 25]).tolist()
    )
    limits = {"max_size": size, "max_rules": rules, "max_conditions": conditions, "min_support": support}
    kept = {name: limit for at, (name, limit) in enumerate(limits.items()) if (seed % 15 + 1) >> at & 1}
    model = learn(table, "scorecard", **kept)
    assert model.size[0] <= kept.get("max_rules", np.inf)
    assert model.size[1] <= kept.get("max_size", np.inf)
    for rule in (rule for rule in model.rules[:-1] if rule.points):
        own = rule.counts[model.classes.index(rule.label)]
        assert (own if rule.points > 0 else sum(rule.counts) - own) >= kept.get("min_support", 0)
    for at in model.rule_set.adjustments:
        assert body_size(model.rules[at].conditions, table.header) <= kept.get("max_conditions", np.inf)


@pytest.mark.parametrize("seed", range(25))
def test_any_small_table_gives_probabilities(seed):
    table = random_table(seed)
    shares = learn(table, "scorecard").predict_proba(table)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert (shares[:, table.class_weights() == 0] == 0).all()


@pytest.mark.parametrize("factor", [1e-9, 1e-3, 1e4, 1e12])
def test_weights_of_any_size(factor):
    table = as_table(planted(600))
    model = learn(Table.build(table.header, table.values, table.weights * factor), "scorecard")
    assert model.predict_proba(table).mean(axis=0) == pytest.approx(table.class_weights() / 600, abs=0.05)


def wavy(seed):
    """The truth rises and falls with both columns, so that the constraints have work to do."""
    X = columns(2500, seed)
    log_odds = np.sin(X.age / 6) + X.age / 40 - 2 * X.debt + 2 * np.cos(9 * X.debt) * X.flag - 2
    frame = drawn(X, log_odds + 1.5 * (X.town < "c") * (X.age < 40), seed)
    frame.loc[np.random.default_rng(seed).random(2500) < 0.1 * (seed % 2), "age"] = np.nan
    return frame


def changes_along(model, name, values, seed):
    rows = columns(200, seed + 50)
    risks = [
        model.predict_proba(rows.assign(**{name: value}))[:, model.classes.index("bad")] for value in values
    ]
    return np.diff(risks, axis=0)


@pytest.mark.parametrize("seed", range(8))
def test_constraints_hold_on_random_rows(seed):
    options = ["", "--max-size 9", "--max-conditions 1", "--min-support 30"][seed // 2]
    model = learn(wavy(seed), f"scorecard --increasing age,flag --decreasing debt {options}")
    by_age = changes_along(model, "age", range(10, 100), seed)
    assert by_age.min() == 0 < by_age.max()
    assert changes_along(model, "debt", np.linspace(-0.1, 1.1, 121), seed).max() == 0
    assert changes_along(model, "flag", [-1, 0, 0.5, 1, 2], seed).min() == 0


def test_without_constraints_those_rows_rise_and_fall():
    assert changes_along(learn(wavy(0), "scorecard"), "age", range(10, 100), 0).min() < 0


def test_a_constraint_against_the_rows_gets_a_warning():
    with pytest.warns(UserWarning, match="'bad' runs against the constraint on 'age'") as caught:
        learn(planted(3000), "scorecard --increasing age,flag")
    assert len(caught) == 1


def test_a_constraint_on_one_of_many_classes():
    frame = wavy(0)
    frame.loc[(frame.y == "good") & (frame.age > 60), "y"] = "retired"
    with pytest.raises(OptionError, match="add --target"):
        learn(frame, "scorecard --increasing age")
    model = learn(frame, "scorecard --increasing age --target bad")
    assert changes_along(model, "age", range(10, 100), 0).min() == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--increasing town", "has labels, which have no order"),
        ("--increasing age --decreasing age", "under both"),
        ("--increasing y", "names the class"),
        ("--decreasing agee", "agee"),
        ("--max-size 0", "--max-size"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(WekasecoError, match=message):
        learn(planted(100), f"scorecard {options}")


def test_the_estimator_takes_names_or_positions():
    X = wavy(0)
    y = X.pop("y")
    by_name = ScorecardClassifier(increasing=["age"], max_size=12).fit(X, y)
    assert by_name.model_.rules == ScorecardClassifier(increasing=[0], max_size=12).fit(X, y).model_.rules
    assert pd.Series(by_name.feature_importances_, X.columns).idxmax() in ("age", "debt", "flag")


@pytest.mark.parametrize("name", ["field/wilt", "field/online-shoppers", "field/bank-churners"])
def test_on_real_tables_points_are_small_and_no_two_rules_nearly_cancel(name):
    table = read_arff(public_set(name))
    model = learn(table, "scorecard")
    plain = [at for at, line in enumerate(model.rule_set.lines) if line.points and not line.shape]
    points = np.array([model.rules[at].points for at in plain])
    correlations = np.corrcoef(model.covers(table)[:, plain].T)
    assert np.abs(points).max() < 100
    for a, b in itertools.combinations(range(len(points)), 2):
        assert correlations[a, b] * np.sign(points[a] * points[b]) > -0.85, (a, b)
