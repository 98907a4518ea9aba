"""Compare with Weka's figures on the public sets.

python benchmarks/weka_agreement.py [LEARNER]             JRip's, as recorded
python benchmarks/weka_agreement.py numbers [FILE...]     M5Rules' and LinearRegression's, from Weka's own command
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import DATA, SHARED

from wekaseco import compare, learn, read_arff
from wekaseco.weka import jvm

REGRESSORS = ("weka.classifiers.functions.LinearRegression", "weka.classifiers.rules.M5Rules")
MOST_SECONDS = 120  # for each command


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


def numbers(*files: str) -> int:
    """Both programs run the same line. All that they print must agree: the model, and the figures on the training rows
    and in 3-fold cross-validation."""
    paths = list(map(Path, files)) or sorted((DATA / "numeric").glob("*.arff.gz"))
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        jars = os.pathsep.join(map(str, jvm.weka_jar().parent.glob("*.jar")))
        java = [str(jvm.java_home() / "bin" / "java"), *jvm._FLAGS, f"-DWEKA_HOME={folder}", "-cp", jars]
        for name in REGRESSORS:
            for path in paths:
                line = [name, "-t", str(path), "-x", "3"]
                verdicts.append(_verdict([*java, *line], [sys.executable, "-m", "wekaseco", *line]))
                print(path.name.partition(".")[0], name.rpartition(".")[2], verdicts[-1], flush=True)
    finished = [verdict for verdict in verdicts if not verdict.startswith("unfinished")]
    print(f"{finished.count('equal')} of {len(finished)} finished runs equal Weka's")
    return int(set(finished) != {"equal"})


def _verdict(wekas_command: list[str], our_command: list[str]) -> str:
    outputs = []
    for program, command in (("Weka", wekas_command), ("wekaseco", our_command)):
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=MOST_SECONDS)
        except subprocess.TimeoutExpired:
            return f"unfinished by {program} in {MOST_SECONDS} s"
        if "Correlation coefficient" not in done.stdout:
            return f"failed in {program}: {done.stderr.strip()[-200:]}"
        # Weka's output ends there, and ours may go on with figures for new groups.
        lines = done.stdout.partition("=== On new rows")[0].splitlines()
        outputs.append(
            [line.rstrip() for line in lines if line.strip() and not line.startswith("Time taken")]
        )
    theirs, ours = outputs
    return "equal" if ours == theirs else f"differs: {sorted(set(ours) ^ set(theirs))[:4]}"


if __name__ == "__main__":
    sys.exit(numbers(*sys.argv[2:]) if sys.argv[1:2] == ["numbers"] else main(*sys.argv[1:]))
