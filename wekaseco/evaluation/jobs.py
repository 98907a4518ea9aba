"""Running independent tasks here, in worker processes or on a Dask cluster, with a progress bar."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wekaseco.support import progress
from wekaseco.support.errors import OptionError, WekasecoError, collected_warnings, describe_error, warn
from wekaseco.support.options import check_range
from wekaseco.version import __version__

Value = TypeVar("Value")


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """A task's value, or why there is none."""

    index: int
    value: Value | None = None
    failure: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Job(Generic[Value]):
    index: int
    task: Callable[[], Value]
    version: str

    def __call__(self) -> Outcome[Value]:
        if self.version != __version__:
            return Outcome(
                self.index, failure=f"a worker has wekaseco {__version__}; install {self.version} there"
            )
        with collected_warnings() as messages:
            try:
                return Outcome(self.index, self.task(), warnings=tuple(messages))
            except Exception as error:
                if os.environ.get("WEKASECO_DEBUG"):
                    raise
                return Outcome(self.index, failure=describe_error(error), warnings=tuple(messages))


@dataclass(frozen=True)
class Workers:
    """Where tasks run: in `jobs` processes (-1 for one a core), or on the cluster of a `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs != -1:
            check_range("the number of jobs (or -1 for one a core)", self.jobs, 1, 4096, whole=True)
        if self.jobs != 1 and self.scheduler is not None:
            raise OptionError("--jobs and --scheduler exclude each other; the cluster has its own workers")

    def run(self, tasks: Sequence[Callable[[], Value]], title: str) -> Iterator[Outcome[Value]]:
        """Each task's outcome, as it finishes. One that fails spoils no other."""
        jobs = [_Job(index, task, __version__) for index, task in enumerate(tasks)]
        if self.scheduler is not None:
            outcomes = _on_cluster(jobs, self.scheduler)
        elif self.jobs != 1:
            outcomes = _in_processes(jobs, self.jobs)
        else:
            outcomes = (job() for job in jobs)
        with progress.bar(title, len(jobs)) as advance:
            for outcome in outcomes:
                for message in outcome.warnings:
                    warn(message)
                advance()
                yield outcome

    def values(self, tasks: Sequence[Callable[[], Value]], title: str) -> list[Value]:
        """The tasks' values, in their order. The first failure is an error."""
        values: dict[int, Any] = {}
        for outcome in self.run(tasks, title):
            if outcome.failure is not None:
                raise WekasecoError(outcome.failure)
            values[outcome.index] = outcome.value
        return [values[index] for index in range(len(tasks))]


def _in_processes(jobs: Sequence[_Job[Value]], count: int) -> Iterator[Outcome[Value]]:
    from joblib import Parallel, delayed
    from joblib.externals.loky import BrokenProcessPool

    # loky starts fresh processes. A forked one would hang in a JVM that its parent had started.
    parallel = Parallel(count, backend="loky", return_as="generator_unordered", batch_size=1, max_nbytes=None)
    # loky replaces a worker whose memory has grown, as a JVM's does. That loses nothing.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    waiting = {job.index: job for job in jobs}
    while waiting:
        try:
            for outcome in parallel([delayed(job)() for job in waiting.values()]):
                del waiting[outcome.index]
                yield outcome
        except BrokenProcessPool:
            # A process died, and took the others' tasks with it. Alone, the oldest shows if it was the cause.
            job = waiting.pop(next(iter(waiting)))
            try:
                yield from parallel([delayed(job)()])
            except BrokenProcessPool:
                yield Outcome(job.index, failure="its worker process died, perhaps for lack of memory")


def _on_cluster(jobs: Sequence[_Job[Value]], address: str) -> Iterator[Outcome[Value]]:
    try:
        from wekaseco.evaluation.cluster import Lost, results_from
    except ImportError:
        raise WekasecoError(
            "--scheduler needs Dask; install it with: pip install 'dask[distributed]'"
        ) from None
    for index, result in results_from(address, jobs):
        yield Outcome(index, failure=result.cause) if isinstance(result, Lost) else result
