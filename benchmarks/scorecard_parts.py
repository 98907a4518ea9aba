"""What each part of the scorecard adds: python benchmarks/scorecard_parts.py [PATH [RUNS [FOLDS]]]"""

import math
import sys

from common import DATA, show_variants

from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.learner import Scorecard

VARIANTS = {
    "all parts": Scorecard(),
    "no slopes or lookups": Scorecard(steps_only=True),
    "no lookups": Scorecard(constants=Constants(lookup_labels=10**9)),
    "no adjustments": Scorecard(constants=Constants(longest_rule=1)),
    "no surcharge for them": Scorecard(constants=Constants(adjustment_surcharge=0)),
    "the price of chance throughout": Scorecard(constants=Constants(signal_score=math.inf, narrow_margin=0)),
    "the least ridge throughout": Scorecard(constants=Constants(noise_ridge=0)),
}


def main(path: object = DATA / "field", runs: str = "1", folds: str = "3") -> None:
    show_variants("The scorecard, less one part", VARIANTS, str(path), int(runs), int(folds))


if __name__ == "__main__":
    main(*sys.argv[1:])
