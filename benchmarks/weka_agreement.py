"""Compare with Weka's recorded figures on the public sets: python benchmarks/weka_agreement.py [LEARNER]"""

import csv
import sys

from common import DATA, SHARED

from wekaseco import compare, learn, read_arff


def main(learner: str = "jrip") -> int:
    with open(SHARED / "weka-results.tsv", encoding="utf-8") as file:
        recorded = [row for row in csv.DictReader(file, delimiter="\t") if row["learner"].startswith("jrip")]
    differing = 0
    for row in recorded:
        table = read_arff(DATA / row["group"] / f"{row['set']}.arff")
        (result,) = compare(table, [row["learner"].replace("jrip", learner)], new_rows=False).results
        tolerances = {"correct": 0, "rules": 0, "conditions": 0, "kappa": 1e-6, "rmse": 1e-6}
        if (table.class_codes >= 0).all():  # Weka counts unlabelled rows as negatives in AUC
            tolerances["weighted_auc"] = 1e-6
        wrong = [
            name
            for name, most in tolerances.items()
            if not abs(getattr(result, name) - float(row[name])) <= most
        ]
        if learner != "jrip" and learn(table, result.learner) != learn(table, row["learner"]):
            print(row["set"], result.learner, "has other rules than the live JRip", flush=True)
            differing += 1
        elif wrong:
            differing += 1
            print(
                row["set"],
                result.learner,
                {name: (getattr(result, name), row[name]) for name in wrong},
                flush=True,
            )
    print(f"{len(recorded) - differing} of {len(recorded)} results equal Weka's")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
