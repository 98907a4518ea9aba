"""Java's conditions against Python's, also those that missing values pass."""

import json
import os
import random
import sys

import pytest
from helpers import random_table
from helpers.plugin_driver import drive
from helpers.small_models import random_bodies

from wekaseco import learn, read_arff, write_arff
from wekaseco.rules.syntax import format_body

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="the worker is started by a shell script"),
    pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning"),
]

# The worker learns a file's written rules, whichever classifier asks.
WORKER = """\
#!{python}
from wekaseco.plugin import replies
from wekaseco.plugin import worker

make_learner = replies.make_learner
replies.make_learner = lambda words: make_learner(["rules", {rules!r}, "-U", "--vote", "mean"])
replies.RuleLearner = object
worker.main()
"""


def test_weka_scores_and_saves_tests_for_missing_values(weka_home, tmp_path):
    path = tmp_path / "table.arff"
    write_arff(random_table(10, rows=150, missing=True), path)
    table = read_arff(path, class_attribute="class")
    text = "".join(
        f"if {format_body(body, table.header)}\n" for body in random_bodies(table, random.Random(0), 30)
    )
    assert all(words in text for words in ("is missing", "is not missing", "} (or missing)", "<", "!="))
    (tmp_path / "my.rules").write_text(text)
    python = tmp_path / "python"
    python.write_text(WORKER.format(python=sys.executable, rules=str(tmp_path / "my.rules")))
    python.chmod(0o755)
    position = table.header.class_index
    saved = tmp_path / "saved.model"
    steps = {
        "predict": ["predict", path, position, "SeCo"],
        "save": ["run", ".SeCo", "-t", path, "-c", position + 1, "-no-cv", "-d", saved],
        "load": ["run", ".SeCo", "-l", saved, "-T", path, "-c", position + 1, "-p", 0],
    }
    printed = drive(weka_home, tmp_path, steps, f"-Dwekaseco.python={python}")

    model = learn(table, f"rules {tmp_path / 'my.rules'} -U --vote mean")
    lines = printed["predict"].splitlines()
    assert [json.loads(line) for line in lines if line.startswith("[")] == model.predict_proba(table).tolist()
    assert str(model) in printed["save"]
    listed = [line.split()[2] for line in printed["load"].splitlines() if line.strip()[:1].isdigit()]
    assert [cell.partition(":")[2] for cell in listed] == model.predict(table).tolist()
