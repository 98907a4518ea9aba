"""Special codes, ordered labels and constraints: in every learner, and once saved, printed or refitted."""

import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import EXAMPLES, public_set
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score

from wekaseco import (
    ScorecardClassifier,
    SeCoClassifier,
    WekasecoError,
    WekasecoWarning,
    WekaStratifiedKFold,
    as_table,
    compare,
    learn,
    parse_rules,
    read_table,
)

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

GRADES = list("DBACE")
DECLARED = {"special": {"burden": [-9, -8, -7]}, "order": {"grade": GRADES}, "missing": {"age": 999}}


def applicants(seed, rows=800):
    """The codes' risks are in no order, and blanks have their own."""
    random = np.random.default_rng(seed)
    kind = random.choice(5, rows, p=[0.6, 0.1, 0.1, 0.1, 0.1])
    burden = np.choose(kind, [random.integers(0, 100, rows), -9, -8, -7, np.nan])
    rank = random.integers(0, 5, rows)
    age = np.where(random.random(rows) < 0.1, 999, random.integers(20, 70, rows))
    odds = (
        np.choose(kind, [burden / 25 - 2, *random.permutation([-3, -1, 1, 3])])
        + 0.7 * (rank - 2)
        + (age < 35)
    )
    odds += 2 * (kind == 2) * (rank < 2) - 1
    outcome = np.where(random.random(rows) < 1 / (1 + np.exp(-odds)), "bad", "good")
    return pd.DataFrame({"burden": burden, "grade": np.array(GRADES)[rank], "age": age, "outcome": outcome})


