import json
import math
import random
import subprocess
import sys

import arff
import pytest
from helpers import EXAMPLES, FILES

from wekaseco.data import Attribute, Header, Table
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.arff.reader import read_arff
from wekaseco.formats.tables.arff.tokens import quote_label
from wekaseco.formats.tables.arff.writer import arff_text, write_arff
from wekaseco.formats.tables.by_name import dataset_name, write_table
from wekaseco.support.errors import DataError, WekasecoWarning
from wekaseco.weka.jvm import java_class

ORDINARY = sorted((FILES / "arff" / "ordinary").glob("*.arff*"))
MALFORMED = {
    "undeclared_label": "line 10: 'Porcelain' is not a declared label of 'clay' .*'porcelain'",
    "short_row": "line 9: 3 values where 4 are declared, so 'result' has none",
    "text_in_number": r"line 11: in 'hours', 'n/a' is not a number.*\?",
    "no_data_keyword": "line 7: a row appears before any @data",
    "unquoted_name_with_space": "line 3: 'heat' is not a type.*'peak heat'",
    "duplicate_attribute": "line 4: the name 'peak' is already declared on line 3",
    "unclosed_quote": "line 8: in 'clay', the quote .* is never closed",
    "sparse_index_too_large": "line 8: sparse index 4 is out of range; 4 attributes are numbered 0 to 3",
    "impossible_date": "line 7: in 'seen', '2023-02-30' is not a date in the pattern 'yyyy-MM-dd'",
}
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
AWKWARD = [
    "",
    "?",
    "a b",
    "a,b",
    "{",
    "}",
    "%",
    "'",
    '"',
    "\\",
    "\n",
    "\r",
    "\t",
    "\x1e7",
    "é",
    "\xa0",
    "nan",
]


@pytest.fixture
def read(tmp_path):
    def read_from_text(text, **options):
        (tmp_path / "in.arff").write_bytes(text.encode())
        return read_arff(tmp_path / "in.arff", **options)

    return read_from_text


def plain_rows(table):
    return [
        [
            None if math.isnan(value) else value if attribute.is_ordered else attribute.labels[int(value)]
            for attribute, value in zip(table.attributes, row, strict=True)
        ]
        for row in table.values.tolist()
    ]


def contents(table):
    declared = [(a.name, a.kind, a.weight, a.labels * (a.kind == "nominal")) for a in table.attributes]
    return table.header.relation, declared, plain_rows(table), table.weights.tolist(), table.sparse.tolist()


def weka_contents(text):
    data = java_class("weka.core.Instances")(java_class("java.io.StringReader")(text))
    columns = [data.attribute(index) for index in range(data.numAttributes())]
    declared = [
        (
            str(a.name()),
            str(a.typeToString(a)),
            a.weight(),
            tuple(str(a.value(code)) for code in range(a.numValues() * a.isNominal())),
        )
        for a in columns
    ]
    rows = [
        [
            None if row.isMissing(a) else row.value(a) if a.isNumeric() else str(row.stringValue(a))
            for a in columns
        ]
        for row in data
    ]
    sparse = [isinstance(row, java_class("weka.core.SparseInstance")) for row in data]
    return str(data.relationName()), declared, rows, [row.weight() for row in data], sparse


def awkward_table(seed):
    chance = random.Random(seed)
    texts = tuple(dict.fromkeys("".join(chance.choices(AWKWARD, k=chance.randint(1, 2))) for _ in range(12)))
    attributes = (
        Attribute(texts[0], weight=chance.choice([1, 0.25])),
        Attribute(
            texts[1], "date", date_pattern="dd MMM yyyy 'at' HH:mm:ss.SSS", weight=chance.choice([1, 2])
        ),
        Attribute(texts[2], "string", texts),
        Attribute(texts[3], "nominal", texts, weight=chance.choice([1, 3])),
    )
    numbers = [0, -0.0, math.inf, -math.inf, 5e-324, 1e22, chance.random(), chance.gauss(0, 1e9)]
    pools = [numbers, [0, chance.randrange(-(10**13), 10**13)], range(len(texts)), range(len(texts))]
    rows = [[chance.choice([*pool, math.nan]) for pool in pools] for _ in range(10)]
    weights = chance.choices([1, 1, 0, chance.random()], k=10)
    sparse = [chance.random() < 0.5 * (seed % 2) for _ in rows]
    return Table.build(Header(attributes, 3, texts[-1]), rows, weights, sparse)


def test_every_form_is_present():
    assert len(ORDINARY) == 35
    assert {path.stem for path in (FILES / "arff" / "malformed").iterdir()} == set(MALFORMED)


