"""One pass that weighs each of a class's rules against a replacement and a revision."""

from wekaseco.learners.ripper import EPSILON
from wekaseco.learners.ripper.building import Builder, Task
from wekaseco.learners.ripper.description_length import Candidate
from wekaseco.learners.ripper.growing import grow, grow_further
from wekaseco.learners.ripper.pruning import prune
from wekaseco.learners.ripper.splitting import Splitter
from wekaseco.search.finder import Rows


def optimise(task: Task, splitter: Splitter, old_rules: list[Candidate]) -> list[Candidate]:
    rules = list(old_rules)
    left = order = task.rows
    for position in range(len(rules)):
        order, cut = splitter.split(order)
        if len(task.finder.trace(rules[position].steps, left)[1]) == 0:
            continue
        rules[position] = _best_variant(task, rules, position, order[:cut], order[cut:])
        left = order = task.uncovered(left, [rules[position]])
        if task.finder.trace((), left)[0][0][0] <= EPSILON:
            del rules[position + 1 : position + 2]  # JRip loses the next rule, and keeps those after it
            break
    else:
        Builder(task, rules, left, first_order=order).build()
    return task.ledger.pruned(rules)


def _best_variant(
    task: Task, rules: list[Candidate], position: int, growing: Rows, pruning: Rows
) -> Candidate:
    finder, old, later = task.finder, rules[position], rules[position + 1 :]
    pruning = task.uncovered(pruning, later)
    replacement = prune(finder, grow(finder, growing), pruning, by_accuracy=True)
    revision = prune(finder, grow_further(finder, old.steps, growing), pruning, by_accuracy=True)
    # Often two of the three are the same rule, which is then measured once.
    variants = {steps: task.candidate(steps) for steps in {replacement, revision} - {old.steps}} | {
        old.steps: old
    }
    if len(variants) == 1:
        return old
    bits = {
        steps: task.ledger.relative([*rules[:position], rule, *later], position)
        for steps, rule in variants.items()
    }
    old_bits, revision_bits, replacement_bits = bits[old.steps], bits[revision], bits[replacement]
    if old_bits <= revision_bits and old_bits <= replacement_bits:
        return old
    return variants[revision if revision_bits <= replacement_bits else replacement]
