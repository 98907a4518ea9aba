"""Models that real Weka saved, imported without running them."""

import gzip
import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, FILES, ROOT, require_javac, run_weka
from helpers.plugin_driver import drive

from wekaseco import Model, WekasecoError, as_table, import_model, learn, load_model, read_arff, to_frame
from wekaseco.formats.models.imports.java_objects import JavaObject, read_objects
from wekaseco.formats.models.imports.weka_header import read_attribute, read_header
from wekaseco.formats.models.imports.weka_model import converted
from wekaseco.plugin.package import find_javac
from wekaseco.weka.jvm import java_class, weka_jar
from wekaseco.weka.transfer import to_instances

pytestmark = [
    pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning"),
    pytest.mark.xdist_group("imports"),
]

LOANS_FILE = EXAMPLES / "loans.arff"
LOANS = read_arff(LOANS_FILE)
COMPLETE = ~np.isnan(LOANS.values).any(axis=1)
CLASSIFIERS = [
    *("JRip", "PART", "J48", "J48 -L -B", "OneR", "ZeroR", "SeCo -H wra -U", "CN2 -U -significance 0.001"),
    *(
        "SmoothedJRip -probability m:5 -cutoff defaulted=0.9",
        "CompactRules -U",
        "Scorecard -scale 600:50:20",
        "Scorecard -max-points 5",
        "Scorecard -costs defaulted=5",
    ),
]


@pytest.fixture(scope="module")
def saved(weka_home, tmp_path_factory):
    """Each classifier's file, and Weka's predictions from it. Weka runs in a zone whose dates are not UTC's."""
    folder = tmp_path_factory.mktemp("models")
    paths = {text: folder / f"{index}.model" for index, text in enumerate([*CLASSIFIERS, "IBk"])}
    listing = [
        "-classifications",
        "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 12",
    ]
    steps = {}
    for text, path in paths.items():
        scheme, *options = f".{text}".split()
        steps["save", text] = ["run", scheme, "-t", LOANS_FILE, "-no-cv", "-d", path, *options]
        steps["load", text] = ["run", scheme, "-l", path, "-T", LOANS_FILE, *listing]
    printed = drive(weka_home, folder, steps, "-Duser.timezone=Europe/Berlin")
    rows = {
        text: [line.split(",") for line in printed["load", text].splitlines() if line[:1].isdigit()]
        for text in paths
    }
    return {text: (paths[text], rows[text]) for text in paths}


@pytest.mark.parametrize("text", CLASSIFIERS)
def test_a_saved_model_predicts_as_in_weka(saved, cli, text):
    path, rows = saved[text]
    same = COMPLETE if text.startswith(("J48", "PART")) else slice(None)
    labels = np.array([row[2].partition(":")[2] for row in rows])
    shares = np.array([[float(cell.lstrip("*")) for cell in row[4:]] for row in rows])
    for training in ([], ["-t", LOANS_FILE]):
        done = cli("import -o m.json", path, *training)
        assert done.status == 0, done.err
        model = load_model("m.json")
        assert model.predict(LOANS)[same].tolist() == labels[same].tolist()
        if model.rule_set.decision is None:
            np.testing.assert_allclose(model.predict_proba(LOANS)[same], shares[same], atol=1e-11)
        assert ("without its training counts" in done.out) == (not training)


def test_an_imported_card_keeps_its_scale(saved):
    path, rows = saved["Scorecard -scale 600:50:20"]
    model = import_model(path)
    risks = np.array([float(row[4 + model.classes.index("defaulted")].lstrip("*")) for row in rows])
    np.testing.assert_allclose(model.points(LOANS), 600 + 20 * np.log2((1 - risks) / risks / 50), atol=1e-4)
    assert " 0  # points for a blank" not in str(model)


def test_the_first_releases_plugin_models_convert():
    vote, header = read_objects((FILES / "models" / "weka-v1.model").read_bytes())
    models = [Model(converted(member, read_header(header)).rule_set) for member in vote["m_Classifiers"]]
    expected = json.loads((FILES / "models" / "weka-v1.expected.json").read_text())
    shares = np.mean([model.predict_proba(EXAMPLES / "wine.arff") for model in models], axis=0)
    np.testing.assert_allclose(shares, expected, atol=1e-9)


def test_a_date_keeps_its_time_on_the_clock_and_a_decision_its_numbers(saved):
    assert "applied >= 2023-03-06 and" in str(import_model(saved["JRip"][0]))
    assert "cost 5 if outcome = defaulted is missed\n\n" in str(import_model(saved[CLASSIFIERS[-1]][0]))


