"""CSV and TSV files, as people save them."""

import csv
import gzip
import random
import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pytest
from helpers import EXAMPLES, random_table
from helpers.small_models import cells

from wekaseco import learn
from wekaseco.cli import convert
from wekaseco.data import Attribute, Header, Table
from wekaseco.evaluation.compare import compare
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.csv.reader import CsvFile, read_csv
from wekaseco.formats.tables.csv.writer import write_csv
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.learners.registry import make_learner
from wekaseco.support.errors import DataError, OptionError, collected_warnings

PLAIN = "size,town,ok\n1.5,Köln,yes\n,Bonn,no\n-2,Köln,no\n"


def columns(table):
    rows = cells(table)
    return {name: [row[at] for row in rows] for name, at in table.header.positions.items()}


def parse_csv(text, source, options, like=None, max_bytes=None):
    return CsvFile(text, source, options, like, max_bytes).table()


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp() * 1000


@pytest.fixture
def warnings():
    with collected_warnings() as messages:
        yield messages


@pytest.fixture
def read(tmp_path, warnings):
    def read(content, like=None, **options):
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "data", ReadOptions(**options), like)

    return read


def one_column(cells):
    return "x,y\n" + "".join(f'"{cell}",c\n' for cell in cells.split("|"))


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.replace(",", separator) for separator in (",", ";", "\t", "|", " , ")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,\n", ",,\n")),
        *(title + PLAIN for title in ("Report\n\n", "Report,,\n", "Towns, 2024\n", "# a note\n")),
        *(PLAIN.replace("\n,", f"\n{word},") for word in ("?", "NA", "n/a", "NULL", "NaN", "#N/A", "-")),
        "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace("Bonn", ' "Bonn" '),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_forms_of_one_table(read, content):
    expected = {"size": [1.5, None, -2], "town": ["Köln", "Bonn", "Köln"], "ok": ["yes", "no", "no"]}
    assert columns(read(content)) == expected


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("1,234.5|2,000", {}, [1234.5, 2000]),
        ("1.234,5|2.000", {}, [1234.5, 2000]),
        ("1,234", {"decimal": "comma"}, [1.234]),
        ("$1 200|($5)", {}, [1200, -5]),
        ("01234|99999", {}, ["01234", "99999"]),
        ("01234|7", {"numeric": "x"}, [1234, 7]),
        ("\uff11\uff0e\uff15|\u22122", {}, [1.5, -2]),
        ("\u00e9|e\u0301", {}, ["\u00e9", "\u00e9"]),
        ("1|-999", {"missing": "-999"}, [1, None]),
        ("EU|NA|None|two\nlines", {}, ["EU", "NA", "None", "two\nlines"]),
        ("2024-02-01|2024-02-01T10:00+02:00", {}, [moment(2024, 2, 1), moment(2024, 2, 1, 8)]),
        ("01/02/2024|13/02/2024", {}, [moment(2024, 2, 1), moment(2024, 2, 13)]),
        ("01/02/2024", {"date_format": "MM/dd/yyyy"}, [moment(2024, 1, 2)]),
    ],
)
def test_values(read, cells, options, expected):
    assert columns(read(one_column(cells), **options))["x"] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (one_column("1|2|ten|4|5"), "line 4: 'ten' in 'x'.*--missing ten.*--nominal x"),
        (one_column("5|1,234"), "line 3: '1,234'.*--decimal"),
        (one_column("01/02/2024"), "line 2: '01/02/2024'.*--date-format dd/MM/yyyy"),
        (one_column("2024-02-28|2024-02-30"), "line 3: '2024-02-30'.*not a date"),
        (PLAIN + "Total,,\n", "line 5: 'Total' begins a row of totals"),
        (PLAIN + "3 rows\n", "line 5: .*has 1 cell,"),
        (PLAIN + '1,"Ulm,no\n', "line 5: a quote"),
        ("1,2,a\n3,4,b\n", "line 1: .*--no-header"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_names_and_identifiers(read, warnings):
    table = read(",a,a,y\n" + "".join(f"{row},1,2,c\n" for row in range(12)))
    assert list(columns(table)) == ["column1", "a", "a_2", "y"]
    assert re.search("'column1' looks like an identifier.*--ignore column1", warnings[-1])
    assert columns(read("1,a\n", no_header=True)) == {"column1": [1], "column2": ["a"]}


def test_labels_that_look_alike_are_reported(read, warnings):
    assert read("y\n>50K\n>50K.\n").header.classes == (">50K",)
    assert read("y\nm2\nm²\n").header.classes == ("m2", "m²")
    assert "'m2' and 'm²'" in warnings[0]


def test_grades_as_classes(read):
    assert read("x,y\n" + "a,1\nb,2\n" * 20 + "c,U\n" * 5).header.classes == ("1", "2", "U")
    with pytest.raises(DataError, match="line 42: 'O' in 'y' is not a number"):
        read("x,y\n" + "a,1\nb,0\n" * 20 + "c,O\n")


def test_a_survey_with_boxes_to_tick(read):
    rows = "1,Cat,,31,Yes\n2,,Dog,45,No\n" * 10
    table = read("no,Pets?,,Age?,Happy?\n,Cat,Dog,Open-Ended Response,Response\n" + rows)
    assert (len(table), table.header.classes) == (20, ("Yes", "No"))


@pytest.mark.parametrize(
    "missing", [["ND", "unknown"], ["age=unknown", "ph=ND"], {"age": "unknown", "ph": "nd"}]
)
def test_a_first_row_of_codes_is_data(missing, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("age,ph,y\nunknown,ND,lost\n" + "31,7.4,good\n45,7.1,bad\n" * 10)
    table = read_csv(path, missing=missing)
    assert len(table) == len(learn(table).predict(path)) == 21


def test_a_second_row_of_the_header(read, warnings):
    rows = "own,22,bad\nrent,31,good\n" * 10
    assert len(read("home,age,y\n,-,\n" + rows)) == 20
    assert "skipped line 2" in warnings[0]
    with pytest.raises(DataError, match="if this line has the columns' names, give --header-line 2"):
        read("Details,Values,\nhome,age,y\n" + rows)


def test_the_class(read):
    assert read("x,y\na,10\nb,1.0\nc,2\nd,1\n").header.classes == ("1", "2", "10")
    assert read(PLAIN, ignore="last").header.class_attribute.name == "town"
    assert read(PLAIN, ignore="1", class_attribute=2).header.classes == ("Köln", "Bonn")
    assert read("x,y\na,0.5\nb,1.25\n").header.has_numbers


def test_a_comma_in_dollars_marks_thousands(read):
    assert columns(read('x,y\na,$519\nb,"$1,603"\n', numeric_class=True))["y"] == [519, 1603]


def test_new_data_is_read_as_the_training_data_was(read):
    like = Header((Attribute("code", "nominal", ("null", "1.0", "07")), Attribute("size")), 0)
    table = read("size,code\n01,null\n2,1\n3,07\n", like)
    assert columns(table) == {"size": [1, 2, 3], "code": ["null", "1.0", "07"]}
    with pytest.raises(DataError, match="line 2: 'big'"):
        read("size,code\nbig,07\n", like)


def test_csv_and_arff_give_the_same_rules(tmp_path):
    twin = EXAMPLES.parent / "loans.csv"
    assert columns(read_csv(twin)) == columns(read_table(EXAMPLES / "loans.arff"))
    convert.run([str(EXAMPLES / "wine.arff"), str(tmp_path / "wine.tsv")])
    first, second = (read_table(path) for path in (EXAMPLES / "wine.arff", tmp_path / "wine.tsv"))
    assert str(make_learner("seco").fit(first)) == str(make_learner("seco").fit(second))


def test_compare_takes_reading_options():
    for path in (EXAMPLES.parent / "loans.csv", EXAMPLES / "loans.arff"):
        options = {"ignore": "1-4,purpose", "nominal": "late_payments"}
        model = compare(path, ["seco"], folds=2, resume=False, read_options=options).trials[0].model
        assert "employment" in model
        assert not re.search("income|purpose|late_payments [<>]", model)
    with pytest.raises(OptionError, match="did you mean 'ignore'"):
        compare(path, ["seco"], read_options={"ignored": "age"})


@pytest.mark.parametrize("seed", range(10))
def test_round_trip(tmp_path, seed):
    table, path = random_table(seed, weighted=False), tmp_path / ("t.csv", "t.tsv.gz")[seed % 2]
    write_csv(table, path)
    assert columns(read_csv(path)) == columns(table)


def test_written_text_stays_text(tmp_path, warnings):
    labels = ("=1+1", "-x", "'=2", 'a "b" ,c', "a;b")
    table = Table.build(Header((Attribute("@y", "nominal", labels),), 0), np.arange(5)[:, None], [2] * 5)
    write_csv(table, tmp_path / "t.csv")
    with open(tmp_path / "t.csv", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'@y", "'=1+1", "'-x", "''=2", *labels[3:]]
    assert columns(read_csv(tmp_path / "t.csv")) == {"@y": list(labels)}
    assert "no weights" in warnings[0]


def test_any_text_gives_a_table_or_our_error(read):
    pieces = [*',,,;\t\n\n\n\r"" .-10a?%(', "1e999", "2024-01-02", "1/2/2024", " 1:00", "NA", "1,234", "inf"]
    chance = random.Random(1)
    for _ in range(1500):
        with suppress(DataError):
            read(
                chance.choice(("", "a,b\n", "a\n")) + "".join(chance.choices(pieces, k=chance.randrange(14)))
            )


def test_memory_limit():
    with pytest.raises(DataError, match="memory limit"):
        read_csv(EXAMPLES.parent / "loans.csv", max_bytes=100_000)
    labels = "a,c\n" + "".join(f"label{row},x\n" for row in range(5000))
    with pytest.raises(DataError, match="the texts in its 5,000 rows need more than the memory limit"):
        parse_csv(labels, "t.csv", ReadOptions(), max_bytes=500_000)


def test_distinct_numbers_take_no_more_than_their_table():
    text = "a,c\n" + "".join(f"{row}.5,x\n" for row in range(5000))
    table = parse_csv(text, "t.csv", ReadOptions(), max_bytes=100_000)
    assert table.values[:, 0].tolist() == [row + 0.5 for row in range(5000)]


def test_a_pile_of_accents_is_kept_as_written(warnings):
    pile = "a" + "\u0301\u0316" * 20_000
    table = parse_csv(f"a,c\n{pile},x\nb,y\n", "t.csv", ReadOptions())
    assert table.header["a"].labels == (pile, "b")
