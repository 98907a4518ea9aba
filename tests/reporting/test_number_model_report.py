"""The report on a card for a number."""

import pandas as pd
import pytest
from helpers import ROOT
from helpers.browser import Page
from helpers.number_cards import random_number_card

from wekaseco import learn, write_model_report

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def page_of(model, data, folder, by=None):
    write_model_report(model, data, folder / "page.html", by)
    return Page((folder / "page.html").read_text(encoding="utf-8"))


def test_a_rate_on_new_rows(tmp_path):
    name = "<script>$x$"
    data = pd.read_csv(ROOT / "examples" / "claims.csv").rename(columns={"years": name})
    data["region"] = data.region.replace("city", "<img src=x>")
    model = learn(data[:2000], "scorecard", loss="poisson", exposure=name)
    later = data[2000:].assign(claims=2 * data.claims)
    page = page_of(model, later, tmp_path, by="region")
    assert "script" not in page.tags
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    for words in (
        "A scorecard that multiplies",
        f"claims per unit of '{name}'",
        f"The actual total is {later.claims.sum():,}",
        "the Lorenz curve",
        "does not behave as the training data did",
        "where region is '<img src=x>'",
    ):
        assert words in page.text
    unscored = page_of(model, later.drop(columns="claims"), tmp_path)
    assert "cannot be scored" in unscored.text
    assert "img" not in unscored.tags


def test_amounts_on_the_training_rows(tmp_path):
    model, table, _ = random_number_card(2)
    page = page_of(model, table, tmp_path)
    assert "A scorecard that adds" in page.text
    assert "This file is the training data." in page.text
