"""The quick ways of reading CSV give what the careful one gives: values, notations, warnings and errors."""

import math
import random
import re
import subprocess
import sys
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from wekaseco.data import Attribute, Header
from wekaseco.data.notation import Notation
from wekaseco.formats.tables.csv import reader
from wekaseco.formats.tables.csv.columns import WrittenColumn
from wekaseco.formats.tables.csv.reader import CsvFile
from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.errors import DataError, collected_warnings


def outcome(text, options, like):
    with collected_warnings() as messages:
        try:
            file = CsvFile(text, "t.csv", options, like)
            cells = file.cells(file.names[0])
            table = file.table()
        except DataError as error:
            return str(error)
    notations = [attribute.notation for attribute in table.attributes]
    return table.header, notations, table.values.tobytes(), list(file.lines), cells, messages


@pytest.fixture
def check(monkeypatch):
    """Holds the three ways equal on a text. Its `taken` counts how often each short cut was not declined."""
    plain = WrittenColumn.plain
    in_bulk = CsvFile._in_bulk

    def counted(name, function):
        def call(self, *told):
            result = function(self, *told)
            compare.taken[name] += result is not None
            return result

        return call

    def compare(text, options=None, like=None):
        given = text, options or ReadOptions(), like
        with monkeypatch.context() as patch:
            patch.setattr(reader, "_LARGE", 10**9)
            with monkeypatch.context() as inner:
                inner.setattr("wekaseco.formats.tables.text.labels._are_plain_words", lambda _: False)
                inner.setattr("wekaseco.formats.tables.text.column.may_be_number", lambda _: True)
                inner.setattr("wekaseco.formats.tables.text.kinds.may_be_date", lambda _: True)
                careful = outcome(*given)
            patch.setattr(WrittenColumn, "plain", counted("plain", plain))
            patch.setattr(reader, "_LARGE", 0)
            patch.setattr(CsvFile, "_in_bulk", lambda _: None)
            assert outcome(*given) == careful, text
            patch.setattr(CsvFile, "_in_bulk", counted("bulk", in_bulk))
            assert outcome(*given) == careful, text

    compare.taken = {"plain": 0, "bulk": 0}
    return compare


NUMBERS = [
    *(
        "1",
        "-20",
        "0",
        "-0",
        "+4",
        "0.125",
        "1.234",
        "-12.345",
        "2.5",
        "1e3",
        "1.234e2",
        "5.",
        ".5",
        "1E-400",
    ),
    *("0.30000000000000004", "-1.2345678901234567e-5", "1,5", "0,125", "", "?", "NA", "NaN", "null"),
]
ODD_NUMBERS = [
    *("007", "-", ".", "1,234", "1.234.567", "1,234.5", "1e", "e", "1-2", "--1", " 3", "1\n2", "-NAN", "1_0"),
    *(".123", "1e999", "inf", "12345678901234567", "0x1p3", "N/A", "NAN"),
]


def test_numbers(check, monkeypatch):
    chance = random.Random(1)
    comma = Attribute("b", notation=Notation(decimal=","))
    headers = [
        Header((Attribute("a"), b, Attribute("c", "nominal", ("1", "0"))), 2) for b in (Attribute("b"), comma)
    ]
    monkeypatch.setattr(reader, "_BLOCK_ROWS", 3)
    for _ in range(600):
        pools = [chance.sample(NUMBERS * 3 + ODD_NUMBERS, chance.randint(1, 3)) for _ in "abc"]
        rows = ["abc", *([f'"{chance.choice(pool)}"' for pool in pools] for _ in range(7))]
        text = "\n".join(map(chance.choice(",;").join, rows))
        check(text, some_options(chance), chance.choice([None, None, *headers]))
    assert min(check.taken.values()) > 200


def some_options(chance):
    told = {"missing": chance.choice(["-20", "0", "2.5", "unknown", "e"]), "numeric": "c"}
    told |= {
        "decimal": chance.choice(".,"),
        "date_format": chance.choice(["dd.MM.yyyy", "yyyyMMdd", "d.M", "y-M-d"]),
    }
    return ReadOptions.of({name: value for name, value in told.items() if chance.random() < 0.2})


