"""`wekaseco compare`."""

from wekaseco.cli.usage import Command
from wekaseco.errors import OptionError
from wekaseco.evaluation.compare import compare
from wekaseco.formats.files import check_writable
from wekaseco.options import Option, integer

COMMAND = Command(
    "compare",
    'PATH... -W "LEARNER OPTIONS"... [options]',
    "Cross-validate learners on the same folds, Weka's own. A PATH is a file or a folder of them.",
    (
        Option(
            "-W",
            "learners",
            "A learner (default: seco, jrip and jrip -P).",
            '"LEARNER OPTIONS"',
            repeats=True,
        ),
        Option("-x", "folds", "Number of folds (default 10).", "FOLDS", integer),
        Option("-s", "seed", "Seed of the folds (default 1).", "SEED", integer),
        Option(
            "-c", "class_attribute", "The class: a name, a number from 1, first or last (default).", "CLASS"
        ),
        Option("--csv", "csv", "Write one result a row.", "FILE"),
    ),
    ('wekaseco compare examples/data/loans.arff -W seco -W jrip -W "jrip -P"',),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    if not (paths := parsed.positional + parsed.rest):
        raise OptionError("compare needs a file or a folder; see 'wekaseco compare --help'")
    if csv := parsed.values.pop("csv", None):
        check_writable(csv)
    comparison = compare(paths, **parsed.values)
    if csv:
        comparison.to_csv(csv)
    print(comparison)
    return 0