@pytest.mark.parametrize("path", ORDINARY, ids=dataset_name)
def test_ordinary_forms_read_as_in_weka_and_weka_reads_our_copy(path, recwarn):
    name = dataset_name(path)
    expected = json.loads(path.with_name(f"{name}.expected.json").read_text("utf-8"))
    table = read_arff(path)
    assert [(a.name, a.kind, list(a.labels) * (a.kind == "nominal")) for a in table.attributes] == [
        (a["name"], a["type"], a.get("values", [])) for a in expected["attributes"]
    ]
    assert (plain_rows(table), table.weights.tolist()) == (expected["rows"], expected["weights"])
    assert len(recwarn) == (name in ("latin1", "one_surplus_value"))
    assert weka_contents(arff_text(table)) == contents(table)


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed_forms_are_refused_with_line_and_cause(name):
    with pytest.raises(DataError, match=f"{name}.arff, {MALFORMED[name]}"):
        read_arff(FILES / "arff" / "malformed" / f"{name}.arff")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (f"{HEADER}?,a\n{word},a", "line 6: .* not a number")
            for word in ("1_0", "inf", "nan", "١", "1\xa0")
        ),
        (HEADER + "1,a,{-2}", "line 5: the weight is -2"),
        (HEADER + "1,a,{heavy}", "line 5: .* is not a weight"),
        (HEADER + "1,a,2,3", "line 5: 4 values where 2"),
        (HEADER + "{1 a,0 1}", "line 5: sparse index 0 follows 1"),
        (HEADER + "{0 1", "line 5: .* no closing brace"),
        ("@relation r\n@attribute bag relational", "line 2: 'bag' is a relational attribute"),
        ("@relation r\n@attribute c {a,a}", "line 2: .* label 'a' twice"),
        ("@relation r\n@attribute c {a}\n", "line 2: the file ends before any @data"),
        ("x,c\n1,a", "line 1: an ARFF file begins with"),
        ("", "empty"),
    ],
)
def test_other_faults_are_refused(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_numbers_are_spelled_as_in_java(read):
    text = HEADER + "".join(
        f"{x},a\n" for x in ("Infinity", "-Infinity", "1.5f", "2D", "0x1.8p1", "1e999", "' 4'")
    )
    assert read(text).values[:, 0].tolist() == [math.inf, -math.inf, 1.5, 2, 3, math.inf, 4]
    assert contents(read(text)) == weka_contents(text)


def test_surplus_values_give_one_warning(read):
    with pytest.warns(WekasecoWarning, match=r"line 6: .* 'z'.* 2 more rows \(lines 7, 8\)") as caught:
        assert plain_rows(read(HEADER + "1,a\n" + "2,b,z\n" * 3)) == [[1, "a"]] + [[2, "b"]] * 3
    assert len(caught) == 1


def test_wekas_silent_assumptions_are_followed_aloud(read):
    text = "@relation r\n@attribute s string\n@attribute d date yyyy\n@data\nfirst,2020-06\n{1 2021}\n"
    with pytest.warns(WekasecoWarning, match="omit the string"), pytest.warns(match="beyond the pattern"):
        assert contents(read(text)) == weka_contents(text)


def test_a_wide_sparse_file_is_held_to_the_limit(read):
    text = (
        "@relation r\n" + "".join(f"@attribute a{i} real\n" for i in range(100)) + "@data\n" + "{}\n%\n" * 500
    )
    assert len(read(text, max_bytes=400_000)) == 500
    with pytest.raises(DataError, match=r"500 rows of 100 values .* WEKASECO_MAX_MEMORY"):
        read(text, max_bytes=399_999)


@pytest.mark.parametrize("seed", range(30))
def test_tables_survive_writing(seed, tmp_path):
    table = awkward_table(seed)
    write_table(table, tmp_path / "out.arff.gz")
    assert repr(contents(read_table(tmp_path / "out.arff.gz"))[2:]) == repr(contents(table)[2:])  # -0.0 too
    assert (
        contents(read_table(tmp_path / "out.arff.gz")) == contents(table) == weka_contents(arff_text(table))
    )


def test_dates_are_never_rounded_by_their_pattern(read):
    header = Header((Attribute("d", "date", date_pattern="yyyy"),), 0)
    with pytest.warns(WekasecoWarning, match="cannot hold"):
        assert plain_rows(read(arff_text(Table.build(header, [[1234]])))) == [[1234]]
    with pytest.raises(DataError, match="whole milliseconds"):
        arff_text(Table.build(header, [[0.5]]))


def test_labels_are_quoted_as_by_weka():
    weka_quote = java_class("weka.core.Utils").quote
    assert [quote_label(text) for text in AWKWARD] == [str(weka_quote(text)) for text in AWKWARD]


@pytest.mark.parametrize("name", ["plain", "sparse", "quoted_question_mark", "string_attribute", "escapes"])
def test_liac_arff_reads_what_we_write(name, tmp_path):
    folder = FILES / "arff" / "ordinary"
    write_arff(read_arff(folder / f"{name}.arff"), tmp_path / "out.arff")
    expected = json.loads((folder / f"{name}.expected.json").read_text("utf-8"))
    assert arff.loads((tmp_path / "out.arff").read_text("utf-8"))["data"] == expected["rows"]


def test_the_examples_read_without_pandas():
    script = "import sys, wekaseco\n"
    script += "print([len(wekaseco.read_arff(path)) for path in sys.argv[1:]], 'pandas' in sys.modules)"
    paths = [EXAMPLES / f"{name}.arff" for name in ("wine", "tic-tac-toe", "loans")]
    assert (
        subprocess.check_output([sys.executable, "-c", script, *paths], text=True)
        == "[178, 958, 600] False\n"
    )
