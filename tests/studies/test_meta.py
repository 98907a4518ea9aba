import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, FILES, random_table, run_cli, slow_learner

from wekaseco import WekasecoError, learn, load_model, read_arff
from wekaseco.data import Attribute, Header, Table
from wekaseco.data.folds import stratified_folds
from wekaseco.evaluation.jobs import Workers
from wekaseco.heuristics.choice import as_heuristic
from wekaseco.heuristics.families import Heuristic
from wekaseco.heuristics.learned import LearnedFormula, Network, rule_features, with_logarithms
from wekaseco.heuristics.learned_file import learned_from_json, learned_to_json
from wekaseco.learners.seco.learner import SeCo
from wekaseco.search.columns import Columns
from wekaseco.studies import meta_data, metalearning
from wekaseco.studies.meta_regression import Recipe
from wekaseco.support.errors import DataError

WINE, KEPT = EXAMPLES / "wine.arff", FILES / "models" / "heuristic-v1.json"
NAN = np.nan


def table_of(*rows):
    labels = {"a": "uvw", "b": "xy", "c": "+-"}
    header = Header(tuple(Attribute(name, "nominal", tuple(some)) for name, some in labels.items()), 2)
    return Table.build(
        header, [[some.index(cell) for some, cell in zip(labels.values(), row, strict=True)] for row in rows]
    )


def test_records_counted_by_eye():
    # For +, precision learns "a = u and b = x", then "a = v and b = y".
    train = table_of(*["ux+"] * 3, "uy-", *["vy+"] * 2, *["vx-"] * 2, *["wx-"] * 2, *["wy-"] * 2)
    test = table_of("ux+", "ux-", "ux-", "uy+", "vx+", "vx-", "vx-", "vx-", "wy+")
    found = meta_data.records(SeCo(heuristic="precision"), train, test)[:3]
    expected = [
        # P, N, prior, p, n, tpr, fpr, precision, length, test p, test n, delayed, immediate
        [5, 7, 5 / 12, 3, 1, 3 / 5, 1 / 7, 3 / 4, 1, 2, 2, 1 / 3, 1 / 2],
        [5, 7, 5 / 12, 3, 0, 3 / 5, 0, 1, 2, 1, 2, 1 / 3, 1 / 3],
        # The second rule covers no test row, so it has no record, and its prefix no delayed target.
        [2, 7, 2 / 9, 2, 2, 1, 2 / 7, 1 / 2, 1, 1, 3, NAN, 1 / 4],
    ]
    np.testing.assert_allclose(found, expected)
    assert meta_data.records(SeCo(heuristic="precision"), train, test)[3, 0] == 7  # then the other class


def test_the_search_sees_training_halves_only(monkeypatch):
    table, seen, coder = read_arff(WINE), [], Columns.of
    monkeypatch.setattr(Columns, "of", lambda half: (seen.append(half.values), coder(half))[1])
    meta_data.generate([table], Workers(), ["wra"], runs=2)
    halves = [table.values[split.train] for seed in (1, 2) for split in stratified_folds(table, 2, seed)]
    assert np.array_equal(seen, halves)


def test_the_study_fits_before_it_opens_a_validation_file(tmp_path, monkeypatch):
    for folder, name in (("tuning", "wine"), ("validation", "wine"), ("validation", "loans")):
        (tmp_path / folder).mkdir(exist_ok=True)
        shutil.copy(EXAMPLES / f"{name}.arff", tmp_path / folder)
    events, real_open, real_fit = [], open, Recipe.fit
    monkeypatch.setattr(
        "builtins.open", lambda path, *a, **k: (events.append(str(path)), real_open(path, *a, **k))[1]
    )
    monkeypatch.setattr(Recipe, "fit", lambda *a: (real_fit(*a), events.append("fitted"))[0])
    findings = metalearning.study_metalearning(
        str(tmp_path / "tuning"), str(tmp_path / "validation"), folds=2
    )
    opened = [at for at, event in enumerate(events) if event.startswith(str(tmp_path / "validation"))]
    assert min(opened) > max(at for at, event in enumerate(events) if event == "fitted")
    results = findings.tables[1]
    on_loans = next(
        r for r in findings.comparisons["validation"].results if (r.dataset, r.learner) == ("loans", "linear")
    )
    assert results.rows[0][-1] == f"{on_loans.accuracy:.2f}"
    assert results.note.startswith("Copies of tuning sets: wine.\n")
    assert "NOT comparable" in results.note


def synthetic(function):
    random = np.random.default_rng(0)
    P, N = random.integers(20, 200, (2, 4000))
    features = rule_features(random.integers(1, P), random.integers(0, N), P, N, random.integers(1, 5, 4000))
    y = function(dict(zip(meta_data.FEATURES, features.T, strict=True))) + random.normal(0, 0.01, 4000)
    return Table.build(meta_data.HEADER, np.column_stack([features, y, y, y, y]))


