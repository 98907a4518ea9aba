import json
import pickle
import random
import re
from math import nan

import numpy as np
import pytest
from helpers import FILES
from helpers.awkward_models import awkward_model

from wekaseco.data import Table
from wekaseco.data.notation import Notation
from wekaseco.formats.models.model_file import model_from_json, model_to_json
from wekaseco.formats.models.printer import format_rules
from wekaseco.rules.prediction import deciding_rules, distributions
from wekaseco.support.errors import DataError

# Never edit these files: they stand for the models that users have saved.
LIST = (FILES / "models" / "v1-list.json").read_text(encoding="utf-8")
UNORDERED = (FILES / "models" / "v1-unordered.json").read_text(encoding="utf-8")
SECOND = (FILES / "models" / "v2-list.json").read_text(encoding="utf-8")


def test_a_reloaded_model_is_the_same_to_the_bit():
    for seed in range(150):
        saved, table = awkward_model(seed)
        text = model_to_json(saved, "seco -U")
        json.loads(text.encode("utf-8"), parse_constant=pytest.fail)
        loaded, learner = model_from_json(text, "m.json")
        assert (loaded, learner) == (saved, "seco -U")
        assert repr(loaded.bodies) == repr(saved.bodies)
        assert distributions(loaded, table).tobytes() == distributions(saved, table).tobytes()
        assert not any(rule.prefix_counts.flags.writeable for rule in loaded.rules)


def test_a_list_of_version_1_still_opens():
    rule_set, learner = model_from_json(LIST, "m.json")
    april = 1680307200000
    rows = [[2, nan, 1, april, 0], [2.5, nan, 1, april, 0], [2, nan, 0, april, 0], [3, nan, 2, april - 1, 0]]
    found = distributions(rule_set, Table.build(rule_set.header, rows))
    assert found.tolist() == [[7 / 8, 1 / 8], [5 / 8, 3 / 8], [7 / 36, 29 / 36], [7 / 36, 29 / 36]]
    assert learner == "rules orders.rules --probability laplace"
    assert (rule_set.header["size"].weight, rule_set.header["sent"].date_pattern) == (0.5, "dd.MM.yyyy")


def test_unordered_rules_of_version_1_still_open():
    rule_set, _ = model_from_json(UNORDERED, "m.json")
    rows = [[1, nan, nan], [0, 5, nan], [2, 5, nan], [0, nan, nan]]
    # Rule 1 blends 1/2 and 4/5 by 4/9 and 3/4 for yes, and 1/2 and 1/5 by 5/9 and 1/4 for no.
    yes, no = 148 / 215, 59 / 145
    first = yes / (yes + no)
    found = distributions(rule_set, Table.build(rule_set.header, rows))
    assert found[:, 0] == pytest.approx([first, 0.5, (first + 0.5) / 2, 0.25], abs=1e-15)


def test_the_layout_has_a_rule_a_line():
    written = model_to_json(*model_from_json(LIST, "m.json"))
    assert written.partition('"rules": [')[2] == LIST.partition('"rules": [')[2]


def test_version_2_keeps_how_the_data_was_read():
    rule_set, _ = model_from_json(SECOND, "m.json")
    assert rule_set.header["size"].notation == Notation(("-999",), ",")
    assert rule_set.header["sent"].notation == Notation(date_pattern="dd/MM/yyyy")
    assert rule_set.profile["size"] == (24, 4, (0.5, 2500.0))
    rows = [[nan, nan, 0], [1, nan, 0], [3, 0, 0], [3, nan, 0]]
    table = Table.build(rule_set.header, rows)
    assert deciding_rules(rule_set, table).tolist() == [0, 0, 2, 1]
    assert rule_set.decide(distributions(rule_set, table)).tolist() == [1, 1, 0, 1]  # the last is a tie
    written = model_to_json(rule_set, "rules orders.rules")
    assert written.partition('"learner"')[2] == SECOND.partition('"learner"')[2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 1', "unknown field"),
        ('"decimal": ","', '"decimal": ";"', "not a decimal mark"),
        ('"dd/MM/yyyy"', '"dd/MM/qq"', "is no date pattern"),
        ('["yes", "no"],\n', '["yes", "yes"],\n', "holds a class twice"),
        ('"missing": 4', '"missing": 25', "from 0 to 24"),
        ("[0.5, 2500.0]", "[2500.0, 0.5]", "the least value first"),
        ('"is missing", null', '"is missing", 1', "must end with null"),
        ('"or missing"', '"or not"', "'or missing'"),
    ],
)
def test_refusals_of_version_2(old, new, cause):
    with pytest.raises(DataError, match=rf"^m\.json.*{re.escape(cause)}"):
        model_from_json(SECOND.replace(old, new, 1), "m.json")


