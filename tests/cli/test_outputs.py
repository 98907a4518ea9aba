"""No command destroys one of its inputs, or writes text under a name that promises something else."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import EXAMPLES

from wekaseco import WekasecoError, learn, write_csv


@pytest.fixture(autouse=True)
def inputs(cli, tmp_path):
    shutil.copy(EXAMPLES / "wine.arff", tmp_path)
    learn("sentinel.csv").save("m.json")
    (os.symlink if os.name == "posix" else os.link)("m.json", "link.json")
    (tmp_path / "my.rules").write_text("if temp < 5")
    (tmp_path / "h.py").write_text("def h(p, n, P, N):\n    return p - n\n")
    (tmp_path / "m.cost").write_text("[0 1; 5 0]")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def check_refused(cli, line, message):
    before = contents()
    done = cli(line)
    assert done.status != 0
    assert message in done.err
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "export m.json --to sql -o m.json",
        "export m.json --to python -o ./link.json",
        "predict m.json sentinel.csv -o sentinel.csv",
        "predict m.json sentinel.csv -o m.json",
        "convert sentinel.csv sentinel.csv",
        "seco -t sentinel.csv -m m.cost -d m.cost",
        "seco -t sentinel.csv -threshold-file sentinel.csv",
        "seco -t sentinel.csv -H h.py:h -d h.py",
        "rules my.rules -t sentinel.csv -d my.rules",
        "compare sentinel.csv -W seco --csv sentinel.csv",
    ],
)
def test_an_input_is_never_overwritten(cli, line):
    check_refused(cli, line, "would overwrite")


@pytest.mark.parametrize(
    "line",
    [
        "predict m.json sentinel.csv -o scores.xls",
        "predict m.json sentinel.csv -o scores.feather",
        "predict m.json sentinel.csv -o scores.arff",
        "export m.json --to sql -o rules.db",
        "seco -t sentinel.csv -d model.zip",
        "seco -t sentinel.csv -d model.XLSX",
        "convert sentinel.csv table.ods",
        "compare sentinel.csv -W seco --csv results.xlsx",
    ],
)
def test_text_is_not_written_under_the_name_of_a_binary_format(cli, line):
    check_refused(cli, line, "but this would be text")


def test_python_refuses_such_a_name_too():
    with pytest.raises(WekasecoError, match="promises a spreadsheet"):
        write_csv("sentinel.csv", "table.xlsx")


def test_scores_under_a_name_in_tsv_have_tabs(cli):
    assert cli("predict m.json sentinel-new.csv -o scores.tsv").status == 0
    assert Path("scores.tsv").read_text().startswith("row\tpredicted\t")
