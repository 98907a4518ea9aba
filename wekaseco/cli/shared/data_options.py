"""The options of every command that reads a data file. Keys are fields of `ReadOptions`."""

from wekaseco.formats.tables.read_options import ReadOptions
from wekaseco.support.options import Option, Parsed, integer

READING = (
    Option(
        "-c",
        "class_attribute",
        "The class: a name, a number from 1, first or last (default: the declared one, or the last).",
        "CLASS",
    ),
    Option("--ignore", "ignore", "Leave out columns, as in id,name or 1-3.", "COLUMNS", repeats=True),
    Option("--use", "use", "Learn from these even if they look like identifiers.", "COLUMNS", repeats=True),
    Option(
        "--group", "group", "Rows with the same value here belong together, and are never split.", "COLUMN"
    ),
    Option(
        "--time",
        "time",
        "Test only on rows that are later, by this column, than those learned from.",
        "COLUMN",
    ),
    Option("--weight", "weight", "The column of the rows' weights.", "COLUMN"),
    Option(
        "--exposure",
        "exposure",
        "The class is a count or an amount for so much time, or of so many units, as this column says.",
        "COLUMN",
    ),
    Option("--nominal", "nominal", "Read these columns as labels.", "COLUMNS", repeats=True),
    Option("--numeric", "numeric", "CSV: read these columns as numbers.", "COLUMNS", repeats=True),
    Option(
        "--missing", "missing", "A code for no value, as in -999 or glucose=0.", "[COLUMN=]CODE", repeats=True
    ),
    Option(
        "--special",
        "special",
        "Codes to keep apart from the numbers and each other, as in balance=-7,-8.",
        "[COLUMN=]CODES",
        repeats=True,
    ),
    Option(
        "--order", "order", "Labels from the lowest, as in pain=none,low,high.", "COLUMN=LABELS", repeats=True
    ),
    Option(
        "--exact-labels",
        "exact_labels",
        "Keep letter case, and words such as NA, in these columns' labels.",
        "COLUMNS",
        repeats=True,
    ),
    Option("--separator", "separator", "CSV: a character, or tab (default: detected).", "CHARACTER"),
    Option("--decimal", "decimal", "CSV: the decimal mark, point or comma (default: detected).", "MARK"),
    Option("--date-format", "date_format", "CSV: the pattern of dates, such as dd/MM/yyyy.", "PATTERN"),
    Option("--header-line", "header_line", "CSV: the line of the names (default: detected).", "N", integer),
    Option("--no-header", "no_header", "CSV: there are no names; use column1, column2 and so on."),
    Option(
        "--sheet", "sheet", "Workbook: the sheet's name, or its number from 1 (default: the first).", "SHEET"
    ),
    Option("--encoding", "encoding", "The file's encoding, such as cp1251 (default: detected).", "NAME"),
)


def read_options(parsed: Parsed) -> ReadOptions:
    given = parsed.values
    return ReadOptions(**{option.key: given[option.key] for option in READING if option.key in given})
