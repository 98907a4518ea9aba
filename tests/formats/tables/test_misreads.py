"""Files of other programs, which must be read rightly or else have their fault named."""

import csv
import re
from datetime import UTC, datetime

import numpy as np
import pytest
from helpers import FILES, needs_javas_temporary_files
from helpers.small_models import cells

from wekaseco import read_arff, read_csv, write_csv
from wekaseco.data import Attribute, Header, Table
from wekaseco.support.errors import collected_warnings
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import from_instances, to_instances

CASES = FILES / "cases"
pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def labelled(labels, name="the guest's name"):
    header = Header(
        (Attribute(name, "nominal", labels), Attribute("n"), Attribute("c", "nominal", ("x",))), 2
    )
    return Table.build(header, [[code, code + 0.5, 0] for code in range(len(labels))] + [[np.nan, np.nan, 0]])


def in_weka(path):
    loader = java_class("weka.core.converters.CSVLoader")()
    loader.setSource(java_class("java.io.File")(str(path)))
    return from_instances(loader.getDataSet())


@needs_javas_temporary_files
def test_wekas_csv():
    table = read_csv(CASES / "weka-csv.csv")
    assert table.header["ticket type"].labels == ("single", "day pass", "child's fare")
    assert cells(table) == cells(in_weka(CASES / "weka-csv.csv"))


def test_what_weka_saves_reads_back(tmp_path):
    table = labelled(("plain", "a, b", "O'Brien", "5%", 'a "b"', "back\\slash", "two\nlines", "{x}", "a;b"))
    saver = java_class("weka.core.converters.CSVSaver")()
    saver.setInstances(to_instances(table))
    saver.setFile(java_class("java.io.File")(str(tmp_path / "saved.csv")))
    saver.writeBatch()
    read = read_csv(tmp_path / "saved.csv")
    assert (read.attributes, cells(read)) == (table.attributes, cells(table))


@needs_javas_temporary_files
def test_weka_reads_what_we_write(tmp_path):
    table = labelled(("plain", "O'Brien", "'tis", "a, b", "50% off", "back\\slash", "{x}", "a;b"))
    with collected_warnings() as warnings:
        write_csv(table, tmp_path / "ours.csv")
    assert warnings == []
    for read in (in_weka(tmp_path / "ours.csv"), read_csv(tmp_path / "ours.csv")):
        assert (list(read.header.positions), cells(read)) == (list(table.header.positions), cells(table))


def test_what_weka_cannot_read_from_csv_is_named(tmp_path):
    with pytest.warns(UserWarning, match="Weka cannot read .* write ARFF"):
        write_csv(labelled(('a "b"',)), tmp_path / "ours.csv")


def test_apostrophes_that_are_not_wekas_stay(tmp_path):
    (tmp_path / "t.csv").write_text("name,grade\n'tis,'a'\nO'Brien,'b'\n")
    assert cells(read_csv(tmp_path / "t.csv")) == [["'tis", "'a'"], ["O'Brien", "'b'"]]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("no-header.csv", 1, "line 1: this looks like a row of data.*--no-header"),
        ("pandas-index.csv", 0, "'column1' looks like an identifier.*--ignore column1"),
        ("r-row-names.tsv", 0, "'column1' looks like an identifier"),
        ("numbered-columns.csv -c 3", 0, "took 3 as a position, which is that of '2'.*give its position, 4"),
        ("total-row.csv", 1, "line 42: 'Total' begins a row of totals"),
        ("short-rows.csv -c y", 0, "line 2: this row and 1 more have fewer than the 3 cells"),
        ("short-rows.csv", 0, "the class 'note' has one value only.*give -c"),
        ("class-none.csv --missing None", 0, "30 of 90 rows have no value for the class"),
        ("bad-type.arff", 1, r"line 3: .*write \{wren,owl\}"),
        ("numeric-class.arff", 1, "give --nominal sprouted"),
    ],
)
def test_the_cause_and_the_remedy_are_named(cli, line, status, message):
    done = cli(f"ripper -no-cv -t {line}")
    assert done.status == status
    assert re.search(message, done.err), done.err


def test_a_continuous_class_is_for_the_scorecard(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,0.5\n2,1.25\n")
    assert "use the learner scorecard" in cli("ripper -no-cv -t t.csv").err
    assert cli("ripper -no-cv -t numeric-class.arff --nominal sprouted").status == 0


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "index", "X"])
def test_a_shuffled_index_is_an_identifier(tmp_path, name):
    (tmp_path / "t.csv").write_text(name + (CASES / "pandas-index.csv").read_text())
    with pytest.warns(UserWarning, match="looks like an identifier"):
        read_csv(tmp_path / "t.csv")


@pytest.mark.parametrize("options", [{}, {"nominal": "complications"}])
def test_none_among_numbers_is_a_class(options):
    table = read_csv(CASES / "class-none.csv", **options)
    assert (table.header.classes, table.class_weights().tolist()) == (("None", "1", "2"), [30, 30, 30])


def test_dates_as_sas_writes_them():
    assert (
        read_csv(CASES / "sas-dates.csv").values[1, 0] == datetime(2021, 1, 2, tzinfo=UTC).timestamp() * 1000
    )


def test_addresses_are_labels():
    assert set(read_csv(CASES / "addresses.csv").header["client"].labels) == {
        "192.168.100.200",
        "10.100.200.101",
    }


@pytest.mark.parametrize("name", ["long-ids.csv", "quoted-lines.csv"])
def test_converting_keeps_every_cell(cli, name):
    assert cli(f"convert {name} copy.csv").status == 0
    assert rows_of("copy.csv") == rows_of(name)
    assert cli(f"convert {name} copy.arff").status == 0
    assert [row[0] for row in cells(read_arff("copy.arff"))] == [row[0] for row in rows_of(name)[1:]]


def test_tables_as_r_writes_them():
    named = read_csv(CASES / "r-row-names.tsv", missing="NA", ignore="column1")
    spaced = read_csv(CASES / "r-spaces.csv")
    assert len(named) == 80
    assert (named.attributes, cells(named)) == (spaced.attributes, cells(spaced))
    assert cells(named)[1][1:] == [33, 72200, 0.46, 0, "salaried", "rent", "renovation", "defaulted"]


def test_cells_left_out_at_the_end_are_missing():
    assert cells(read_csv(CASES / "short-rows.csv")) == [[1, "a", None], [2, "b", "x"], [3, "a", None]]
