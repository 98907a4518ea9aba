"""What each part of the scorecard adds: python benchmarks/scorecard_parts.py [PATH [RUNS [FOLDS]]]"""

import sys

from common import DATA, show_variants

from wekaseco.learners.scorecard.config import Constants
from wekaseco.learners.scorecard.learner import Scorecard

VARIANTS = {
    "all parts": Scorecard(),
    "no adjustments": Scorecard(constants=Constants(longest_rule=1)),
    "no surcharge for them": Scorecard(constants=Constants(adjustment_surcharge=0)),
    "any condition in them": Scorecard(constants=Constants(most_share=1)),
    "no sets": Scorecard(constants=Constants(largest_set=1)),
    "the last price from the start": Scorecard(constants=Constants(cooling=0)),
    "the least ridge throughout": Scorecard(constants=Constants(noise_ridge=0)),
    "best-fitting thresholds": Scorecard(constants=Constants(threshold_temperature=0.001)),
}


def main(path: object = DATA / "field", runs: str = "1", folds: str = "3") -> None:
    show_variants("The scorecard, less one part", VARIANTS, str(path), int(runs), int(folds))


if __name__ == "__main__":
    main(*sys.argv[1:])
