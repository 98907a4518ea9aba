"""`wekaseco predict`."""

from typing import Any, assert_never

from wekaseco.cli.shared.data_options import read_options
from wekaseco.cli.shared.model_input import NEW_DATA, model_and_path, redecided
from wekaseco.cli.shared.outputs import check_outputs, write_text
from wekaseco.cli.shared.usage import Command
from wekaseco.data import Table
from wekaseco.formats.tables.any_format import read_with_copies
from wekaseco.formats.tables.by_name import ARFF_EXTENSIONS, BINARY_EXTENSIONS, has_extension, write_columns
from wekaseco.formats.tables.csv.writer import csv_text, separator_for
from wekaseco.formats.tables.typed_columns import typed_copy
from wekaseco.learners.entries import DECISION
from wekaseco.model import MOST_REASONS, match
from wekaseco.rules import Average, BestRule, Card, DecisionList, prediction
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
        Option("--reasons", "reasons", "Reasons that a scorecard gives for a row (default 3).", "N", integer),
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
    deciding = prediction.deciding_rules(rule_set, table)
    header = ["row", *(name for name, _ in copies), "predicted"]
    header += [*(f"p({label})" for label in model.classes), "rule", "conditions"]
    columns = [range(1, len(table) + 1), *(typed_copy(cells) if is_binary else cells for _, cells in copies)]
    columns += [
        [model.classes[code] for code in prediction.predicted(rule_set, table, shares)],
        *shares.T.tolist(),
    ]
    columns += [(deciding + 1).tolist(), [model.rules[at].text for at in deciding]]
    match rule_set:
        case Card():
            added = _points_and_reasons(rule_set, table, reason_count)
            header += added.keys()
            columns += added.values()
        case DecisionList() | BestRule() | Average():
            if "reasons" in parsed.values:
                raise OptionError(
                    "--reasons needs a scorecard; this model's reason is the deciding rule, which is listed"
                )
        case _:
            assert_never(rule_set)
    if out and is_binary:
        write_columns(list(zip(header, columns, strict=True)), out)
    else:
        write_text(csv_text(header, zip(*columns, strict=True), separator_for(out or "")), out)
    return 0


def _points_and_reasons(card: Card, table: Table, count: int) -> dict[str, list[Any]]:
    totals = card.totals(table)
    if card.subject is None:
        names = {f"points({card.header.classes[code]})": code for code in card.possible}
    else:
        names = {"points": card.subject}
    columns = {name: totals[:, code].astype(int).tolist() for name, code in names.items()}
    texts = [*(f"{term.text(card.header)} ({term.points:+})" for term in card.terms), ""]
    for number, indexes in enumerate(prediction.reasons(card, table, count).T.tolist(), 1):
        columns[f"reason {number}"] = [texts[index] for index in indexes]
    return columns
