"""The scorecard learner."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from wekaseco import amounts, points
from wekaseco.data import Floats, Table
from wekaseco.data.stand_ins import StandIns
from wekaseco.data.weights import Weighing
from wekaseco.data.witnesses import as_evidence, for_search, witness_weights
from wekaseco.learners.base import Fitted
from wekaseco.learners.controls import Sized
from wekaseco.learners.footprint import Footprint
from wekaseco.learners.scorecard import (
    bins,
    candidates,
    coarse_cells,
    histograms,
    monotonicity,
    moves,
    pool,
    ramps,
    sample,
    slope_candidates,
    splitter,
    steps_between,
    tester,
)
from wekaseco.learners.scorecard.config import FOR_NUMBERS, Constants
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.numbers import number_card
from wekaseco.learners.scorecard.postprocess.bedside import bedside_points
from wekaseco.learners.scorecard.postprocess.sheet import finished, rounded
from wekaseco.learners.scorecard.problem import Problem, Shapes
from wekaseco.learners.scorecard.search import Search
from wekaseco.learners.scorecard.twins import without_twins
from wekaseco.learners.settings import Span, option
from wekaseco.linear.logistic import logistic_regression
from wekaseco.rules import Body, Card, NumberCard
from wekaseco.rules.arithmetic import LossName, checked_loss
from wekaseco.rules.card import Scale, parse_scale
from wekaseco.rules.constraints import Directions, order_of
from wekaseco.rules.kept import Kept
from wekaseco.screening.outliers import warn_of_outliers
from wekaseco.search import cell_codes
from wekaseco.search.labels import many_labelled
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.options import for_shell

_COMPILED = (
    cell_codes,
    bins,
    coarse_cells,
    ramps,
    pool,
    tester,
    sample,
    histograms,
    splitter,
    candidates,
    steps_between,
    slope_candidates,
    moves,
)
_COLUMNS = "list of names, or of positions from 0"
_TINY_SUPPORT = 0.1  # a share of the rows
_BEDSIDE_SIZE = 7  # unless a size is given


@dataclass(frozen=True, kw_only=True)
class Scorecard(Sized):
    """docs/scorecard.md has the method."""

    increasing: Any = option(
        None,
        "--increasing COLUMNS",
        "The probability or number may only rise with these columns.",
        kind=_COLUMNS,
    )
    decreasing: Any = option(
        None,
        "--decreasing COLUMNS",
        "The probability or number may only fall with these columns.",
        kind=_COLUMNS,
    )
    scale: Any = option(
        None,
        "--scale SCORE:ODDS:DOUBLING",
        "A higher score is safer: 600:50:20 is 600 points at odds of 50 to 1, which double every 20.",
        check=parse_scale,
        kind="str, or three numbers",
    )
    spread: bool = option(False, "--spread", "Share the starting points among the characteristics.")
    max_points: int | None = option(
        None,
        "--max-points N",
        "A bedside score: from 0, with 1 to N points for an item.",
        Span(1, 100, whole=True),
    )
    steps_only: bool = option(False, "--steps-only", "Bands and adjustments alone: no slopes and no lookups.")
    loss: LossName | None = option(
        None,
        "--loss LOSS",
        "For a number: squared adds amounts, and poisson multiplies factors. By default the data choose.",
        check=checked_loss,
    )
    constants: Constants = field(default_factory=Constants)
    number_constants: Constants = FOR_NUMBERS

    balances_target: ClassVar[bool] = True
    searches_evidence: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_points is not None and (self.scale is not None or self.spread):
            raise OptionError(
                "--max-points starts at 0 on a scale of its own, so leave out --scale and --spread"
            )

    def takes_numbers(self) -> bool:
        return True

    def needs_numbers(self) -> bool:
        return self.loss is not None

    def under(self, loss: LossName) -> Self:
        return replace(self, loss=loss)

    def footprint(self, table: Table) -> Footprint:
        per_distinct = 70 if len(table) < coarse_cells.FEWEST_ROWS else 0
        return Footprint(per_value=8, per_distinct=per_distinct, per_row=150 + 20 * len(table.target.sums))

    def prepared(self, table: Table) -> tuple[Table, Weighing]:
        monotonicity.check_positions(table, self.increasing, self.decreasing)
        name = table.header.class_attribute.name
        given = {"--scale": self.scale, "--spread": self.spread or None, "--max-points": self.max_points}
        given |= {"--class-weight": self.class_weight, "--target": self.target}
        flags = [flag for flag, value in given.items() if value is not None]
        if table.header.has_numbers and flags:
            raise OptionError(
                f"{table.source}: {flags[0]} is for classes, but {name!r} is a number; leave it out, or give "
                f"--nominal {for_shell(name)}"
            )
        if self.loss and not table.header.has_numbers:
            raise OptionError(f"{table.source}: --loss is for a number, but the class {name!r} has labels")
        return super().prepared(table)

    def visible(self, table: Table) -> Table:
        """Constraints may name columns by position, so `learn` leaves out the others only once it has those."""
        return table

    def warm_up(self) -> None:
        points.warm_up()
        for module in _COMPILED:
            module.KERNELS.load()

    def warn_of(self, fitted: Fitted, table: Table) -> None:
        super().warn_of(fitted, table)
        if table.header.has_numbers:
            warn_of_outliers(table)
            self._warn_if_two_values(table)

    def _warn_if_two_values(self, table: Table) -> None:
        target = table.number_target
        if not self.loss and target.exposures is None and len(np.unique(target.values[target.is_known])) == 2:
            name = table.header.class_attribute.name
            warn(
                f"{table.source}: {name!r} is taken as a number, though it has only two values; for the probability "
                f"of a class, give --nominal {for_shell(name)}, or use ScorecardClassifier"
            )

    def support(self, table: Table) -> float:
        """A few odd numbers would earn a line of their own, which a few rows of a class cannot."""
        if self.min_support is not None or not table.header.has_numbers:
            return super().support(table)
        return min(self.number_constants.least_rows, _TINY_SUPPORT * table.weights[table.is_counted].sum())

    def remedy_within_limits(self) -> str:
        return "no column tells more than chance would, so try more rows or other columns"

    def after(self, kept: Sequence[Body], table: Table, left: Table) -> Self:
        """The rarer class of the remaining rows may be the other one."""
        subject = points.subject_of(table, self.target_code(table))
        target = (
            None if subject is None or not left.class_weights()[subject] else table.header.classes[subject]
        )
        return replace(super().after(kept, table, left), target=target)

    def learn(self, table: Table) -> Card | NumberCard:
        given = monotonicity.directions(table, self.increasing, self.decreasing)
        table = table.of_inputs()
        directions = {name: sign for name, sign in given.items() if name in table.header.positions}
        by_codes = {name: sign * order_of(table.header[name]) for name, sign in directions.items()}
        plain = without_twins(table, directions).unchanging()
        card: Card | NumberCard
        if table.header.has_numbers:
            monotonicity.warn_of_contrary(amounts.counted_rows(table), None, by_codes)
            pose = partial(self._posed, real=plain, directions=by_codes)
            card = number_card(
                plain, pose, self.support(table), self.loss, self.weighing(table) == "counts", int(self.seed)
            )
        else:
            target = self.target_code(table)
            class_factors = self.class_factors(table)
            card = self._card(
                plain, by_codes, target, class_factors, self._kept(table, target, class_factors)
            )
        return replace(card, header=table.header, directions=directions)

    def _kept(self, table: Table, target: int | None, class_factors: Floats) -> Kept:
        kept = Kept(origin="zero" if self.max_points else "spread" if self.spread else "commonest")
        rows = points.counted_rows(table, class_factors)
        subject = points.subject_of(rows, target)
        if (self.scale is not None or self.max_points or self.spread) and np.count_nonzero(
            rows.class_weights()
        ) != 2:
            raise OptionError(
                f"{table.source}: --scale, --spread and --max-points need rows of just two classes"
            )
        if self.scale is None or subject is None:
            return kept
        score, odds, doubling = parse_scale(self.scale)
        return kept._replace(doubling=doubling, scale=Scale(score, odds, subject))

    def _shapes(self, rows: Table, real: Table) -> Shapes:
        """Each step of a slope, and each band of a lookup, is a rule, which the limits on rules would rule out."""
        if self.steps_only or self.max_points or self.max_rules or self.min_support:
            return Shapes()
        fewest = self.constants.lookup_labels
        sloping = [attribute.name for attribute in real.header.inputs if attribute.kind == "numeric"]
        return Shapes(sloping, many_labelled(rows, fewest) if self.room.size > 2 * fewest else {})

    def _posed(
        self, rows: Table, stand_ins: StandIns, real: Table, directions: Directions
    ) -> tuple[Table, Problem]:
        """The counted `rows`, which have the stand-ins, with their worth; and their problem."""
        rows, dearness = for_search(rows)
        constants = self.number_constants if rows.header.has_numbers else self.constants
        constants = constants._replace(longest_rule=1) if self.max_points else constants
        room = self.room
        if self.max_points and self.max_size is None:
            room = room._replace(size=_BEDSIDE_SIZE)
        support = self.support(real) / witness_weights(rows).max()
        shapes = self._shapes(rows, real)
        problem = Problem(
            as_evidence(rows), constants, room, support, directions, dearness, stand_ins.markers, shapes
        )
        return rows, problem

    def _card(
        self,
        table: Table,
        directions: Directions,
        target: int | None,
        class_factors: Floats,
        kept: Kept,
    ) -> Card:
        stand_ins = StandIns.of(table, marks_blanks=True)
        rows = points.counted_rows(stand_ins.applied(table), class_factors)
        subject = points.subject_of(rows, target)
        if directions:
            subject = monotonicity.checked_subject(rows, subject, target is not None)
            monotonicity.warn_of_contrary(rows, subject, directions)
        if len(table.attributes) == 1 or (rows.class_weights() > 0).sum() == 1:
            return points.fit_points([], [], table, target, class_factors, kept)
        rows, problem = self._posed(rows, stand_ins, table, directions)
        regression = logistic_regression(as_evidence(rows).class_target, subject, witness_weights(rows))
        draft = Draft(problem, regression)
        price = Search(draft, int(self.seed)).run()
        rounding = (
            partial(bedside_points, most=int(self.max_points))
            if self.max_points
            else partial(rounded, scale=kept.doubling, offset=kept.offset)
        )
        lines, starts, doubling, fraction = finished(
            draft, price, table, stand_ins, self.support(table), rounding
        )
        if not lines:  # a start alone is known only as well as the groups tell it, and is rounded to suit
            return points.fit_points([], [], table, target, class_factors, kept)
        shifted = points.weighted_starts(starts, doubling, regression.reference, class_factors)
        return kept.applied(points.counted_card(lines, shifted, doubling, table, class_factors), fraction)