def test_what_json_would_alter_is_not_saved():
    with pytest.raises(DataError, match="cannot be saved"):
        model_to_json(awkward_model(0)[0], chr(0xD83D) + chr(0xDE00))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (LIST, "", "the file is empty"),
        (LIST, "@relation x", "not a wekaseco model"),
        (LIST, LIST[:200], "line 6: the model is damaged or cut short"),
        ("wekaseco-model", "other", "not a wekaseco model"),
        ('"version": 1', '"version": 5, "new": 0', "pip install --upgrade"),
        ('"version": 1', '"version": true', "version must be a whole number"),
        ('"first"', '"first", "vote": "sum"', "'vote' is given twice"),
        ('"first"', '"first", "x": 1', "unknown field 'x'"),
        ('"vote": "first",', "", "lacks the field 'vote'"),
        ('"first"', '"last"', "vote is 'last'"),
        ('"first"', "[" * 200_000, "nested too deeply"),
        ('"class_index": 1', '"class_index": 5', "from 0 to 4"),
        ('"class_index": 1', '"class_index": 0', "must point to a nominal"),
        ('"note"', '"size"', "two of the same name"),
        ('"no"]', '"yes"]', "header.attributes[1].labels holds a label twice"),
        ("[10, 14]", "[0, 0]", "class_counts must not all be zero"),
        ("[6, 0]", "[6, NaN]", "rules[0].prefix_counts[2][1] must be a finite number"),
        ("[6, 0]", f"[6, {'9' * 5000}]", "must be a finite number"),
        ("[6, 0]", "[6, -1]", "negative count"),
        ("[6, 0]", "[1e308, 1e308]", "too large to add up"),
        ("[6, 0]", "[6]", "a list of 2, not of 1"),
        (", [6, 0]", "", "a list of 3, not of 2"),
        ('"m": 0.0', '"m": 3', "must be 0 for laplace"),
        ("false", "0", "true or false"),
        ('["size",', '["sizes",', "not an attribute (did you mean 'size'?)"),
        ('["size",', '["late",', "tests the class"),
        ('["size",', '["note",', "to the string attribute"),
        ('"<"', '"in"', "applies 'in' to the numeric"),
        ('"<"', '">"', "not an operator"),
        ("2.5]", "Infinity]", "must be a finite number"),
        ('"Oslo"]]', '"Rome"]]', "not a label of 'city'"),
        ('[], "prefix_counts": [', '[["size", "<", 1]], "prefix_counts": [[3, 14], ', "end with the default"),
    ],
    ids=lambda text: text[:20].strip(),
)
def test_refusals(old, new, cause):
    with pytest.raises(DataError, match=rf"^m\.json.*{re.escape(cause)}"):
        model_from_json(LIST.replace(old, new, 1), "m.json")


@pytest.mark.filterwarnings("error")
def test_a_mutated_file_is_refused_or_works():
    draw, loaded = random.Random(1), 0
    values = ["0", "1", "1e308", "5e-324", "-1", "null", "[]", "{}", '"inf"', '"sum"', "true", '""']
    for _ in range(1500):
        text = draw.choice([LIST, SECOND, UNORDERED, UNORDERED.replace("mean", "sum")])
        for _ in range(draw.randint(1, 2)):
            tokens = re.finditer(r'"[^"]*":?|[\d.]+', text)
            spot = draw.choice([token for token in tokens if not token[0].endswith(":")])
            text = text[: spot.start()] + draw.choice(values) + text[spot.end() :]
        try:
            rule_set, _ = model_from_json(text, "m.json")
        except DataError:
            continue
        loaded += 1
        table = Table.build(
            rule_set.header, [[1 if a.is_ordered else nan for a in rule_set.header.attributes]]
        )
        assert "else" in format_rules(rule_set)
        assert np.isfinite(distributions(rule_set, table)).all()
    assert loaded > 100


def test_a_model_pickled_by_the_first_release_opens():
    model = pickle.loads((FILES / "models" / "model-v1.pickle").read_bytes())
    assert model.predict_proba({"dose": [4.9, 5]}).tolist() == [[4 / 5, 1 / 5], [1 / 6, 5 / 6]]
