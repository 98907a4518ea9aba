"""Kernels that keep which position of a decision list decides each row, and tell what a change would gain."""

from typing import Annotated, Any

from wekaseco.learners.compact.decision_list.criterion import (
    Criterion,
    breaks_limits,
    estimate,
    exception_cost,
    merit_of,
    slopes,
)
from wekaseco.learners.compact.pool import Candidates
from wekaseco.learners.compact.selection import TINY_WEIGHT
from wekaseco.support.native import (
    Array,
    Float64Matrix,
    Float64s,
    Int32s,
    Int64s,
    Kernels,
    Record,
    Struct,
    kernel,
)

KERNELS = Kernels("compact-positions")

_BISECTING = 16  # looking a row up among a rule's costs about as much as passing this many


class Decided(Record):
    """The rows that one position decides."""

    rule: int
    label: int
    weight: float
    p: float
    base: float  # their weight in the base class
    real_weight: float
    real_p: float
    # Of all rows that get this far:
    reach_weight: float
    reach_base: float
    merit: float
    # One row's merit, for each unit of its weight: in all, in the rule's class, and in the base class.
    per_weight: float
    per_own: float
    per_base: float


class Taken(Record):
    """Those of them that a candidate fires on."""

    weight: float
    own_p: float  # in the candidate's class
    old_p: float  # in the class of the rule at that position
    base: float
    real_weight: float
    real_own_p: float
    real_old_p: float


Takens = Annotated[Any, Array(Taken.dtype)]


class Positions(Struct):
    candidates: Candidates
    criterion: Criterion
    targets: Float64Matrix
    weights: Float64s
    forbidden: float  # the merit of a rule that breaks a limit

    length: int = 0  # without the default rule, whose position this is
    decided: Annotated[Any, Array(Decided.dtype)]  # by position
    deciding: Int32s  # by row, the position that decides it
    labels: Int32s  # by row, that rule's class
    own: Float64s  # by row, its weight in that class
    rows: Int32s  # those at hand
    class_sums: Float64s


@KERNELS.entry
def settle(rules: Positions, chosen: Int64s, length: int) -> float:
    """Make these the rules, and return their merit. Only those between a common start and end are applied anew."""
    shorter = min(length, rules.length)
    first = 0
    while first < shorter and chosen[first] == rules.decided[first].rule:
        first += 1
    kept = 0
    while first + kept < shorter and chosen[length - 1 - kept] == rules.decided[rules.length - 1 - kept].rule:
        kept += 1
    _take_out(rules, chosen, length, first, kept)
    for position in range(first, length - kept):
        item = rules.candidates.items[chosen[position]]
        for at in range(item.start, item.end):
            row = rules.candidates.fired[at]
            rules.deciding[row] = min(rules.deciding[row], position)
    rules.length = length
    for position in range(length):
        rules.decided[position].rule = chosen[position]
        rules.decided[position].label = rules.candidates.items[chosen[position]].label
    rules.decided[length].label = _default_class(rules)
    _add_up_positions(rules)
    return _merit_of_list(rules)


@kernel
def _take_out(rules: Positions, chosen: Int64s, length: int, first: int, kept: int) -> None:
    """Renumber the last `kept` rules, and let the rows of those that go fall through to them."""
    size = 0
    for row in range(rules.candidates.cells.rows):
        position = rules.deciding[row]
        is_later = position >= rules.length - kept
        is_freed = (position >= first) & (not is_later)
        rules.rows[size] = row
        size += is_freed
        rules.deciding[row] = length if is_freed else position + is_later * (length - rules.length)
    for position in range(length - kept, length):
        if size > 0:
            size = _catch(rules, chosen[position], position, size)


@kernel
def _catch(rules: Positions, rule: int, position: int, size: int) -> int:
    """Give a position those of the rows at hand that its rule fires on. Returns how many are left."""
    item = rules.candidates.items[rule]
    fired = rules.candidates.fired
    if size * _BISECTING > item.end - item.start:
        for at in range(item.start, item.end):
            rules.deciding[fired[at]] = min(rules.deciding[fired[at]], position)
    else:
        for at in range(size):
            if _holds(fired, item.start, item.end, rules.rows[at]):
                rules.deciding[rules.rows[at]] = position
    left = 0
    for at in range(size):
        rules.rows[left] = rules.rows[at]
        left += rules.deciding[rules.rows[at]] > position
    return left


