"""`wekaseco report`."""

from wekaseco.cli.shared.data_options import read_options
from wekaseco.cli.shared.model_input import BY, JUDGED_DATA, WORDING, model_and_path, redecided
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.cli.shared.verdicts import FAIL_ON, check_class_column, status_for
from wekaseco.formats.tables.any_format import read_table
from wekaseco.learners.entries import DECISION
from wekaseco.support.errors import OptionError, noted_warnings
from wekaseco.support.options import Option, for_shell

COMMAND = Command(
    "report",
    "MODEL FILE -o PAGE.html [options]",
    "Write one page about a saved model, for a reader who is no statistician: what it predicts, how well it does "
    "on the file, its rules, and whether they still hold.",
    (Option("-o", "out", "The page to write.", "PAGE.html"), BY, FAIL_ON, WORDING, *DECISION, *JUDGED_DATA),
    ("wekaseco report loans.json examples/loans-later.csv -o loans.html",),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    if "out" not in parsed.values:
        raise OptionError("report needs the page to write: wekaseco report MODEL FILE -o PAGE.html")
    if not (out := parsed.values["out"]).lower().endswith((".html", ".htm")) and not out.startswith("/dev/"):
        raise OptionError(
            f"-o {out}: the report is a page, so end its name in .html; a browser prints it as a PDF"
        )
    check_outputs({"-o": out}, parsed.operands)
    model, path = model_and_path(parsed, "report")
    with noted_warnings() as cautions:
        table = read_table(path, read_options(parsed), like=model.rule_set.header)
        check_class_column(table, model.rule_set.header, parsed)
        model = redecided(model, parsed, table)

    from wekaseco.reporting.model_report.page import write_model_page

    verdict = write_model_page(
        model, table, out, for_shell("wekaseco", "report", *words), cautions, parsed.values.get(BY.key)
    )
    return status_for(verdict, parsed)
