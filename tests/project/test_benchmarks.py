"""Every benchmark still runs. The data are tiny, so the times mean nothing and are not looked at."""

import os
import re
import subprocess
import sys

import pytest
from helpers import EXAMPLES, ROOT, require_javac

WINE = EXAMPLES / "wine.arff"
LIBRARIES = {"common", "peers", "planted", "rankers", "spreadsheets"}
# A script's arguments, and a line of its output.
RUNS = {
    "accuracy": ([WINE, "-W", "seco", "-W", "ripper", "-x", "2"], r"ripper +\d\d\.\d\d +0\.\d{3} "),
    "compact_parts": ([WINE, "1", "2"], r"no growing +\d\d\.\d\d +0\.\d{4} "),
    "conversions": ([WINE], r"J48 +1 +178 +0 +0 +0"),
    "csv_reading": (["40", WINE], r"wine( +\d+\.\d+){4}"),
    "first_run": ([ROOT, "seco"], r"seco +\d+\.\d +\d+\.\d "),
    "learned_heuristic": ([WINE], r"geometric mean +\d+\.\d\d"),
    "many_classes": (["4", "seco"], r"40 +\d+\.\d\d +\d+\.\d +\d+\.\d +\d+"),
    "memory": (["300", "seco"], r"seco +10 +None +10 +\d+\.\d +\d+\.\d"),
    "monitoring": (["1", WINE], r"seco +1,000 +1,000( +\d+\.\d%){4}"),
    "new_rows": (
        ["sketch", "speed", "--seeds", "1", "--rows", "300"],
        r"check of 300 rows +reading them +\d",
    ),
    "number_monitoring": (["1", EXAMPLES.parent / "flats.csv"], r"flats +1( +[01]){5}"),
    "plugin": ([WINE, "1"], r"wine\.arff( +\d+\.\d\d){3}"),
    "predicting": (["1000"], r"mean vote, frame +\d+ "),
    "regressors": ([EXAMPLES.parent / "flats.csv", "-x", "2"], r"tree, 16 leaves +0\.\d{4} "),
    "revision": ([ROOT, WINE], r"geometric mean( +\d+\.\d\d){5}"),
    "scale": (["300"], r"Two threads give the same rules\."),
    "scorecard": ([WINE, "-x", "2", "--plot", "p.svg"], r"tree, 16 leaves +\d\d\.\d\d +0\.\d{4} "),
    "scorecard_parts": ([WINE, "1", "2"], r"no lookups +\d\d\.\d\d +0\.\d{4} "),
    "scorecard_scale": (["600"], r"3 and 30 classes +\d"),
    "smoothing": ([WINE], r"wine +\d+\.\d\d "),
    "speed": ([WINE, "-W", "JRip", "-W", "ripper"], r"wine +(\d+\.\d \(\d+\)) +\1"),
    "validation": (["20", EXAMPLES / "loans.arff"], r"loans\.arff +\d+ +0 +0 "),
    "start_up": ([WINE, "100"], r"read 100 × 30( +\d+\.\d+){3}"),
}


def run_script(name, words, folder):
    settings = {"WEKASECO_SHARED": str(folder), "WEKA_HOME": str(folder), "WEKASECO_BENCHMARK_REPEATS": "1"}
    return subprocess.run(
        [sys.executable, ROOT / "benchmarks" / f"{name}.py", *words],
        cwd=folder,
        env=os.environ | settings | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def test_no_script_is_left_out():
    assert {path.stem for path in (ROOT / "benchmarks").glob("*.py")} == {*RUNS, *LIBRARIES, "weka_agreement"}


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.slow
def test_script(name, tmp_path):
    if name == "plugin":
        require_javac()
    words, line = RUNS[name]
    done = run_script(name, words, tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.search(line, done.stdout), done.stdout


def test_agreement_accepts_wekas_figures_and_no_others(tmp_path):
    (tmp_path / "data" / "tiny").mkdir(parents=True)
    (tmp_path / "data" / "tiny" / "wine.arff").write_bytes(WINE.read_bytes())
    # The first row is from Weka's own Evaluation; the second differs in one figure.
    (tmp_path / "weka-results.tsv").write_text(
        "group\tset\tlearner\tcorrect\tweighted_auc\tkappa\trmse\trules\tconditions\n"
        "tiny\twine\tjrip\t166\t0.959262\t0.897372\t0.208045\t4\t5\n"
        "tiny\twine\tjrip\t1\t0.959262\t0.897372\t0.208045\t4\t5\n"
    )
    done = run_script("weka_agreement", ["ripper"], tmp_path)
    assert done.returncode == 1, done.stderr
    assert done.stdout.splitlines() == [
        "wine ripper {'correct': (166.0, '1')}",
        "1 of 2 results equal Weka's",
    ]
