"""The kernel for large files, and the exact reader's short cuts, against the exact reader without them."""

import random
import re
import warnings

import numpy as np
import pytest
from helpers import FILES

from wekaseco.formats.tables.arff import reader, rows, scan, tokens
from wekaseco.support.errors import DataError
from wekaseco.support.files import read_text

HEADER = r"""@relation r
@attribute x numeric
@attribute s string
@attribute y real
@attribute c {1,a,'b c','d, e','it\'s','?',nan,größe}
@attribute d date yyyy
@data
"""
SHORT = ["0", "-0", "7.", ".5", "-12.250", "123456789012345"]
LONG = ["+4", "1e3", "-2.5E-3", "1e999", "0.30000000000000004", "0.41809046185391463", "9007199254740993"]
OTHER_NUMBERS = ["?", "'3'", "2f", "0x1p3", "NaN", "-Infinity"]
LABELS = ["1", "a", '"a"', "'b c'", "'d, e'", r"'it\'s'", "'?'", "?", "nan", "größe", '"größe"']
DATES = ["2024", "?", "1999-01", "2000-02"]
SEPARATORS = [",", ",", ",", ", ", " , ", "\t", " ", ",,"]
ENDS = ["", "", "", " ", ",", "% it's {2}", "\n% 1,a,1,a,2024", "\n", ",{2}", " { 5e-1 } %", "{'0'}"]
DAMAGE = [
    *" \t\n\r,.-+'\"\\%{}9e?#_é\x0c\x85\xa0",
    *("", "a b", "a,b", "\x1e7", "nan", "inf", "NaN", "Infinity"),
    *(",{2}", "{0 1}", "{?}\n", "{-1}\n", "{1e999}\n", "{}\n", "\n{0 1}\n"),
]


def sound_rows(chance):
    decimals = [f"{chance.uniform(-1e4, 1e4):.{chance.randrange(16)}f}" for _ in range(12)]
    numbers = SHORT + LONG + OTHER_NUMBERS + decimals
    columns = [numbers, LABELS + numbers, numbers, LABELS, DATES]
    lines = (chance.choice(SEPARATORS).join(map(chance.choice, columns)) for _ in range(4))
    return "\n".join(chance.choice(["", " "]) + line + chance.choice(ENDS) for line in lines)


def damaged_rows(chance):
    text = sound_rows(chance)
    at = chance.randrange(len(text) + 1)
    return text[:at] + chance.choice(DAMAGE) + text[at + chance.randrange(2) :]


def outcome(text):
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            table = reader.parse_arff(text, "text")
    except DataError as error:
        return str(error)
    cells = np.where(np.isnan(table.values), 1e99, table.values).tobytes()
    return (
        table.header,
        cells,
        table.weights.tobytes(),
        table.sparse.tolist(),
        [str(w.message) for w in caught],
    )


@pytest.fixture
def taken(monkeypatch):
    """Holds all ways of reading some texts equal, and gives for each block whether the kernel read it."""

    def compared(texts):
        monkeypatch.setattr(reader, "_LARGE", np.inf)
        with monkeypatch.context() as patch:
            patch.setattr(tokens, "_SYNTAX", re.compile(""))
            patch.setattr(rows.Column, "__missing__", rows.Column._value)
            expected = list(map(outcome, texts))
        monkeypatch.setattr(scan, "scanned", noted)
        for large in (np.inf, 0):
            monkeypatch.setattr(reader, "_LARGE", large)
            for text, wanted in zip(texts, expected, strict=True):
                assert outcome(text) == wanted, text
        return were_read

    def noted(block, columns):
        read = scanned(block, columns)
        were_read.append(read is not None)
        return read

    scanned = scan.scanned
    were_read = []
    return compared


def test_the_kernel_reads_every_sound_dense_row(taken):
    chance = random.Random(0)
    assert taken([HEADER + sound_rows(chance) for _ in range(500)]) == [True] * 500


@pytest.mark.parametrize("block_size", [40, reader._BLOCK_SIZE])
def test_damaged_files_are_read_alike(taken, block_size, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_SIZE", block_size)
    monkeypatch.setattr(reader, "_MOST_REMEMBERED", 5)
    chance = random.Random(block_size)
    were_read = taken([HEADER + damaged_rows(chance) for _ in range(2500)])
    assert were_read.count(True) > 500
    assert were_read.count(False) > 500


@pytest.mark.filterwarnings("ignore")
def test_the_sample_files_are_read_alike(taken):
    assert sum(taken([read_text(path) for path in sorted((FILES / "arff").glob("*/*.arff*"))])) > 10


def test_strings_are_numbered_in_order_where_tokens_share_a_slot(taken):
    chance = random.Random(0)
    text = HEADER + "\n".join(f"1,id{chance.randrange(5000)},2,a,?" for _ in range(20_000))
    assert taken([text]) == [True] * 3
