"""`wekaseco check FILE`."""

import json
from dataclasses import asdict, replace

from wekaseco.cli.shared.data_options import READING, read_options
from wekaseco.cli.shared.usage import Command
from wekaseco.reporting.check import check
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option

COMMAND = Command(
    "check",
    "FILE [options]",
    "Show how each column of a data file is read, what is odd about it, and the options that deal with that.",
    (Option("--json", "json", "Print the same as JSON."), *READING),
    ("wekaseco check examples/loans.csv", "wekaseco check examples/loans.csv --time applied --json"),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    if len(parsed.operands) != 1:
        raise OptionError("check takes one data file: wekaseco check FILE")
    found = check(parsed.operands[0], **asdict(read_options(parsed)))
    found = replace(
        found, given=tuple(word for option, typed in parsed.typed if option in READING for word in typed)
    )
    print(json.dumps(found.as_dict(), allow_nan=False) if "json" in parsed.values else found)
    return 0
