"""The files that the sets are made from, each fixed by a commit and a checksum."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    """A file in a GitHub repository, which is named as OWNER/REPOSITORY."""

    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def location(self) -> str:
        """Its path under GitHub's address, under a mirror's, and in the cache."""
        return f"{self.repository}/{self.commit}/{self.path}"

    def address(self, mirror: str | None = None) -> str:
        root = (mirror or GITHUB).rstrip("/")
        return f"{root}/{quote(self.location)}"


def _read_sources() -> dict[str, Source]:
    repositories = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))
    return {
        f"{repository}/{path}": Source(repository, listing["commit"], path, sha256)
        for repository, listing in repositories.items()
        for path, sha256 in listing["files"].items()
    }


SOURCES = _read_sources()
