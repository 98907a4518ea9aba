"""`wekaseco predict`."""

from typing import Any, assert_never

from wekaseco.cli.shared.data_options import read_options
from wekaseco.cli.shared.model_input import NEW_DATA, WORDING, model_and_path, redecided
from wekaseco.cli.shared.outputs import check_outputs, write_text
from wekaseco.cli.shared.usage import Command
from wekaseco.data import Table
from wekaseco.formats.models.reason_text import reason_columns
from wekaseco.formats.tables.any_format import read_with_copies
from wekaseco.formats.tables.by_name import ARFF_EXTENSIONS, BINARY_EXTENSIONS, has_extension, write_columns
from wekaseco.formats.tables.csv.writer import csv_text, separator_for
from wekaseco.formats.tables.typed_columns import typed_copy
from wekaseco.learners.entries import DECISION
from wekaseco.model import match
from wekaseco.rules import Average, BestRule, Card, DecisionList, prediction
from wekaseco.rules.reasons import MOST_REASONS, Reasons, reason_rules, reasons
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, check_range, integer

COMMAND = Command(
    "predict",
    "MODEL FILE [options]",
    "Score a file with a saved model. The result has each row's prediction, its probabilities and the deciding rule;\n"
    "for a scorecard, also its points and main reasons.",
    (
        Option(
            "-o",
            "out",
            "Write to this .csv, .tsv, .xlsx or .parquet file instead of standard output.",
            "FILE",
        ),
        Option(
            "--keep",
            "keep",
            "Copy these columns, such as an identifier.",
            "COLUMNS",
            repeats=True,
        ),
        Option(
            "--reasons",
            "reasons",
            "Give so many reasons for a row (default: 3 of a scorecard, and else none).",
            "N",
            integer,
        ),
        WORDING,
        *DECISION,
        *NEW_DATA,
    ),
    ("wekaseco predict loans.json examples/loans.csv --keep income -o scores.csv",),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    out = parsed.values.get("out")
    is_binary = bool(out and has_extension(out, BINARY_EXTENSIONS))
    check_outputs({"-o": out}, parsed.operands, binary=["-o"] * is_binary)
    if out and has_extension(out, ARFF_EXTENSIONS):
        raise OptionError(
            f"-o {out} promises ARFF, but this would be text of another form; end it in .csv, .tsv, .xlsx or .parquet"
        )
    model, path = model_and_path(parsed, "predict")
    reason_count = parsed.values.get("reasons", 3)
    check_range("--reasons", reason_count, 1, MOST_REASONS, whole=True)
    as_read, copies = read_with_copies(
        path, read_options(parsed), model.rule_set.header, parsed.values.get("keep", ())
    )
    model = redecided(model, parsed, as_read)
    rule_set = model.rule_set
    table = match(as_read, rule_set)
    shares = prediction.distributions(rule_set, table)
    header = ["row", *(name for name, _ in copies), "predicted", *(f"p({label})" for label in model.classes)]
    columns = [range(1, len(table) + 1), *(typed_copy(cells) if is_binary else cells for _, cells in copies)]
    columns += [
        [model.classes[code] for code in prediction.predicted(rule_set, table, shares)],
        *shares.T.tolist(),
    ]
    found: Reasons | None
    match rule_set:
        case Card():
            found = reasons(rule_set, table, reason_count)
            deciding = reason_rules(rule_set, table, found)[:, 0]
            added = _points(rule_set, table)
        case DecisionList() | BestRule() | Average():
            found = (
                reasons(rule_set, table, reason_count)
                if "reasons" in parsed.values or rule_set.wording
                else None
            )
            deciding = prediction.deciding_rules(rule_set, table)
            added = {}
        case _:
            assert_never(rule_set)
    added = {"rule": (deciding + 1).tolist(), "conditions": [model.rules[at].text for at in deciding]} | added
    if found is not None:
        added |= reason_columns(rule_set, table, found, with_codes=bool(rule_set.wording))
    header += added.keys()
    columns += added.values()
    if out and is_binary:
        write_columns(list(zip(header, columns, strict=True)), out)
    else:
        write_text(csv_text(header, zip(*columns, strict=True), separator_for(out or "")), out)
    return 0


def _points(card: Card, table: Table) -> dict[str, list[Any]]:
    totals = card.sign * card.totals(table)
    if card.subject is None:
        names = {f"points({card.header.classes[code]})": code for code in card.possible}
    else:
        names = {"points": card.subject}
    return {name: totals[:, code].astype(int).tolist() for name, code in names.items()}
