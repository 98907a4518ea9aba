"""Quick ways to a number give what the exact ones do."""

import random
from decimal import Decimal

import numpy as np

from wekaseco.learners.scorecard.ramps import roundest_double
from wekaseco.rules.arithmetic import LOG_POINTS, Multiplying
from wekaseco.search.round_numbers import roundest
from wekaseco.search.steps import midpoint


def spans():
    chance = random.Random(1)
    for _ in range(3000):
        digits = chance.randint(-2, 8)
        scale = 10.0 ** chance.randint(-4, 9)
        low, high = sorted(round(chance.gauss() * scale, digits) for _ in range(2))
        if low < high:
            yield low, high


def test_a_midpoint_is_the_mean_of_the_decimals():
    for low, high in spans():
        mean = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
        assert midpoint(low, high) == mean, (low, high)


def test_a_kernels_round_number_is_the_roundest():
    for low, high in spans():
        assert roundest_double(low, high) == roundest(low, high), (low, high)


def test_many_products_are_each_ones_own():
    random = np.random.default_rng(1)
    factors = [Multiplying().points(factor) for factor in random.uniform(0.01, 50, 2000).round(2)]
    totals = np.r_[factors, (random.normal(0, 20, 5000) * LOG_POINTS).astype(np.intp)]
    assert Multiplying().values(totals).tolist() == list(map(Multiplying().value, totals.tolist()))
