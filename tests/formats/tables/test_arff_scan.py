"""The kernel for large files against the exact reader."""

import random
import warnings

import numpy as np
from helpers import FILES

from wekaseco.formats.tables.arff import bulk as arff_bulk
from wekaseco.formats.tables.arff.reader import parse_arff
from wekaseco.formats.tables.arff.scan import Scanner
from wekaseco.support.errors import DataError
from wekaseco.support.files import read_text

HEADER = "@relation r\n@attribute x numeric\n@attribute s string\n@attribute c {1,a,'b, c','it\\'s',größe}\n@data\n"
NUMBERS = [
    "0",
    "-0",
    "7.",
    ".5",
    "-12.250",
    "0.1",
    "1e3",
    "?",
    "123456789012345",
    "0.30000000000000004",
    "+4",
    " 3",
]


def outcome(text):
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            table = parse_arff(text, "text")
    except DataError as error:
        return str(error)
    cells = np.where(np.isnan(table.values), 1e99, table.values).tobytes()
    return (
        table.header,
        cells,
        table.weights.tolist(),
        table.sparse.tolist(),
        [str(w.message) for w in caught],
    )


def texts():
    chance = random.Random(0)
    with warnings.catch_warnings(action="ignore"):
        yield from [read_text(path) for path in sorted((FILES / "arff").glob("*/*.arff*"))]
    for _ in range(2500):
        labels = ["1", "a", "'b, c'", "'it\\'s'", "größe", '"a"', "?"]
        numbers = [*NUMBERS, *(f"{chance.uniform(-1e4, 1e4):.{chance.randrange(13)}f}" for _ in range(12))]
        rows = "\n".join(
            f"{chance.choice(numbers)},{chance.choice(labels + numbers)},{chance.choice(labels)}"
            for _ in range(4)
        )
        at = chance.randrange(len(rows))
        yield (
            HEADER
            + rows[:at]
            + chance.choice(["", "", *" \t\n,.-'\"\\%{}9e"])
            + rows[at + chance.randrange(2) :]
        )


def test_the_kernel_reads_as_the_exact_reader_does(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(arff_bulk.BulkReader, "read", lambda *_: None)
        expected = list(map(outcome, texts()))
    taken, read = [], Scanner.read
    monkeypatch.setattr(arff_bulk, "_LARGE", 0)
    monkeypatch.setattr(Scanner, "read", lambda *arguments: (taken.append(read(*arguments)), taken[-1])[1])
    for text, wanted in zip(texts(), expected, strict=True):
        assert outcome(text) == wanted, text
    assert sum(values is not None for values in taken) > 400
