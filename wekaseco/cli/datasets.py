"""`wekaseco datasets`: list, describe and fetch the classic public data sets."""

from pathlib import Path
from urllib.parse import urlsplit

from wekaseco.cli.shared.usage import Command
from wekaseco.datasets.catalogue import COLLECTIONS, entries_named
from wekaseco.datasets.descriptions import description
from wekaseco.formats.text_tables import TextTable, as_plain
from wekaseco.support.errors import OptionError
from wekaseco.support.messages import counted
from wekaseco.support.options import Option

_FETCH = "wekaseco datasets fetch tuning validation -o data"
_CAVEAT = (
    "These are the nearest public versions of the sets that Janssen and Fürnkranz name, not their own copies.\n"
    "Five validation sets repeat tuning sets: heart-c, credit-a, colic, lymph and house-votes-84.\n"
    "'wekaseco datasets NAME' shows a set's source, changes and credit."
)


def _mirror(text: str) -> str:
    try:
        parts = urlsplit(text)
        host = (parts.hostname or "").encode("idna")
    except ValueError:
        raise OptionError(f"{text!r} has no valid host name; check the address") from None
    if parts.scheme not in ("http", "https") or not host:
        raise OptionError(f"{text!r} is not a web address; begin it with http:// or https:// and a host")
    return text


COMMAND = Command(
    "datasets",
    "[NAME...]\n       wekaseco datasets fetch NAME... -o FOLDER [--mirror URL]",
    "List the classic public data sets, or show the address, derivation and credit of those named. "
    f"A NAME is that of a set, or of a collection: {', '.join(COLLECTIONS)}.\n\n"
    "fetch downloads them from GitHub, verifies their checksums, and writes FOLDER/COLLECTION/SET.arff. "
    "It never replaces a file.",
    (
        Option("-o", "out", "The folder that fetch writes to.", "FOLDER"),
        Option(
            "--mirror",
            "mirror",
            "Download URL/OWNER/REPOSITORY/COMMIT/PATH, and not from GitHub.",
            "URL",
            _mirror,
        ),
    ),
    ("wekaseco datasets", "wekaseco datasets glass2 iris", _FETCH),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    match parsed.operands:
        case ["fetch", *names]:
            _fetch(names, parsed.values.get("out"), parsed.values.get("mirror"))
        case _ if parsed.values:
            raise OptionError(f"-o and --mirror go with fetch, as in: {_FETCH}")
        case []:
            print(as_plain(_listing()))
        case names:
            print(*map(description, entries_named(names)), sep="\n\n")
    return 0


def _listing() -> TextTable:
    rows = [(e.name, e.collection, e.status, f"{e.rows:,}") for e in entries_named(COLLECTIONS)]
    return TextTable("Data sets", ("name", "collection", "status", "rows"), rows, left=3, note=f"\n{_CAVEAT}")


def _fetch(names: list[str], folder: str | None, mirror: str | None) -> None:
    from wekaseco.datasets.collection_files import fetch

    if not names or not folder:
        raise OptionError(f"fetch needs the names of collections or sets, and a folder, as in: {_FETCH}")
    if Path(folder).is_file():
        raise OptionError(f"-o: {folder} is a file; name a folder")
    written, present = fetch(entries_named(names), Path(folder), mirror)
    already = f"; {present} {'was' if present == 1 else 'were'} there already" if present else ""
    print(f"Wrote {counted(written, 'file')} in {folder}{already}.")
    print(f"For their sources, changes and credits: wekaseco datasets {' '.join(names)}")
