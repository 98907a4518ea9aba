"""Add reduced-error pruning to SeCo, and compare it with Weka's learners for a paper."""

from pathlib import Path

import wekaseco


def reduced_error(rule):
    """The shortest prefix that does best on the rows that did not grow the rule, as in IREP*."""
    prefixes = [rule.with_conditions(rule.conditions[: end + 1]) for end in range(len(rule.conditions))]
    return max(prefixes, key=lambda prefix: worth(prefix.held_out))


def worth(rule):
    return (rule.p + 1) / (rule.p + rule.n + 2)


def fails_held_out(rule, rules):
    return worth(rule.held_out) < 0.5


def irep(table, holdout=1 / 3):
    parts = {"prune": reduced_error, "stop": fails_held_out, "holdout": holdout}
    return wekaseco.learn(table, "seco --probability laplace", **parts)


if __name__ == "__main__":
    learners = {"IREP": irep, "JRip": "jrip", "PART": "weka PART", "J48": "weka J48"}
    by_auc = wekaseco.compare(Path(__file__).parent / "data", learners, metric="auc")
    by_size = by_auc.view(metric="size")
    print(by_auc, by_size.view(tables="means"), sep="\n\n")
    by_auc.view(tables="means").to_latex("auc.tex")
    by_size.view(tables="means").to_latex("size.tex")
    wekaseco.plot(by_auc, "ranks", "ranks.pdf")
