"""The search step in docs/architecture.md is the one that the search takes."""

import re

import numpy as np
import pytest
from helpers import ROOT

from wekaseco import as_table, learn
from wekaseco.heuristics.families import Heuristic
from wekaseco.heuristics.formulas import wra
from wekaseco.search.finder import RuleFinder, Settings

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


@pytest.fixture
def table():
    dose, site, effect = (
        re.search(f"^{name} +(.*)", PAGE, re.M)[1].split() for name in ("dose", "site", "effect")
    )
    return as_table({"dose": [float(text.replace("?", "nan")) for text in dose], "site": site}, effect)


def test_the_tally_and_the_candidates(table):
    scored = []

    def watched(p, n, P, N):
        scored.append([float(p), float(n), wra(p, n, P, N)])
        return scored[-1][-1]

    finder = RuleFinder.on(table, Heuristic("wra", watched, monotone=True), Settings(max_conditions=1))
    finder.aim(table.header.classes.index("yes"))
    finder.start(np.arange(len(table), dtype=np.int32))
    tally = " | ".join(f"{p:g}, {n:g}" for n, p in finder.counter.root.counts.T)
    assert f"| p, n | {tally} |" in PAGE
    scored.clear()
    finder.find()
    listed = np.array(re.findall(r"\| `.*` \| (\d) \| (\d) \| (\S+) \|", PAGE), dtype=float)
    # The empty rule and its bound are scored first.
    assert np.array(scored[2:]) == pytest.approx(listed)


def test_the_rule(table):
    assert [rule.text for rule in learn(table, "seco -H wra").rules] == ["dose >= 2.5 and site = leg", "else"]
