"""Sums over sets of rows are those of the matrix that the sets stand for."""

from contextlib import nullcontext

import numpy as np
import pytest

from wekaseco.linear.firing import Firing
from wekaseco.support import threads
from wekaseco.support.native import checked_mode


@pytest.mark.parametrize("mode", [nullcontext, checked_mode])
@pytest.mark.parametrize("rows", [1, 63, 64, 65, 513, 4500])
def test_sums_and_totals_are_a_matrixs(rows, mode, monkeypatch):
    monkeypatch.setattr(threads, "_PART_CELLS", 5000)
    random = np.random.default_rng(rows)
    masks = [np.ones(rows, dtype=bool), *(random.random((8, rows)) < 0.3)]
    grades = random.integers(0, 256, (3, rows), dtype=np.uint8)
    firing = Firing.of(masks, rows, list(grades))
    firing.terms.heights[-3:] = [0.5, 0.01, 2]
    matrix = np.vstack([masks, grades]) * firing.terms.heights[:, np.newaxis]
    values, others = random.normal(size=(2, rows))
    coefficients = random.normal(size=12)
    gram = matrix * values @ matrix.T
    with mode():
        pairs = [
            (firing.totals(coefficients, others), coefficients @ matrix + others),
            (firing.sums(values), matrix @ values),
            (firing.sums(values, partner=10), gram[10]),
            (firing.gram(values), gram),
            (firing.joint_sums(np.array([others, values]), 4), np.vstack([matrix @ others, gram[:4]])),
            (firing.squares(values, matrix @ values), gram.diagonal()),
        ]
    for found, expected in pairs:
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-7)
