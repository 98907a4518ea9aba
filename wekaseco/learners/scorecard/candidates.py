"""Rules that might improve an output's part of the scorecard."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from wekaseco.data import Floats
from wekaseco.learners.scorecard.histograms import histograms
from wekaseco.learners.scorecard.pool import (
    Pool,
    add_rules,
    enter_refined,
    enter_test,
    enter_without,
    new_pool,
)
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.learners.scorecard.ranking import rank
from wekaseco.learners.scorecard.sample import Sample
from wekaseco.learners.scorecard.slope_candidates import propose_slopes
from wekaseco.learners.scorecard.splitter import Scan, View, scanned
from wekaseco.learners.scorecard.steps_between import propose_steps
from wekaseco.learners.scorecard.tester import firing_of
from wekaseco.search.cell_tests import AT_LEAST, BELOW, IN, Tests
from wekaseco.support.native import Array, Float64s, Int64s, Kernels, Struct, kernel
from wekaseco.support.timers import timed

KERNELS = Kernels("scorecard-candidates")


class _Parents(Struct):
    """First come the views of the rules that may be extended, and then those of the model's without a condition."""

    pool: Pool
    coefficients: Float64s
    fitted: int
    views: Annotated[Any, Array(View.dtype)]
    extended: int = 0
    count: int = 0


class _Refining(Struct):
    parents: _Parents
    scan: Scan
    extensions: int
    replacements: int
    merits: Float64s
    ranked: Int64s


@timed("candidates")
def proposals(
    problem: Problem,
    output: int,
    rules: Sequence[Tests],
    coefficients: Floats,
    hopefuls: Sequence[Tests],
    others: Sequence[Tests],
    sample: Sample,
    price: float,
    ridge: float,
) -> Pool:
    """The model's rules come first. Then come the hopeful rules, the model's with a condition less, more or changed,
    extensions of the hopeful ones, new steps between old ones, and slopes. There is room for the `others`."""
    constants = problem.constants
    conditions = sum(map(len, rules))
    refinements = 2 * constants.extensions + constants.replacements * conditions
    spare = refinements + 3 * conditions + constants.slope_candidates + 1
    largest_set = min(problem.largest_set, problem.most_labels)
    pool = new_pool(problem.tariff, [*rules, *hopefuls, *others], spare, refinements * largest_set)
    add_rules(pool, rules)
    add_rules(pool, hopefuls, must_be_allowed=True)
    views = np.empty(pool.count + 2 * conditions, dtype=View.dtype)
    parents = _Parents(pool=pool, coefficients=coefficients, fitted=len(rules), views=views)
    _list_views(parents)
    sums = histograms(problem.bins, firing_of(pool, range(pool.count), sample.cells), sample)
    scan = scanned(problem, output, sums, views[: parents.count], price, ridge)
    propose_steps(pool, problem.bins, len(rules), sums[0], ridge)
    propose_slopes(pool, scan, coefficients, constants)
    refining = _Refining(
        parents=parents,
        scan=scan,
        extensions=constants.extensions,
        replacements=constants.replacements,
        merits=np.empty(parents.extended * problem.bins.width),
        ranked=np.empty(max(constants.extensions, constants.replacements), dtype=np.int64),
    )
    _refine(refining)
    return pool


@KERNELS.entry
def _list_views(parents: _Parents) -> None:
    pool = parents.pool
    for rule in range(parents.fitted):
        for part in range(_droppable(pool, rule)):
            enter_without(pool, rule, part)
    for rule in range(pool.count):
        traits = pool.traits[rule]
        if not traits.is_slope and traits.length < min(pool.tariff.longest_rule, pool.tariff.largest_rule):
            _add_view(parents, rule, -1)
    parents.extended = parents.count
    for rule in range(parents.fitted):
        for part in range(_droppable(pool, rule)):
            _add_view(parents, enter_without(pool, rule, part), rule)


@kernel
def _droppable(pool: Pool, rule: int) -> int:
    return 0 if pool.traits[rule].is_slope else pool.traits[rule].length


@kernel
def _add_view(parents: _Parents, parent: int, replaced: int) -> None:
    view = parents.views[parents.count]
    view.parent = parent
    view.replaced = replaced
    view.coefficient = parents.coefficients[max(replaced, 0)]
    view.is_in_model = parent < parents.fitted
    view.sign = parents.pool.traits[parent].sign
    parents.count += 1


@KERNELS.entry
def _refine(refining: _Refining) -> None:
    """Extensions are ranked by their gain for each condition of the new rule."""
    parents = refining.parents
    pool = parents.pool
    scan = refining.scan
    width = scan.bins.width
    for view in range(parents.extended):
        parent_cost = pool.traits[parents.views[view].parent].cost
        for column in range(width):
            cost = parent_cost + 1 + pool.tariff.columns[column].surcharge
            refining.merits[view * width + column] = (
                scan.best[view * width + column].gain + scan.price
            ) / cost
    for at in range(
        rank(refining.merits, parents.extended * width, 0.0, refining.extensions, refining.ranked)
    ):
        _propose(refining, refining.ranked[at] // width, refining.ranked[at] % width)
    for view in range(parents.extended, parents.count):
        for column in range(width):
            refining.merits[column] = scan.best[view * width + column].gain
        for at in range(rank(refining.merits, width, -np.inf, refining.replacements, refining.ranked)):
            _propose(refining, view, refining.ranked[at])


@kernel
def _propose(refining: _Refining, view: int, column: int) -> None:
    """The parent with the column's best test. The two sides of a cut gain alike only as long as their parent stays in
    the model, so an extension gets both."""
    pool = refining.parents.pool
    scan = refining.scan
    best = scan.best[view * scan.bins.width + column]
    parent = scan.views[view].parent
    enter_refined(
        pool, parent, enter_test(pool, column, best.kind, best.or_missing, _draw_up(pool, scan, view, column))
    )
    if parent > 0 and view < refining.parents.extended and best.kind <= AT_LEAST:
        or_missing = pool.tariff.columns[column].tests_missing * (1 - best.or_missing)
        kind = BELOW + AT_LEAST - best.kind
        enter_refined(
            pool, parent, enter_test(pool, column, kind, or_missing, _draw_up(pool, scan, view, column))
        )


@kernel
def _draw_up(pool: Pool, scan: Scan, view: int, column: int) -> int:
    """The cells of the best test. Returns how many there are."""
    bins = scan.bins
    best = scan.best[view * bins.width + column]
    if best.kind != IN:
        pool.cells[pool.cell_count] = bins.first_cells[best.bin]
        return 1
    count = 0
    for index in range(bins.starts[column], bins.starts[column + 1] - 2):
        if scan.members[view][index]:
            pool.cells[pool.cell_count + count] = bins.first_cells[index]
            count += 1
    return count
