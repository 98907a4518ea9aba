"""The generator, the folds and the split, against Java and Weka themselves."""

import numpy as np
import pytest
from helpers import random_table

from wekaseco.data import Attribute, Header, Table
from wekaseco.data.folds import percentage_split, stratified_folds
from wekaseco.data.java_random import JavaRandom
from wekaseco.support.errors import DataError, OptionError
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances


def numbered(codes):
    """A table whose first column is the row's index."""
    header = Header((Attribute("row"), Attribute("class", "nominal", tuple("ABCDE"))), 1)
    return Table.build(header, np.column_stack([np.arange(len(codes)), codes]))


def row_numbers(instances):
    return np.array(instances.attributeToDoubleArray(0)).astype(int).tolist()


@pytest.mark.parametrize("seed", [0, 1, -7, 2**40 + 3, -(2**63)])
def test_numbers_equal_javas(seed):
    ours, javas = JavaRandom(seed), java_class("java.util.Random")(seed)
    for bound in [1, 2, 10, 64, 1000, 2**30, 2**30 + 1, 2**31 - 1] * 20:
        assert ours.next_int(bound) == javas.nextInt(bound)
        assert ours.next_int() == javas.nextInt()


# Shuffling 300,000 rows meets about ten rejected draws.
@pytest.mark.parametrize("count", [0, 1, 2, 3, 10, 8193, 8194, 300_000])
def test_shuffle_equals_the_plain_loop(count):
    ours, plain = JavaRandom(5), JavaRandom(5)
    expected = list(range(count))
    for place in range(count - 1, 0, -1):
        other = plain.next_int(place + 1)
        expected[place], expected[other] = expected[other], expected[place]
    assert ours.shuffled(count).tolist() == expected
    assert ours.state == plain.state


@pytest.mark.parametrize(
    ("rows", "folds", "seed"), [(2, 2, 1), (10, 3, 1), (23, 23, 2), (101, 10, -4), (150, 2, 0), (900, 10, 42)]
)
@pytest.mark.parametrize("shares", [(0.2, 0.2, 0.2, 0.2, 0.2), (0.9, 0, 0.05, 0, 0.05), (1, 0, 0, 0, 0)])
def test_folds_equal_wekas_row_for_row(rows, folds, seed, shares):
    table = numbered(np.random.default_rng(rows).choice([0, 1, 3, 4, np.nan], rows, p=shares))
    data, random = to_instances(table), java_class("java.util.Random")(seed)
    data.randomize(random)
    data.stratify(folds)
    splits = stratified_folds(table, folds, seed)
    assert len(splits) == folds
    for fold, split in enumerate(splits):
        assert split.train.tolist() == row_numbers(data.trainCV(folds, fold, random))
        assert split.test.tolist() == row_numbers(data.testCV(folds, fold))


def test_split_shuffles_as_weka_does_and_rounds_a_half_up():
    table = numbered(np.zeros(5))
    data = to_instances(table)
    data.randomize(java_class("java.util.Random")(3))
    train, test = percentage_split(table, 50, 3, False)
    assert (train.tolist(), test.tolist()) == (row_numbers(data)[:3], row_numbers(data)[3:])
    assert percentage_split(table, 50, 3, True).test.tolist() == [3, 4]


def test_impossible_splits_are_refused():
    table = random_table(1, rows=8)
    with pytest.raises(DataError, match="10 folds need at least 10 rows, but it has 8; use -x 8"):
        stratified_folds(table, 10, 1)
    with pytest.raises(OptionError, match="at least 2, not 1"):
        stratified_folds(table, 1, 1)
    with pytest.raises(DataError, match="leaves none for testing"):
        percentage_split(table, 99, 1, False)
    with pytest.raises(OptionError, match="below 100"):
        percentage_split(table, 100, 1, False)
