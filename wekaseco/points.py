"""Cards of given rules, whoever found them: counting them, and fitting their points."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wekaseco.data import Floats, Indexes, Table
from wekaseco.data.target import Classes
from wekaseco.data.witnesses import as_evidence, for_rules, witness_weights
from wekaseco.linear import firing, lattice, logistic, newton
from wekaseco.linear.firing import Firing, Grades
from wekaseco.linear.logistic import Logistic, Softmax, logistic_regression
from wekaseco.linear.regression import Regression
from wekaseco.linear.rounding import WholePoints, added_points, whole_points
from wekaseco.rules import Body, Card, fires, origins
from wekaseco.rules.bands import banded
from wekaseco.rules.constraints import Directions, breach, unbroken
from wekaseco.rules.kept import Kept
from wekaseco.rules.rule import ClassCounts, Rule, read_only
from wekaseco.rules.shapes import Shape, Slope
from wekaseco.rules.terms import Line, RuleTerm
from wekaseco.search import line_rows, rule_counts
from wekaseco.search.given_shapes import GivenShapes
from wekaseco.search.line_rows import Placement, line_totals, placements
from wekaseco.support.errors import DataError, OptionError
from wekaseco.support.threads import in_parts
from wekaseco.support.timers import timed

MOST_RULES = 2_000  # of one class; the time grows with the cube

AnyRegression = TypeVar("AnyRegression", bound=Regression)

_RIDGE = 1.0
_PASSES = 3  # over added rules, which may share rows


def warm_up() -> None:
    for kernels in (
        firing.KERNELS,
        lattice.KERNELS,
        logistic.KERNELS,
        newton.KERNELS,
        rule_counts.KERNELS,
        line_rows.KERNELS,
    ):
        kernels.load()


@timed("model")
def counted_card(
    lines: Sequence[Line],
    starts: Iterable[float | None],
    doubling: float,
    table: Table,
    class_factors: Iterable[float] = (),
    policy: Mapping[int, int] = MappingProxyType({}),
) -> Card:
    """Each column's lines become bands. The starts have the class weights in already, and `policy` has the fixed
    outcomes by index."""
    lines = banded(lines, table.header, policy)
    placed = placements(lines, table, range(len(policy)))
    rules = _counted_rules(lines, placed, table)
    terms = (
        RuleTerm(rule, line.output, line.points, line.shape) for rule, line in zip(rules, lines, strict=True)
    )
    tested = {own.attribute for line in lines for own in line.body}
    card = Card(
        header=table.header,
        class_counts=tuple(table.class_weights().tolist()),
        class_weights=tuple(map(float, class_factors)),
        witness_weights=tuple(witness_weights(for_rules(table, tested)).tolist()),
        terms=tuple(terms),
        starts=tuple(starts),
        doubling=doubling,
        fixed=(*(policy[at] for at in sorted(policy)), *[None] * (len(lines) + 1 - len(policy))),
    )
    if (subject := card.subject) is None:
        return card
    own = [part for part in placed if lines[part.places[0]].output == subject]
    totals = line_totals(lines, own, len(table)) + int(card.start_totals(1)[0, subject])
    return replace(card, by_total=_by_total(totals, table))


def _counted_rules(lines: Sequence[Line], placed: Sequence[Placement], table: Table) -> list[Rule]:
    classes = table.class_target
    rules: dict[int, Rule] = {}
    for places, by_row in placed:
        if isinstance(slope := lines[places[0]].shape, Slope):
            steps = _counted_steps([lines[at] for at in places], slope, by_row, table, classes)
            rules |= dict(zip(places, steps, strict=True))
    others = [place for place in range(len(lines)) if place not in rules]
    counted = rule_counts.counted([lines[place].body for place in others], table, is_list=False)
    rules |= dict(zip(others, counted, strict=False))
    return [rules[place] for place in range(len(lines))]


def _counted_steps(
    lines: Sequence[Line], slope: Slope, by_row: NDArray[np.integer], table: Table, classes: Classes
) -> list[Rule]:
    """All in one pass. A step's lower bound alone also admits the numbers of the higher steps."""
    is_blank = np.isnan(table.values[:, table.header.positions[lines[0].body[0].attribute]])
    known, blanks = _class_counts(by_row + is_blank * len(lines), 2 * len(lines), classes).reshape(
        2, len(lines), -1
    )
    prefixes = np.empty((len(lines), 3, classes.count))
    prefixes[:, 0] = classes.sums
    prefixes[:, 1] = prefixes[:, 2] = known + blanks
    prefixes[1 : slope.steps, 1] += known[slope.steps : 1 : -1].cumsum(axis=0)[::-1]
    return [
        Rule(line.body, own[: len(line.body) + 1])
        for line, own in zip(lines, read_only(prefixes), strict=True)
    ]


