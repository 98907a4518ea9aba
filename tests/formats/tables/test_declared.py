"""XRFF, C4.5, KEEL and Orange, and the formats that are refused."""

import gzip
import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, FILES, random_table
from helpers.small_models import cells

from wekaseco import WekasecoError, WekasecoWarning, learn, read_arff, read_table
from wekaseco.formats.tables.csv.records import Records
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances

CASES = FILES / "cases"
LOANS = read_arff(EXAMPLES / "loans.arff")
XRFF = """<dataset name="d"><header><attributes>
<attribute name="y" type="nominal" class="yes"><labels><label>a &amp; b</label><label>c</label></labels></attribute>
<attribute name="x" type="numeric"/></attributes></header><body><instances>
<instance><value>a &amp; b</value><value>1</value></instance>
</instances></body></dataset>"""


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write


def saved_by_weka(saver, table, path):
    saving = java_class(f"weka.core.converters.{saver}")()
    saving.setInstances(to_instances(table))
    saving.setFile(java_class("java.io.File")(str(path)))
    if saver == "XRFFSaver":
        saving.setClassIndex(str(table.header.class_index + 1))
    saving.writeBatch()
    return path


def test_wekas_xrff_reads_as_the_table_that_it_came_from(tmp_path):
    mixed = random_table(10, 60, weighted=True, missing=True)
    attributes = tuple(
        replace(a, name=f"<{a.name}> é", labels=tuple(f"{x} & '\"" for x in a.labels))
        for a in mixed.attributes
    )
    mixed = replace(mixed, header=replace(mixed.header, attributes=attributes), sparse=np.arange(60) % 2 == 0)
    for table, name in ((LOANS, "t.xrff"), (mixed, "t.xrff"), (LOANS, "t.xrff.gz")):
        found = read_table(saved_by_weka("XRFFSaver", table, tmp_path / name))
        assert (found.header, cells(found)) == (table.header, cells(table))
        assert (found.weights.tolist(), found.sparse.tolist()) == (
            table.weights.tolist(),
            table.sparse.tolist(),
        )


def test_wekas_c45_reads_as_the_table_that_it_came_from(tmp_path):
    table = LOANS.without([0])
    saved_by_weka("C45Saver", table, tmp_path / "t.names")
    for name in ("t.names", "t.data"):
        found = read_table(tmp_path / name)
        assert (found.attributes[:-1], found.header.classes) == (table.attributes[:-1], table.header.classes)
        assert cells(found) == cells(table)
    assert learn(table).to_frame(tmp_path / "t.data")["rate"].notna().all()


def test_c45_as_people_write_it(written):
    names = "| Who earns more?\r\n>50K, <=50K.\r\n\r\nid: ignore.\r\nage: continuous. | years\r\n"
    written("a.names", names + "job: St. Louis,\r\n  a\\, b.\r\ntown: discrete 5\r\n")
    path = written("a.test", "|1x3 Cross validator\n7, 25, St. Louis, x, <=50K.\n8, ?, a\\, b, y, >50K.\n\n")
    assert cells(read_table(path)) == [[25, "St. Louis", "x", "<=50K"], [None, "a, b", "y", ">50K"]]
    written("w.names", "a, b.\ncase weight: continuous.\n")
    assert read_table(written("w.data", "5, a")).class_weights().tolist() == [5, 0]
    written("b.names", "play.\nplay: yes, no.\nday: date.\n")
    assert read_table(written("b.data", "no,1970/01/02")).header.class_attribute.name == "play"
    with pytest.raises(WekasecoError, match=r"b\.data, line 2: 'maybe' is not a declared label"):
        read_table(written("b.data", "no,1970/01/02\nmaybe,?"))


