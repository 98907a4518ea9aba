"""Training time beside JRip's in a warmed JVM: python benchmarks/speed.py [FILE...]"""

from functools import partial
from statistics import geometric_mean

from common import SPEED_SETS, best_seconds, given_files, show

from wekaseco import read_arff
from wekaseco.registry import make_learner
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances


def build_jrip(instances: object) -> None:
    java_class("weka.classifiers.rules.JRip")().buildClassifier(instances)


def main() -> None:
    files = given_files(SPEED_SETS)
    seco = make_learner("seco")
    seco.warm_up()
    best_seconds(partial(build_jrip, to_instances(read_arff(files[0]))), budget=5)
    rows, ratios = [], []
    for path in files:
        table = read_arff(path)
        theirs = best_seconds(partial(build_jrip, to_instances(table)))
        ours = best_seconds(partial(seco.fit, table))
        ratios.append(theirs / ours)
        rows.append([path.stem, f"{theirs:.4f}", f"{ours:.4f}", f"{ratios[-1]:.1f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.1f}"])
    show("Seconds to train on all rows", ["dataset", "JRip", "seco", "JRip / seco"], rows)


if __name__ == "__main__":
    main()
