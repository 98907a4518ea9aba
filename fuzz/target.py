"""What a target is, and what the targets share. Files are made in the current folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FILES = ROOT / "tests" / "files"
EXAMPLES = ROOT / "examples"
STEM = "given"  # of every input's file, which an error must name


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], Iterator[bytes]]
    mutate: Callable[[bytes, int, int], bytes] | None = None
    most_bytes: int = 4096
    has_file: bool = True


def as_file(extension: str, data: bytes) -> Path:
    path = Path(STEM + extension)
    path.write_bytes(data)
    return path


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def contents(folder: Path, pattern: str) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(folder.rglob(pattern)))