def test_linear_regression_finds_the_weights_and_drops_useless_features():
    meta = synthetic(lambda f: 0.1 * np.log1p(f["p"]) - 0.3 * f["fpr"] + 0.2)
    formula, (error,) = Recipe(features="log").fit(meta)
    weights = np.array(formula.networks[0].linear)
    assert weights[[3, 6]] == pytest.approx([0.1, -0.3], abs=0.005)
    assert (weights[:8] == 0).any()
    X = np.c_[with_logarithms(meta.values[:, :9]), np.ones(len(meta))][:, weights != 0]
    assert weights[weights != 0] == pytest.approx(np.linalg.lstsq(X, meta.values[:, -1], rcond=None)[0])
    assert error == pytest.approx(0.01 * np.sqrt(2 / np.pi), rel=0.05)


def test_a_perceptron_fits_a_curve_that_a_line_cannot():
    meta = synthetic(lambda f: 1.0 * (f["precision"] > 0.5))
    assert Recipe(nodes=5).fit(meta)[1][0] < 0.7 * Recipe().fit(meta)[1][0]


def random_formula(seed, target):
    random = np.random.default_rng(seed)

    def network():
        weights = random.normal(size=(seed % 3 + 1, 11)) * [0.1, 0.1, 1, 0.5, 0.5, 1, 1, 1, 0, 1, 1]
        return Network(tuple(weights[0, :10]), tuple(map(tuple, weights[1:])), seed % 2 == 1)

    return LearnedFormula(target, (network(), network()) if target == "coverage" else (network(),))


@pytest.mark.parametrize("target", ["delayed", "coverage"])
def test_a_learned_heuristic_gives_the_slow_learners_rules(target):
    for seed in range(24):
        formula, table = random_formula(seed, target), random_table(seed)
        assert learned_from_json(learned_to_json(formula), "text") == formula
        if target == "coverage":
            formula = replace(formula, wrapped=as_heuristic("cost"))
        assert SeCo(heuristic=Heuristic("learned", formula)).find_rules(table) == slow_learner.learn(
            table, formula
        ), seed


def test_a_heuristic_sees_the_rules_length():
    def longest(per_condition):
        network = Network((0, 0, 0, 0, 0, 0.1, 0, 1, per_condition, 0))
        return max(
            map(
                len,
                learn(
                    EXAMPLES / "loans.arff", heuristic=Heuristic("", LearnedFormula("delayed", (network,)))
                ).rule_set.bodies,
            )
        )

    assert longest(-0.3) < longest(0)


def test_published_models_by_name():
    expected = (
        0.0709 * np.log(11) - 0.0255 * np.log(31) + 0.0521 / 4 + 0.1139 * np.log(7) - 0.0588 * np.log(3)
    )
    assert as_heuristic("meta-log")(6, 2, 10, 30) == pytest.approx(
        expected + 0.1379 * 0.6 - 0.3673 / 15 - 0.1032 * 0.75 + 0.427
    )
    assert as_heuristic("meta-linear")(6, 2, 10, 30) == pytest.approx(0.60415)
    assert as_heuristic("meta-delayed")(6, 2, 10, 30) == pytest.approx(0.661605)


def test_a_file_of_version_1_opens_and_negative_predictions_count_as_zero():
    heuristic = as_heuristic(f"{KEPT}:accuracy")
    assert heuristic(6, 2, 10, 30) == pytest.approx(0.5 * 6 + 2 / (1 + np.exp(-0.75)) - (np.log(3) - 1))
    assert heuristic(6, 0, 10, 30) == pytest.approx(0.5 * 6 + 2 / (1 + np.exp(-1)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade wekaseco"),
        ({"format": "other"}, "not a learned heuristic"),
        ({"target": "immediate"}, "number of networks"),
        ({"networks": [{"logarithmic": False, "nodes": [], "linear": {"q": 1}}] * 2}, "'q' is no feature"),
        (
            {"networks": [{"logarithmic": False, "nodes": [], "linear": {"p": NAN}}] * 2},
            "not a finite number",
        ),
        ({"networks": [{}]}, "it lacks"),
    ],
)
def test_damaged_files(change, message):
    with pytest.raises(WekasecoError, match=message):
        learned_from_json(json.dumps(json.loads(KEPT.read_text()) | change), "h.json")


def test_from_tables_to_a_model_that_outlives_its_heuristic(tmp_path):
    def run(*words):
        done = run_cli(*words, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for name, jobs in (("meta.arff", 1), ("meta.csv", 2)):
        run("meta", "generate", WINE, "-o", name, "--jobs", jobs)
        assert "Mean absolute error" in run("meta", "fit", name, "-o", f"{name}.json")
    assert (tmp_path / "meta.arff.json").read_text() == (tmp_path / "meta.csv.json").read_text()
    run(
        "compare",
        WINE,
        "-x",
        2,
        *(word for name in ("seco", "ripper", "cn2") for word in ("-W", f"{name} -H meta.csv.json")),
    )
    run("plot", "isometrics", "-H", "meta.csv.json", "-o", "h.png")
    printed = json.loads(run("seco", "-t", WINE, "-H", "meta.csv.json", "-d", "model.json", "--json"))[
        "model"
    ]
    (tmp_path / "meta.csv.json").unlink()
    assert str(load_model(tmp_path / "model.json")) == printed


def test_a_weight_given_twice_is_refused():
    text = KEPT.read_text().replace('"linear": {', '"linear": {"p": 1, "p": 2, ', 1)
    with pytest.raises(DataError, match="'p' is given twice"):
        learned_from_json(text, "h.json")
