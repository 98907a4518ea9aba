"""`wekaseco predict`."""

import math
import sys

from wekaseco.cli.shared.model_input import NEW_DATA, model_and_table
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.data import Table
from wekaseco.formats.models.printer import format_value
from wekaseco.formats.tables.csv.writer import csv_text
from wekaseco.model import match
from wekaseco.rules import prediction
from wekaseco.support.files import write_whole
from wekaseco.support.options import Option

COMMAND = Command(
    "predict",
    "MODEL FILE [options]",
    "Score a file with a saved model. The CSV has each row's prediction, its probabilities and the deciding rule.",
    (
        Option("-o", "out", "Write to this file instead of standard output.", "FILE.csv"),
        Option(
            "--keep",
            "keep",
            "Copy this column, such as an identifier. Give any number.",
            "COLUMN",
            repeats=True,
        ),
        *NEW_DATA,
    ),
    ("wekaseco predict loans.json examples/loans.csv --keep income -o scores.csv",),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    out = parsed.values.get("out")
    check_outputs({"-o": out}, parsed.positional + parsed.rest)
    model, as_read = model_and_table(parsed, "predict")
    kept = [as_read.position_of(name) for name in parsed.values.get("keep", ())]
    table = match(as_read, model.rule_set)
    shares = prediction.distributions(model.rule_set, table)
    deciding = prediction.deciding_rules(model.rule_set, table)
    header = ["row", *(as_read.attributes[at].name for at in kept), "predicted"]
    header += [*(f"p({label})" for label in model.classes), "rule", "conditions"]
    columns = [range(1, len(table) + 1), *(_cells(as_read, at) for at in kept)]
    columns += [[model.classes[code] for code in shares.argmax(axis=1)], *shares.T.tolist()]
    columns += [(deciding + 1).tolist(), [model.rules[at].text for at in deciding]]
    text = csv_text(header, zip(*columns, strict=True))
    if out is None:
        sys.stdout.write(text)
    else:
        write_whole(out, text)
    return 0


def _cells(table: Table, position: int) -> list[str | None]:
    attribute = table.attributes[position]

    def text(value: float) -> str:
        return format_value(value, attribute) if attribute.is_ordered else attribute.labels[int(value)]

    return [None if math.isnan(value) else text(value) for value in table.values[:, position].tolist()]
