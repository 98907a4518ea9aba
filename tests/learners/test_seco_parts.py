"""Parts of SeCo of one's own."""

import math
import runpy
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, ROOT, random_table

from wekaseco import (
    SeCoClassifier,
    WekasecoError,
    WekasecoWarning,
    compare,
    learn,
    read_arff,
    to_frame,
    trace,
)
from wekaseco.rules import fires

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

WINE = read_arff(EXAMPLES / "wine.arff")
BOARDS = read_arff(EXAMPLES / "tic-tac-toe.arff")
TRIVIAL = {
    "allow": lambda rule: True,
    "prune": lambda rule: rule,
    "stop": lambda rule, rules: rule.p <= rule.n,
    "postprocess": lambda rules, table: rules,
}


def bodies(model):
    return [rule.conditions for rule in model.rules[:-1]]


@pytest.mark.parametrize(
    "options", ["", "-B 3 -H laplace", "-U -H wra", "--max-conditions 2 --class-weight balanced"]
)
@pytest.mark.parametrize("roles", [*TRIVIAL, " ".join(TRIVIAL)])
def test_trivial_parts_give_secos_rules(roles, options):
    parts = {role: TRIVIAL[role] for role in roles.split()}
    for table in [WINE, *map(random_table, range(15))]:
        assert learn(table, f"seco {options}", **parts).rules == learn(table, f"seco {options}").rules


def test_allowing_short_rules_is_the_limit_on_conditions():
    ours = learn(BOARDS, allow=lambda rule: len(rule.conditions) <= 2)
    assert ours.rules == learn(BOARDS, max_conditions=2).rules != learn(BOARDS).rules


@pytest.mark.parametrize("options", ["-B 1", "-B 4", "-B 3 --min-support 4 -U"])
def test_no_barred_condition_gets_into_a_rule(options):
    def is_allowed(condition):
        return zlib.crc32(str(condition).encode()) % 3 == 0

    tables = [WINE, BOARDS, *map(random_table, range(40))]
    models = [learn(t, f"seco {options}", allow=lambda rule: is_allowed(rule.conditions[-1])) for t in tables]
    conditions = [condition for model in models for body in bodies(model) for condition in body]
    assert len(conditions) > 30
    assert all(map(is_allowed, conditions))


def test_barring_a_column_is_dropping_it():
    ours = learn(WINE, allow=lambda rule: rule.conditions[-1].attribute != "proline")
    assert "proline" in str(learn(WINE))
    assert bodies(ours) == bodies(learn(WINE.without([WINE.position_of("proline")])))


def test_a_pruned_rule_takes_its_own_rows_away():
    seen = []

    def first_condition(rule):
        seen.append(rule)
        return rule.conditions[:1]

    model = learn(
        BOARDS, "seco -U -H laplace", prune=first_condition, stop=lambda rule, rules: len(rules) == 2
    )
    assert {len(body) for body in bodies(model)} == {1}
    first, second = next((a, b) for a, b in pairwise(seen) if a.label == b.label)
    assert len(first.conditions) > 1
    assert fires(BOARDS, first.conditions[:1]).sum() == first.P + first.N - second.P - second.N


def test_held_out_rows_and_growing_rows_make_up_the_whole():
    seen = []
    learn(BOARDS, holdout=0.25, stop=lambda rule, rules: seen.append(rule) or True)
    (rule,) = seen
    held = rule.held_out
    covered = BOARDS.class_codes[fires(BOARDS, rule.conditions)] == BOARDS.header.classes.index(rule.label)
    assert (rule.p + held.p, rule.n + held.n) == (covered.sum(), (~covered).sum())
    assert (held.P, held.N, rule.P, rule.N) == (332 // 4, 626 // 4, 332 - 332 // 4, 626 - 626 // 4)


def test_postprocessed_rules_are_counted_again():
    model = learn(WINE, postprocess=lambda rules, table: rules[::-1][:2])
    assert bodies(model) == bodies(learn(WINE))[::-1][:2]
    assert sum(model.rules[0].counts) == fires(WINE, bodies(model)[0]).sum()


def test_a_heuristic_gets_the_length_and_the_parents_counts():
    def spelled(p, n, P, N, *, length, parent_p, parent_n):
        return p / (p + n) + 1e-9 * (length + 10 * parent_p + 1e4 * parent_n)

    steps = trace(WINE, heuristic=spelled).query("event in ['start', 'chosen']")
    assert steps["step"].max() > 1
    for parent, rule in zip(steps.itertuples(), steps[1:].itertuples(), strict=False):
        if rule.event == "chosen":
            context = {"length": rule.step, "parent_p": parent.p, "parent_n": parent.n}
            assert rule.score == pytest.approx(spelled(rule.p, rule.n, 0, 0, **context), abs=1e-12)


def test_foils_gain_grows_the_rule_that_brute_force_grows():
    gain = runpy.run_path(str(ROOT / "examples" / "foil.py"))["foil_gain"]
    rule = learn(BOARDS, heuristic=gain).rules[0]
    positive = BOARDS.class_codes == BOARDS.header.classes.index(rule.label)

    def bits(rows, parent):
        p = (rows & positive).sum()
        return p * math.log2(positive[rows].mean() / positive[parent].mean()) if p else -math.inf

    rows = np.ones(len(BOARDS), dtype=bool)
    for condition in rule.conditions:
        best = max(
            bits(rows & (column == code), rows) for column in BOARDS.values.T[:-1] for code in range(3)
        )
        parent, rows = rows, rows & fires(BOARDS, (condition,))
        assert bits(rows, parent) == pytest.approx(best)
    assert positive[rows].all()


def test_parts_come_from_files_and_go_into_estimators(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("parts.py").write_text("def one(rule, rules):\n    return len(rules) == 1\n")
    expected = learn(WINE, stop=lambda rule, rules: len(rules) == 1)
    assert (
        compare(WINE, "seco --stop parts.py:one", folds=2, jobs=2).results[0].conditions == expected.size[1]
    )
    frame = to_frame(WINE)
    fitted = SeCoClassifier(stop="parts.py:one").fit(frame, frame.pop(frame.columns[-1]))
    assert bodies(fitted.model_) == bodies(expected)
    assert len(bodies(expected)) == 2


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"prune": lambda rule: None}, "prune function <lambda> failed: a rule is a list of conditions"),
        ({"prune": lambda rule: rule.held_out}, "--holdout"),
        ({"allow": lambda rule: rule.size}, r"test_seco_parts.py, line \d+: AttributeError"),
        ({"postprocess": lambda rules, table: None}, "must return a list"),
        ({"stop": lambda rule, rules: None}, "True or False, not None"),
        ({"stop": 3}, "stop is a function"),
        ({"holdout": 1}, "from 0 to 0.9"),
    ],
)
def test_a_faulty_part_is_named(parts, message):
    with pytest.raises(WekasecoError, match=message):
        learn(WINE, **parts)


def test_a_value_that_lands_in_length_is_warned_of(tmp_path):
    (tmp_path / "h.py").write_text("def h(p, n, P, N, length):\n    return p - n - length\n")
    with pytest.warns(WekasecoWarning, match="takes its value as length"):
        learn(WINE, heuristic=f"{tmp_path / 'h.py'}:h:0.1")
