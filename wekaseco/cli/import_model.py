"""`wekaseco import`."""

from wekaseco.cli.shared.data_options import read_options
from wekaseco.cli.shared.model_input import NEW_DATA
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.formats.models.imports.weka_model import CONVERTIBLE
from wekaseco.learners.adapters.imported import import_file
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option

COMMAND = Command(
    "import",
    "FILE.model -o MODEL.json [-t FILE]",
    f"Convert a model that Weka saved, and print its rules. It takes {CONVERTIBLE}. None of the file's code is run.",
    (
        Option("-o", "out", "The model to write.", "MODEL.json"),
        Option("-t", "train_path", "The training file, on which the rules are then counted.", "FILE"),
        *NEW_DATA,
    ),
    ("wekaseco import j48.model -o j48.json -t examples/data/wine.arff",),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    paths = parsed.operands
    if len(paths) != 1 or "out" not in parsed.values:
        raise OptionError(f"import takes a Weka model and the file to write: wekaseco import {COMMAND.usage}")
    train_path = parsed.values.get("train_path")
    check_outputs({"-o": parsed.values["out"]}, [*paths, train_path])
    model = import_file(paths[0], train_path, read_options(parsed))
    model.save(parsed.values["out"])
    print(model)
    return 0
