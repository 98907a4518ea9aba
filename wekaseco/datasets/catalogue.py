"""The collections and their sets. It imports nothing slow, so that any command may consult it."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from wekaseco.datasets.sources import SOURCES, Source
from wekaseco.support.errors import OptionError, suggestion

Status = Literal["as published", "derived", "approximation"]

_UCI = (
    "UCI Machine Learning Repository (A. Asuncion and D. J. Newman, University of California, Irvine, 2007)"
)


@dataclass(frozen=True)
class Entry:
    """A data set. `note` says how it is derived, or what else a user should know."""

    collection: str
    name: str
    rows: int
    sources: tuple[Source, ...]
    status: Status = "as published"
    note: str = ""
    donors: str = ""
    origin: str = _UCI

    @property
    def credit(self) -> str:
        return f"{self.donors}. {self.origin}." if self.donors else f"{self.origin}."


def _entry(collection: str, name: str, fields: dict[str, Any]) -> Entry:
    sources = tuple(SOURCES[key] for key in fields.pop("sources"))
    return Entry(collection, name, sources=sources, **fields)


def _read_collections() -> dict[str, tuple[Entry, ...]]:
    collections = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8"))
    return {
        collection: tuple(_entry(collection, name, fields) for name, fields in sets.items())
        for collection, sets in collections.items()
    }


COLLECTIONS: Mapping[str, Sequence[Entry]] = _read_collections()


def entries_named(names: Iterable[str]) -> list[Entry]:
    """The sets that these names of collections and of sets stand for, each once."""
    sets = {entry.name: [entry] for entries in COLLECTIONS.values() for entry in entries}
    known = {**COLLECTIONS, **sets}
    chosen: list[Entry] = []
    for name in names:
        if name not in known:
            raise OptionError(
                f"there is no collection or data set {name!r}{suggestion(name, known)}; "
                "'wekaseco datasets' lists them"
            )
        chosen += known[name]
    return list(dict.fromkeys(chosen))
