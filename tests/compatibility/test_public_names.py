"""The public surface, which is kept for good. A name is added here on purpose, and never taken out."""

import inspect

import pytest
from helpers import ROOT

import wekaseco

CLASSES = """
    CN2Classifier CompactRuleClassifier Condition JRipClassifier Model RipperClassifier ScorecardClassifier
    ScorecardRegressor SeCoClassifier Table WekaStratifiedKFold WekasecoError WekasecoWarning
"""
FUNCTIONS = {
    "as_table": "data y * class_attribute weights nominal group time weight use groups "
    "missing special order exact_labels exposure numeric_class",
    "check": "data **",
    "compare": "data learners * folds seed runs baseline metric class_attribute read_options "
    "group groups time weight exposure use new_rows jobs scheduler resume",
    "import_model": "source data",
    "learn": "data learner **",
    "load_comparison": "path",
    "load_model": "path",
    "parse_rules": "text data **",
    "plot": "comparison kind path * dataset label",
    "read_arff": "path * class_attribute encoding max_bytes",
    "read_csv": "path * max_bytes **",
    "read_table": "path * max_bytes **",
    "to_frame": "table",
    "to_instances": "table",
    "to_liac_arff": "table",
    "to_numpy": "table",
    "trace": "data learner * leading **",
    "write_arff": "data path",
    "write_csv": "data path",
    "write_model_report": "model data path by",
    "write_report": "comparison path command",
    "write_table": "data path",
}
MODEL = """
    apply classes covers explain export from_conditions learner lookup_entries points predict predict_interval
    predict_proba predict_rate reason_frame reasons recount rule_set rules save seen_in size
    to_frame validate with_decision with_points with_probability with_reasons with_vote
"""


def test_the_names_are_these_and_the_manual_has_each():
    names = {*CLASSES.split(), *FUNCTIONS}
    assert set(wekaseco.__all__) == {"__version__", *names}
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert {name for name in names if name not in manual} == set()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_takes_these_arguments(name):
    words = []
    for argument in inspect.signature(getattr(wekaseco, name)).parameters.values():
        if argument.kind is argument.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        words.append("**" if argument.kind is argument.VAR_KEYWORD else argument.name)
    assert " ".join(words) == FUNCTIONS[name]


def test_a_model_has_these_members():
    model = wekaseco.learn(ROOT / "examples" / "data" / "wine.arff")
    assert [name for name in dir(model) if not name.startswith("_")] == MODEL.split()
