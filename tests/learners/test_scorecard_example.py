"""The scorecard in docs/architecture.md is the one that the learner finds, figure by figure."""

import re

import numpy as np
import pandas as pd
from helpers import ROOT

from wekaseco import as_table, learn
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.histograms import histograms
from wekaseco.learners.scorecard.prices import Prices
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.search import Search
from wekaseco.learners.scorecard.splitter import View, scanned
from wekaseco.linear.logistic import Softmax
from wekaseco.search.room import Room

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def row_of(name):
    return [float(cell) for cell in re.search(rf"^\| {name} \|(.*)\|$", PAGE, re.M)[1].split("|")]


def test_the_figures_of_each_step():
    by_age = zip(row_of("Age"), row_of("Loans"), row_of("Late"), strict=True)
    rows = [
        (age, "yes" if loan < late else "no") for age, loans, late in by_age for loan in range(int(loans))
    ]
    table = as_table(pd.DataFrame(rows, columns=["age", "late"]))
    problem = Problem(table, Constants(), Room(), 0, {})
    draft = Draft(problem, Softmax(table.class_target, 0))
    regression = draft.regression
    assert f"a deviance of {regression.null_deviance:.1f}." in PAGE

    sums = histograms(problem.bins, regression.firings[0], draft.sample(0))
    np.testing.assert_allclose(
        sums.reshape(-1, 2)[:4].T, [row_of("Sum of residuals"), row_of("Sum of curvatures")]
    )
    views = np.array([(0, -1, 0.0, True, 0)], dtype=View.dtype)
    gain = scanned(problem, 0, sums, views, 0, regression.ridge).best["gain"].item()
    assert f"+ {regression.ridge}) = {gain:.1f}." in PAGE
    assert f"That is {Prices(problem, regression.null_deviance, 1).first:.1f} at first" in PAGE

    Search(draft, seed=1).run()
    regression.converge()
    assert (
        "log odds of {:.2f} for the start and {:.2f} for the rule".format(*regression.coefficients[0]) in PAGE
    )
    card = "\n\n".join(str(learn(table, "scorecard")).split("\n\n")[1:4])
    assert f"```text\n{card}\n```" in PAGE
