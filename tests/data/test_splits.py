"""Splits by group and by time."""

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from helpers.generated import independent
from planted import patients
from sklearn.model_selection import StratifiedGroupKFold, TimeSeriesSplit

from wekaseco import WekasecoError, WekasecoWarning, WekaStratifiedKFold, as_table, read_table
from wekaseco.data.groups import agreement
from wekaseco.data.splits import cross_validation, held_out


def uneven(seed, count):
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(count), random.geometric(0.2, count)))
    y = (random.random(count) < 0.25)[groups] ^ (random.random(len(groups)) < 0.1)
    return as_table(random.normal(size=(len(y), 2)), y, groups=groups), groups, y


@pytest.mark.parametrize("count", [12, 150, 5000])
@pytest.mark.parametrize("seed", range(3))
def test_every_row_is_tested_once_and_never_beside_its_group(seed, count):
    table, groups, y = uneven(seed, count)
    splits = list(cross_validation(table, 10, seed))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(y)))
    assert len(splits) == 10
    for train, test in [*splits, held_out(table, 66, seed), held_out(table, 66, preserve_order=True)]:
        assert len(train) + len(test) == len(y)
        assert len(test)
        assert set(groups[train]).isdisjoint(groups[test])


def test_the_classes_are_as_balanced_as_in_scikit_learns_folds():
    spreads = []
    for seed in range(8):
        table, groups, y = uneven(seed, 120)
        both = cross_validation(table, 5, seed), StratifiedGroupKFold(5).split(y, y, groups)
        spreads.append([np.std([y[test].mean() for _, test in splits]) for splits in both])
        assert len(held_out(table, 80, seed).train) / len(y) == pytest.approx(0.8, abs=0.02)
    ours, theirs = np.mean(spreads, axis=0)
    assert ours < theirs + 0.003


def test_a_seed_gives_its_own_folds():
    table, *_ = uneven(0, 100)
    first, again, other = (set(cross_validation(table, 5, seed)[0].test) for seed in (1, 1, 2))
    assert first == again != other


def test_few_groups_are_each_a_fold_and_a_blank_is_a_group_of_its_own():
    frame = independent(12, site=["a"] * 5 + ["b"] * 5 + [None] * 2)
    table = as_table(frame, group="site")
    with pytest.warns(WekasecoWarning, match="only 4 groups"):
        splits = cross_validation(table, 10)
    for each in (splits, cross_validation(table, "loo")):
        assert [len(split.test) for split in each] == [5, 5, 1, 1]
    with pytest.raises(WekasecoError, match=r"by group \(site\) needs two groups"):
        cross_validation(as_table(frame[:5], group="site"))


def test_long_numbers_of_accounts_stay_apart(tmp_path):
    independent(40, account=[10**18 + row // 2 for row in range(40)]).to_csv(tmp_path / "a.csv", index=False)
    assert len(cross_validation(read_table(tmp_path / "a.csv", group="account"), "loo")) == 20


def test_the_splitter_for_scikit_learn_heeds_groups():
    frame = patients()
    for train, test in WekaStratifiedKFold(5).split(frame, frame["ill"], frame["patient"]):
        assert set(frame["patient"][train]).isdisjoint(frame["patient"][test])


def test_folds_by_time_are_scikit_learns_over_the_later_half():
    moments = np.random.default_rng(0).permutation(200)
    table = as_table(independent(200, when=moments), time="when")
    ours = [(sorted(moments[train]), sorted(moments[test])) for train, test in cross_validation(table, 5)]
    assert ours == [(list(a), list(b)) for a, b in TimeSeriesSplit(5, test_size=20).split(moments)]


@pytest.mark.parametrize("kind", ["number", "date", "month", "quarter"])
@pytest.mark.parametrize("group", [None, "who"])
@pytest.mark.filterwarnings("ignore:.*have no time")
def test_no_test_row_is_as_early_as_a_training_row(kind, group):
    random = np.random.default_rng(1)
    days = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1500, 400), "D"))
    shown = {
        "number": days.dt.year + days.dt.month / 12,
        "date": days,
        "month": days.dt.year.astype(str) + "M" + days.dt.month.astype(str),
        "quarter": days.dt.to_period("Q").astype(str),
    }[kind]
    who = random.integers(0, 80, 400)
    table = as_table(independent(400, when=shown.mask(days.index < 7), who=who), time="when", group=group)
    for train, test in [*cross_validation(table, 10), *cross_validation(table, "loo"), held_out(table, 70)]:
        assert days[train].max() < days[test].min()
        assert min(*train, *test) >= 7
        assert set(who[train]).isdisjoint(who[test]) == bool(group) or len(test) < 4


@pytest.mark.parametrize(
    ("values", "message"), [(["May", "June"], "no order: 'May', 'June'"), ([3, 3], "two different values")]
)
def test_a_time_needs_an_order(values, message):
    with pytest.raises(WekasecoError, match=message):
        cross_validation(as_table(independent(20, when=values * 10), time="when"))


def test_convert_holds_out_groups_and_later_rows(cli):
    cli("convert repeated-rows.csv a.csv --held-out b.csv --group patient")
    first, second = (set(pd.read_csv(name)["patient"]) for name in ("a.csv", "b.csv"))
    assert (len(first), len(second), first & second) == (26, 14, set())
    done = cli("convert --time applied --held-out b.csv", EXAMPLES.parent / "loans.csv", "a.csv")
    assert "13 of 600 rows have no time in 'applied'" in done.err
    assert pd.read_csv("a.csv")["applied"].max() < pd.read_csv("b.csv")["applied"].min()


def test_the_intraclass_correlation_is_fleiss_and_cuzicks():
    _, groups, y = uneven(0, 300)
    by_group = pd.Series(y).groupby(groups).agg(["sum", "size"]).query("size > 1")
    p = by_group["sum"].sum() / by_group["size"].sum()
    discord = (by_group["sum"] * (by_group["size"] - by_group["sum"]) / by_group["size"]).sum()
    theirs = 1 - discord / ((by_group["size"] - 1).sum() * p * (1 - p))
    assert agreement(groups, y.astype(int)).correlation == pytest.approx(theirs)
