"""Our JRip against Weka's own run of it, in the live JVM."""

import pickle
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from helpers import EXAMPLES, random_table

from wekaseco.data import Attribute, Header, Table
from wekaseco.data.folds import stratified_folds
from wekaseco.formats.tables.arff.reader import read_arff
from wekaseco.learners.adapters.jrip import JRip, read_bodies
from wekaseco.learners.registry import make_learner
from wekaseco.rules import Condition
from wekaseco.support.errors import DataError, OptionError, WekasecoWarning
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import from_instances, to_instances


def wekas_jrip(options):
    jrip = java_class("weka.classifiers.rules.JRip")()
    jrip.setOptions(options.split())
    return jrip


def wekas_load(path, class_index):
    instances = java_class("weka.core.Instances")(java_class("java.io.FileReader")(str(path)))
    instances.setClassIndex(class_index)
    return instances


def awkward_file(folder, sparse_share):
    """Dates, weights, quoted labels, missing values, and the class second."""
    random = np.random.default_rng(5)
    lines = [
        "@relation awkward",
        '@attribute day date "dd MMM yyyy HH:mm"',
        "@attribute class {no,'oh, yes',maybe}",
        "@attribute size numeric",
        "@attribute colour {red,'dark blue',green}",
        "@data",
    ]
    for _ in range(150):
        hours, size, colour = int(random.integers(9000)), round(random.random(), 3), int(random.integers(3))
        target = (hours > 6000) + (size > 0.6 and colour > 0) if random.random() < 0.8 else random.integers(3)
        cells = [
            f"'{datetime(2020, 1, 1) + timedelta(hours=hours):%d %b %Y %H:%M}'",
            ["no", "'oh, yes'", "maybe"][int(target)],
            str(size),
            ["red", "'dark blue'", "green"][colour],
        ]
        cells = ["?" if random.random() < 0.05 else cell for cell in cells]
        row = ",".join(cells)
        if random.random() < sparse_share:
            row = "{" + ",".join(f"{i} {c}" for i, c in enumerate(cells) if c not in ("no", "red")) + "}"
        lines.append(f"{row},{{{random.integers(1, 5) / 2}}}")
    path = folder / "awkward.arff"
    path.write_text("\n".join(lines) + "\n")
    return path


def tiny(rows, classes=("a", "b")):
    return Table.build(Header((Attribute("x"), Attribute("class", "nominal", classes)), 1), rows)