@kernel
def _holds(ascending: Int32s, start: int, end: int, row: int) -> bool:
    while end - start > 1:
        middle = (start + end) >> 1
        if ascending[middle] <= row:
            start = middle
        else:
            end = middle
    return ascending[start] == row


@kernel
def _default_class(rules: Positions) -> int:
    """The costliest class among the real rows that are left. Of two classes, either gives the same merit."""
    criterion = rules.criterion
    candidates = rules.candidates
    costliest = criterion.base
    if criterion.class_count == 2:
        return costliest
    for label in range(criterion.class_count):
        rules.class_sums[label] = 0.0
    for row in range(candidates.real_rows):
        if rules.deciding[row] == rules.length:
            label = candidates.classes[row]
            rules.class_sums[label] += candidates.weights[row] * criterion.costs[label]
    for label in range(criterion.class_count):
        if rules.class_sums[label] > rules.class_sums[costliest]:
            costliest = label
    return costliest


@kernel
def _add_up_positions(rules: Positions) -> None:
    candidates = rules.candidates
    base_targets = rules.targets[rules.criterion.base]
    for position in range(rules.length + 1):
        decided = rules.decided[position]
        decided.weight = 0.0
        decided.p = 0.0
        decided.base = 0.0
        decided.real_weight = 0.0
        decided.real_p = 0.0
    for row in range(candidates.cells.rows):
        decided = rules.decided[rules.deciding[row]]
        if rules.labels[row] != decided.label:  # with many classes, the targets are far out of the cache
            rules.labels[row] = decided.label
            rules.own[row] = rules.targets[decided.label][row]
        decided.weight += rules.weights[row]
        decided.p += rules.own[row]
        decided.base += base_targets[row]
    for row in range(candidates.real_rows * rules.criterion.has_limits):
        decided = rules.decided[rules.deciding[row]]
        decided.real_weight += candidates.weights[row]
        decided.real_p += candidates.weights[row] * (candidates.classes[row] == decided.label)


@kernel
def _merit_of_list(rules: Positions) -> float:
    default = rules.decided[rules.length]
    default.merit = merit_of(rules.criterion, default.label, default.weight, default.p, default.base)
    default.reach_weight = default.weight
    default.reach_base = default.base
    merit = default.merit
    for position in range(rules.length - 1, -1, -1):
        own = rules.decided[position]
        own.reach_weight = own.weight + rules.decided[position + 1].reach_weight
        own.reach_base = own.base + rules.decided[position + 1].reach_base
        own.merit = _rule_merit(rules, own.label, own.weight, own.p, own.base, own.real_weight, own.real_p)
        own.merit -= exception_cost(rules.criterion, own.weight, own.base, own.reach_weight, own.reach_base)
        merit += own.merit
    return merit


@kernel
def _rule_merit(
    rules: Positions, label: int, weight: float, p: float, base: float, real_weight: float, real_p: float
) -> float:
    """Of any rule but the default. One that decides nothing is left to be dropped."""
    criterion = rules.criterion
    if weight < TINY_WEIGHT:
        return 0.0
    if criterion.has_limits and breaks_limits(criterion, label, real_weight, real_p):
        return rules.forbidden
    return merit_of(criterion, label, weight, p, base)


