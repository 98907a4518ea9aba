"""Python's part in a step of the search: it bars the candidates that a user does not allow, and shows a trace."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekaseco.data import Indexes
from wekaseco.search.batch import Batch
from wekaseco.search.found_rules import Found, candidate_at
from wekaseco.search.state import Search
from wekaseco.search.tracer import Tracer


@dataclass(frozen=True)
class Sieve:
    search: Search
    allow: Callable[[Found], bool] | None
    tracer: Tracer | None

    def __call__(self, batch: Batch) -> None:
        best_first = np.lexsort((-batch.p[: batch.size], -batch.scores[: batch.size]))
        kept, barred = (
            (best_first, best_first[:0]) if self.allow is None else self._sorted(best_first, self.allow)
        )
        if self.tracer is not None:
            self.tracer.see(kept, barred)
        if len(barred):
            # Those not asked about stay. Better ones push them out of the beam, and take their places in it.
            others = np.delete(np.arange(batch.size), barred)
            for column in (batch.p, batch.n, batch.scores, self.search.keys):
                column[: len(others)] = column[others]
            batch.size = len(others)

    def _sorted(self, best_first: Indexes, allow: Callable[[Found], bool]) -> tuple[Indexes, Indexes]:
        """The allowed and the barred ones. Asking is slow, so it ends once the beam could be filled with better
        rules. Those of equal counts may cover the same rows, and then fill one place between them."""
        scores = self.search.batch.scores
        kept: list[int] = []
        barred: list[int] = []
        counts: set[tuple[float, float]] = set()
        for at in best_first.tolist():
            if len(counts) >= self.search.beam.width and scores[at] < scores[kept[-1]]:
                break
            candidate = candidate_at(self.search, at)
            if allow(candidate):
                kept.append(at)
                counts.add((candidate.p, candidate.n))
            else:
                barred.append(at)
        return np.array(kept, dtype=np.intp), np.array(barred, dtype=np.intp)
