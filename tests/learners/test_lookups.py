"""The scorecard's lookups, on tables whose truth is known."""

import numpy as np
import pytest
from helpers.planted_scorecards import columns, drawn
from scipy.special import expit

from wekaseco import as_table, learn, parse_rules
from wekaseco.linear.credibility import Labels, credible
from wekaseco.linear.logistic import Logistic

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def with_labels(rows, count, spread, seed, name="postcode"):
    """The frame, and each row's true effect of its label."""
    random = np.random.default_rng(seed + 50)
    codes = random.integers(count, size=rows)
    effects = spread * random.normal(size=count)[codes]
    X = columns(rows, seed)[["age", "debt", "noise0"]].assign(**{name: [f"Z{code}" for code in codes]})
    return drawn(X, -1.5 + 1.5 * (X.age < 30) + effects, seed), effects


def looked_up(model, frame):
    """In log odds."""
    gains = model.points(frame) - model.points(frame.assign(postcode="never seen"))
    return gains * np.log(2) / model.rule_set.doubling


@pytest.mark.parametrize(("count", "spread"), [(200, 0.5), (2000, 1)])
def test_a_planted_lookup_is_found_and_shrunk_by_just_enough(count, spread):
    frame, effects = with_labels(20_000, count, spread, 1)
    model = learn(frame, "scorecard")
    found = looked_up(model, frame)
    assert model.size[1] == 2
    assert model.lookup_entries == frame.postcode[found != 0].nunique() > count / 2
    assert np.corrcoef(found, effects)[0, 1] > 0.7
    # Unshrunk, the truth would be only a share of what is found.
    assert np.polyfit(found, effects, 1) == pytest.approx([1, 0], abs=0.2)


@pytest.mark.parametrize(("rows", "seed"), [(6000, 0), (6000, 1), (20_000, 2), (20_000, 3)])
def test_labels_of_pure_noise_give_no_lookup(rows, seed):
    model = learn(with_labels(rows, 5000, 0, seed)[0], "scorecard")
    assert model.rule_set.tested_attributes >= {"age"}
    assert "postcode" not in model.rule_set.tested_attributes


def test_a_few_labels_that_alone_matter_are_bands():
    frame, _ = with_labels(8000, 60, 0, 1)
    frame = drawn(frame.drop(columns="y"), -1.5 + 2.0 * frame.postcode.isin(["Z3", "Z7"]), 1)
    model = learn(frame, "scorecard")
    assert (model.lookup_entries, model.size[1], model.rule_set.tested_attributes) == (0, 2, {"postcode"})


@pytest.mark.parametrize(("options", "most"), [("--max-size 60", 60), ("--max-size 15", 15)])
def test_entries_count_against_the_size(options, most):
    model = learn(with_labels(8000, 200, 1, 1)[0], f"scorecard {options}")
    assert 0.8 * most <= model.size[1] + model.lookup_entries <= most


def test_steps_only_gives_no_lookup():
    assert learn(with_labels(3000, 100, 1, 1)[0], "scorecard --steps-only").lookup_entries == 0


@pytest.mark.parametrize("name", ["patient", "cust_no", "name", "ticket_id"])
def test_a_column_that_names_people_or_rows_gets_none(name):
    assert learn(with_labels(3000, 300, 1.5, 1, name)[0], "scorecard").lookup_entries == 0


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_group_does_not_get_in_through_another_column(is_declared):
    """Each street has two people, and nothing of its own."""
    frame, _ = with_labels(6000, 400, 1.5, 1, "person")
    frame.insert(0, "street", [f"S{int(person[1:]) // 2}" for person in frame.person])
    model = learn(as_table(frame, group="person" if is_declared else None), "scorecard")
    assert model.lookup_entries == 0


def test_a_real_lookup_is_found_among_groups():
    frame, _ = with_labels(6000, 40, 1, 1)
    frame.insert(0, "person", frame.postcode + "-" + (frame.index % 30).astype(str))
    assert learn(as_table(frame, group="person"), "scorecard").lookup_entries > 30


def test_a_refit_shrinks_a_lookup_anew():
    frame, _ = with_labels(8000, 400, 1, 1)
    model = learn(frame, "scorecard")
    for again in (model.with_points(frame), parse_rules(str(model), frame, points=True)):
        assert again.size[1] == model.size[1]
        np.testing.assert_allclose(looked_up(again, frame), looked_up(model, frame), atol=0.25)
    shuffled = frame.assign(postcode=np.random.default_rng(1).permutation(frame.postcode))
    assert np.abs(looked_up(model.with_points(shuffled), frame)).mean() < 0.05


@pytest.mark.parametrize("spread", [0.3, 0.7])
def test_the_prior_is_the_true_one_and_the_effects_are_its_mode(spread):
    random = np.random.default_rng(1)
    codes = random.integers(1500, size=45_000)
    y = random.random(len(codes)) < expit(spread * random.normal(size=1500)[codes])
    ones = np.ones(len(codes))
    effects = credible(Labels(codes, 1500, ones), Logistic(y, ones, ones), ones, 1500)
    assert effects.ridge**-0.5 == pytest.approx(spread, rel=0.2)
    gradient = np.bincount(codes, y - expit(effects.by_row)) - effects.ridge * effects.values
    assert np.abs(gradient).max() < 0.01
