"""On large tables the scorecard searches a sample of the rows, and among fewer thresholds."""

import numpy as np
import pytest

from wekaseco import as_table, learn
from wekaseco.learners.scorecard import coarse_cells, sample


def planted(rows, seed=1):
    random = np.random.default_rng(seed)
    x, y, noise = random.normal(size=(3, rows))
    region = random.choice(["north", "south", "east"], rows)
    odds = np.exp(-4 + 2.5 * (x >= 1.2) + 2 * ((y < -0.5) & (region == "east")))
    late = np.where(random.random(rows) < odds / (1 + odds), "yes", "no")
    return as_table({"x": x, "y": y, "noise": noise, "region": region}, late)


def test_a_sample_gives_the_same_card_for_any_order_of_the_rows(monkeypatch):
    shares = []
    draw = sample._drawn_rows
    table = planted(20_000)

    def noted(*given):
        rows = draw(*given)
        shares.append(len(rows) / len(table))
        return rows

    monkeypatch.setattr(sample, "_drawn_rows", noted)
    card = str(learn(table, "scorecard"))
    assert max(shares) < 0.6
    assert str(learn(table.take(np.random.default_rng(2).permutation(len(table))), "scorecard")) == card


def test_a_large_table_gives_the_planted_card_on_any_number_of_threads(monkeypatch):
    table = planted(300_000)
    assert sorted(coarse_cells.cell_edges(table, table.weights)) == [0, 1, 2]
    cards = []
    for threads in "12":
        monkeypatch.setenv("WEKASECO_THREADS", threads)
        cards.append(learn(table, "scorecard"))
    assert str(cards[0]) == str(cards[1])
    assert all(text in str(cards[0]) for text in (">= 1.2 ", "y < -0.5 ", "region = east"))
    assert cards[0].size[1] == 3


@pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning", "error::RuntimeWarning")
@pytest.mark.parametrize(
    ("rows", "rare"), [(3000, 40), (190_000, 40), (190_000, 300), (220_000, 40), (220_000, 300)]
)
def test_a_rare_class_that_one_cut_settles_gets_that_cut(rows, rare):
    x = np.random.default_rng(1).random(rows)
    late = x >= np.sort(x)[-rare]
    table = as_table({"x": x}, np.where(late, "yes", "no"))
    model = learn(table, "scorecard")
    assert model.size[1] <= (1 if rows < 200_000 else 2)  # a slope may make up for coarse cells
    assert np.sum((model.predict(table) == "yes") != late) <= rare / 10