def test_rows_beside_a_names_file_of_prose_are_still_csv(written):
    written("iris.names", "1. Title: Iris\n\nThis is perhaps the best known table.\n")
    assert cells(read_table(written("iris.data", "5.1,a\n4.9,b\n"), no_header=True)) == [
        [5.1, "a"],
        [4.9, "b"],
    ]
    with pytest.warns(WekasecoWarning, match=r"read as CSV, since .*line 3"):
        assert len(read_table(written("iris.data", "x,y\n5.1,a\n"))) == 1


def test_keel(written):
    table = read_table(CASES / "keel.dat")
    assert (len(table), table.header.class_attribute.name, table.header.classes) == (
        8,
        "Flies",
        ("no", "yes"),
    )
    header = "@relation r\n@attribute y{a b, c}\n@attribute id integer[1,9]\n@attribute x real\n"
    table = read_table(written("t.dat", header + "@inputs x\n@output y\n@data\na b, 1, <null>\nc,2,.5"))
    assert (cells(table), table.header.class_index) == ([["a b", None], ["c", 0.5]], 0)


def test_orange(written):
    for name, kind in (("orange-tab.tab", "nominal"), ("orange-tab-numbers.tab", "numeric")):
        table = read_table(CASES / name)
        assert (len(table), table.attributes[0].kind, table.header.class_index) == (12, kind, 2)
    lines = [
        "y\tn\tsize\twhen\tnote\tw\tskip",
        "d\td\tsmall very\\ big\tt\ts\tc\tc",
        "class\t\t\t\tmeta\tweight\ti",
    ]
    table = read_table(
        written("t.tab", "\n".join([*lines, "a\t7\tvery big\t1970-01-02\thi\t2.5", "b\t?\t~\t60\t\t1"]))
    )
    assert cells(table) == [["a", "7", "very big", 86400000, "hi"], ["b", None, None, 60000, None]]
    assert (table.header.class_index, table.weights.tolist(), table.attributes[2].labels[0]) == (
        0,
        [2.5, 1],
        "small",
    )
    table = read_table(written("t.tab", "cD#y\tmS#id\tx\n1\ta\t2.5\n"))
    assert (cells(table), table.header.class_index) == ([["1", "a", 2.5]], 0)
    assert len(read_table(written("t.csv", "x,y\ncontinuous,discrete\n,class\n1,a\n"))) == 1
    assert read_table(written("t.csv", "C#a,cD#k,C#b\n1,u,2\n")).header.class_attribute.name == "k"
    assert len(read_table(written("t.csv", "x,y\nc,d\nm,c\n"))) == 2
    assert len(read_table(written("t.tab", "x\ty\n1.5\ta\n2.5\tb\n"))) == 2


def test_the_declared_class_holds_unless_another_is_chosen(written, cli):
    path = written("t.xrff", XRFF)
    assert [read_table(path, class_attribute=which).header.class_index for which in (None, "last")] == [0, 1]
    assert cli("seco -no-cv -d m.json -t", path).status == 0
    assert cli("predict m.json --keep x,y", path).out.splitlines()[1].startswith("1,1,a & b,a & b,")


def test_mekas_targets_are_named(written):
    with pytest.warns(WekasecoWarning, match="-C 2 .* makes 'vegan', 'quick' the targets"):
        read_table(CASES / "meka.arff")
    with pytest.warns(WekasecoWarning, match="makes 'oven' the targets"):
        read_arff(written("t.arff", (CASES / "meka.arff").read_text().replace("-C 2", "-C -1 -split 3")))


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e "c">]',
        '[<!ENTITY e SYSTEM "secret.txt">]',
        'SYSTEM "secret.dtd"',
        '[<!ENTITY % p SYSTEM "secret.dtd"> %p;]',
    ],
)
def test_no_entity_is_resolved(written, doctype, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written("secret.txt", "c")
    written("secret.dtd", '<!ENTITY e "c">')
    text = f"<!DOCTYPE dataset {doctype}>\n" + XRFF.replace("<value>a &amp; b", "<value>&e;")
    with pytest.raises(WekasecoError, match=r"line \d: the XML entity '[ep]' is never resolved"):
        read_table(written("t.xrff", text))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<value>1", "<value>one", "line 4: in 'x', 'one' is not a number"),
        ("<value>1</value>", "", "line 4: this row has 1 values, but 2"),
        ("<instance>", '<instance weight="-1">', "line 4: a weight is a number"),
        ("<instance>", '<instance type="sparse">', "line 4: each value of a sparse row needs an index"),
        ('"numeric"', '"relational"', "line 3: the type of an attribute"),
        ("</body></dataset>", "", "line 5: the XML is damaged or cut short"),
    ],
)
def test_a_mistake_in_xrff_is_named_with_its_line(written, old, new, cause):
    with pytest.raises(WekasecoError, match=cause):
        read_table(written("t.xrff", XRFF.replace(old, new)))


