import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wekaseco.search import round_numbers


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (2, 3, 3),
        (0.44, 0.46, 0.45),
        (49400, 50100, 50000),
        (-0.31, -0.299, -0.3),
        (-2, 7, 0),
        (1.2, 1.9, 1.5),
        (7, math.inf, 10),
    ],
)
def test_roundest(low, high, expected):
    assert round_numbers.roundest(float(low), float(high)) == expected


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_the_roundest_number_splits_alike(pair):
    assert pair[0] < round_numbers.roundest(*pair) <= pair[1]


@given(st.integers(1, 10**6), st.integers(1, 10**4))
def test_no_rounder_number_would_do(low, gap):
    steps = [factor * 10**power for power in range(7, -1, -1) for factor in (5, 1)]
    coarsest = next(step for step in steps if (low + gap) // step > low // step)
    assert Fraction(str(round_numbers.roundest(low / 1000, (low + gap) / 1000))) * 1000 % coarsest == 0


def test_a_dates_threshold_is_the_start_of_a_month_where_it_can_be():
    low, high, expected = (
        float(np.datetime64(day, "ms").astype(int)) for day in ("2023-03-12", "2023-04-02", "2023-04-01")
    )
    assert round_numbers.roundest_date(low, high) == expected
