"""One pass that weighs each of a class's rules against a replacement and a revision."""

from wekaseco.learners.ripper.constants import EPSILON
from wekaseco.learners.ripper.description_length import Candidate
from wekaseco.learners.ripper.grower import Grower
from wekaseco.learners.ripper.irep import Builder
from wekaseco.learners.ripper.pruning_split import Splitter
from wekaseco.search.columns import Rows


def optimise(grower: Grower, splitter: Splitter, old_rules: list[Candidate]) -> list[Candidate]:
    rules = list(old_rules)
    left = order = grower.rows
    for position in range(len(rules)):
        order, cut = splitter.split(order)
        if len(grower.coverage.rows(rules[position].steps, left)) == 0:
            continue
        rules[position] = _best_variant(grower, rules, position, order[:cut], order[cut:])
        if tracer := grower.finder.tracer:
            tracer.note(
                f"By description length, rule {position + 1} is now: {tracer.text(rules[position].steps)}"
            )
        left = order = grower.coverage.rows_left(rules[position].steps, left)
        positives_left, _ = grower.coverage.prefix_counts((), left)[0]
        if positives_left <= EPSILON:
            del rules[position + 1 : position + 2]  # JRip loses the next rule, and keeps those after it
            break
    else:
        Builder(grower, rules, left, first_order=order).build()
    kept = grower.lengths.pruned(rules)
    if tracer := grower.finder.tracer:
        tracer.note(
            f"A pass of optimisation ends. By description length, {len(kept)} of {len(rules)} rules stay."
        )
    return kept


def _best_variant(
    grower: Grower, rules: list[Candidate], position: int, growing: Rows, pruning: Rows
) -> Candidate:
    old = rules[position]
    later = rules[position + 1 :]
    pruning = grower.uncovered(pruning, later)
    grower.announce(f"to replace its rule {position + 1}")
    replacement = grower.prune(grower.grow(growing), pruning, by_accuracy=True)
    grower.announce(f"to add conditions to its rule {position + 1}", old.steps)
    revision = grower.prune(grower.grow_further(old.steps, growing), pruning, by_accuracy=True)
    # Often two of the three are the same rule, which is then measured once.
    variants = {steps: grower.candidate(steps) for steps in {replacement, revision} - {old.steps}}
    if not variants:
        return old
    variants[old.steps] = old
    bits = {
        steps: grower.lengths.relative([*rules[:position], rule, *later], position)
        for steps, rule in variants.items()
    }
    if bits[old.steps] <= bits[revision] and bits[old.steps] <= bits[replacement]:
        return old
    return variants[revision if bits[revision] <= bits[replacement] else replacement]
