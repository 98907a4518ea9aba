import csv

import pytest
from helpers import EXAMPLES, public_set, run_cli, weka_result

from wekaseco import compare, read_arff


@pytest.mark.parametrize(
    "name", ["tuning/iris", "tuning/audiology", "validation/autos", "validation/heart-h"]
)
def test_jrip_gives_wekas_recorded_figures(name):
    for result in compare(public_set(name), ["jrip", "jrip -P"]).results:
        recorded = weka_result(name, result.learner)
        for field in ("rows", "correct", "rules", "conditions"):
            assert getattr(result, field) == int(recorded[field])
        for field in ("accuracy", "kappa", "rmse", "weighted_auc"):
            assert getattr(result, field) == pytest.approx(float(recorded[field]), abs=1e-6)


def test_the_command_writes_what_the_function_gives(tmp_path):
    learners = ["seco -H wra", "weka J48"]
    done = run_cli(
        "compare", EXAMPLES, "-W", learners[0], "-W", learners[1], "-x", 3, "--csv", tmp_path / "r.csv"
    )
    assert done.returncode == 0, done.stderr
    with open(tmp_path / "r.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = compare(
        [read_arff(path) for path in sorted(EXAMPLES.glob("*.arff"))], learners, folds=3
    ).results
    assert len(rows) == 6
    for row, result in zip(rows, expected, strict=True):
        assert (row["dataset"], row["learner"]) == (result.dataset, result.learner)
        assert float(row["accuracy"]) == result.accuracy
        assert f"{result.accuracy:.2f}" in done.stdout
    assert [row["rules"] for row in rows[:2]] == [str(result.rules) for result in expected[:2]]
