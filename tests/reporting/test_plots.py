"""Pictures, checked by the data that they draw."""

import numpy as np
import pytest
from helpers import EXAMPLES

import wekaseco
from wekaseco import Condition, Model, Table, WekasecoWarning
from wekaseco.cli.main import main
from wekaseco.data import Attribute, Header
from wekaseco.evaluation.measures import ACCURACY
from wekaseco.reporting.plots.comparisons import cliques, critical_difference_diagram, tuning_curve
from wekaseco.reporting.plots.coverage import coverage_path, isometrics
from wekaseco.reporting.plots.image_files import save_figure
from wekaseco.search.rule_counts import count_rules


def drawn(figure, gid):
    return [line.get_xydata() for line in figure.axes[0].lines if line.get_gid() == gid]


def plot(*words):
    with pytest.raises(SystemExit) as stop:
        main(["plot", *map(str, words)])
    return stop.value.code


@pytest.mark.parametrize(
    ("label", "path"), [(None, [[0, 0], [1, 2.5], [4, 2.5]]), ("no", [[0, 0], [2.5, 1], [2.5, 4]])]
)
def test_path_adds_up_the_weights_of_labelled_rows(label, path):
    header = Header((Attribute("x"), Attribute("class", "nominal", ("no", "yes"))), 1)
    table = Table.build(header, [[1, 1], [2, 0], [2, np.nan], [4, 0], [9, 1]], [2.5, 1, 7, 3, 1])
    model = Model(count_rules([(Condition("x", "<", 3.0),), (Condition("x", "<", 5.0),)], table))
    assert drawn(coverage_path(model, table, label), "path")[0].tolist() == path


def test_isometrics_of_accuracy_are_diagonals():
    lines = isometrics("accuracy").axes[0].collections[-1]
    assert len(lines.levels) > 5
    for level, path in zip(lines.levels, lines.get_paths(), strict=True):
        n, p = path.vertices.T
        assert p - n == pytest.approx(level, abs=1e-6)


def test_diagram_joins_learners_within_the_published_difference():
    ranks = [1, 2, 4, 4.1, 5, 6, 7, 7.1, 8.5, 9, 9.5, 12.6]
    figure = critical_difference_diagram(list("abcdefghijkl"), ranks, 30)
    assert drawn(figure, "difference")[0][:, 0] == pytest.approx([1, 4.042], abs=1e-3)
    bars = np.array([bar[:, 0] for bar in drawn(figure, "clique")])
    assert bars == pytest.approx(np.array([[1, 4], [2, 5], [4, 7], [4.1, 7.1], [6, 9], [7, 9.5]]), abs=0.08)


def test_tied_learners_are_joined_and_distant_ones_are_not():
    assert cliques([1.5, 3, 1.5], 1) == [(1.5, 1.5)]
    assert cliques([1, 2], 0.5) == []


def test_tuning_curve_is_sorted_and_keeps_zero_on_a_log_axis():
    axes = tuning_curve([(10, 80), (0, 70), (1, 90)], (1, 90), "m", ACCURACY, log_axis=True).axes[0]
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[0, 70], [1, 90], [10, 80]], [[1, 90]]]
    assert axes.get_xlim()[0] <= 0


def test_names_are_not_mathematics_and_missing_letters_warn_once(tmp_path):
    figure = critical_difference_diagram([r"$\nonsense$", "規則"], [1.2, 1.8], 5, r"$\frac$")
    with pytest.warns(WekasecoWarning, match="lacks some letters") as caught:
        save_figure(figure, tmp_path / "ranks.svg")
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("words", "name", "magic"),
    [
        (["isometrics", "--surface"], "a.PNG", b"\x89PNG"),
        (["isometrics", "-H", "wra"], "a.pdf", b"%PDF"),
        (["coverage", EXAMPLES / "wine.arff"], "a.svg", b"<?xml"),
    ],
)
def test_extension_chooses_the_format(tmp_path, words, name, magic):
    assert plot(*words, "--out", tmp_path / name) == 0
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_ranks_are_drawn_despite_a_failure_which_sets_the_status(tmp_path):
    learners = ["-W", "seco", "-W", "seco -H wra", "-x", 2, "--no-resume"]
    assert plot("ranks", EXAMPLES, tmp_path / "absent.arff", *learners, "-o", tmp_path / "a.svg") == 1
    assert "3 data sets" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rank"], "did you mean 'ranks'"),
        (["isometrics"], "needs a file to write"),
        (["ranks", "absent.arff", "-o", "a.jpg"], "must end in .png"),
        (["ranks", "absent.arff", "-W", "seco", "-o", "a.png"], "at least two learners"),
        (["isometrics", "--positives", 0, "-o", "a.png"], "above 0"),
        (["coverage", EXAMPLES / "wine.arff", "--label", "port", "-o", "a.png"], "no label 'port'"),
    ],
)
def test_bad_usage_gets_one_message(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    assert plot(*words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_label_may_be_given_as_the_value_that_it_was():
    table = wekaseco.as_table(np.arange(20).reshape(-1, 1) // 5, np.arange(20) // 10)
    figure = wekaseco.plot(wekaseco.compare(table, ["seco"], folds=2), "roc", label=1)
    assert "1 against the rest" in figure.axes[0].get_title()


def test_a_model_is_no_comparison(tmp_path):
    model = wekaseco.learn(EXAMPLES / "wine.arff")
    with pytest.raises(wekaseco.WekasecoError, match="what compare gives"):
        wekaseco.plot(model, "roc")
    with pytest.raises(wekaseco.WekasecoError, match="write_model_report"):
        wekaseco.write_report(model, tmp_path / "page.html")
