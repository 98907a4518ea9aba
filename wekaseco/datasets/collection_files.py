"""From entries of the catalogue to ARFF files in a folder."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from wekaseco.datasets.catalogue import Entry
from wekaseco.datasets.derivations import DERIVATIONS
from wekaseco.datasets.descriptions import description
from wekaseco.datasets.downloads import downloaded
from wekaseco.formats.tables.arff.writer import arff_text
from wekaseco.support.errors import DataError
from wekaseco.support.files import write_whole
from wekaseco.support.progress import bar


def fetch(entries: Sequence[Entry], folder: Path, mirror: str | None = None) -> tuple[int, int]:
    """Write FOLDER/COLLECTION/NAME.arff for each set. Returns how many were written, and how many were there.

    Nothing is written until every set is at hand, since a study would take part of a collection for the whole.
    """
    contents = {}
    with bar("fetching", len(entries)) as advance:
        for entry in entries:
            contents[folder / entry.collection / f"{entry.name}.arff"] = _content(entry, mirror)
            advance()
    present = [path for path in contents if path.exists()]
    if differing := [str(path) for path in present if path.read_bytes() != contents[path]]:
        raise DataError(
            f"{', '.join(differing)}: already there, with other content, so nothing was written; "
            "move or delete what is there, or choose another folder with -o"
        )
    absent = [path for path in contents if path not in present]
    for path in absent:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, contents[path])
    return len(absent), len(present)


def _content(entry: Entry, mirror: str | None) -> bytes:
    sources = [downloaded(entry, source, mirror) for source in entry.sources]
    if entry.name not in DERIVATIONS:
        return sources[0]
    texts = [source.decode("utf-8") for source in sources]
    table = DERIVATIONS[entry.name](*texts)
    table = replace(table, header=replace(table.header, relation=entry.name))
    ours = [f"% {line}" for line in description(entry).splitlines()]
    lines = [*ours, "%", *_opening_comment(texts[0]), arff_text(table)]
    return "\n".join(lines).encode("utf-8")


def _opening_comment(text: str) -> list[str]:
    """That is where a source names its creators and donors."""
    lines = filter(str.strip, text.splitlines())
    comment = list(takewhile(lambda line: line.lstrip().startswith("%"), lines))
    return (
        ["% The source's own comment, which describes it before these changes:", "%", *comment]
        if comment
        else []
    )