def test_amounts(check):
    chance = random.Random(5)
    like = Header((Attribute("a"), Attribute("b", notation=Notation(decimal=",")), Attribute("c")), 2)
    forms = ["{}", "${}", "{} €", "{}%", "£ {}", "{} %"]
    negatives = ["{}", "{}", "{}", "-{}", "({})", "+{}"]

    def column():
        form = chance.choice(forms)
        group, mark = chance.choice([",.", ",.", ".,", " ,", "'.", "_."])
        decimals = chance.choice([0, 0, 2, 3])
        top = 10 ** chance.randint(1, 8)
        for _ in range(6):
            digits = f"{chance.random() * top:,.{decimals}f}".translate({44: group.strip("_"), 46: mark})
            signed = chance.choice(negatives)
            cell = (
                signed.format(form.format(digits))
                if chance.random() < 0.8
                else form.format(signed.format(digits))
            )
            at = chance.randrange(len(cell))
            odd = [
                cell[:at] + chance.choice("0,. $-") + cell[at:],
                cell[:at] + cell[at + 1 :],
                digits,
                "-",
                "unknown",
            ]
            yield chance.choice(odd) if chance.random() < 0.03 else cell

    for _ in range(500):
        rows = ["abc", *zip(column(), column(), column(), strict=True)]
        separator = chance.choice(",;")
        text = "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows)
        check(text, some_options(chance), chance.choice([None, None, None, like]))
    assert check.taken["plain"] > 600


