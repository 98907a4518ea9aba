"""Java's conditions against Python's, also those that missing values pass."""

import json
import os
import random
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import random_table
from helpers.plugin_driver import drive
from helpers.small_models import random_bodies

from wekaseco import as_table, import_model, learn, read_arff, write_arff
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
replies.make_learner = lambda words: make_learner({learner!r})
replies.RuleLearner = object
worker.main()
"""


def worker_of(learner, folder):
    python = folder / "python"
    python.write_text(WORKER.format(python=sys.executable, learner=learner))
    python.chmod(0o755)
    return python


def test_weka_scores_and_saves_tests_for_missing_values(weka_home, tmp_path):
    path = tmp_path / "table.arff"
    write_arff(random_table(10, rows=150, missing=True), path)
    table = read_arff(path, class_attribute="class")
    text = "".join(
        f"if {format_body(body, table.header)}\n" for body in random_bodies(table, random.Random(0), 30)
    )
    assert all(words in text for words in ("is missing", "is not missing", "} (or missing)", "<", "!="))
    (tmp_path / "my.rules").write_text(text)
    python = worker_of(["rules", str(tmp_path / "my.rules"), "-U", "--vote", "mean"], tmp_path)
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


@pytest.mark.xdist_group("plugin")
def test_weka_scores_and_keeps_slopes_and_a_long_lookup(weka_home, tmp_path):
    towns = [f"t{number}" for number in range(200)]
    doses = np.resize([*(step / 20 for step in range(-2, 20)), np.nan], 402)
    frame = pd.DataFrame({"dose": doses, "town": [*towns, None] * 2, "y": ["bad", "good", "good"] * 134})
    path = tmp_path / "table.arff"
    write_arff(as_table(frame), path)
    lines = ["odds double every 4 points", "start with -3 for y = bad"]
    lines += ["characteristic dose", "+2 for each 0.1 from 0 to 0.75, missing +5"]
    lines += ["characteristic town", "look up its table", "table of town"]
    lines += [f"{town} {place % 5 - 2:+}" for place, town in enumerate(towns) if place % 5 != 2]
    (tmp_path / "my.points").write_text("\n".join(lines))
    learner = ["rules", str(tmp_path / "my.points")]
    saved = tmp_path / "saved.model"
    steps = {
        "save": ["run", ".Scorecard", "-t", path, "-no-cv", "-d", saved],
        "load": ["load", saved, path],
        "measures": ["measures", saved],
    }
    printed = drive(weka_home, tmp_path, steps, f"-Dwekaseco.python={worker_of(learner, tmp_path)}")

    table = read_arff(path)
    model = learn(table, learner)
    shares = [json.loads(line) for line in printed["load"].splitlines()[1:]]
    np.testing.assert_allclose(shares, model.predict_proba(table), rtol=1e-12)
    assert "measureNumLookupEntries 160" in printed["measures"]
    assert import_model(saved).rule_set.lines == model.rule_set.lines
