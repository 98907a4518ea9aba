"""What each part of the compact learner adds: python benchmarks/compact_parts.py [PATH [RUNS [FOLDS]]]"""

import sys

from common import DATA, show_variants

from wekaseco.learners.compact.config import Constants
from wekaseco.learners.compact.learner import Compact

VARIANTS = {
    "all parts": Compact(),
    "4 bags": Compact(constants=Constants(max_bags=4)),
    "real labels only, no vote": Compact(constants=Constants(vote_share=0)),
    "no synthetic rows": Compact(constants=Constants(min_target_rows=0)),
    "no cost for errors": Compact(constants=Constants(error_cost=0)),
    "no growing": Compact(constants=Constants(grown_length=0)),
    "one round": Compact(constants=Constants(rounds=1)),
    "no price for exceptions": Compact(constants=Constants(exception_price=0)),
    "no `!=`": Compact(no_negations=True),
    "no sets": Compact(no_sets=True),
    "no surcharge for noise": Compact(constants=Constants(required_z=0)),
}


def main(path: object = DATA / "tuning", runs: str = "3", folds: str = "10") -> None:
    show_variants("The compact learner, less one part", VARIANTS, str(path), int(runs), int(folds))


if __name__ == "__main__":
    main(*sys.argv[1:])