def test_other_formats_are_refused_by_their_names(tmp_path):
    frame = pd.DataFrame({"x": [1.5, 2.5], "y": [0, 1]})
    with closing(sqlite3.connect(tmp_path / "SQLite")) as database:
        frame.to_sql("t", database)
    frame.to_json(tmp_path / "JSON", orient="records")
    frame.to_html(tmp_path / "HTML")
    frame.to_xml(tmp_path / "XML")
    frame.to_feather(tmp_path / "Feather")
    frame.to_stata(tmp_path / "Stata")
    frame.to_csv(tmp_path / "bzip2", compression="bz2")
    (tmp_path / "pickle").write_bytes(gzip.compress(pickle.dumps(frame)))
    paths = {path.name: path for path in tmp_path.iterdir()}
    savers = {
        "JSON": "JSONSaver.json",
        "LIBSVM": "LibSVMSaver.libsvm",
        "serialised": "SerializedInstancesSaver.bsi",
    }
    wine = read_arff(EXAMPLES / "wine.arff")
    wekas = [
        (name, saved_by_weka(file.split(".")[0], wine, tmp_path / file)) for name, file in savers.items()
    ]
    for name, path in [*paths.items(), *wekas]:
        with pytest.raises(WekasecoError, match=f"this is .*{name}.*, which is not read"):
            read_table(path)


ORANGES = "x\ty\nd\td\n\tclass\ncaf\u00e9\ta\ncaf\u00e9\tb\n"


@pytest.mark.parametrize(
    "text",
    [
        ORANGES.replace("\t", ";"),
        ORANGES.replace("\t", ","),
        ORANGES.replace("\n", "\t\n"),
        ORANGES.replace("\u00e9\tb", "e\u0301\tb"),
    ],
)
def test_oranges_table_reads_alike_however_it_was_saved(written, text):
    assert cells(read_table(written("t.tab", text))) == [["caf\u00e9", "a"], ["caf\u00e9", "b"]]


@pytest.mark.parametrize("text", ["Kiln report\t\n" + ORANGES, ORANGES.replace("d\n", "d\n\n")])
def test_oranges_declarations_are_never_read_as_rows(written, text):
    with pytest.raises(WekasecoError, match="line 4: Orange's roles belong in line 3"):
        read_table(written("t.tab", text))


def test_undeclared_labels_that_look_alike_get_a_warning(written):
    with pytest.warns(WekasecoWarning, match="'a' and 'A' in 'y' are two labels"):
        read_table(written("t.tab", ORANGES.replace("\tb", "\tA")))


def test_oranges_columns_without_a_type_are_all_judged_in_one_pass(written, monkeypatch):
    passes = []
    filled = Records.filled
    monkeypatch.setattr(Records, "filled", lambda records: passes.append(1) or filled(records))
    table = read_table(written("t.tab", "a\tb\tc\td\tcD#y\n1\t2\t?\tx\t1\n3\tx\t4\t5\t0\n"))
    assert [a.kind for a in table.attributes] == ["numeric", "nominal", "numeric", "nominal", "nominal"]
    assert len(passes) == 2