@pytest.mark.parametrize("options", ["", "-P", "-E", "-F 4 -N 1.5 -O 1 -S 7", "-O 0"])
def test_distributions_equal_wekas(options):
    examples = [read_arff(EXAMPLES / f"{name}.arff").for_learning() for name in ("wine", "tic-tac-toe")]
    for table in [*examples, *(random_table(seed, rows=90) for seed in range(25))]:
        instances, jrip = to_instances(table), wekas_jrip(options)
        jrip.buildClassifier(instances)
        expected = np.array([list(jrip.distributionForInstance(row)) for row in instances])
        model = make_learner(f"jrip {options}").fit(table)
        assert len(model.rules) == len(jrip.getRuleset())
        np.testing.assert_allclose(model.predict_proba(table), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("options", ["", "-P"])
@pytest.mark.parametrize("sparse_share", [0, 0.5, 1])
def test_equals_wekas_run_on_wekas_reading_of_a_file(tmp_path, sparse_share, options):
    path = awkward_file(tmp_path, sparse_share)
    table, instances = read_arff(path).with_class(2), wekas_load(path, 1)
    assert [str(row) for row in to_instances(table)] == [str(row) for row in instances]

    learner, jrip = make_learner(f"jrip {options}"), wekas_jrip(options)
    jrip.buildClassifier(instances)
    bodies = learner.fit(table).rule_set.bodies
    assert bodies == read_bodies(jrip)
    assert any(condition.attribute == "day" for body in bodies for condition in body)

    evaluation = java_class("weka.classifiers.Evaluation")(instances)
    evaluation.crossValidateModel(wekas_jrip(options), instances, 5, java_class("java.util.Random")(1))
    predicted = np.zeros((len(table), 3))
    for split in stratified_folds(table, 5, 1):
        predicted[split.test] = learner.fit(table.take(split.train)).predict_proba(table.take(split.test))
    weights = table.weights * (table.class_codes >= 0)
    squared_errors = ((predicted - np.eye(3)[table.class_codes]) ** 2).mean(axis=1)
    assert weights[predicted.argmax(axis=1) == table.class_codes].sum() == evaluation.correct()
    assert np.average(squared_errors, weights=weights) ** 0.5 == pytest.approx(
        evaluation.rootMeanSquaredError(), abs=1e-12
    )


def test_a_table_survives_the_trip_to_java_and_back():
    attributes = (
        Attribute("class", "nominal", ("é 🙂", "?", "")),
        Attribute("note", "string", ("one", "two")),
        Attribute("day", "date", date_pattern="yyyy/MM"),
        Attribute("x", weight=0.25),
    )
    values = [[2, 1, 86_400_000, np.inf], [0, 0, np.nan, 0], [np.nan, np.nan, 0, 0.1 + 0.2]]
    table = Table.build(Header(attributes, 0, "trip"), values, [1, 0, 2.5], [False, True, False])
    back = from_instances(to_instances(table))
    assert back.header == table.header
    np.testing.assert_array_equal(back.values, values)
    assert (back.weights.tolist(), back.sparse.tolist()) == ([1, 0, 2.5], [False, True, False])


def test_thresholds_are_exact():
    table = tiny([[row / 7, row >= 10] for row in range(30)])
    assert JRip(no_pruning=True).find_rules(table) == [(Condition("x", "<=", 9 / 7),)]


def test_attribute_weights_are_ignored_with_a_warning():
    header = Header((Attribute("x", weight=0.5), Attribute("class", "nominal", ("a", "b"))), 1)
    table = Table.build(header, [[row, row >= 10] for row in range(30)])
    with pytest.warns(WekasecoWarning, match="attributes' weights"):
        assert JRip(no_pruning=True).find_rules(table) == [(Condition("x", "<=", 9),)]


def test_a_default_rule_that_covers_nothing_still_gives_a_model():
    failures = 0
    for seed in range(20):
        table = random_table(seed, rows=12, weighted=False, missing=False)
        try:
            wekas_jrip("-P -E").buildClassifier(to_instances(table))
        except java_class("java.lang.IllegalArgumentException"):
            failures += 1
            model = JRip(no_pruning=True, no_error_check=True).fit(table)
            assert sum(model.rules[-1].counts) == 0
            assert sum(sum(rule.counts) for rule in model.rules) == 12
            np.testing.assert_allclose(model.predict_proba(table).sum(axis=1), 1)
    assert failures > 0


def test_fewer_rows_than_pruning_folds():
    table = tiny([[0, 0], [1, 1], [2, np.nan]])
    with pytest.raises(DataError, match=r"3 pruning folds, but has 2; .* -P"):
        JRip().fit(table)
    assert JRip(no_pruning=True).fit(table).predict_proba(table).tolist() == [[0.5, 0.5]] * 3


@pytest.mark.parametrize("classes", [("a",), ("a", "unused")])
def test_one_class(classes):
    table = tiny([[row, 0] for row in range(5)], classes)
    model = JRip().fit(table)
    assert model.size == (1, 0)
    assert model.predict_proba(table)[:, 0].tolist() == [1] * 5


def test_numpy_scalars_are_options_too():
    table = random_table(3, rows=90)
    plain = JRip(folds=4, min_weight=1.5, optimizations=1, seed=2**40)
    scalars = replace(plain, folds=np.int8(4), min_weight=np.float32(1.5), seed=np.int64(2**40))
    assert pickle.loads(pickle.dumps(scalars)).find_rules(table) == plain.find_rules(table) != []


@pytest.mark.parametrize(
    ("setting", "flag"),
    [
        ({"folds": 1}, "-F"),
        ({"folds": np.float64(2.5)}, "-F"),
        ({"min_weight": np.nan}, "-N"),
        ({"optimizations": -1}, "-O"),
        ({"seed": 2**63}, "-S"),
    ],
)
def test_options_out_of_range(setting, flag):
    with pytest.raises(OptionError, match=flag):
        JRip(**setting)
