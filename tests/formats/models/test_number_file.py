"""A card for a number in a model file."""

import json
import pickle
from dataclasses import replace
from functools import cache, reduce
from operator import getitem

import numpy as np
import pytest
from helpers.number_cards import random_number_card
from helpers.random_cards import random_rows

from wekaseco import Model
from wekaseco.model import model_from_text
from wekaseco.rules.ranges import LEVELS, Ranges
from wekaseco.support.errors import DataError

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.support.errors.WekasecoWarning")


@cache
def full_model(seed):
    model, table, _ = random_number_card(seed)
    lines = tuple(random_number_card(3)[0].rule_set.lines)
    ranges = Ranges(lines, (tuple((LEVELS - 0.4).tolist()),) * 2, 0.0 if seed % 2 else None, seed > 2, (1.5,))
    card = replace(model.rule_set, ranges=ranges, is_chosen=True, directions={"x": -1}, wording={"x": "R1"})
    return Model(card.for_sharing(table))


@pytest.mark.parametrize("seed", range(6))
def test_a_pickle_keeps_all_of_it(seed):
    model = full_model(seed)
    back = pickle.loads(pickle.dumps(model))
    rows = random_rows(50, 9).assign(years=0.5)
    assert back == model
    assert str(back) == str(model)
    for name in ("tallies", "by_total", "is_chosen", "directions", "wording", "sketch", "profile"):
        assert getattr(back.rule_set, name) == getattr(model.rule_set, name)
    assert np.array_equal(back.predict(rows), model.predict(rows))
    assert np.array_equal(back.predict_interval(rows), model.predict_interval(rows))
    assert json.loads(model._as_json())["version"] == 4


def changed(seed, path, value):
    fields = json.loads(full_model(seed)._as_json())
    reduce(getitem, path[:-1], fields)[path[-1]] = value
    return json.dumps(fields)


@pytest.mark.parametrize(
    ("seed", "path", "value", "cause"),
    [
        (3, ["version"], 3, "unknown field 'number'"),
        (3, ["vote"], "points", "lacks the field 'tie_order'"),
        (3, ["decision"], {}, "unknown field 'decision'"),
        (3, ["header", "class_index"], 3, "must point to a numeric attribute"),
        (3, ["usages", -1, "attribute"], "town", "can have one exposure"),
        (3, ["number", "loss"], "gamma", "not squared or poisson"),
        (3, ["number", "exponent"], 0, "unknown field 'exponent'"),
        (3, ["number", "start"], 8e15, "number can come to a total too large"),
        (3, ["number", "amounts", -1], -8e15, "number can come to a total too large"),
        (3, ["number", "amounts", 0], 2**63, "must be a whole number"),
        (3, ["number", "amounts"], [], "must be a list of"),
        (2, ["number", "start"], 2**53, "too large"),
        (2, ["number", "exponent"], 400, "must be a whole number from -300 to 100"),
        (3, ["shapes", 0, "centre"], 0, "must give no points at its centre|must agree"),
        (3, ["shapes", 0, "centre"], 99, "counts from outside its bounds"),
        (3, ["tallies", -1], [0] * 5, "must end with that of all training rows"),
        (3, ["tallies", -1, 1], 0, "needs rows and an exposure"),
        (3, ["totals", 0, 0], 10**15, "must ascend"),
        (3, ["totals", 0, 0], -(9 * 10**15), "too large"),
        (3, ["ranges", "amounts", -1], 8e15, "too large"),
        (3, ["ranges", "errors", 0, 0], 5, r"errors\[0\] must ascend"),
        (3, ["ranges", "conditions", 0, 0, 0], "y", "tests the class"),
    ],
)
def test_damage_is_named(seed, path, value, cause):
    with pytest.raises(DataError, match=f"card.json: the model is damaged: .*({cause})"):
        model_from_text(changed(seed, path, value), "card.json")
