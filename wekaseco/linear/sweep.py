"""Least squares on a choice among many terms, kept up to date by Beaton's sweep operator as terms come and go."""

import numpy as np

from wekaseco.support.native import Bools, Float64Matrix, Float64s, Int64s, Struct, kernel


class Tableau(Struct):
    """Only the chosen terms need their row of the `gram` matrix, which is without the ridge.

    A chosen term's row of `swept` has the inverse of the choice's ridged Gram matrix under the chosen terms, and
    under each other its coefficient in the regression of that on the choice.
    """

    size: int
    count: int = 0
    ridge: float  # which spares the first term
    choice: Int64s
    is_chosen: Bools
    gram: Float64Matrix
    swept: Float64Matrix
    # A chosen term's coefficient. Of any other, the sum of the residuals that the choice leaves, under it.
    solution: Float64s
    variances: Float64s  # of the others: what the choice leaves of their squares


def new_tableau(size: int, ridge: float) -> Tableau:
    """Before the first term is added, `solution` must have the moments, and `variances` the squares."""
    return Tableau(
        size=size,
        ridge=ridge,
        choice=np.empty(size, dtype=np.int64),
        is_chosen=np.zeros(size, dtype=bool),
        gram=np.empty((size, size)),
        swept=np.empty((size, size)),
        solution=np.empty(size),
        variances=np.empty(size),
    )


@kernel
def ridged_variance(tableau: Tableau, term: int) -> float:
    return max(tableau.variances[term], 0.0) + tableau.ridge * (term > 0)


@kernel
def sweep_in(tableau: Tableau, term: int) -> None:
    variance = ridged_variance(tableau, term)
    own = tableau.swept[term]
    for other in range(tableau.size):
        own[other] = tableau.gram[term][other] / variance
    for at in range(tableau.count):
        chosen = tableau.choice[at]
        _subtract(own, tableau.swept[chosen][term] / variance, tableau.gram[chosen], tableau.size)
    for at in range(tableau.count):
        chosen = tableau.choice[at]
        own[chosen] = -tableau.swept[chosen][term] / variance
    own[term] = 1 / variance
    for at in range(tableau.count):
        row = tableau.swept[tableau.choice[at]]
        _subtract(row, row[term], own, tableau.size)
        row[term] = own[tableau.choice[at]]
    excess = tableau.solution[term]
    _update_others(tableau, own, excess, variance)
    tableau.solution[term] = excess / variance
    tableau.choice[tableau.count] = term
    tableau.count += 1
    tableau.is_chosen[term] = True


@kernel
def sweep_out(tableau: Tableau, term: int) -> None:
    own = tableau.swept[term]
    variance = 1 / own[term]
    count = 0
    for at in range(tableau.count):
        chosen = tableau.choice[at]
        if chosen != term:
            row = tableau.swept[chosen]
            factor = row[term] * variance
            _subtract(row, factor, own, tableau.size)
            row[term] = -factor
            tableau.choice[count] = chosen
            count += 1
    tableau.count = count
    excess = tableau.solution[term] * variance
    _update_others(tableau, own, -excess, -variance)
    tableau.is_chosen[term] = False
    tableau.solution[term] = excess
    tableau.variances[term] = variance - tableau.ridge


@kernel
def _update_others(tableau: Tableau, own: Float64s, excess: float, variance: float) -> None:
    """For a term with this swept row, which comes; or goes, if the signs are turned."""
    for other in range(tableau.size):
        tableau.solution[other] += own[other] * (excess if tableau.is_chosen[other] else -excess)
        tableau.variances[other] -= own[other] * own[other] * variance


@kernel
def _subtract(row: Float64s, factor: float, other: Float64s, size: int) -> None:
    for at in range(size):
        row[at] -= factor * other[at]
