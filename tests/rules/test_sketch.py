"""What a model can and cannot tell of the rows that it learned from."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers.generated import independent
from planted import patients

from wekaseco import WekasecoError, as_table, learn, load_model, write_table
from wekaseco.data.row_hashes import row_hashes
from wekaseco.rules import sketch

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")
LEARNER = "seco --max-rules 2"


@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_the_share_is_within_its_margin(share):
    inside = 0
    for seed in range(40):
        frame = independent(4000, seed)
        seen = learn(frame[:2000], LEARNER).seen_in(frame[round(2000 * (1 - share)) :][:2000])
        inside += abs(seen.share - share) <= seen.margin < 0.2
    assert inside >= 36


def test_rows_that_are_equal_by_chance_are_not_taken_for_seen():
    for digits in (0, 1, 2):
        frame = independent(10_000).round(digits)
        seen = learn(frame[:5000], LEARNER).seen_in(frame[5000:])
        assert seen is None or seen.share == 0
        seen = sketch.seen_exactly(as_table(frame[:5000]), as_table(frame[5000:]))
        assert seen is None or seen.share == 0


def test_one_row_cannot_be_told():
    """The best guess that a row was in it is that it agrees with its bit."""
    frame = independent(20_000)
    model = learn(frame[:10_000], LEARNER)
    bits = np.unpackbits(np.frombuffer(model.rule_set.sketch.bits, np.uint8)).astype(bool)
    inside, outside = sketch._agree(bits, sketch._hashes(as_table(frame))).reshape(2, -1).mean(axis=1)
    assert outside == pytest.approx(0.5, abs=0.02)
    assert 0.7 < inside < 0.8
    assert model.seen_in(frame[:49]) is None


def test_nor_can_a_person_with_many_rows():
    frame = patients(count=100, visits=50).assign(pulse=np.arange(5000) / 7)
    model = learn(frame, LEARNER, group="patient")
    assert model.rule_set.sketch.lead < 0.03


def test_it_is_small_and_depends_on_no_order():
    frame = independent(100_000)
    kept = learn(frame, LEARNER).rule_set.sketch
    assert len(kept.bits) == 4096
    assert learn(frame[::-1][["colour", "z", "x", "y"]], LEARNER).rule_set.sketch == kept


def test_the_hashes_of_saved_models_never_change():
    frame = pd.DataFrame(
        {"n": [1.5, None], "s": ["é", None], "d": pd.to_datetime(["2024-02-29", None]), "y": [0, 1]}
    )
    assert row_hashes(as_table(frame), "nsd").tolist() == [13048543316995049806, 12334139966813105231]


@pytest.mark.parametrize("name", ["half.csv", "half.arff", "half.parquet"])
def test_every_command_says_so(cli, tmp_path, name):
    frame = independent(3000)
    frame[:2000].to_csv("train.csv", index=False)
    write_table(frame[1000:][::-1], name)
    exact = cli(f"ripper -t train.csv -T {name} --json -d m.json")
    assert json.loads(exact.out)["seen_share"] == 0.5
    assert "about 50% of these rows are ones that the model learned from" in exact.err
    for line in (f"ripper -l m.json -T {name} --json", f"explain m.json {name} --json"):
        assert json.loads(cli(line).out)["seen_share"] == pytest.approx(0.5, abs=0.1)
    assert "are ones that the model learned from" in cli(f"explain m.json {name}").out
    cli(f"report m.json {name} -o r.html")
    assert "This file includes training rows" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_it_survives_whatever_keeps_the_rules():
    frame = independent()
    model = learn(frame, "ripper")
    for again in (
        pickle.loads(pickle.dumps(model)),
        model.recount(independent(seed=1)),
        model.with_points(frame),
    ):
        assert again.seen_in(frame).share == pytest.approx(1, abs=0.001)
    assert model.seen_in(frame.drop(columns="z")) is None


@pytest.mark.parametrize("damage", [{"bits": "?"}, {"bits": ""}, {"lead": 0}, {"twins": 1}])
def test_a_damaged_one_is_refused(tmp_path, damage):
    path = tmp_path / "m.json"
    learn(independent(), LEARNER).save(path)
    fields = json.loads(path.read_text())
    path.write_text(json.dumps(fields | {"sketch": fields["sketch"] | damage}))
    with pytest.raises(WekasecoError, match="damaged: sketch"):
        load_model(path)
