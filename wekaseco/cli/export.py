"""`wekaseco export MODEL --to FORMAT`."""

from wekaseco.cli.shared.model_input import WORDING, redecided
from wekaseco.cli.shared.outputs import check_outputs, write_text
from wekaseco.cli.shared.usage import Command
from wekaseco.formats.models.exports import FORMATS, export
from wekaseco.learners.entries import DECISION
from wekaseco.model import load_model
from wekaseco.support.errors import OptionError
from wekaseco.support.files import write_whole
from wekaseco.support.options import Option, integer

COMMAND = Command(
    "export",
    f"MODEL --to {'|'.join(FORMATS)} [-o FILE]",
    "Write a saved model as PMML, a SQL expression, a Python module with no dependency, or a scorecard's workbook.",
    (
        Option("--to", "to", f"The format: {', '.join(FORMATS)}.", "FORMAT"),
        Option("-o", "output", "Write to this file instead of standard output.", "FILE"),
        Option("--probability-of", "probability_of", "SQL: give this class's probability.", "CLASS"),
        Option("--rule-number", "rule_number", "SQL: give the number of the rule that decides."),
        Option("--points", "points", "SQL: give a scorecard's total."),
        Option("--rate", "rate", "SQL: give the rate, and not the expected count."),
        Option(
            "--reason", "reason", "SQL: give the code of a scorecard's reason of this rank.", "N", integer
        ),
        Option(
            "--dialect",
            "dialect",
            "SQL: standard (the default), sqlite, postgresql, duckdb or mysql.",
            "NAME",
        ),
        Option("--table", "table", "SQL: put this table's name before every column.", "NAME"),
        Option("--dates", "dates", "SQL: dates are stored as timestamp, text or milliseconds.", "HOW"),
        WORDING,
        *(option for option in DECISION if option.key != "top"),
    ),
    (
        "wekaseco export loans.json --to pmml -o loans.pmml",
        "wekaseco export loans.json --to sql --dialect sqlite --dates text",
    ),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    paths = parsed.operands
    options = {
        key: value for key, value in parsed.values.items() if key not in ("cutoff", "costs", WORDING.key)
    }
    if len(paths) != 1 or "to" not in options:
        raise OptionError(f"export takes one saved model and a format: wekaseco export {COMMAND.usage}")
    output = options.pop("output", None)
    is_workbook = options["to"] == "xlsx"
    if is_workbook and not (output or "").lower().endswith(".xlsx"):
        raise OptionError("a workbook needs a file: add -o FILE.xlsx")
    check_outputs({"-o": output}, paths, binary=["-o"] * is_workbook)
    content = export(redecided(load_model(paths[0]), parsed, None).rule_set, **options)
    if isinstance(content, bytes):
        write_whole(output, content)
    else:
        write_text(content, output)
    return 0
