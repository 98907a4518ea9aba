"""`wekaseco convert IN OUT`."""

from wekaseco.cli.shared.data_options import READING, read_options
from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.usage import Command
from wekaseco.data.splits import held_out
from wekaseco.formats.tables.any_format import read_table
from wekaseco.formats.tables.by_name import BINARY_EXTENSIONS, check_table_name, has_extension, write_table
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, integer, number

COMMAND = Command(
    "convert",
    "IN OUT [options]",
    "Read a data file and write it again as OUT: .arff, .csv or .tsv, which .gz compresses; .xlsx or .parquet.",
    (
        Option(
            "--held-out",
            "held_out",
            "Split the rows at random, or by --group or --time, and write the rest to this file.",
            "FILE",
        ),
        Option(
            "-split-percentage",
            "percent",
            "The share of the rows that OUT then gets (default 66).",
            "PERCENT",
            number,
        ),
        Option("-s", "seed", "Seed of that split (default 1).", "SEED", integer),
        Option("-preserve-order", "preserve_order", "Hold out the last rows, without shuffling."),
        *READING,
    ),
    examples=(
        "wekaseco convert examples/data/loans.arff loans.arff.gz",
        "wekaseco convert examples/loans.csv loans.arff --ignore applied",
        "wekaseco convert examples/loans.csv train.csv --held-out test.csv",
    ),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    paths = parsed.operands
    if len(paths) != 2:
        raise OptionError("convert takes the file to read and the file to write: wekaseco convert IN OUT")
    source, target = paths
    given = parsed.values
    if "held_out" not in given and given.keys() & {"percent", "seed", "preserve_order"}:
        raise OptionError("a split needs a second file to write: add --held-out FILE")
    outputs = {"the output": target} | ({"--held-out": given["held_out"]} if "held_out" in given else {})
    binary = [flag for flag, path in outputs.items() if has_extension(path, BINARY_EXTENSIONS)]
    check_outputs(outputs, [source], binary)
    for path in outputs.values():
        check_table_name(path)
    table = read_table(source, read_options(parsed), keeps_digits=True)
    if "held_out" not in given:
        write_table(table, target)
        return 0
    split = held_out(table, given.get("percent", 66), given.get("seed", 1), "preserve_order" in given)
    write_table(table.take(split.train), target)
    write_table(table.take(split.test), given["held_out"])
    return 0
