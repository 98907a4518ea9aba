"""`check` and the learner's warnings, where the class is a number."""

import numpy as np
import pandas as pd
import pytest

from wekaseco import WekasecoWarning, check, learn


def stones(count=600):
    """The weight tells the price as well as a diamond's does."""
    draw = np.random.default_rng(1)
    carat = draw.lognormal(0, 0.55, count).round(2)
    price = (4000 * carat**1.7 * draw.lognormal(0, 0.24, count)).round()
    return pd.DataFrame({"carat": carat, "depth": draw.normal(size=count).round(1), "price": price})


def kinds(data, **options):
    found = check(data, numeric_class=True, **options)
    return {column.name: [own.kind for own in column.findings] for column in found.columns if column.findings}


@pytest.mark.parametrize("count", [60, 600, 6000])
def test_a_copy_of_the_target_is_a_leak_and_a_strong_predictor_is_none(count):
    data = stones(count)
    assert not kinds(data)
    for copy in (data.price, (data.price * -0.83).round(), np.log(data.price)):
        assert kinds(data.assign(copy=copy)[["carat", "copy", "price"]]) == {"copy": ["leak"]}


def test_the_learner_warns_of_a_leak():
    data = stones()
    data.insert(0, "gross", data.price * 1.2)
    with pytest.warns(WekasecoWarning, match="'gross' tells the target almost alone"):
        learn(data, "scorecard", loss="squared")


def test_a_copy_of_the_count_or_of_the_rate_is_a_leak():
    draw = np.random.default_rng(1)
    years = draw.uniform(0.1, 5, 1000)
    claims = draw.poisson(3 * years)
    data = pd.DataFrame({"paid": 500 * claims, "rate": claims / years, "years": years, "claims": claims})
    assert kinds(data, exposure="years") == {"paid": ["leak"], "rate": ["leak"]}


def test_groups_and_outliers_are_named():
    data = stones(150).loc[np.arange(600) // 4].reset_index(drop=True)
    data.insert(0, "customer", (data.index // 4).astype(str) + "c")
    data["depth"] = np.random.default_rng(2).normal(size=600)
    data.loc[6, "price"] = 1e8
    found = check(data, numeric_class=True)
    assert found.options == ["--group", "customer"]
    assert "100,000,000 in row 7" in found.findings[0].text
    assert found.columns[1].information_value > 1


def test_neither_the_target_nor_the_exposure_is_an_identifier_or_a_weight(tmp_path):
    data = stones(100).drop(columns="price").assign(count=np.arange(1, 101), id=np.arange(1001, 1101))
    data.to_csv(tmp_path / "data.csv", index=False)
    for source in (data, tmp_path / "data.csv"):
        for target, exposure in (("id", "count"), ("count", "id")):
            found = check(source, class_attribute=target, exposure=exposure)
            roles = {column.name: (column.role, column.findings) for column in found.columns}
            assert (roles[target], roles[exposure]) == (("class", ()), ("exposure", ()))


def test_a_column_may_be_the_exposure():
    assert kinds(stones().rename(columns={"depth": "Exposure"})) == {"Exposure": ["exposure"]}


def test_a_constant_target_is_named():
    assert "fewer than two values" in check(stones().assign(price=2.5)).findings[0].text