def _class_counts(groups: NDArray[np.integer], count: int, classes: Classes) -> Floats:
    """Groups × classes."""

    def count_part(first: int, end: int) -> NDArray[Any]:
        cells = groups[first:end] * np.intp(classes.count + 1) + (classes.codes[first:end] + 1)
        return np.bincount(cells, classes.weights[first:end], count * (classes.count + 1))

    return np.sum(in_parts(count_part, len(groups), 5), axis=0, dtype=np.float64).reshape(count, -1)[:, 1:]


def _by_total(totals: Indexes, table: Table) -> tuple[tuple[int, ClassCounts], ...]:
    least = totals.min()
    if (span := totals.max() - least) < len(totals):
        distinct, places = least + np.arange(span + 1), totals - least
    else:
        distinct, places = np.unique(totals, return_inverse=True)
    counts = _class_counts(places, len(distinct), table.class_target)
    return tuple(
        (total, tuple(own)) for total, own in zip(distinct.tolist(), counts.tolist(), strict=True) if any(own)
    )


def counted_rows(table: Table, class_factors: Floats) -> Table:
    """The rows that have a class and any weight."""
    counts = (
        table.is_counted if class_factors.all() else table.is_counted & (class_factors[table.class_codes] > 0)
    )
    if not counts.any():
        raise DataError(f"{table.source}: there is nothing to learn from, since the class weights are all 0")
    return table if counts.all() else table.take(np.flatnonzero(counts))


def subject_of(table: Table, target: int | None) -> int | None:
    """The one class that gets points: the target, or the rarer of two. Of equals it is the later, as 1 is after 0."""
    weights = table.class_weights()
    if target is not None and not weights[target]:
        label = table.header.classes[target]
        raise DataError(f"{table.source}: no row has the class {label!r}, so points cannot speak for it")
    present = np.flatnonzero(weights)[::-1]
    return int(present[weights[present].argmin()]) if target is None and len(present) <= 2 else target


def fit_points(
    bodies: Sequence[Body],
    heads: Sequence[int],
    table: Table,
    target: int | None,
    class_factors: Floats,
    kept: Kept = Kept(),  # noqa: B008
    shapes: Sequence[Shape] = (),
) -> Card:
    """Each rule gives its points to the subject, or if there is none, to its head. `shapes` are by rule, if there are
    any."""
    rows = counted_rows(table, class_factors)
    subject = subject_of(rows, target)
    rows = for_rules(rows, {condition.attribute for body in bodies for condition in body})
    directions = {} if subject is None else dict(kept.directions)
    given = list(map(Line, bodies, heads, repeat(0), shapes or repeat(None)))

    def regression() -> Softmax:
        fresh = logistic_regression(as_evidence(rows).class_target, subject, witness_weights(rows))
        fresh.set_ridge(_RIDGE)
        return fresh

    # A class without rows can get no points, so the rules for it have some for the commonest.
    empty = regression()
    other = empty.reference if subject is None else subject
    given = [line if line.output in empty.scored else line._replace(output=other) for line in given]
    by_place, whole, fitted = fitted_lines(given, rows, regression, kept, directions)
    starts = {code: own.item(0) for code, own in whole.by_output.items()}
    places = [place for place in sorted(by_place) for _ in by_place[place]]
    policy = {places.index(place): code for place, code in kept.policy.items()}
    lines = [line for place in sorted(by_place) for line in by_place[place]]
    shifted = weighted_starts(starts, whole.scale, fitted.reference, class_factors)
    card = counted_card(lines, shifted, whole.scale, table, class_factors, policy)
    return kept.applied(origins.at_commonest(replace(card, directions=directions)))


def fitted_lines(
    given: Sequence[Line],
    rows: Table,
    regression: Callable[[], AnyRegression],
    kept: Kept,
    directions: Directions,
) -> tuple[dict[int, list[Line]], WholePoints, AnyRegression]:
    """The lines that take the place of each given rule or shape. Neighbouring bands that break a constraint get the
    same points, as in pooling adjacent violators, and any other rule that does gets none."""
    pools = [[index] for index, line in enumerate(given) if line.shape is None]
    while True:
        fitted = regression()
        by_place, whole = _fitted(given, pools, rows, fitted, kept)
        plain = [Line((), 0, 0) if line.shape else by_place[at][0] for at, line in enumerate(given)]
        if not (steps := breach(_bound(plain, kept.policy), rows, directions)):
            return by_place, whole, fitted
        pools = _mended(pools, steps, plain, rows)


