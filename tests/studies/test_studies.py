import csv

import pytest
from helpers import EXAMPLES, run_cli

from wekaseco import compare
from wekaseco.studies.tuning import Grid, search

WINE, LOANS = EXAMPLES / "wine.arff", EXAMPLES / "loans.arff"


def searched(function, least=0, most=1):
    return search(lambda values: [function(value) for value in values], Grid.of(0.1, 1, 0.1), least, most)


def test_the_search_closes_in_and_tries_no_value_twice():
    points = searched(lambda value: 85 - 10 * abs(value - 0.4176))
    assert max(points, key=lambda point: point.score).value == 0.4176
    assert len({point.value for point in points}) == len(points)
    assert points[-1].round == 5


def test_the_search_refines_the_third_best_value_too():
    def two_peaks(value):
        return max(80 - 10 * abs(value - 0.25), 90 - 270 * abs(value - 0.84))

    assert max(searched(two_peaks), key=lambda point: point.score).value == 0.84


def test_the_search_stays_within_the_parameters_range():
    assert max(point.value for point in searched(lambda value: value)) == 1


def test_tune_reports_the_accuracy_that_compare_gives(tmp_path):
    (tmp_path / "h.py").write_text("def f(p, n, P, N, c):\n    return c * p - (1 - c) * n\n")
    tried = {}
    for heuristic in ("cost", "h.py:f"):
        words = ["-H", heuristic, "--from", 0.2, "--to", 0.6, "--step", 0.2, "-x", 2, "--csv", "t.csv"]
        done = run_cli("tune", WINE, *words, "--plot", "t.svg", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        with open(tmp_path / "t.csv") as file:
            tried[heuristic] = {row["value"]: float(row["macro_accuracy"]) for row in csv.DictReader(file)}
    assert tried["cost"] == tried["h.py:f"]
    best = done.stdout.partition("-H h.py:f:")[2].partition(". ")[0]
    assert compare(WINE, [f"seco -H cost:{best}"], folds=2).results[0].accuracy == max(tried["cost"].values())
    assert "<svg" in (tmp_path / "t.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tune", WINE, "-H", "wra"], "no parameter"),
        (["tune", WINE, "-H", "cost", "--step", "0"], "the grid must rise"),
        (["tune", WINE, "-H", "cost", "--to", "2"], "from 0 to 1"),
        (["study", "heuristic", WINE], "did you mean 'heuristics'"),
        (["study", "heuristics", WINE], "TUNING VALIDATION"),
    ],
)
def test_bad_requests(words, message):
    done = run_cli(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_heuristics_study_sets_our_figures_beside_the_published(tmp_path):
    done = run_cli("study", "heuristics", WINE, LOANS, "-x", 2, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    for path, published in ((WINE, "82.87"), (LOANS, "75.82")):
        assert (
            f"{compare(path, ['seco -H wra'], folds=2).results[0].accuracy:.2f} ({published})" in done.stdout
        )
    assert "(0.853)" in (tmp_path / "tables.md").read_text()
