"""The scorecard's search knows a loss only by its interface: a new one needs nothing outside this file."""

import numpy as np
import pytest
from helpers.planted_scorecards import columns

from wekaseco.data import Attribute, Header, Table
from wekaseco.data.stand_ins import StandIns
from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.postprocess.sheet import finished
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.search import Search
from wekaseco.linear.loss import IDENTITY, Derivatives, Loss
from wekaseco.linear.regression import OneTotal
from wekaseco.rules import fires
from wekaseco.rules.syntax import format_body
from wekaseco.search.room import Room


class Squared(Loss):
    link = IDENTITY

    def __init__(self, target):
        self.y, self.weights = target.values, target.weights

    def deviances(self, scores, rows):
        return self.weights[rows] * (self.y[rows] - scores) ** 2

    def derivatives(self, scores):
        residuals = self.weights * (self.y - scores)
        return Derivatives(residuals @ (self.y - scores), residuals, self.weights)


def amounts(rows, seed):
    """A numeric target of planted terms, with noise of variance 1."""
    X = columns(rows, seed).drop(columns="town")
    truth = 10.5 + 3 * (X.age < 30) - 1.5 * X.flag + 2.5 * ((X.debt >= 0.6) & (X.income < 40000))
    frame = X.assign(y=truth + np.random.default_rng(seed + 1000).normal(size=rows))
    header = Header(tuple(map(Attribute, frame.columns)), frame.shape[1] - 1)
    return Table.build(header, frame.to_numpy(dtype=float)), truth.to_numpy()


def sheet_for(table, room, support=0, directions=()):
    problem = Problem(table, Constants(), room, support, dict(directions))
    draft = Draft(problem, OneTotal(Squared(table.target), table.weights))
    return finished(draft, Search(draft, seed=1).run(), table, StandIns.of(table), support)


@pytest.mark.parametrize("seed", range(3))
def test_a_squared_loss_finds_the_planted_amounts(seed):
    sheet = sheet_for(amounts(5000, seed)[0], Room())
    fresh, truth = amounts(5000, seed + 10)
    totals = sheet.starts[0] + sum(line.points * fires(fresh, line.body) for line in sheet.lines)
    assert np.mean((totals / sheet.scale - truth) ** 2) < 0.02 * truth.var()
    worth = {format_body(line.body, fresh.header): line.points / sheet.scale for line in sheet.lines}
    assert (worth["age < 30"], worth["flag = 1"]) == pytest.approx((3, -1.5), abs=0.1)
    assert sum(len(line.body) for line in sheet.lines if line.points) == 4


def test_the_limits_and_constraints_hold_under_it_too():
    table, _ = amounts(3000, 0)
    assert sum(line.points != 0 for line in sheet_for(table, Room(size=2)).lines) in (1, 2)
    supported = sheet_for(table, Room(), support=700).lines
    assert min(fires(table, line.body).sum() for line in supported if line.points) >= 700
    rising = sheet_for(table, Room(), directions={"age": 1}).lines
    tested = {condition.attribute for line in rising for condition in line.body}
    assert "age" not in tested  # since the amounts fall with it
    assert {"flag", "debt", "income"} <= tested
