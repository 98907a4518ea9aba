"""What users stored with release 0.2.0. That release made these files: never write them again."""

import json
import pickle

import numpy as np
import pytest
from helpers import FILES, run_weka

from wekaseco import import_model, load_model, read_arff, to_frame
from wekaseco.rules.forms import Average, FirstHit, Points

STORED = FILES / "release-0.2.0"
# For each file, the table that it was tried on, with the classes and probabilities that it gave.
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))
MODELS = [name for name in EXPECTED if name.endswith(".json")]


def check(model, name, data=None):
    data = read_arff(STORED / EXPECTED[name]["table"]) if data is None else data
    assert model.predict(data).tolist() == EXPECTED[name]["classes"]
    np.testing.assert_allclose(model.predict_proba(data), EXPECTED[name]["probabilities"], rtol=1e-12)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_file_predicts_as_it_did_and_is_saved_whole(name, tmp_path):
    model = load_model(STORED / name)
    check(model, name)
    model.save(tmp_path / name)
    again, stored = (json.loads((folder / name).read_text(encoding="utf-8")) for folder in (tmp_path, STORED))
    assert stored["version"] == 2
    assert again | {"written_by": ""} == stored | {"written_by": ""}


def test_the_files_have_every_form_and_every_field():
    assert {type(load_model(STORED / name).rule_set.form) for name in MODELS} == {FirstHit, Average, Points}
    documents = [json.loads((STORED / name).read_text(encoding="utf-8")) for name in MODELS]
    assert {document["vote"] for document in documents} == {"first", "best", "mean", "sum", "points"}
    optional = {
        "class_weights",
        "relative_weights",
        "subject",
        "points",
        "decision",
        "fixed",
        "given",
        "counted",
    }
    assert optional <= {field for document in documents for field in document}


def test_a_pickled_scorecard_predicts_as_it_did():
    name = "ScorecardClassifier.pickle"
    X = to_frame(read_arff(STORED / EXPECTED[name]["table"])).drop(columns="outcome")
    check(pickle.loads((STORED / name).read_bytes()), name, X)


@pytest.mark.xdist_group("plugin")
@pytest.mark.parametrize("scheme", ["Scorecard", "CompactRules"])
def test_a_model_of_the_plugin_predicts_without_python_and_can_be_imported(scheme, weka_home):
    name = f"{scheme}.model"
    check(import_model(STORED / name), name)
    words = [f".{scheme}", "-l", STORED / name, "-T", STORED / EXPECTED[name]["table"], "-classifications"]
    words.append("weka.classifiers.evaluation.output.prediction.CSV")
    done = run_weka(weka_home, "-Dwekaseco.python=no-such-python", "weka.Run", *words)
    rows = [line.split(",") for line in done.stdout.splitlines() if line[:1].isdigit()]
    assert [row[2].partition(":")[2] for row in rows] == EXPECTED[name]["classes"]
