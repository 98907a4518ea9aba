"""Many rule sets, each learned on a random part of the rows."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wekaseco.data import Floats, Indexes, Mask
from wekaseco.search.covering import cover
from wekaseco.search.finder import Found, RuleFinder
from wekaseco.search.threads import in_threads


class Bag(NamedTuple):
    """Rules with their classes, and which of the watched rows they did not all see."""

    rules: list[tuple[Found, int]]
    unseen: Mask


def learn_bags(
    new_finder: Callable[[], RuleFinder],
    weights: Floats,
    targets: Sequence[int],
    seeds: Sequence[int],
    share: float,
    watched: Indexes,
    threads: int,
) -> list[Bag]:
    """A bag holds about `share` of the weight. A row heavier than 1 stands for several, and is thinned as they are."""
    copies = np.clip(np.ceil(weights), 1, 2**40).astype(np.int64)
    is_plain, local, stopped = (copies == 1).all(), threading.local(), threading.Event()

    def learn(number: int) -> Bag:
        random = np.random.default_rng(seeds[number])
        kept = random.random(len(weights)) < share if is_plain else random.binomial(copies, share) / copies
        if not hasattr(local, "finder"):
            local.finder = new_finder()
        finder, rows, rules = local.finder, np.flatnonzero(kept).astype(np.int32), []
        finder.reset(weights * kept, first_rule=number << 32)
        for target in targets:
            finder.aim(target)
            finder.start(rows)
            rules += [(rule, target) for rule in cover(finder, accepts)]
        return Bag(rules, kept[watched] < 1)

    def accepts(rule: Found) -> bool:
        return rule.p > rule.n and bool(rule.steps) and not stopped.is_set()

    try:
        return in_threads(learn, range(len(seeds)), threads)
    finally:
        stopped.set()  # after Ctrl-C, the other threads must end too
