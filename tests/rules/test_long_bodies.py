"""A body that excludes many labels is tested and counted in one pass, as if label by label."""

import numpy as np
import pandas as pd
import pytest

from wekaseco import Condition, as_table
from wekaseco.rules import fires
from wekaseco.rules.pieces import passes, pieces_of
from wekaseco.search.rule_counts import count_rules

LABELS = [f"label {number}" for number in range(60)]


@pytest.mark.parametrize("or_missing", [False, True])
@pytest.mark.parametrize("vote", ["best", "first"])
def test_each_prefix_has_the_rows_that_pandas_finds(or_missing, vote):
    draw = np.random.default_rng(1)
    frame = pd.DataFrame({"code": draw.choice([*LABELS, None], 500), "y": draw.choice(["a", "b", None], 500)})
    table = as_table(frame)
    table.weights[:] = draw.random(500)
    excluded = [*LABELS[40:10:-1], "unseen", LABELS[20]]
    body = tuple(Condition("code", "!=", label, or_missing) for label in excluded)

    def counts(rows):
        return [table.weights[rows & (frame["y"] == label)].sum() for label in table.header.classes]

    is_known = frame["code"].notna() | or_missing
    prefixes = [is_known & ~frame["code"].isin(excluded[: end + 1]) for end in range(len(body))]
    rule, default = count_rules([body], table, vote).rules
    assert rule.conditions == body
    np.testing.assert_allclose(rule.prefix_counts, [counts(True), *map(counts, prefixes)])
    np.testing.assert_allclose(default.counts, counts(~prefixes[-1]))
    assert fires(table, body).tolist() == prefixes[-1].tolist()
    chosen = (Condition("code", "in", tuple(excluded)),)
    assert fires(table, chosen).tolist() == frame["code"].isin(excluded).tolist()
    pieces = pieces_of(table.header["code"], [body])
    (fits,) = passes([body], table.header["code"], pieces)
    assert len(pieces) < 6
    assert {
        label for piece, fit in zip(pieces, fits, strict=True) if not fit for label in piece.labels
    } == set(LABELS[11:41])
