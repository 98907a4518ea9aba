"""A learner of one's own, wherever a learner goes."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES

from wekaseco import (
    Condition,
    Model,
    WekasecoError,
    WekasecoWarning,
    compare,
    learn,
    load_model,
    read_arff,
    to_frame,
)

WINE = EXAMPLES / "wine.arff"
FILE = """
import wekaseco

def short(table, rules=2, unordered=False):
    return wekaseco.learn(table, "seco", max_rules=rules, unordered=unordered)

class Short:
    def __init__(self, rules: int = 2):
        self.rules = rules

    def fit(self, table):
        return short(table, self.rules)

def broken(table):
    return 1 / 0
"""


def figures(comparison):
    return [replace(result, learner="", fit_seconds=0) for result in comparison.results]


def wra(table):
    return learn(table, "seco -H wra")


class Forgetful:
    """It notes what it has seen, and spoils its table."""

    def fit(self, table):
        assert not hasattr(self, "seen")
        self.seen = model = wra(table)
        table.values[:] = 0
        return model


def by_way_of_a_frame(table):
    return wra(to_frame(table))


@pytest.mark.parametrize("own", [wra, Forgetful, Forgetful(), by_way_of_a_frame, lambda table: wra(table)])
def test_it_has_the_results_and_sizes_of_what_it_wraps(own):
    ours, theirs = figures(compare(WINE, [own, "seco -H wra"], folds=3))
    assert ours == theirs
    assert ours.conditions > 0
    assert learn(WINE, own).rules == learn(WINE, "seco -H wra").rules


def test_a_function_goes_by_its_name_and_into_worker_processes():
    comparison = compare(WINE, [wra, Forgetful(), "seco -H wra"], folds=2, jobs=2)
    assert comparison.learners[:2] == ("wra", "Forgetful")
    assert len(set(figures(comparison))) == 1


def test_rules_made_from_nothing_are_counted():
    table = read_arff(WINE)
    model = Model.from_conditions([[Condition("alcohol", "<", 12.5)]], table)
    is_weak = table.values[:, 0] < 12.5
    for rule, rows in zip(model.rules, (is_weak, ~is_weak), strict=True):
        assert list(rule.counts) == np.bincount(table.class_codes[rows], minlength=3).tolist()


def test_a_file_names_a_learner_with_options(cli):
    Path("mine.py").write_text(FILE)
    Path("OLD.PY").write_text(FILE)
    texts = ["OLD.PY:short --rules 3", "mine.py:Short --rules 3", "seco --max-rules 3"]
    assert len(set(figures(compare(WINE, texts, folds=2, jobs=2)))) == 1
    ours = json.loads(cli(f"mine.py:short -t {WINE} --unordered -x 2 --json -d m.json").out)
    theirs = json.loads(cli(f"seco -t {WINE} -U --max-rules 2 -x 2 --json").out)
    assert (ours["accuracy"], ours["conditions"]) == (theirs["accuracy"], theirs["conditions"])
    assert load_model("m.json").rules == learn(WINE, "seco -U --max-rules 2").rules
    assert "--rules VALUE" in cli("mine.py:short --help").out
    for kind in ("size", "coverage", "roc"):
        assert cli(f"plot {kind} {WINE} -W mine.py:short -o p.svg").status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mine.py:broken", "in mine.py, line 15: ZeroDivisionError"),
        ("mine.py:brokn", "did you mean 'broken'"),
        ("mine.py", "name the function"),
        ("absent.py:f", "no such file"),
        ("mine.py:short --rule 2", "did you mean '--rules'"),
        ("mine.py:short --rules 1.5", "not a whole number"),
    ],
)
def test_a_fault_in_a_file_is_named(cli, text, message):
    Path("mine.py").write_text(FILE)
    done = cli(f"{text} -t {WINE}")
    assert done.status != 0
    assert message in done.err


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (lambda table: None, "must return a Model"),
        (lambda: None, "cannot be called with a table"),
        (lambda table: learn(EXAMPLES / "loans.arff"), "which the table lacks"),
        (
            lambda table: Model.from_conditions([[Condition("alcohl", "<", 1)]], table),
            "did you mean 'alcohol'",
        ),
        (lambda table: Model.from_conditions([[Condition("alcohol", "<", "a")]], table), "and a number"),
    ],
)
def test_what_is_no_model_of_the_table_is_refused(own, message):
    with pytest.raises(WekasecoError, match=message):
        learn(WINE, own)


def rescaled(table):
    table.values[:, :-1] /= 1e4
    return wra(table)


def test_rules_of_other_values_are_warned_of_and_those_of_a_sample_are_not():
    with pytest.warns(WekasecoWarning, match="rescales or recodes"):
        learn(WINE, rescaled)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for text in ("seco", "cn2 -U", "scorecard"):
            learn(WINE, lambda table, text=text: learn(table.take(np.arange(0, 178, 2)), text))


def test_only_the_model_that_the_user_gets_is_warned_of():
    def empty(table):
        return learn(table, allow=lambda rule: False)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        learn(WINE, lambda table: empty(table) and wra(table))
    with pytest.warns(WekasecoWarning, match="only the default rule.*check the learner empty"):
        learn(WINE, empty)
