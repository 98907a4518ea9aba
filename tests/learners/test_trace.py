"""The trace of the search."""

import json
from pathlib import Path

import pytest
from helpers import EXAMPLES, random_table

from wekaseco import WekasecoWarning, learn, trace
from wekaseco.search.trace import tracing

WINE = EXAMPLES / "wine.arff"
DOSES = "dose,site,effect\n1,arm,no\n2,leg,no\n2,leg,no\n3,arm,no\n3,leg,yes\n4,leg,yes\n?,arm,no\n"


@pytest.fixture
def doses(tmp_path):
    (tmp_path / "doses.csv").write_text(DOSES)
    return tmp_path / "doses.csv"


def test_a_table_that_can_be_counted_by_eye(doses):
    frame = trace(doses, "seco -H wra")
    steps = frame[frame["event"].isin(["start", "chosen", "candidate"])]
    assert steps[["step", "event", "rule", "p", "n"]].to_numpy().tolist() == [
        [0, "start", "true", 2, 5],
        [1, "chosen", "dose >= 2.5", 2, 1],
        [1, "candidate", "site = leg", 2, 2],
        [1, "candidate", "dose >= 3.5", 1, 0],
        [1, "candidate", "dose < 3.5", 1, 4],
        [2, "chosen", "dose >= 2.5 and site = leg", 2, 0],
        [2, "candidate", "dose >= 2.5 and dose >= 3.5", 1, 0],
        [2, "candidate", "dose >= 2.5 and dose < 3.5", 1, 1],
    ]
    assert steps["score"].tolist() == pytest.approx((steps["p"] / 2 - steps["n"] / 5).tolist())
    assert frame[["event", "note"]][len(steps) :].to_numpy().tolist() == [
        ["stop", "the rule covers no negative row"],
        ["best", ""],
        ["accepted", ""],
        ["note", "Covering stops, since no positive row is left."],
    ]
    assert len(trace(doses, "seco -H wra", leading=1).query("event == 'candidate'")) == 0


def test_it_tells_what_was_barred_and_why_covering_stopped(doses):
    frame = trace(doses, "seco -H wra", allow=lambda rule: rule.conditions[-1].attribute == "site")
    assert frame.query("event == 'barred'")["rule"].iloc[0] == "dose >= 2.5"
    assert frame.query("event == 'best'")["rule"].tolist() == ["site = leg"]
    assert frame.query("event in ['stop', 'rejected']")["note"].tolist() == [
        "no refinement is allowed",
        "it covers no more positive rows than negative ones",
    ]


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
@pytest.mark.parametrize(
    "text", ["seco", "seco -U -B 3 -H laplace", "cn2", "cn2 -U", "ripper", "ripper -P -H wra"]
)
def test_tracing_changes_no_rule(text):
    for table in [WINE, *map(random_table, range(25))]:
        with tracing() as record:
            traced = learn(table, text)
        assert traced.rules == learn(table, text).rules
        assert str(record) or table is not WINE


def test_the_rules_accepted_are_those_of_the_model():
    frame = trace(EXAMPLES / "tic-tac-toe.arff", "seco -H laplace")
    accepted = frame[frame["event"].shift(-1) == "accepted"]
    rules = learn(EXAMPLES / "tic-tac-toe.arff", "seco -H laplace").rules[:-1]
    assert [(rule.text, max(rule.counts)) for rule in rules] == list(
        accepted[["rule", "p"]].itertuples(index=False, name=None)
    )


def test_the_command_line_prints_it_once_and_keeps_json_clean(cli):
    Path("doses.csv").write_text(DOSES)
    for flag in ("--trace", "-output-debug-info"):
        out = cli(f"seco -H wra -t doses.csv -x 2 {flag}").out
        assert out.count("Search 1, for yes: P = 2, N = 5") == out.count("Search ") == 1
        assert "1 -> 2 1 0.8 dose >= 2.5" in " ".join(out.split())
    done = cli("seco -t doses.csv -x 2 --trace --json")
    assert json.loads(done.out)["rules"] == 2
    assert "Search 1" in done.err


def test_a_learner_without_such_a_search_says_so():
    with pytest.warns(WekasecoWarning, match="no search to trace"):
        assert trace(WINE, "jrip").empty


def test_long_rules_are_abridged_and_the_limits_have_their_say():
    for width, parent in [(1, "... and "), (2, "#2 and ")]:
        with tracing() as record:
            model = learn(EXAMPLES / "loans.arff", f"seco -H wra -B {width} --max-rules 2")
        lines = str(record).splitlines()
        assert max(line.count(" and ") for line in lines if "result" not in line and "stops" not in line) == 2
        assert any(parent in line for line in lines)
    with tracing() as record:
        model = learn(WINE, "seco --max-rules 2")
    kept = int(str(record).rpartition("the limits keep: ")[2].rstrip("."))
    assert learn(WINE).rules[kept - 1].conditions == model.rules[0].conditions
