"""Time per candidate, learned against m-estimate: python benchmarks/learned_heuristic.py [FILE...]

Both search without the shortcuts that only the m-estimate allows, so that a candidate means the same.
"""

from dataclasses import replace
from functools import partial
from statistics import geometric_mean

from common import SPEED_SETS, best_seconds, given_files, show

from wekaseco import Table, read_arff
from wekaseco.heuristics.choice import as_heuristic
from wekaseco.heuristics.families import Heuristic
from wekaseco.heuristics.learned import rule_features
from wekaseco.learners.seco.learner import SeCo


def nanoseconds_per_candidate(heuristic: Heuristic, twin: object, table: Table) -> float:
    """`twin` is the same heuristic on arrays, through which the candidates are counted."""
    sizes = []
    SeCo(heuristic=lambda p, n, P, N: (sizes.append(p.size), twin(p, n, P, N))[1]).fit(table)
    return 1e9 * best_seconds(partial(SeCo(heuristic=heuristic).fit, table), 0.5) / sum(sizes)


def main() -> None:
    plain, learned = replace(as_heuristic("m-estimate"), monotone=False), as_heuristic("meta-linear")
    (m,), (network,) = plain.parameters, learned.formula.networks
    rows, ratios = [], []
    for path in given_files(SPEED_SETS[:8]):
        table = read_arff(path)
        base = nanoseconds_per_candidate(
            plain, lambda p, n, P, N: (p + m * (P / (P + N))) / (p + n + m), table
        )
        ours = nanoseconds_per_candidate(
            learned, lambda *counts: network.predict(rule_features(*counts, 0)), table
        )
        ratios.append(ours / base)
        rows.append([path.stem, f"{base:.1f}", f"{ours:.1f}", f"{ratios[-1]:.2f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.2f}"])
    show("Nanoseconds of training per candidate", ["data set", "m-estimate", "meta-linear", "ratio"], rows)


if __name__ == "__main__":
    main()