def test_a_model_without_counts_gives_evidence_but_no_verdict(saved, cli):
    later = ROOT / "examples" / "loans-later.csv"
    for text in ("JRip", CLASSIFIERS[-1]):
        cli("import -o m.json", saved[text][0])
        result = json.loads(cli("explain m.json --json", later).out)
        assert result["verdict"] is None
        assert {rule["training_rate"] for rule in result["rules"]} == {None}
        assert result["rules"][0]["rate"] > 0
        assert "Relative absolute error" not in cli("seco -l m.json -T", later).out
        assert "-k needs" in cli("seco -l m.json -k -T", later).err
        assert "Verdict" not in cli("explain m.json", later).out
        assert "import it again, with -t" in cli("explain m.json --fail-on broken", later).err
        assert cli("report m.json -o page.html", later).status == cli("explain m.json").status == 0
        assert "cannot be told whether this file is the training data" in Path("page.html").read_text("utf-8")
    with pytest.raises(WekasecoError, match="an estimate needs counts"):
        import_model(saved["JRip"][0]).with_probability("laplace")
    assert import_model(saved["JRip"][0], LOANS).with_probability("laplace") == learn(
        LOANS, "jrip --probability laplace"
    )


@pytest.mark.parametrize("text", ["JRip", "J48", "PART"])
def test_another_file_than_that_of_training_gets_a_warning(saved, cli, text):
    line = f"import {saved[text][0]} -o m.json -t"
    assert (
        "400 rows with a class, but the model was learned from 600"
        in cli(line, ROOT / "examples/loans-later.csv").err
    )
    assert "was learned from" not in cli(line, LOANS_FILE).err


def test_nothing_but_import_opens_one(saved, cli):
    path = saved["J48"][0]
    for words in (
        ["predict", path, LOANS_FILE],
        ["weka.classifiers.trees.J48", "-l", path, "-T", LOANS_FILE],
    ):
        assert "wekaseco import FILE.model" in cli("", *words).err


def test_another_classifier_is_refused_by_its_name(saved):
    with pytest.raises(WekasecoError, match=r"IBk', which is not allowed; only JRip"):
        import_model(saved["IBk"][0])


def test_an_object_outside_the_allow_list_is_refused_and_its_code_does_not_run(tmp_path):
    require_javac()
    source = FILES / "java" / "Tripwire.java"
    subprocess.run([find_javac(), "-cp", weka_jar(), "-d", tmp_path, "--release", "8", source], check=True)
    run_weka(tmp_path, "Tripwire", tmp_path / "wire.model", tmp_path / "trace", classpath=[tmp_path])
    (tmp_path / "trace").unlink()  # which Java's own reading has left
    with pytest.raises(WekasecoError, match="the class 'Tripwire', which is not allowed"):
        import_model(tmp_path / "wire.model")
    assert not (tmp_path / "trace").exists()


def test_a_model_without_its_header_takes_that_of_its_data_and_long_labels_survive(tmp_path):
    labels = ["short", "é\0🌱" + "long" * 80]
    table = read_arff(EXAMPLES / "wine.arff")
    frame = to_frame(table).assign(cultivator=np.array(labels)[table.class_codes % 2])
    classifier = learn(frame, "weka J48").classifier
    helper = java_class("weka.core.SerializationHelper")
    helper.write(str(tmp_path / "bare.model"), classifier)
    helper.writeAll(str(tmp_path / "whole.model"), [classifier, to_instances(as_table(frame))])
    with pytest.raises(WekasecoError, match="saved without its header"):
        import_model(tmp_path / "bare.model")
    assert import_model(tmp_path / "bare.model", frame) == import_model(tmp_path / "whole.model", frame)
    assert import_model(tmp_path / "whole.model").classes == tuple(labels)


def test_size_and_depth_are_limited(tmp_path):
    (tmp_path / "large.model.gz").write_bytes(gzip.compress(b"\xac\xed\0\5" + bytes(65 * 2**20), 1))
    with pytest.raises(WekasecoError, match="more than 64 MB"):
        import_model(tmp_path / "large.model.gz")
    name = b"[Ljava.lang.Object;"
    outermost = b"\xac\xed\0\5\x75\x72\0" + bytes([len(name)]) + name + bytes(8) + b"\2\0\0\x78\x70\0\0\0\1"
    inner = b"\x75\x71\0\x7e\0\0\0\0\0\1"
    assert next(read_objects(outermost + inner + b"\x70")) == [[None]]
    with pytest.raises(WekasecoError, match="nested more than 5,000 deep"):
        next(read_objects(outermost + inner * 6000))


def test_damage_gives_an_error_and_nothing_else(saved, tmp_path):
    draw = random.Random(1)
    refused = 0
    for text in ("JRip", "J48", "PART", "OneR", CLASSIFIERS[-1]) * 30:
        data = bytearray(saved[text][0].read_bytes())
        for _ in range(2):
            data[draw.randrange(len(data))] = draw.choice([0, 1, 0x70, 0x71, 0xFF, draw.randrange(256)])
        (tmp_path / "m.model").write_bytes(data)
        try:
            assert import_model(tmp_path / "m.model").size[0] > 0
        except WekasecoError as error:
            refused += "m.model" in str(error)
    assert refused > 40


def test_a_zipped_label_that_is_empty_does_not_end_the_labels():
    empty = JavaObject([], {"m_storedObjectArray": list(gzip.compress(b""))})
    labels = JavaObject([], {"m_Values": JavaObject([], items=["a", empty, "c"])})
    with pytest.raises(WekasecoError, match="a label is no text"):
        read_attribute(JavaObject([], {"m_Name": "y", "m_Type": 1, "m_AttributeInfo": labels}))
