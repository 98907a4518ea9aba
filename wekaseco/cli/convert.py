"""`wekaseco convert IN OUT`."""

from wekaseco.cli.shared.outputs import check_outputs
from wekaseco.cli.shared.reading_options import READING, read_options
from wekaseco.cli.shared.usage import Command
from wekaseco.formats.tables.by_name import BINARY_EXTENSIONS, read_table, write_table
from wekaseco.support.errors import OptionError

COMMAND = Command(
    "convert",
    "IN OUT [options]",
    "Read a data file and write it again as OUT: .arff, .csv or .tsv, which .gz compresses; .xlsx or .parquet.",
    READING,
    examples=(
        "wekaseco convert examples/data/loans.arff loans.arff.gz",
        "wekaseco convert examples/loans.csv loans.arff --ignore applied",
    ),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    paths = parsed.positional + parsed.rest
    if len(paths) != 2:
        raise OptionError("convert takes the file to read and the file to write: wekaseco convert IN OUT")
    source, target = paths
    check_outputs(
        {"the output": target}, [source], binary=["the output"] * target.lower().endswith(BINARY_EXTENSIONS)
    )
    write_table(read_table(source, read_options(parsed), keeps_digits=True), target)
    return 0
