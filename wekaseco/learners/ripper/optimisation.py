"""One pass that weighs each of a class's rules against a replacement and a revision."""

from wekaseco.learners.ripper.constants import EPSILON
from wekaseco.learners.ripper.coverage import Candidate
from wekaseco.learners.ripper.grower import Grower
from wekaseco.learners.ripper.irep import Builder
from wekaseco.learners.ripper.pruning_split import Splitter
from wekaseco.search.columns import Rows


def optimise(grower: Grower, splitter: Splitter, old_rules: list[Candidate]) -> list[Candidate]:
    rules = list(old_rules)
    left = order = grower.rows
    for position in range(len(rules)):
        order, cut = splitter.split(order)
        if len(grower.coverage.rows(rules[position], left)) == 0:
            continue
        rules[position] = _best_variant(grower, rules, position, order[:cut], order[cut:])
        if tracer := grower.finder.tracer:
            tracer.note(
                f"By description length, rule {position + 1} is now: {tracer.text(rules[position].steps)}"
            )
        left = order = grower.coverage.rows_left([rules[position]], left)
        *_, positives_left = grower.lengths.last_counts(rules[: position + 1])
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
    grower.announce(f"to replace its rule {position + 1}")
    replacement = grower.prune(grower.grow(growing), pruning, later, by_accuracy=True)
    grower.announce(f"to add conditions to its rule {position + 1}", old.steps)
    revision = grower.prune(grower.grow_further(old, growing), pruning, later, by_accuracy=True)
    # Often two of the three are the same rule, which is then measured once.
    variants = {rule.steps: rule for rule in (replacement, revision, old)}
    if len(variants) == 1:
        return old
    bits = {
        steps: grower.lengths.relative([*rules[:position], rule, *later], position)
        for steps, rule in variants.items()
    }
    if bits[old.steps] <= bits[revision.steps] and bits[old.steps] <= bits[replacement.steps]:
        return old
    return revision if bits[revision.steps] <= bits[replacement.steps] else replacement
