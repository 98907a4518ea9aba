"""One pass that weighs each of a class's rules against a replacement and a revision."""

from wekaseco.learners.ripper.building import Builder
from wekaseco.learners.ripper.constants import EPSILON
from wekaseco.learners.ripper.description_length import Candidate
from wekaseco.learners.ripper.splitting import Splitter
from wekaseco.learners.ripper.task import Task
from wekaseco.search.columns import Rows


def optimise(task: Task, splitter: Splitter, old_rules: list[Candidate]) -> list[Candidate]:
    rules = list(old_rules)
    left = order = task.rows
    for position in range(len(rules)):
        order, cut = splitter.split(order)
        if len(task.coverage.rows(rules[position].steps, left)) == 0:
            continue
        rules[position] = _best_variant(task, rules, position, order[:cut], order[cut:])
        if tracer := task.finder.tracer:
            tracer.note(
                f"By description length, rule {position + 1} is now: {tracer.text(rules[position].steps)}"
            )
        left = order = task.coverage.rows_left(rules[position].steps, left)
        positives_left, _ = task.coverage.prefix_counts((), left)[0]
        if positives_left <= EPSILON:
            del rules[position + 1 : position + 2]  # JRip loses the next rule, and keeps those after it
            break
    else:
        Builder(task, rules, left, first_order=order).build()
    kept = task.lengths.pruned(rules)
    if tracer := task.finder.tracer:
        tracer.note(
            f"A pass of optimisation ends. By description length, {len(kept)} of {len(rules)} rules stay."
        )
    return kept


def _best_variant(
    task: Task, rules: list[Candidate], position: int, growing: Rows, pruning: Rows
) -> Candidate:
    old = rules[position]
    later = rules[position + 1 :]
    pruning = task.uncovered(pruning, later)
    task.announce(f"to replace its rule {position + 1}")
    replacement = task.prune(task.grow(growing), pruning, by_accuracy=True)
    task.announce(f"to add conditions to its rule {position + 1}", old.steps)
    revision = task.prune(task.grow_further(old.steps, growing), pruning, by_accuracy=True)
    # Often two of the three are the same rule, which is then measured once.
    variants = {steps: task.candidate(steps) for steps in {replacement, revision} - {old.steps}}
    if not variants:
        return old
    variants[old.steps] = old
    bits = {
        steps: task.lengths.relative([*rules[:position], rule, *later], position)
        for steps, rule in variants.items()
    }
    if bits[old.steps] <= bits[revision] and bits[old.steps] <= bits[replacement]:
        return old
    return variants[revision if bits[revision] <= bits[replacement] else replacement]