def _fitted(
    given: Sequence[Line], pools: Sequence[list[int]], rows: Table, regression: Regression, kept: Kept
) -> tuple[dict[int, list[Line]], WholePoints]:
    """A pool's rules get equal points, and any others none."""
    by_class = {
        code: [pool for pool in pools if given[pool[0]].output == code] for code in regression.firings
    }
    shapes = {
        code: GivenShapes(given, code, 1 + len(own), rows, kept.directions) for code, own in by_class.items()
    }
    for code in sorted({line.output for line in given}):
        bodies = [[given[index].body for index in pool] for pool in by_class[code]]
        terms = _firing(bodies, shapes[code].grades, rows)
        regression.put(code, terms, np.append(regression.coefficients[code], np.zeros(terms.count - 1)))
        regression.rescale()
        shapes[code].fit_lookups(regression)
    regression.converge()
    whole = whole_points(
        regression,
        None,
        kept.doubling,
        kept.offset,
        lambda code, point: shapes[code].stairs(regression, point),
    )
    point = regression.loss(regression.scored[0]).link.unit / whole.scale
    by_place = {place: [line] for place, line in enumerate(given) if line.shape is None}
    for code, points in whole.by_output.items():
        for pool, amount in zip(by_class[code], points[1:].tolist(), strict=False):
            by_place |= {place: [given[place]._replace(points=amount)] for place in pool}
        by_place |= shapes[code].lines(regression, points, point)
    return by_place, whole


def _firing(pools: Sequence[Sequence[Body]], grades: Mapping[int, Grades], rows: Table) -> Firing:
    if len(pools) > MOST_RULES:
        raise OptionError(
            f"points can be fitted to {MOST_RULES} rules of a class, not {len(pools)}; "
            "learn fewer with --max-rules, or use the learner scorecard"
        )
    always: list[Body] = [()]
    masks = (_firing_count(pool, rows) > 0 for pool in (always, *pools))
    return Firing.of(masks, len(rows), list(grades.values()))


def _firing_count(bodies: Sequence[Body], rows: Table) -> Indexes:
    return np.sum([fires(rows, body) for body in bodies], axis=0)


def _bound(lines: Sequence[Line], exempt: Collection[int]) -> list[Line]:
    return [line._replace(body=()) if index in exempt else line for index, line in enumerate(lines)]


def _mended(
    pools: list[list[int]], steps: dict[int, int], lines: Sequence[Line], rows: Table
) -> list[list[int]]:
    """With a pool fewer. `steps` are those of a breach."""
    meeting = [pool for pool in pools if not steps.keys().isdisjoint(pool)]
    joined = [index for pool in meeting for index in pool]
    are_neighbours = len(meeting) == 2 and sorted(steps.values()) == [-1, 1]
    if are_neighbours and _firing_count([lines[index].body for index in joined], rows).max() < 2:
        return [*(pool for pool in pools if pool not in meeting), joined]
    worst = min(steps, key=lambda index: steps[index] * lines[index].points)
    return [pool for pool in pools if worst not in pool]


def constrained(card: Card, directions: Directions, table: Table) -> Card:
    """With those of the constraints that its points keep."""
    lines = _bound(card.lines, card.policy)
    holding = unbroken(lines, table, directions)
    return replace(card, directions={} if card.subject is None else holding)


def weighted_starts(
    starts: dict[int, int], doubling: float, reference: int, class_factors: Floats
) -> list[int | None]:
    """A class weight multiplies the class's odds, and leaves the evidence for each rule as it is. The reference
    class starts at 0."""
    shifted: list[int | None] = [None] * len(class_factors)
    for code, start in starts.items():
        doublings = math.log2(class_factors[code]) - math.log2(class_factors[reference])
        shifted[code] = start - starts[reference] + round(doubling * doublings)
    return shifted


def with_rules_first(
    bodies: Sequence[Body],
    signs: Sequence[Collection[int]],
    policy: Mapping[int, int],
    card: Card,
    table: Table,
    class_factors: Floats,
) -> Card:
    """The card's own points stay as they are. Each new rule's are the likeliest given all others, of the `signs` that
    it may have."""
    rows = counted_rows(table, class_factors)
    rows = replace(rows, weights=rows.weights * class_factors[rows.class_codes])
    widened = _with_every_class(card, rows)
    totals = widened.totals(rows)
    scored = widened.possible if widened.subject is None or widened != card else [widened.subject]
    lines = [Line(body, scored[0], 0) for body in bodies]
    for index, body in list(enumerate(bodies)) * _PASSES:
        covered = np.flatnonzero(fires(rows, body))
        if not len(covered):
            continue
        classes = rows.take(covered).class_target
        totals[covered, lines[index].output] -= lines[index].points
        losses = {code: Logistic.beside(totals[covered], card.doubling, classes, code) for code in scored}
        trials = {
            code: added_points(loss, len(covered), card.doubling, signs[index])
            for code, loss in losses.items()
        }
        best = min(trials, key=lambda code: trials[code][0])
        lines[index] = Line(body, best, trials[best][1])
        totals[covered, best] += lines[index].points
    return counted_card([*lines, *card.lines], widened.starts, card.doubling, table, (), policy)


def _with_every_class(card: Card, table: Table) -> Card:
    """A class that only the new rules' rows have starts as if half a row of it had been seen elsewhere."""
    rarest = int(card.start_totals(1).max() - card.doubling * np.log2(2 * len(table)))
    occurring = zip(card.starts, table.class_weights() > 0, strict=True)
    return replace(card, starts=tuple(rarest if own is None and occurs else own for own, occurs in occurring))
