"""Evaluation and learning on rows that belong together, or follow each other."""

import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from helpers.generated import independent
from planted import patients
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    StratifiedGroupKFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.tree import DecisionTreeClassifier

from wekaseco import ScorecardClassifier, as_table, compare, learn, load_comparison, write_table
from wekaseco.learners.compact.ensemble.bagging import Bagging

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


@pytest.mark.parametrize("more", ["", "--ignore patient", "-split-percentage 60"])
@pytest.mark.parametrize("learner", ["scorecard", "ripper"])
def test_wekas_figure_stays_and_that_of_new_patients_stands_beside_it(cli, learner, more):
    done = cli(f"{learner} -t repeated-rows.csv --json {more}")
    result = json.loads(done.out)
    assert result["weighted_auc"] > 0.95
    assert result["new_groups"]["column"] == "patient"
    assert result["new_groups"]["weighted_auc"] < 0.75
    assert "--group patient" in done.err
    assert (
        f"{result['new_groups']['weighted_auc']:.3f}"
        in cli(f"{learner} -t repeated-rows.csv {more}").out[-250:]
    )


@pytest.mark.parametrize("name", ["a.arff", "a.parquet", "a.xlsx"])
def test_an_ignored_column_shows_groups_in_any_format(cli, name):
    write_table("repeated-rows.csv", name)
    assert (
        json.loads(cli(f"ripper -t {name} --ignore patient --json").out)["new_groups"]["column"] == "patient"
    )


def test_under_group_that_is_the_only_figure(cli):
    done = cli("scorecard -t repeated-rows.csv --group patient --json")
    result = json.loads(done.out)
    assert result["weighted_auc"] < 0.7
    assert ("new_groups" in result, result["conditions"] <= 1, "belong" in done.err) == (False, True, False)
    assert (
        "=== Cross-validation by group (patient) ===" in cli("seco -t repeated-rows.csv --group patient").out
    )


def test_copies_of_a_row_stay_in_one_fold(cli):
    frame = independent(300).assign(y=np.random.default_rng(1).choice(["yes", "no"], 300))
    pd.concat([frame] * 3).to_csv("a.csv", index=False)
    result = json.loads(cli("seco -H precision -t a.csv --json").out)
    assert result["new_groups"]["column"] is None
    assert result["accuracy"] > 90 > 60 > result["new_groups"]["accuracy"]