def test_numbers_of_many_digits_are_rounded_as_python_does():
    chance = random.Random(6)
    doubles = [chance.gauss() * 10.0 ** chance.randint(-12, 12) for _ in range(5000)]
    halfway = [(Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2 for low in doubles]
    cells = [*map(repr, doubles), *(f"{middle:.{chance.randint(15, 19)}e}" for middle in halfway)]
    cells += [
        f"{2**49 + whole}.{part}" for whole in range(50) for part in ("0625", "063", "062", "1875", "5")
    ]
    table = CsvFile("a,c\n" + "".join(f"{cell},x\n" for cell in cells), "t.csv", ReadOptions()).table()
    assert table.values[:, 0].tolist() == list(map(float, cells))


def test_rows(check):
    chance = random.Random(2)
    usual = [
        "x",
        "y z",
        "1",
        "2.5",
        "",
        '""',
        '"p, q"',
        '"say ""so"""',
        '"two\nlines"',
        '"a\r\n\r\nb"',
        "é",
        "X",
        "x.",
        "it's",
    ]
    odd = [
        " x",
        ' "x"',
        '"x" ',
        '" x"',
        '5"',
        '"open',
        '"x"y',
        "Total",
        " sum: ",
        "a",
        "b",
        " ",
        "'=1",
        "'a, b'",
        "x,y",
    ]
    odd_rows = [
        "",
        " ",
        ",,",
        '"","",""',
        "a,b,c",
        '"a", b,c',
        "x",
        "x,y",
        "x,y,z,",
        "Total,,3",
        "\xa0,,",
        "\r",
    ]
    like = Header(tuple(Attribute(name, "nominal", ("x",)) for name in "abc"), 2)
    padded = Header((Attribute("a", "nominal", (" x",)), *like.attributes[1:]), 2)
    for _ in range(800):
        pool = chance.sample(usual, 4) + chance.sample(odd, chance.choice([0, 0, 1]))
        joint = chance.choice([",", ",", ",", ", "])
        rows = [joint.join(chance.choices(pool, k=3)) for _ in range(6)]
        for row in chance.sample(odd_rows, chance.choice([0, 0, 1])):
            rows.insert(chance.choice([0, 3, 6]), row)
        end = chance.choice(["\n", "\n", "\r\n", "\r"])
        text = end.join([*["Title", ""] * (chance.random() < 0.1), "a,b,c", *rows]) + end * chance.randint(
            0, 2
        )
        options = ReadOptions(no_header=chance.random() < 0.1)
        check(text.replace(",", chance.choice(",,;\t|")), options, chance.choice([None, None, like, padded]))
    assert check.taken["bulk"] > 200


DAYS = [
    "{y}-{m:02}-{d:02}",
    "{y}/{m}/{d}",
    "{d:02}/{m:02}/{y}",
    "{m}/{d}/{y}",
    "{d}.{m}.{y}",
    "{m}.{d}.{y}",
    "{d}-{m}-24",
    *("{d} {name} {y}", "{d:02}-{name}-{y}", "{name} {d}, {y}", "{d:02}{name}{y}", "{d}{name}{y}"),
]
TIMES = [
    *(
        "",
        "",
        " {H}:{M:02}",
        "T{H:02}:{M:02}:{S:02}",
        " {H:02}:{M:02}:{S:02}.{f}",
        "T{H:02}:{M:02}:{S:02}.{f:06}Z",
    ),
    *(" {h}:{M:02} {half}", " {h:02}:{M:02}:{S:02} {half}", " {H}:{M}", " {H:02}:{M:02}:{S:02} UTC"),
    *("T{H:02}:{M:02}:{S:02}+05:30", "T{H:02}:{M:02}-{h:02}:00", " {H}:{M:02} {half}"),
    ":{H:02}:{M:02}:{S:02}",
]
PATTERNS = {"{y}": "yyyy", "{name}": "MMM", "{half}": "a", "T": "'T'"}
PATTERNS |= {
    f"{{{own}{width}}}": 2 * letter
    for own, letter in zip("mdHhMS", "MdHhms", strict=True)
    for width in ("", ":02")
}
SLIPS = [
    ("y", 1500),
    ("y", 24),
    ("m", 13),
    ("d", 31),
    ("d", 0),
    ("H", 24),
    ("M", 60),
    ("S", 60),
    ("f", 10**10),
    ("h", 0),
    ("name", "Sept"),
    ("name", "Foo"),
]


def test_dates(check):
    chance = random.Random(3)
    trained = [
        Attribute("a", "date", date_pattern=shown, notation=Notation(date_pattern=written))
        for shown in ("yyyy-MM-dd", "yyyy-MM-dd'T'HH:mm:ss", "yyyy-dd-MM")
        for written in (None, None, "dd/MM/yyyy", "MM/dd/yyyy HH:mm")
    ]
    for _ in range(1200):
        form = chance.choice(DAYS) + chance.choice(TIMES)
        cells = []
        for _ in range(5):
            t = datetime(1960, 1, 1) + timedelta(seconds=chance.randrange(3 * 10**9))
            fields = {"y": t.year, "m": t.month, "d": t.day, "H": t.hour, "M": t.minute, "S": t.second}
            fields |= {"h": t.hour % 12 or 12, "half": "AM" if t.hour < 12 else "PM"}
            fields["name"] = chance.choice([str.upper, str.title])(t.strftime(chance.choice(["%b", "%B"])))
            fields["f"] = chance.choice([5, 250, 1500, 2500, 999999, 123456789])
            fields.update(chance.sample(SLIPS, int(chance.random() < 0.03)))
            is_odd = chance.random() < 0.08
            cells.append(
                chance.choice(["", "NA", "NaT", "-", "2024-01-31", "5"]) if is_odd else form.format(**fields)
            )
        like = Header((chance.choice(trained), Attribute("c", "nominal", ("x",))), 1)
        told = chance.choice([form, form, form, chance.choice(DAYS), "{y}-{d}-{m}"]).partition(".{f")[0]
        pattern = re.sub(r"\{.*?\}|T", lambda field: PATTERNS[field[0]], told.partition(" UTC")[0])
        options = chance.choice(
            [{}, {}, {"date_format": pattern}, {"missing": chance.choice([*cells, "5"]) or "5"}]
        )
        text = "a;c\n" + "".join(f"{cell};x\n" for cell in cells)
        check(text, ReadOptions.of(options), chance.choice([None, like]))
    assert check.taken["plain"] > 200


def test_a_large_file_is_read_without_importing_pandas(tmp_path):
    (tmp_path / "large.csv").write_text("a, b, c\n" + "0.5, 2024-01-31, x\n" * 30_000)
    code = "import sys, wekaseco; wekaseco.read_csv('large.csv'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert {"llvmlite", "pyarrow", "pandas"}.intersection(done.stdout.split()) == {"llvmlite"}


def test_rows_over_many_calls_of_the_kernel(check, monkeypatch):
    chance = random.Random(4)
    monkeypatch.setattr("wekaseco.formats.tables.csv.bulk.WORK_PER_CALL", 500)
    notes = ["plain", '"two\r\nlines, é"', '"""quoted"""', ""]
    rows = [
        f"{chance.random()},{chance.choice(['NA', '2024-02-29 10:30'])},{chance.choice(notes)},{row % 3}\r\n"
        for row in range(2000)
    ]
    check("a,b,c,d\r\n" + "".join(rows))
    assert check.taken["bulk"] == 1
