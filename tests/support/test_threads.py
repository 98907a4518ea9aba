"""Work that is shared among threads, and the timers of a fit's phases."""

import os
import threading
from itertools import count, pairwise

import pytest

from wekaseco.support import timers
from wekaseco.support.threads import in_parts, in_threads


def on_two_at_once():
    meeting = threading.Barrier(2, timeout=20)
    return in_threads(lambda item: (meeting.wait(), item)[1], [1, 2], 2)


def test_threads_work_at_once_and_results_keep_their_order():
    assert on_two_at_once() == [1, 2]


def test_a_call_within_a_call_finishes():
    def row(first):
        return in_threads(lambda second: first * second, range(5), 3)

    assert in_threads(row, range(5), 3) == [[first * second for second in range(5)] for first in range(5)]


@pytest.mark.parametrize("failing", range(4))
def test_a_failure_in_any_thread_reaches_the_caller(failing):
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda item: 1 / (item - failing), range(4), 3)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_has_threads_of_its_own():
    if not hasattr(os, "fork"):
        pytest.skip("this system cannot fork")
    on_two_at_once()
    if not (child := os.fork()):
        try:
            on_two_at_once()
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_parts_cover_all_items_alike_for_any_number_of_threads(monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("WEKASECO_THREADS", threads)
        found.append(in_parts(lambda first, end: (first, end), 100_003, 50, multiple=64))
    parts, others = found
    assert parts == others
    assert (len(parts), parts[0][0], parts[-1][1]) == (6, 0, 100_003)
    assert all(end == first and first % 64 == 0 for (_, end), (first, _) in pairwise(parts))


def test_a_phase_leaves_out_the_time_of_those_within_it(monkeypatch):
    inner = timers.timed("refits")(lambda: None)
    outer = timers.timed("finishing")(lambda: [inner(), inner()])
    with monkeypatch.context() as patch:
        patch.setattr(timers.time, "perf_counter", count().__next__)
        with timers.phase_seconds() as seconds:
            outer()
    assert seconds == {"other": 2, "finishing": 3, "refits": 2}
