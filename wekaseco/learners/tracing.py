"""`wekaseco.trace`."""

from typing import Any

from wekaseco.learners.registry import learn
from wekaseco.search.trace import LEADING, NOTHING_TO_TRACE, tracing
from wekaseco.support.errors import warn


def trace(data: Any, learner: Any = "seco", *, leading: int = LEADING, **settings: Any) -> Any:
    """Learn as `learn` does, and give a pandas frame of what the search did, with so many candidates a step."""
    with tracing(leading) as record:
        learn(data, learner, **settings)
    if not record.events:
        warn(NOTHING_TO_TRACE)
    return record.to_frame()
