"""Unusual shapes, and long fits."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from planted import planted

from wekaseco import WekasecoError, WekasecoWarning, as_table, learn
from wekaseco.data import Attribute, Header, Table
from wekaseco.support import threads

LEARNERS = pytest.mark.parametrize("learner", ["compact", "seco", "ripper", "cn2"])


def accuracy(model, table):
    return (model.predict_proba(table).argmax(axis=1) == table.class_codes).mean()


@LEARNERS
def test_ten_thousand_attributes(learner):
    X = np.random.default_rng(0).integers(0, 4, (100, 10_000)).astype(float)
    assert learn(as_table(X, X[:, 9_876] >= 2), learner).rule_set.tested_attributes == {"x9876"}


@LEARNERS
def test_an_attribute_with_fifty_thousand_labels(learner):
    codes = np.r_[np.arange(50_000), [49_999] * 500]
    labels = Attribute("id", "nominal", tuple(f"v{code}" for code in range(50_000)))
    table = Table.build(
        Header((labels, Attribute("c", "nominal", ("a", "b"))), 1), np.c_[codes, codes == 49_999]
    )
    model = learn(table, f"{learner} --max-conditions 3")
    assert accuracy(model, table) == 1
    assert "v49999" in model.rules[0].text


@LEARNERS
def test_five_hundred_classes(learner):
    y = np.arange(6000) % 500
    table = as_table(np.c_[y % 25, y // 25], y, nominal=["x0", "x1"])
    assert accuracy(learn(table, learner), table) > 0.95


def test_seco_points_to_compact_before_it_grows_thousands_of_rules():
    ids = Attribute("id", "nominal", tuple(map(str, range(5000))))
    noise = Table.build(
        Header((ids, Attribute("c", "nominal", ("a", "b"))), 1), [[row, row % 2] for row in range(5000)]
    )
    with pytest.warns(WekasecoWarning, match="thousands of rules.*'compact'") as caught:
        model = learn(noise, "seco")
    assert len(caught) == 1
    assert model.size[0] == 2501


def test_threads_do_not_change_how_columns_are_coded(monkeypatch):
    expected = learn(planted(1500))
    monkeypatch.setattr(threads, "_LEAST_CELLS", 0)
    monkeypatch.setattr("wekaseco.search.cell_codes.WORK_PER_CALL", 999)
    monkeypatch.setattr(threads, "_PART_CELLS", 999)
    monkeypatch.setenv("WEKASECO_THREADS", "3")
    assert learn(planted(1500)) == expected


def test_a_long_fit_shows_progress_on_a_terminal_and_ends_at_ctrl_c():
    script = """
import numpy, wekaseco
random = numpy.random.default_rng(0)
wekaseco.learn(wekaseco.as_table(random.random((300_000, 10)), random.integers(0, 2, 300_000)))
"""
    reader, terminal = pytest.importorskip("pty", exc_type=ImportError).openpty()
    with subprocess.Popen(
        [sys.executable, "-c", script], stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as fit:
        os.close(terminal)
        shown = b""
        while b"rules tried" not in shown:
            shown += os.read(reader, 1024)
        fit.send_signal(signal.SIGINT)
        try:
            assert fit.wait(timeout=60) == -signal.SIGINT
        finally:
            fit.kill()
    os.close(reader)
    assert b"learning from 300,000 rows" in shown


@pytest.mark.parametrize("learner", ["seco", "compact", "scorecard"])
def test_a_learner_that_would_not_fit_in_memory_refuses_to_start(learner, monkeypatch):
    numbers = np.random.default_rng(1).random((20_000, 10))
    exact, rounded = (as_table(values, values[:, 0] > 0.5) for values in (numbers, numbers.round(1)))
    monkeypatch.setenv("WEKASECO_MAX_MEMORY", "9M")
    with pytest.raises(WekasecoError, match=r"needs about \d+\.?\d?M beside the table's 1.7M.* is 9M"):
        learn(exact, learner)
    assert learn(rounded, learner).size[1] >= 1


def test_without_a_limit_a_containers_counts(tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text("100000000\n")
    monkeypatch.setattr(
        "wekaseco.support.memory._CONTAINER_LIMITS", [tmp_path / "absent", tmp_path / "memory.max"]
    )
    numbers = np.random.default_rng(1).random((200_000, 10))
    with pytest.raises(WekasecoError, match=r"and only .* are free"):
        learn(as_table(numbers, numbers[:, 0] > 0.5))