@pytest.mark.parametrize(
    "learner",
    [
        "scorecard",
        "scorecard --max-conditions 1",
        "compact",
        "compact -U",
        "seco",
        "cn2",
        "ripper --points",
        "jrip",
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_counts_size_text_and_file_agree(learner, seed):
    frame = applicants(seed)
    model = learn(frame, learner, **DECLARED)
    assert any(re.search(r"burden = -[789]", rule.text) for rule in model.rules)
    assert model.to_frame()["rows"].tolist() == model.to_frame(frame)["rows"].tolist()
    for rule in model.rules:
        for test in rule.conditions:
            assert test.attribute != "grade" or "".join(test.labels) in "".join(GRADES)
    for copy in (pickle.loads(pickle.dumps(model)), parse_rules(str(model), frame)):
        np.testing.assert_allclose(copy.predict_proba(frame), model.predict_proba(frame))


@pytest.mark.parametrize("seed", range(4))
def test_a_card_keeps_its_constraints_and_limits(seed):
    card = learn(
        applicants(seed), "scorecard", increasing=["burden", "grade"], target="bad", max_size=9, **DECLARED
    )
    grid = pd.DataFrame(
        [(b, g, 30) for b in range(-1, 101) for g in GRADES], columns=["burden", "grade", "age"]
    )
    totals = card.points(grid).reshape(-1, 5)
    assert np.diff(totals, axis=0).min() >= 0 <= np.diff(totals, axis=1).min()
    assert 3 < card.size[1] <= 9


def test_a_printed_model_is_evaluated_under_its_own_codes(cli, tmp_path):
    applicants(0).to_csv("t.csv", index=False)
    options = "--special burden=-9,-8,-7 --order grade=D,B,A,C,E --missing age=999"
    (tmp_path / "my.rules").write_text(str(learn("t.csv", "scorecard", **DECLARED)))
    for scope in ("-x 3", "-T t.csv"):
        figures = [cli(f"rules my.rules -t t.csv {scope} -o -v {more}").out for more in ("", options)]
        first, second = (text[text.index("Correctly") :] for text in figures)
        assert first == second


def test_polars_and_parquet_bring_their_order(tmp_path):
    frame = applicants(0)
    enums = pl.from_pandas(frame).with_columns(pl.col("grade").cast(pl.Enum(GRADES)))
    enums.write_parquet(tmp_path / "polars.parquet")
    frame.assign(grade=pd.Categorical(frame["grade"], GRADES, ordered=True)).to_parquet(
        tmp_path / "pandas.parquet"
    )
    expected = str(learn(frame, "compact", order={"grade": GRADES}))
    assert re.search("grade [<>]= [A-E]", expected)
    for data in (enums, enums.to_arrow(), tmp_path / "polars.parquet", tmp_path / "pandas.parquet"):
        assert str(learn(data, "compact")) == expected


def test_other_programs_learners_get_the_codes_apart():
    frame = applicants(1).dropna()
    learners = {"weka": "weka Logistic", "scikit": LogisticRegression(max_iter=999)}
    learners["ours"] = GridSearchCV(
        ScorecardClassifier(increasing=["burden"], target="bad"), {"max_size": [9]}, cv=2
    )
    plain, declared = (
        compare(as_table(frame, **options), learners, folds=2).to_frame()["weighted_auc"].to_numpy()
        for options in ({"order": {"grade": GRADES}, "missing": None}, DECLARED | {"missing": None})
    )
    assert (declared > plain + 0.02).all()
    with pytest.raises(WekasecoError, match="would compare special codes as numbers"):
        learn(frame, "weka J48 --as-rules", **DECLARED)


EDITED = """# The points may only rise with: burden
odds double every 20 points
start with 0 for outcome = bad
if burden >= 10 and burden < 40 then +1
if burden >= 40 and burden < 70 then +1
if burden >= 70 then +1
if burden < 50 and age < 35 then +0
"""


def test_refitting_keeps_the_scale_and_the_constraints():
    frame = applicants(0, 3000).query("burden >= 0")
    frame.loc[frame["burden"].between(40, 69) & (frame.index % 3 > 0), "outcome"] = "good"
    free = parse_rules(EDITED.partition("\n")[2], frame, points=True)
    assert free.rules[1].points > free.rules[2].points
    assert free.rules[4].points > 0
    for card in (parse_rules(EDITED, frame, points=True), parse_rules(EDITED, frame).with_points(frame)):
        *bands, joint, _ = (rule.points for rule in pickle.loads(pickle.dumps(card)).rules)
        assert bands == sorted(bands)
        assert len(set(card.points(frame[frame["burden"].between(10, 69) & (frame["age"] >= 35)]))) == 1
        assert joint == 0
        assert "odds double every 20 points" in str(card)
        assert "only rise with: burden" in str(card)


def test_a_policy_rule_is_named_as_exempt(cli, tmp_path):
    (tmp_path / "policy.txt").write_text("if pain = severe then outcome = admitted")
    options = "scorecard -no-cv --order pain=none,mild,moderate,severe --decreasing pain"
    clinic = EXAMPLES.parent / "clinic.csv"
    assert "exempt" not in cli(f"{options} -t", clinic).out
    assert "Policy rules are exempt" in cli(f"{options} --policy policy.txt -t", clinic).out


def test_files_are_read_under_the_codes_of_printed_rules(cli, tmp_path):
    cells = ["ND", "-1", "999", *range(20, 57)] * 3
    pd.DataFrame({"x": cells, "y": list("aab") * 40}).to_csv(tmp_path / "t.csv", index=False)
    model = parse_rules("if x >= 40", tmp_path / "t.csv", missing=["ND", -1, -2], special=999)
    (tmp_path / "rules.txt").write_text(str(model))
    assert str(parse_rules(str(model), tmp_path / "t.csv")) == str(model)
    result = cli("rules rules.txt -t t.csv -T t.csv")
    assert result.status == 0
    assert not re.search("range|--special|matches no cell", result.err)


def test_edited_points_that_break_a_constraint_lose_its_claim():
    with pytest.warns(WekasecoWarning, match="break the constraint on 'burden'"):
        card = parse_rules(
            EDITED.replace("70 then +1\nif burden <", "70 then -5\nif burden <"), applicants(0)
        )
    assert "only rise" not in str(card)


def test_a_tighter_support_gives_no_much_better_card():
    table = read_table(public_set("field/mammography"))

    def gain(support):
        shares = learn(table, "scorecard", min_support=support).predict_proba(table)
        priors = table.class_weights() / len(table)
        return np.log(shares[np.arange(len(table)), table.class_codes] / priors[table.class_codes]).mean()

    free, *tight = map(gain, (None, 0.02, 0.1, 0.2))
    assert min(tight) > 0.8 * free  # every band needs the support, so few remain


@pytest.mark.parametrize(
    "decision",
    [
        {"costs": {2: 5, (0, 1): 2}},
        {"costs": "2=5"},
        {"costs": 1 - np.eye(3)},
        {"cutoff": {2: 0.2}},
        {"top": "2=10"},
    ],
)
def test_a_fold_may_lack_the_class_of_a_decision(decision):
    X, y = np.arange(21.0)[:, np.newaxis], np.array([0, 1] * 10 + [2])
    scores = cross_val_score(SeCoClassifier(**decision), X, y, cv=WekaStratifiedKFold(3), error_score="raise")
    assert len(scores) == 3


def test_wekas_folds_take_a_y_of_one_column():
    X = pd.read_csv(EXAMPLES.parent / "loans.csv")
    y = X[["outcome"]]
    expected = [test.tolist() for _, test in WekaStratifiedKFold().split(X, y["outcome"])]
    for column in (y, y.to_numpy(), y.to_numpy().tolist(), pl.from_pandas(y)):
        assert [test.tolist() for _, test in WekaStratifiedKFold().split(X, column)] == expected
