"""Text files: read in whatever encoding they were saved, written whole or not at all."""

import codecs
import errno
import gzip
import io
import math
import os
import stat
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.memory import MemoryLimit
from wekaseco.support.output_guards import FilePath as FilePath
from wekaseco.support.output_guards import check_is_no_input, check_name_for_text, note_input

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

Content = str | bytes | Iterable[str]

JAVA_OBJECT = b"\xac\xed\x00\x05"

_CHUNK = 2**22
# In order of preference. The library takes utf_16 and utf_32 only after a byte-order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
_GUESSES = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_SAMPLE = 2**16  # characters, which is enough to reach a line end
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\xfd7zXZ": "an xz archive",
    JAVA_OBJECT: "a serialized Java object",
}


def read_text(path: FilePath, encoding: str | None = None, max_bytes: int | None = None) -> str:
    """A file's text, unzipped and decoded, with its line ends as they are."""
    return decoded(read_bytes(path, max_bytes), path, encoding)


def read_bytes(path: FilePath, max_bytes: int | None = None) -> bytes:
    """A file's content, unzipped if it is gzip."""
    limit = MemoryLimit(max_bytes)
    # Bytes, text and lines are in memory together, so the text gets a quarter of the limit.
    return _read(path, lambda size: limit.check(4 * size, path, "reading its text needs"))


def read_at_most(path: FilePath, most_bytes: int) -> bytes:
    """The same, under a limit of its own."""

    def check(size: int) -> None:
        if size > most_bytes:
            raise file_error(path, None, f"it holds more than {most_bytes // 2**20} MB, which is the limit")

    return _read(path, check)


def _read(path: FilePath, check_size: Callable[[int], None]) -> bytes:
    try:
        with open(path, "rb") as file:
            data = _read_bounded(file, check_size, os.fstat(file.fileno()).st_size)
        if data.startswith(b"\x1f\x8b"):
            data = _read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), check_size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise file_error(path, None, "the gzip data is damaged or cut short; get a fresh copy") from None
    except FileNotFoundError:
        raise file_error(path, None, "there is no such file; check the name and the folder") from None
    except (OSError, ValueError) as error:
        if isinstance(error, DataError):
            raise
        cause = "this is a folder; name a file in it" if os.path.isdir(path) else _reason("read", error)
        raise file_error(path, None, cause) from None
    note_input(path)
    return data


def decoded(data: bytes, path: FilePath, encoding: str | None = None) -> str:
    for magic, name in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise file_error(path, None, f"this is {name}, not text; unpack it or save it as text")
    text, guess = (_decode(data, encoding, path), None) if encoding else _decode_any(data)
    if (position := text.find("\0")) >= 0:
        cause = "a zero byte: the file is binary or damaged; save it as text in UTF-8"
        raise file_error(path, _last_line(text[:position]), cause)
    if guess:
        _report_guess(guess, data, path)
    return text.lstrip("\ufeff")


def _read_bounded(file: io.BufferedIOBase, check_size: Callable[[int], None], known_size: int = 0) -> bytes:
    check_size(known_size)
    chunks = []
    size = 0
    while chunk := file.read(max(known_size - size, _CHUNK)):
        size += len(chunk)
        check_size(size)
        chunks.append(chunk)
    return b"".join(chunks)


def _decode(data: bytes, encoding: str, path: FilePath) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise OptionError(f"{encoding!r} is not a known encoding; try utf-8 or cp1252") from None
    except UnicodeDecodeError as error:
        raise _wrong_byte(error, encoding, path, "retype it, or save the file again as UTF-8") from None


def _wrong_byte(error: UnicodeDecodeError, encoding: str, path: FilePath, remedy: str) -> DataError:
    line = _last_line(error.object[: error.start].decode(encoding, "replace"))
    cause = f"the byte 0x{error.object[error.start]:02X} is not valid {encoding.upper()}"
    return file_error(path, line, f"{cause}; {remedy}")


def _report_guess(guess: str, data: bytes, path: FilePath) -> None:
    """Name the first byte that is not UTF-8. In a file that is marked as UTF-8, it is damage."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        if data.startswith(codecs.BOM_UTF8):
            raise _wrong_byte(error, "utf-8", path, "retype it") from None
        remedy = "if letters look wrong, save it as UTF-8, or for a data file give --encoding"
        warn(str(_wrong_byte(error, "utf-8", path, f"so the file is read as {guess}; {remedy}")))


def _decode_any(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that is only a guess."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=_preference)
    return str(reading), _GUESSES.get(reading.encoding)


def _preference(reading: "CharsetMatch") -> tuple[int, int]:
    """Text has lines, and no zeros. The library's own choice is made for prose, and misreads sound UTF-8 in a
    table of symbols such as ½ and ✓."""
    sample = str(reading)[:_SAMPLE]
    line_ends = sample.count("\n") + sample.count("\r")
    return sample.count("\0") - line_ends, _ENCODINGS.index(reading.encoding)


def _last_line(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + 1


def cache_folder() -> Path:
    """Where wekaseco keeps what it can make again. It may not exist yet, or be writable."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("WEKASECO_CACHE") or user_cache_path("wekaseco", appauthor=False))


def check_writable(path: FilePath) -> None:
    """Raise now the error that `write_whole` would raise after a long run. Creates nothing."""
    check_is_no_input(path)
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        cause = "it is a folder; name a file in it"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        cause = "it is read-only; change its permissions or choose another name"
    elif _is_stream(path):
        return
    elif not os.path.isdir(folder):
        cause = f"there is no folder {folder}; create it first"
    elif not os.access(folder, os.W_OK | os.X_OK):
        cause = f"the folder {folder} is read-only; choose another"
    else:
        return
    raise file_error(path, None, f"cannot be written: {cause}")


def write_whole(path: FilePath, content: Content) -> None:
    """Write text as UTF-8, gzipped if the name ends in .gz. On failure an older file stays as it was."""
    check_writable(path)
    if not isinstance(content, bytes):
        check_name_for_text(path)
    zipped = os.fspath(path).lower().endswith(".gz")
    try:
        if _is_stream(path):
            with open(path, "ab") as file:
                _write(file, content, zipped)
        else:
            _replace(os.path.realpath(path), content, zipped)
    except (OSError, UnicodeEncodeError) as error:
        if getattr(error, "errno", None) == errno.EPIPE:
            raise  # the reader has left, which the command line takes as a quiet end
        raise file_error(path, None, _reason("written", error)) from None


def _is_stream(path: FilePath) -> bool:
    # Standard output may lead to an ordinary file, which must not be replaced under the shell.
    is_descriptor = os.fspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return os.path.exists(path) and (is_descriptor or not os.path.isfile(path))


def _replace(target: str, content: Content, zipped: bool) -> None:
    draft = os.path.join(os.path.dirname(target), f".wekaseco-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            _write(file, content, zipped)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)


def _write(file: BinaryIO, content: Content, zipped: bool) -> None:
    parts: Iterable[str | bytes] = [content] if isinstance(content, str | bytes) else content
    chunks = (part.encode("utf-8") if isinstance(part, str) else part for part in parts)
    if zipped:
        with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0) as archive:
            archive.writelines(chunks)
    else:
        file.writelines(chunks)


def _reason(action: str, error: Exception) -> str:
    return f"cannot be {action}: {(getattr(error, 'strerror', None) or str(error)).lower()}"
