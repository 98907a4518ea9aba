"""`wekaseco compare`."""

import json
import shlex
from contextlib import suppress

from wekaseco.cli.shared.experiment_options import EXPERIMENT, LEARNERS, data_paths, experiment_settings
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.evaluation.compare import compare
from wekaseco.evaluation.comparison import Comparison
from wekaseco.formats.tables.by_name import table_files
from wekaseco.support.errors import DataError
from wekaseco.support.files import FilePath
from wekaseco.support.options import Option

_OUTPUTS = (
    Option("--csv", "csv", "Write one result a row.", "FILE"),
    Option("--markdown", "markdown", "Write the tables as Markdown.", "FILE"),
    Option("--latex", "latex", "Write the tables as LaTeX, for booktabs.", "FILE"),
    Option("--arff", "arff", "Write each fold's figures for Weka's Experimenter.", "FILE"),
    Option("--report", "report", "Write a page with tables, pictures and rules.", "FILE.html"),
)
COMMAND = Command(
    "compare",
    'PATH... -W "LEARNER OPTIONS"... [options]',
    "Cross-validate learners on the same folds, Weka's own. A PATH is a file or a folder of them.",
    (
        LEARNERS,
        Option("--baseline", "baseline", "Test against this one (default: jrip, or the first).", "LEARNER"),
        *EXPERIMENT,
        *_OUTPUTS,
        Option("--json", "json", "Print a list of results in place of the tables."),
    ),
    (
        'wekaseco compare examples/data/loans.arff -W seco -W jrip -W "jrip -P"',
        'wekaseco compare examples/data -W seco -W "seco -H wra" --runs 3 --csv results.csv',
    ),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    paths = data_paths(parsed, "compare")
    outputs = {option.key: parsed.values[option.key] for option in _OUTPUTS if option.key in parsed.values}
    _check_outputs(outputs, paths)
    comparison = compare(paths, baseline=parsed.values.get("baseline"), **experiment_settings(parsed))
    # Files come before a closed pipe can end the command, and a file that fails still leaves the tables.
    try:
        for kind, path in outputs.items():
            _write(comparison, kind, path, words)
    finally:
        if "json" in parsed.values:
            print(json.dumps([t.result.as_dict() | {"model": t.model} for t in comparison.trials], indent=2))
        else:
            print(comparison)
    return 1 if comparison.failures else 0


def _check_outputs(outputs: dict[str, str], paths: list[str]) -> None:
    inputs: list[FilePath] = []
    for given in paths:
        with suppress(DataError):  # `compare` reports it
            inputs += table_files([given])
    check_outputs({f"--{kind}": path for kind, path in outputs.items()}, inputs)


def _write(comparison: Comparison, kind: str, path: str, words: list[str]) -> None:
    if kind == "report":
        from wekaseco.reporting.report import write_report

        write_report(comparison, path, command=shlex.join(["wekaseco", "compare", *words]))
    else:
        getattr(comparison, f"to_{kind}")(path)
