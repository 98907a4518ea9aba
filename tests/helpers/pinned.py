"""The rules that each learner finds on a few tables. In `tests/`, `python -m helpers.pinned LEARNER` pins today's.

The published learners' files never change, so only that of `compact` may be written again.
"""

import sys

from helpers import EXAMPLES, FILES, random_table
from wekaseco import learn, read_arff

OPTIONS = {
    "seco": ["", "-U -H correlation", "-B 3 -H wra", "-H meta-log --max-rules 5", "--min-support 0.05 -S 7"],
    "cn2": ["--significance 0.01", "-U --significance 0.001", "--max-conditions 2 --class-weight balanced"],
    "ripper": ["", "-P -N 6", "-U -S 3", "-H m-estimate -O 1 -F 4"],
    "jrip": ["", "-U"],
    "compact": ["", "-U --penalty 4", "--no-negations --penalty 0.3", "--no-sets --max-rules 4 -S 2"],
}


def tables():
    yield from (read_arff(EXAMPLES / f"{name}.arff") for name in ("loans", "wine", "tic-tac-toe"))
    yield random_table(8, rows=150, weighted=True, missing=True)


def rules_found(learner):
    lines = []
    for table in tables():
        for options in OPTIONS[learner]:
            lines.append(f"# {table.header.relation}: {learner} {options}".rstrip())
            rule_set = learn(table, f"{learner} {options}").rule_set
            for rule in rule_set.rules:
                counts = rule_set.weighted(rule.counts)
                body = " and ".join(f"{c.attribute} {c.operator} {c.value!r}" for c in rule.conditions)
                lines.append(f"{body or 'else'}: {' '.join(f'{count:.9g}' for count in counts)}")
    return "\n".join(lines) + "\n"


def pinned_file(learner):
    return FILES / "pinned" / f"{learner}.txt"


if __name__ == "__main__":
    pinned_file(sys.argv[1]).write_bytes(rules_found(sys.argv[1]).encode())
