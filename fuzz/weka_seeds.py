"""Have Weka save and print a few small models of the invented loans: python fuzz/weka_seeds.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
from target import EXAMPLES

from wekaseco import read_arff
from wekaseco.data import Table
from wekaseco.weka.jvm import java_class
from wekaseco.weka.transfer import to_instances

CLASSIFIERS = ("rules.JRip", "rules.PART", "rules.OneR", "rules.ZeroR", "trees.J48")
ROWS = 100


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    loans = read_arff(EXAMPLES / "data" / "loans.arff").take(np.arange(ROWS))
    # A date's format takes many times the bytes of a model, so only one seed has it.
    undated = loans.without([at for at, attribute in enumerate(loans.attributes) if attribute.kind == "date"])
    for name in CLASSIFIERS:
        save(name, undated, folder / name.partition(".")[2])
    save(CLASSIFIERS[0], loans, folder / "dated")


def save(name: str, table: Table, path: Path) -> None:
    instances = to_instances(table)
    classifier = java_class(f"weka.classifiers.{name}")()
    classifier.buildClassifier(instances)
    header = java_class("weka.core.Instances")(instances, 0)
    java_class("weka.core.SerializationHelper").writeAll(f"{path}.model", [classifier, header])
    path.with_suffix(".txt").write_text(str(classifier), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
