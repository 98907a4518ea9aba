"""What smoothing and shrinkage add to training: python benchmarks/smoothing.py [FILE...]"""

from functools import partial

from common import SPEED_SETS, best_seconds, given_files, show

from wekaseco import read_arff
from wekaseco.learners.registry import make_learner
from wekaseco.rules.probability import NAIVE, parse_estimate, rule_distributions


def main() -> None:
    seco = make_learner("seco")
    rows = []
    for path in given_files(SPEED_SETS):
        table = read_arff(path)
        rule_set = seco.fit(table).rule_set
        plain, shrunk = (
            best_seconds(
                partial(
                    rule_distributions,
                    rule_set.rules,
                    rule_set.class_counts,
                    estimate,
                    rule_set.classes_by_precedence,
                )
            )
            for estimate in (NAIVE, parse_estimate("m:5", shrinkage=True))
        )
        training = best_seconds(partial(seco.fit, table)) + plain
        rows.append([path.stem, f"{1000 * training:.2f}", f"{100 * (shrunk - plain) / training:.1f}"])
    show(
        "seco, and the probabilities of its rules",
        ["dataset", "naive, ms", "m:5 with shrinkage, % more"],
        rows,
    )


if __name__ == "__main__":
    main()
