"""The process that learns for Weka: `python -m wekaseco.plugin.worker`. See `protocol` for what it says."""

import ctypes
import os
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from wekaseco.plugin import protocol
from wekaseco.version import __version__

_PR_SET_PDEATHSIG = 1


def main() -> None:
    incoming, outgoing = _private_streams()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C in Weka's terminal deserves no traceback
    _die_with_parent()
    protocol.write_frame(outgoing, protocol.integer(protocol.VERSION) + protocol.text(__version__))

    from wekaseco.plugin.replies import answer  # slow, and so after the greeting

    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        reply = answer(requests.get())
        sys.stderr.flush()
        protocol.write_frame(outgoing, reply)


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to descriptors of its own, out of reach of a heuristic's `print` or `input`."""
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return incoming, outgoing


def _die_with_parent() -> None:
    """`_listen` needs the interpreter's lock, which compiled code may hold for long. Linux needs nothing."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _listen(incoming: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """Keep reading during a fit too: the end of the input is how we learn that Weka has gone."""
    status = 1
    try:
        while (request := protocol.read_frame(incoming)) is not None:
            requests.put(request)
        status = 0
    except Exception as error:
        print(str(error) or type(error).__name__, file=sys.stderr, flush=True)
    finally:
        os._exit(status)


if __name__ == "__main__":
    main()
