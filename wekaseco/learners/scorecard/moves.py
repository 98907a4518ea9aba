"""Adding, dropping and swapping rules on the quadratic model of the loss.

With the Gram matrix H of the rules under the rows' curvatures, and b = gradient + H × current coefficients, a
choice S has the coefficients H[S, S]⁻¹ b[S] and saves b[S] times them. So the worth of adding, dropping or
swapping any rule, after all others have adjusted, takes no pass over the rows (Yang, Le Bodic, Kamp and Boley).
"""

import math
from typing import Annotated, Any

import numpy as np

from wekaseco.learners.scorecard.pool import ByRule
from wekaseco.linear.firing import Terms, fill_tile, term_sum
from wekaseco.linear.sweep import Tableau, ridged_variance, sweep_in, sweep_out
from wekaseco.linear.ties import TIE
from wekaseco.support.native import Array, Float64Matrix, Float64s, Int64s, Kernels, Record, Struct, kernel
from wekaseco.support.native.vectors import TILE_WORDS, WORD

KERNELS = Kernels("scorecard-moves")

NOTHING = 0  # the intercept's place, which is never added or dropped
NO_MOVE = -1

_LEAST_VARIANCE = 1e-12  # stands for the 0 of a rule that always fires
_COLLINEAR = 1e-7  # the share of a rule's curvature that others leave unexplained


class Standing(Record):
    """Of a rule, on the rows and under the limits at hand."""

    square: float  # under the curvatures
    share: float  # of the rows' weight
    variance: float  # under the weights
    may_add: int
    may_subtract: int
    leaning: float  # the side on which a reader expects its points, from the mean that is printed beside it
    least_gain: float  # infinite if it is barred
    merit: float  # of adding it to the last choice, for each condition


class Moves(Struct):
    tableau: Tableau
    traits: ByRule
    standings: Annotated[Any, Array(Standing.dtype)]
    terms: Terms
    weights: Float64s  # by row
    total_weight: float
    least_saving: float
    rule_discount: float
    contrary_worth: float
    opposed_correlation: float
    most_correlation: float
    slope_correlation: float
    leaving: int = NOTHING  # in the best move
    savings: Float64Matrix  # the choice × the pool, after prices, of putting the one rule in the place of the other
    clashes: Float64s  # by place in the choice
    tile: Float64s


@KERNELS.entry
def choose(moves: Moves, choice: Int64s, count: int) -> None:
    """Each rule must have its row of the Gram matrix. Those that were chosen already keep their order."""
    tableau = moves.tableau
    for at in range(tableau.count - 1, 0, -1):
        is_kept = False
        for other in range(count):
            is_kept |= choice[other] == tableau.choice[at]
        if not is_kept:
            sweep_out(tableau, tableau.choice[at])
    for at in range(count):
        if not tableau.is_chosen[choice[at]]:
            sweep_in(tableau, choice[at])


@KERNELS.entry
def best_move(moves: Moves, price: float, most_size: int, most_rules: int) -> int:
    """Returns the rule that comes, and sets that which leaves."""
    tableau = moves.tableau
    _work_out_savings(moves, price, most_size, most_rules)
    while True:
        best = moves.least_saving * price
        place = 0
        added = NO_MOVE
        for at in range(tableau.count):
            for rule in range(tableau.size):
                if moves.savings[at][rule] > best + TIE:
                    best = moves.savings[at][rule]
                    place = at
                    added = rule
        moves.leaving = tableau.choice[place]
        if added <= NOTHING:
            return added
        clashes = _count_clashes(moves, added)
        if clashes == moves.clashes[place] and not _is_collinear(moves, added):
            return added
        moves.savings[place][added] = -np.inf
        for at in range(tableau.count):
            if clashes > moves.clashes[at]:
                moves.savings[at][added] = -np.inf


@KERNELS.entry
def make_move(moves: Moves, added: int, leaving: int) -> None:
    """Then any rule whose points are on a forbidden side is dropped, and barred."""
    tableau = moves.tableau
    if leaving != NOTHING:
        sweep_out(tableau, leaving)
    if added != NOTHING:
        sweep_in(tableau, added)
    at = 1
    while at < tableau.count:
        rule = tableau.choice[at]
        at += 1
        if not _may_have(moves.standings[rule], tableau.solution[rule]):
            moves.standings[rule].least_gain = np.inf
            sweep_out(tableau, rule)
            at = 1


@kernel
def _may_have(standing: Standing, points: float) -> bool:
    return (standing.may_add if points > 0 else standing.may_subtract) > 0


