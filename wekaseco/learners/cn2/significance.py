"""CN2's likelihood ratio test: a rule may be the result only if its classes differ from those of all rows."""

import math
from statistics import NormalDist

from wekaseco.search.state import Search
from wekaseco.support.native import Callback, Kernels, Struct

KERNELS = Kernels("cn2-significance")


class _Test(Struct):
    search: Search
    critical_value: float


def significance_screen(level: float, search: Search) -> Callback:
    critical_value = NormalDist().inv_cdf(level / 2) ** 2  # chi-squared's, for one degree of freedom
    return Callback.of(_screen, _Test(search=search, critical_value=critical_value))


@KERNELS.entry
def _screen(test: _Test) -> None:
    search = test.search
    for index in range(search.beam.layer_end, search.beam.count):
        node = search.beam.nodes[index]
        prior = search.group_totals[node.head] / search.total
        statistic = 2 * node.p * math.log(node.p / ((node.p + node.n) * prior))
        if node.n > 0:
            statistic += 2 * node.n * math.log(node.n / ((node.p + node.n) * (1 - prior)))
        node.may_win = statistic >= test.critical_value
