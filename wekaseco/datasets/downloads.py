"""Downloading a set's sources into the cache, which is laid out as a mirror is."""

import logging
from pathlib import Path

from wekaseco.datasets.catalogue import Entry
from wekaseco.datasets.sources import Source
from wekaseco.support.errors import DataError, describe_error, one_line
from wekaseco.support.files import cache_folder

TIMEOUT_SECONDS = 30.0

_OTHER_MIRROR = "name another copy with --mirror URL"


def downloaded(entry: Entry, source: Source, mirror: str | None) -> bytes:
    """The source's content, with its checksum verified. It is requested only if the cache lacks it."""
    import pooch
    from requests import RequestException

    pooch.get_logger().setLevel(logging.WARNING)
    address = source.address(mirror)
    cache = cache_folder() / "datasets"
    target = cache / source.location
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    try:
        path = pooch.retrieve(
            address, f"sha256:{source.sha256}", target.name, target.parent, downloader=downloader
        )
    except RequestException as error:
        fault = _network_fault(error)
    except ValueError:  # pooch has no error of its own for a checksum
        fault = f"the file there has the wrong checksum, and was discarded; try again, or {_OTHER_MIRROR}"
    except OSError as error:
        cause = describe_error(_first_cause(error))
        fault = f"it cannot be kept in {cache} ({cause}); set WEKASECO_CACHE to another folder"
    else:
        return Path(path).read_bytes()
    raise DataError(f"{entry.name}: cannot fetch {address}: {fault}")


def _network_fault(error: Exception) -> str:
    from http.client import IncompleteRead

    from requests import HTTPError

    match _first_cause(error):
        case HTTPError(response=response) if response is not None:
            answer = f"{response.status_code} {response.reason}"
            return f"the server answered {answer}; check the address, try later, or {_OTHER_MIRROR}"
        case TimeoutError():
            return f"the server sent nothing for {TIMEOUT_SECONDS:g} s; try again, or {_OTHER_MIRROR}"
        case IncompleteRead() | ConnectionResetError():
            return f"the connection was cut before the end of the file; try again, or {_OTHER_MIRROR}"
        case cause:
            reason = getattr(cause, "strerror", None) or one_line(cause)
            return f"the connection failed ({reason}); check the network and any proxy, or {_OTHER_MIRROR}"


def _first_cause(error: Exception) -> Exception:
    """The libraries wrap it several times, in messages that are not meant for users."""
    while isinstance(inner := error.__cause__ or error.__context__, Exception):
        error = inner
    return error