@kernel
def _work_out_savings(moves: Moves, price: float, most_size: int, most_rules: int) -> None:
    tableau = moves.tableau
    size = 0
    for at in range(tableau.count):
        size += moves.traits[tableau.choice[at]].size
    for rule in range(tableau.size):
        gain = tableau.solution[rule] ** 2 / ridged_variance(tableau, rule)
        moves.standings[rule].merit = (
            0.0 if tableau.is_chosen[rule] else gain / max(moves.traits[rule].cost, 1.0)
        )
    for at in range(tableau.count):
        leaving = tableau.choice[at]
        is_swap = leaving != NOTHING
        precision = is_swap / tableau.swept[leaving][leaving]
        coefficient = tableau.solution[leaving]
        loss = _believed(moves, leaving, coefficient, coefficient * coefficient * precision)
        refund = price * (moves.traits[leaving].cost - moves.rule_discount * is_swap) - loss
        has_room = is_swap or tableau.count <= most_rules
        largest = moves.traits[leaving].size + max(most_size - size, 0) if has_room else -1
        for rule in range(tableau.size):
            regression = tableau.swept[leaving][rule]
            excess = tableau.solution[rule] + regression * precision * coefficient
            gain = excess * excess / (ridged_variance(tableau, rule) + regression * precision * regression)
            gain = _believed(moves, rule, excess, gain)
            standing = moves.standings[rule]
            is_open = (
                (gain >= standing.least_gain)
                & (moves.traits[rule].size <= largest)
                & _may_have(standing, excess)
            )
            saving = gain + refund - price * (moves.traits[rule].cost - moves.rule_discount)
            moves.savings[at][rule] = saving if is_open and not tableau.is_chosen[rule] else -np.inf
        moves.savings[at][NOTHING] = refund


@kernel
def _believed(moves: Moves, rule: int, points: float, gain: float) -> float:
    return gain * (moves.contrary_worth if points * moves.standings[rule].leaning < 0 else 1.0)


@KERNELS.entry
def clashes_with_choice(moves: Moves, added: int) -> bool:
    return _count_clashes(moves, added) > 0


@kernel
def _count_clashes(moves: Moves, added: int) -> int:
    """Marks the chosen rules that would nearly cancel the new one, or nearly repeat it. Steps and slopes of one column
    may, since they are put side by side."""
    tableau = moves.tableau
    _sum_joint_weights(moves, added)
    new = moves.traits[added]
    points = tableau.solution[added] / ridged_variance(tableau, added)
    count = 0
    for at in range(tableau.count):
        rule = tableau.choice[at]
        old = moves.traits[rule]
        correlation = _correlation(moves, rule, added, moves.clashes[at] / moves.total_weight)
        is_opposed = (tableau.solution[rule] - tableau.swept[rule][added] * points) * points * correlation < 0
        most = (
            moves.opposed_correlation
            if is_opposed
            else max(moves.most_correlation, moves.opposed_correlation)
        )
        if new.is_slope and old.is_slope:
            most = max(most, moves.slope_correlation)
        is_beside = new.step_column >= 0 and new.step_column == old.step_column
        is_clash = at > 0 and abs(correlation) > most and not is_beside
        moves.clashes[at] = is_clash
        count += is_clash
    return count


@kernel
def _sum_joint_weights(moves: Moves, added: int) -> None:
    tableau = moves.tableau
    all_words = (moves.terms.rows + WORD - 1) // WORD
    for at in range(tableau.count):
        moves.clashes[at] = 0.0
    for first in range(0, all_words, TILE_WORDS):
        words = min(TILE_WORDS, all_words - first)
        fill_tile(moves.terms, added, moves.weights, moves.tile, first, words)
        for at in range(1, tableau.count):
            moves.clashes[at] += term_sum(moves.terms, tableau.choice[at], moves.tile, first, words)


@kernel
def _correlation(moves: Moves, rule: int, other_rule: int, joint_share: float) -> float:
    one = moves.standings[rule]
    other = moves.standings[other_rule]
    variances = max(one.variance, _LEAST_VARIANCE) * max(other.variance, _LEAST_VARIANCE)
    return (joint_share - one.share * other.share) / math.sqrt(variances)


@kernel
def _is_collinear(moves: Moves, added: int) -> bool:
    """With the rules that stay. Such a rule says nothing new, and would only spread the ridge's penalty. So this is
    Gauss's elimination without the ridge, in rows of the savings that no choice has."""
    tableau = moves.tableau
    count = tableau.count
    for at in range(count):
        row = moves.savings[count + at]
        for other in range(at, count):
            row[other] = tableau.gram[tableau.choice[at]][tableau.choice[other]]
        row[count] = tableau.gram[tableau.choice[at]][added]
    jitter = _COLLINEAR**2 * tableau.gram[NOTHING][NOTHING]
    unexplained = moves.standings[added].square
    for at in range(count):
        if at > 0 and tableau.choice[at] == moves.leaving:
            continue
        row = moves.savings[count + at]
        pivot = max(row[at], 0.0) + jitter
        unexplained -= row[count] ** 2 / pivot
        for later in range(at + 1, count):
            factor = row[later] / pivot
            for other in range(later, count + 1):
                moves.savings[count + later][other] -= factor * row[other]
    return unexplained <= _COLLINEAR * moves.standings[added].square
