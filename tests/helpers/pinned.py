"""The rules that each learner finds on a few tables. In `tests/`, `python -m helpers.pinned LEARNER` pins today's.

The published learners' files never change, so only those of `compact` and `scorecard` may be written again.
"""

import sys

from helpers import EXAMPLES, FILES, random_table
from helpers.planted_scorecards import planted
from wekaseco import as_table, learn, read_arff

OPTIONS = {
    "seco": ["", "-U -H correlation", "-B 3 -H wra", "-H meta-log --max-rules 5", "--min-support 0.05 -S 7"],
    "cn2": ["--significance 0.01", "-U --significance 0.001", "--max-conditions 2 --class-weight balanced"],
    "ripper": ["", "-P -N 6", "-U -S 3", "-H m-estimate -O 1 -F 4"],
    "jrip": ["", "-U"],
    "compact": ["", "-U --penalty 4", "--no-negations --penalty 0.3", "--no-sets --max-rules 4 -S 2"],
    "scorecard": ["", "--max-size 6 --class-weight balanced", "--max-conditions 1 --min-support 12 -S 3"],
}
_POLICY = "if late_payments >= 5 then outcome = defaulted\nif age >= 70 and income >= 50000"
# The other ways in which points are fitted, each on a table that it suits.
_POINTS = [
    ("loans", "scorecard --increasing debt_ratio --decreasing income,age", {}),
    ("loans", "scorecard --target repaid --relative-weights --max-rules 5", {}),
    ("loans", "scorecard", {"policy": _POLICY}),
    ("loans", "scorecard --increasing age --class-weight defaulted=3", {"policy": _POLICY}),
    ("loans", "ripper --points", {}),
    ("wine", "scorecard", {"policy": "if alcohol >= 14\nif hue < 0.7"}),
    ("wine", "scorecard --target class_1", {}),
    ("wine", "seco -U --points", {}),
]


def tables():
    yield from (read_arff(EXAMPLES / f"{name}.arff") for name in ("loans", "wine", "tic-tac-toe"))
    yield random_table(8, rows=150, weighted=True, missing=True)


def cases(learner):
    yield from ((table, f"{learner} {options}", {}) for table in tables() for options in OPTIONS[learner])
    if learner == "scorecard":
        yield as_table(planted(5000)), learner, {}
        yield from ((read_arff(EXAMPLES / f"{name}.arff"), text, more) for name, text, more in _POINTS)


def rules_found(learner):
    lines = []
    for table, text, settings in cases(learner):
        lines.append(
            f"# {table.header.relation}: {text}".rstrip() + "".join(f", with {key}" for key in settings)
        )
        model = learn(table, text, count_weights="--relative-weights" not in text, **settings)
        for rule in model.rules:
            counts = model.rule_set.weighted(rule.counts)
            body = " and ".join(f"{c.attribute} {c.operator} {c.value!r}" for c in rule.conditions)
            lines.append(f"{body or 'else'}: {' '.join(f'{count:.9g}' for count in counts)}")
            if rule.points is not None:
                passing = [c.attribute for c in rule.conditions if c.or_missing]
                lines[-1] += f"; {rule.points:+} for {rule.label}" + "".join(
                    f"; {a} may be missing" for a in passing
                )
        if model.rules[-1].points is not None:
            lines.append(f"first row: {' '.join(f'{p:.9g}' for p in model.predict_proba(table)[0])}")
    return "\n".join(lines) + "\n"


def pinned_file(learner):
    return FILES / "pinned" / f"{learner}.txt"


if __name__ == "__main__":
    pinned_file(sys.argv[1]).write_bytes(rules_found(sys.argv[1]).encode())
