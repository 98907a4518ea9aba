"""Running jobs on a Dask cluster, so that one which kills its worker costs no other its result.

Left alone, Dask blames all the tasks of a dead worker alike, and hands the deadly one on to kill the next. Here a job
leaves a mark on the scheduler while it runs. If it finds its own mark, it died before, and returns at once. Such jobs
are run again at the end, one at a time, where a second death shows the cause.
"""

import queue
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeVar

from distributed import Client, Event, Future, KilledWorker

from wekaseco.support.errors import WekasecoError, warn

PATIENCE_SECONDS = 60.0  # for a worker to come back, when all have gone
_POLL_SECONDS = 0.5
_MOST_RESENT = 2  # a job can also kill a worker as it arrives, before it leaves its mark

Value = TypeVar("Value")


@dataclass(frozen=True)
class Lost:
    """In place of a job's value. If it `died`, its worker did so while it ran."""

    cause: str
    died: bool = False


_DIED = Lost("its worker process died, perhaps for lack of memory", died=True)


@dataclass(frozen=True)
class _Marked(Generic[Value]):
    """A job carries its table and its learner, so workers need no file of ours."""

    job: Callable[[], Value]
    mark: str

    def __call__(self) -> Value | Lost:
        running = Event(self.mark)
        if running.is_set():
            return _DIED
        running.set()
        value = self.job()
        running.clear()
        return value


def results_from(address: str, jobs: Sequence[Callable[[], Value]]) -> Iterator[tuple[int, Value | Lost]]:
    """Each job's index and value, as it finishes."""
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WekasecoError(f"no Dask scheduler answers at {address}: {error}; check the address") from None
    with client:
        cluster = _Cluster(client, jobs)
        if not cluster.has_workers():
            warn(f"the scheduler at {address} has no workers yet; waiting for one")
        suspects = []
        for index, result in cluster.run(range(len(jobs))):
            if isinstance(result, Lost) and result.died:
                suspects.append(index)
            else:
                yield index, result
        for index in suspects:
            yield from [(index, _DIED)] if cluster.is_deserted() else cluster.run([index])


class _Cluster(Generic[Value]):
    def __init__(self, client: Any, jobs: Sequence[Callable[[], Value]]) -> None:
        self._client = client
        self._jobs = jobs
        self._attempts = count()
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._last_worker_seen: float | None = None

    def has_workers(self) -> bool:
        if present := bool(self._client.nthreads()):
            self._last_worker_seen = time.monotonic()
        return present

    def is_deserted(self) -> bool:
        if self.has_workers() or self._last_worker_seen is None:
            return False
        return time.monotonic() - self._last_worker_seen > PATIENCE_SECONDS

    def run(self, indexes: Sequence[int]) -> Iterator[tuple[int, Value | Lost]]:
        waiting = {self._submit(index): index for index in indexes}
        resent = Counter[int]()
        while waiting and (future := self._next_finished()):
            index = waiting.pop(future)
            result = self._result(future)
            future.release()  # or it would be computed again if its worker died
            if result is not None:
                yield index, result
            elif resent[index] == _MOST_RESENT:
                yield index, _DIED
            else:
                resent[index] += 1
                waiting[self._submit(index)] = index
        for future, index in waiting.items():
            cause = f"the cluster has had no worker for {PATIENCE_SECONDS:g} s; start some, and run again"
            yield index, _DIED if self._was_running(future) else Lost(cause)

    def _submit(self, index: int) -> Any:
        key = f"wekaseco-{self._client.id}-{next(self._attempts)}"
        future = self._client.submit(_Marked(self._jobs[index], key), key=key, pure=False)
        future.add_done_callback(self._finished.put)
        return future

    def _next_finished(self) -> Any:
        """None if the workers have gone for good."""
        while True:
            try:
                return self._finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if self.is_deserted():
                    return None

    def _result(self, future: Any) -> Value | Lost | None:
        """None if its worker died before the job began."""
        try:
            result: Value | Lost = future.result(timeout=PATIENCE_SECONDS)
        except KilledWorker:
            return _DIED if self._was_running(future) else None
        except Exception as error:
            return Lost(f"on the cluster: {type(error).__name__}: {error}")
        return result

    def _was_running(self, future: Any) -> bool:
        return bool(Event(future.key, self._client).is_set())