def drifting():
    """Each spell has a rate of its own, which says nothing of the next."""
    day = np.random.default_rng(0).permutation(900)
    rate = np.array([0.9, 0.1])[day // 45 % 2]
    frame = independent(900, applied=pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"))
    return frame.assign(y=np.random.default_rng(1).random(900) < rate)


def test_a_model_that_tests_a_date_is_also_tested_on_later_rows(cli):
    drifting().to_csv("a.csv", index=False)
    done = cli("ripper -t a.csv --json")
    result = json.loads(done.out)
    assert result["weighted_auc"] > 0.8 > 0.5 > result["later_rows"]["weighted_auc"]
    assert (result["later_rows"]["column"], result["later_rows"]["rows"]) == ("applied", 450)
    assert "--time applied" in done.err
    assert "later_rows" not in cli("ripper -t a.csv --json --time applied").out


def test_another_programs_classifier_shows_that_it_does():
    frame = drifting()
    tree = DecisionTreeClassifier(max_depth=1)
    assert [each.column for each in compare(frame, [tree], folds=2).trials[0].rechecks] == ["applied"]
    assert compare(frame.assign(y=frame["x"] > 0), [tree], folds=2).trials[0].rechecks == ()


def test_a_comparison_shows_and_keeps_them(cli):
    done = cli("compare repeated-rows.csv -W ripper -W seco -x 5 --save c.npz --report r.html")
    assert done.out.count("new groups (patient)") == 2
    assert str(load_comparison("c.npz")) + "\n" == done.out
    alone = json.loads(cli("ripper -t repeated-rows.csv -x 5 --json").out)
    assert json.loads(cli("compare --load c.npz --json").out)[0]["new_groups"] == alone["new_groups"]
    cli("compare repeated-rows.csv -W ripper -x 5 --group patient --save g.npz")
    grouped = load_comparison("g.npz")
    assert "5-fold cross-validation by group (patient)" in str(grouped)
    assert grouped.results[0].accuracy < 75


def test_tune_goes_by_groups(cli):
    line = "tune repeated-rows.csv -H relative-cost -x 3 --from 0.3 --to 0.4 --step 0.1 --csv t.csv"
    assert "--group patient" in cli(line).err
    flattered = pd.read_csv("t.csv").iloc[:, 1].min()
    cli(f"{line} --group patient")
    assert flattered > 90 > 80 > pd.read_csv("t.csv").iloc[:, 1].max()


@pytest.mark.parametrize("learner", ["scorecard", "compact"])
def test_groups_without_signal_give_chance_and_next_to_no_rules(learner):
    results = [compare(patients(seed), learner, group="patient", folds=5).results[0] for seed in range(12)]
    assert np.mean([result.weighted_auc for result in results]) == pytest.approx(0.5, abs=0.05)
    assert np.mean([result.conditions for result in results]) < 1


def test_with_signal_the_figure_is_that_of_scikit_learns_grouped_folds():
    gaps = []
    for seed in range(4):
        frame = patients(seed, count=200, visits=4, signal=2)
        ours = compare(frame, "scorecard", group="patient", folds=5).results[0].weighted_auc
        y, groups = frame.pop("ill"), frame.pop("patient")
        settings = {"cv": StratifiedGroupKFold(5), "params": {"groups": groups}, "method": "predict_proba"}
        shares = cross_val_predict(ScorecardClassifier(), frame, y, groups=groups, **settings)
        gaps.append(ours - roc_auc_score(y, shares[:, 1]))
        assert ours > 0.7
    assert abs(np.mean(gaps)) < 0.025


def test_twenty_copies_of_a_row_are_one_witness():
    frame = independent(300)
    copies = pd.concat([frame.assign(who=range(300))] * 20)
    once, often = learn(frame, "scorecard"), learn(copies, "scorecard", group="who")
    assert often.predict_proba(frame) == pytest.approx(once.predict_proba(frame))
    assert "as much evidence as 300 independent" in str(often)
    for figures in (often.to_frame(), often.to_frame(copies)):
        assert figures["rate_low"].tolist() == pytest.approx(once.to_frame()["rate_low"].tolist())


def test_groups_that_say_nothing_of_the_class_cost_no_evidence():
    frame = independent(2000)
    model = learn(frame, "scorecard", groups=np.arange(2000) % 50)
    assert max(model.rule_set.witness_weights, default=1) < 1.2


def test_routed_groups_reach_an_estimator():
    frame = patients()
    y, groups = frame.pop("ill"), frame.pop("patient")
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_validate(
            ScorecardClassifier(),
            frame,
            y,
            cv=GroupKFold(3),
            params={"groups": groups},
            return_estimator=True,
        )
    assert (
        max(each.model_.size[1] for each in found["estimator"])
        <= 2
        < ScorecardClassifier().fit(frame, y).model_.size[1]
    )


@pytest.mark.parametrize(
    "roles", [{"group": "patient"}, {"time": "day"}, {"group": "patient", "time": "day"}]
)
def test_compacts_bags_are_judged_on_new_groups_and_later_rows(roles, monkeypatch):
    frame = patients(count=100, visits=5, signal=2)
    frame.insert(0, "day", np.random.default_rng(0).integers(100, size=500))
    parted = Bagging._parted
    bags = []
    monkeypatch.setattr(Bagging, "_parted", lambda *given: bags.append(parted(*given)) or bags[-1])
    learn(as_table(frame, **roles), "compact")
    assert sum(is_out.any() for _, is_out in bags) > 0.85 * len(bags) > 10
    for kept, is_out in bags:
        inside, outside = frame[kept > 0], frame[is_out]
        assert "group" not in roles or set(inside["patient"]).isdisjoint(outside["patient"])
        assert "time" not in roles or (outside["day"] > inside["day"].max()).all()


def test_a_test_file_that_shares_groups_or_earlier_rows_is_named(cli):
    cli("convert repeated-rows.csv a.csv --held-out b.csv")
    assert (
        "272 of 272 rows have a value of 'patient' that is in the training"
        in cli("seco -t a.csv -T b.csv --group 1").err
    )
    cli("convert repeated-rows.csv a.csv --held-out b.csv --group patient")
    assert "training file too" not in cli("seco -t a.csv -T b.csv --group patient").err
    cli("convert leak-date.csv a.csv --held-out b.csv")
    assert "'applied' before the last of training" in cli("seco -t a.csv -T b.csv --time applied").err
    cli("convert leak-date.csv a.csv --held-out b.csv --time applied")
    assert "before the last" not in cli("seco -t a.csv -T b.csv --time applied").err


def test_stability_goes_by_the_models_groups(cli):
    cli("seco -t repeated-rows.csv --group patient -no-cv -d m.json")
    assert "only 40 groups" in cli("explain m.json repeated-rows.csv --stability -x 41").err


@pytest.mark.parametrize("learner", ["scorecard", "compact"])
def test_a_few_large_groups_still_teach_what_varies_within_them(learner):
    random = np.random.default_rng(0)
    site = np.arange(3000) % 10
    frame = independent(3000, beds=random.integers(50, 900, 10)[site], site=site)
    frame["y"] = frame["x"] + 1.5 * random.normal(size=10)[site] + random.normal(size=3000) > 0
    assert "beds" in learn(frame.drop(columns="site"), learner).rule_set.tested_attributes
    tested = learn(frame, learner, group="site").rule_set.tested_attributes
    assert ("x" in tested, "beds" in tested) == (True, False)


def test_later_rows_are_of_new_groups_too_where_there_are_any(cli):
    frame = patients(count=60, visits=10).sample(frac=1, random_state=0)
    frame.insert(0, "seen", pd.date_range("2020-01-01", periods=600))
    frame.loc[frame["seen"] < "2020-03-01", "ill"] = True
    frame.to_csv("a.csv", index=False)
    result = json.loads(cli("ripper -t a.csv --json").out)
    assert result["weighted_auc"] > 0.85 > 0.7 > result["later_rows"]["weighted_auc"]


def test_the_same_folds_by_time_are_not_counted_twice(cli):
    assert "leave out --runs" in cli("compare leak-date.csv -W seco --time applied --runs 2").err


def test_a_search_with_grouped_folds_gets_the_groups():
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 9]}, cv=GroupKFold(3))
    assert compare(patients(), [search], group="patient", folds=3).results[0].accuracy < 75


def test_holding_out_the_cells_of_a_cross_tabulation_is_named(cli):
    independent(5000).round().value_counts().reset_index().to_csv("a.csv", index=False)
    assert "each row counts a combination" in cli("seco -t a.csv --weight count").err
    assert "each row counts a combination" not in cli("seco -t a.csv --weight count -no-cv").err