@KERNELS.entry
def try_inserting(
    rules: Positions, tried: Int64s, count: int, taken: Takens, gains: Float64s, positions: Int64s
) -> None:
    """A rule takes its rows from all rules after it, so sums from the end give its gain at every position.

    Counting errors alone, for a candidate of the class A:

        position, class      0: A     1: B     default: B
        it takes A, B        2, 0     1, 3     5, 1
        errors relieved      0        1        5
        errors it makes      0        3        1
        gain, from here on   2        2        4             so it goes last, and gains 4
    """
    for number in range(count):
        label = rules.candidates.items[tried[number]].label
        first = _take(rules, tried[number], taken)
        gains[number] = 0.0
        positions[number] = 0
        weight = p = base = real_weight = real_p = relief = 0.0
        for position in range(rules.length, first - 1, -1):
            part = taken[position]
            if part.weight > 0:
                old = rules.decided[position]
                weight += part.weight
                p += part.own_p
                base += part.base
                real_weight += part.real_weight
                real_p += part.real_own_p
                relief += _merit_without(rules, position, taken, weight, base) - old.merit
                gain = relief + _rule_merit(rules, label, weight, p, base, real_weight, real_p)
                gain -= exception_cost(rules.criterion, weight, base, old.reach_weight, old.reach_base)
                if gain > gains[number]:
                    gains[number] = gain
                    positions[number] = position
                part.weight = part.own_p = part.old_p = part.base = 0.0
                part.real_weight = part.real_own_p = part.real_old_p = 0.0


@kernel
def _take(rules: Positions, candidate: int, taken: Takens) -> int:
    """Add up what it fires on at each position. Returns the first where there is any."""
    candidates = rules.candidates
    item = candidates.items[candidate]
    own_targets = rules.targets[item.label]
    base_targets = rules.targets[rules.criterion.base]
    first = rules.length
    for at in range(item.start, item.end):
        row = candidates.fired[at]
        position = rules.deciding[row]
        first = min(first, position)
        part = taken[position]
        part.weight += rules.weights[row]
        part.own_p += own_targets[row]
        part.old_p += rules.own[row]
        part.base += base_targets[row]
        if rules.criterion.has_limits and row < candidates.real_rows:
            weight = candidates.weights[row]
            part.real_weight += weight
            part.real_own_p += weight * (candidates.classes[row] == item.label)
            part.real_old_p += weight * (candidates.classes[row] == rules.decided[position].label)
    return first


@kernel
def _merit_without(
    rules: Positions, position: int, taken: Takens, lost_weight: float, lost_base: float
) -> float:
    """What is lost is of all rows that reach the position."""
    old = rules.decided[position]
    part = taken[position]
    # Rounding must leave nothing negative.
    weight = max(old.weight - part.weight, 0.0)
    p = min(max(old.p - part.old_p, 0.0), weight)
    base = max(old.base - part.base, 0.0)
    if position == rules.length:
        return merit_of(rules.criterion, old.label, weight, p, base)
    merit = _rule_merit(
        rules, old.label, weight, p, base, old.real_weight - part.real_weight, old.real_p - part.real_old_p
    )
    return merit - exception_cost(
        rules.criterion, weight, base, old.reach_weight - lost_weight, old.reach_base - lost_base
    )


@KERNELS.entry
def add_up(rules: Positions, label: int, rows: Int32s, size: int, position: int, sums: Takens) -> None:
    """Those of the rows that reach a position."""
    for at in range(size):
        row = rows[at]
        reaches = rules.deciding[row] >= position
        sums[0].weight += reaches * rules.weights[row]
        sums[0].own_p += reaches * rules.targets[label][row]
        sums[0].base += reaches * rules.targets[rules.criterion.base][row]


@KERNELS.entry
def row_gains(
    rules: Positions, label: int, rate: float, base_rate: float, position: int, gains: Float64s
) -> int:
    """Returns how many rows reach the position, which are then at hand."""
    criterion = rules.criterion
    for later in range(position, rules.length + 1):
        old = rules.decided[later]
        old_rate = estimate(criterion, old.label, old.weight, old.p)
        old_base_rate = estimate(criterion, criterion.base, old.weight, old.base)
        old.per_weight, old.per_own, old.per_base = slopes(criterion, old.label, old_rate, old_base_rate)
    per_weight, per_own, per_base = slopes(criterion, label, rate, base_rate)
    size = 0
    for row in range(rules.candidates.cells.rows):
        rules.rows[size] = row
        size += rules.deciding[row] >= position
    for at in range(size):
        row = rules.rows[at]
        old = rules.decided[rules.deciding[row]]
        gains[row] = (
            (per_weight - old.per_weight) * rules.weights[row]
            + (per_base - old.per_base) * rules.targets[criterion.base][row]
            + per_own * rules.targets[label][row]
            - old.per_own * rules.own[row]
        )
    return size
