"""Rules that a person wrote, as a learner: only their counts come from the table, and on request points."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from wekaseco import amounts, points
from wekaseco.data import Floats, Header, Table
from wekaseco.data.roles import with_roles
from wekaseco.data.weights import weighed
from wekaseco.decisions.costs import cost_matrix
from wekaseco.formats.models.amount_text import figure_text
from wekaseco.formats.models.card_reader import written_points
from wekaseco.formats.models.column_notes import stated_codes, stated_declarations, stated_directions
from wekaseco.formats.models.number_notes import PER_UNIT
from wekaseco.formats.models.number_reader import written_effects
from wekaseco.formats.models.parser import is_for_numbers, parse_exposure, parse_notes, parse_rules
from wekaseco.formats.models.written_text import Written
from wekaseco.formats.tables.declaring import declared
from wekaseco.formats.tables.meanings import Declarations
from wekaseco.learners.base import Fitted, FormOptions, Learner, WeightOptions
from wekaseco.learners.settings import option
from wekaseco.model import Model, rated
from wekaseco.rules import (
    LIST_VOTE,
    NAIVE,
    Body,
    Card,
    Estimate,
    NumberCard,
    RatedRules,
    RuleSet,
    Vote,
    fires,
)
from wekaseco.rules.arithmetic import LossName, checked_loss, default_loss
from wekaseco.rules.card import POINTS_ALONE, POINTS_VOTE, Scale
from wekaseco.rules.constraints import Directions, unbroken
from wekaseco.rules.decision import Decision, LeastCost
from wekaseco.rules.kept import Kept
from wekaseco.rules.probability import parse_estimate
from wekaseco.rules.syntax import quote
from wekaseco.screening.outliers import warn_of_outliers
from wekaseco.search import rule_counts
from wekaseco.support.errors import DataError, OptionError, file_error, warn
from wekaseco.support.messages import listed
from wekaseco.support.options import for_shell

_MOST_SURPRISES_SHOWN = 10
_BALANCE = 0.03  # a share of the actual total


@dataclass(frozen=True, kw_only=True)
class WrittenRules(FormOptions, WeightOptions, Learner):
    """`source` names the text in messages. Each option given overrides what the text states of it."""

    source: str
    rules_text: str
    is_decided_later: bool = False
    loss: LossName | None = option(
        None,
        "--loss LOSS",
        "For a number whose effects are fitted: squared adds amounts, and poisson multiplies factors.",
        check=checked_loss,
    )

    def warm_up(self) -> None:
        rule_counts.KERNELS.load()
        if self.points:
            points.warm_up()

    def takes_numbers(self) -> bool:
        return True

    def needs_numbers(self) -> bool:
        return self.loss is not None or is_for_numbers(self.rules_text)

    def exposure(self) -> str | None:
        return parse_exposure(self.rules_text)

    def may_decide(self) -> bool:
        return True

    def to_be_decided(self) -> Learner:
        return replace(self, is_decided_later=True)

    def warn_of(self, fitted: Fitted, table: Table) -> None:
        if table.header.has_numbers:
            warn_of_outliers(table)
            self._warn_if_unbalanced(cast(NumberCard, cast(Model, fitted).rule_set), table)
        if self.is_decided_later and isinstance(fitted, Model):
            written = parse_rules(self.rules_text, self._declared(table)[0].header, self.source)
            if not self._is_card(written):
                self._warn_of_surprises(written, rated(fitted.rule_set))

    def _warn_if_unbalanced(self, card: NumberCard, table: Table) -> None:
        """Changing one effect moves the total, which no error of single rows shows."""
        rows, _, actual, predicted, squared_errors = card.tallies[-1]
        if abs(predicted - actual) > _BALANCE * max(abs(actual), math.sqrt(squared_errors * rows) / 10):
            warn(
                f"{self.source}: the card predicts a total of {figure_text(predicted)} for {table.source}, where the "
                f"actual one is {figure_text(actual)}; to match it, change the start, or give --points"
            )

    def _declared(self, table: Table) -> tuple[Table, Directions]:
        notes = parse_notes(self.rules_text, self.source)
        declarations = stated_declarations(notes, table.header)
        return declared(table, declarations), stated_directions(notes, table.header)

    def codes(self) -> Declarations:
        return stated_codes(parse_notes(self.rules_text, self.source))

    def _is_card(self, written: Written) -> bool:
        return self.points or written.is_scorecard

    def fingerprint(self) -> str:
        return self.rules_text

    def fit(self, table: Table) -> Model:
        table, directions = self._declared(table)
        learnable = table.for_learning()
        if self.needs_numbers() and not table.header.has_numbers:
            raise OptionError(
                f"{table.source}: {'--loss' if self.loss else self.source} is for a number, but the class "
                f"{table.header.class_attribute.name!r} is read as labels; choose another class with -c, or leave out "
                "--nominal (in Python, give numeric_class=True)"
            )
        written = parse_rules(self.rules_text, table.header, self.source, self.loss)
        learnable = _with_unseen(self._exposed(learnable, written), written)
        weighing = (
            "relative" if written.relative_weights and not self.count_weights else self.weighing(learnable)
        )
        learnable = weighed(learnable, weighing)
        rule_set = (
            self._number_card(written, learnable, directions, weighing == "counts")
            if table.header.has_numbers
            else self._of_classes(written, learnable, directions)
        )
        rule_set = replace(rule_set, relative_weights=weighing == "relative", wording=written.wording)
        return Model(rule_set.profiled(learnable))

    def _exposed(self, table: Table, written: Written) -> Table:
        """A card's start says whether it is of a rate, and for what."""
        given = table.column_in("exposure")
        name = None if given is None else given.attribute.name
        if written.start is None or name == written.exposure:
            return table
        if name is not None or written.exposure is None:
            stated = (
                "no rate" if written.exposure is None else f"a rate for each unit of {written.exposure!r}"
            )
            raise OptionError(
                f"{self.source}: its start is {stated}, but the exposure is {name!r}; leave out --exposure "
                f"{for_shell(name or '')}, or let the start end with: {PER_UNIT} {quote(name or '')}"
            )
        if (role := table.header[written.exposure].usage.role) in ("weight", "group", "time"):
            raise OptionError(f"{self.source}: {written.exposure!r} is its exposure, so leave out --{role}")
        return with_roles(table, {written.exposure: "exposure"}).for_learning()

    def _number_card(
        self, written: Written, table: Table, directions: Directions, are_counts: bool
    ) -> NumberCard:
        if self.unordered or self.vote or self.probability or self.shrinkage:
            raise OptionError("a card for a number takes no -U, --vote, --probability or --shrinkage")
        self._warn_of_idle_rules(written, table)
        self._warn_of_unseen(written, table)
        if self.points or written.arithmetic is None:
            loss = self.loss or written.loss or default_loss(table.header.exposure is not None)
            return amounts.fit_amounts(written.number_lines, table, loss, directions, are_counts)
        if self.loss not in (None, written.loss):
            raise OptionError(
                f"{self.source}: this card is one of --loss {written.loss}; to convert it, give --points too"
            )
        lines = written_effects(written, written.arithmetic, table.header, self.source)
        holding = unbroken(lines, table, directions)
        self._warn_of_broken(directions.keys() - holding.keys(), "effects")
        return replace(
            amounts.counted_card(lines, written.start, written.arithmetic, table), directions=holding
        )

    def _warn_of_broken(self, names: Iterable[str], what: str) -> None:
        for name in names:
            warn(
                f"{self.source}: these {what} break the constraint on {name!r}; to have it hold, give --points"
            )

    def _of_classes(self, written: Written, table: Table, directions: Directions) -> RuleSet:
        directions = {name: -sign if written.scale else sign for name, sign in directions.items()}
        factors = np.array(written.class_weights or [1.0] * len(table.header.classes))
        if not factors @ table.class_weights():
            raise DataError(f"{self.source}: its class weights are 0 for every class that {table.source} has")
        subject = None if written.subject is None else table.header.class_attribute.codes[written.subject]
        decision = _decision(written, table.header)
        if self._is_card(written):
            fixed = self._fixed(written, table.header, is_list=False)
            policy = {index: code for index, code in enumerate(fixed) if code is not None}
            kept = Kept(written.doubling, directions, policy)
            card = replace(self._card(written, table, factors, subject, kept), decision=decision)
            card = points.constrained(card, directions, table)
            self._warn_of_broken(directions.keys() - card.directions.keys(), "points")
            self._warn_of_idle_rules(written, table)
            self._warn_of_unseen(written, table)
            return card
        vote = self._vote(written)
        fixed = self._fixed(written, table.header, vote == LIST_VOTE)
        counted = rule_counts.count_rules(written.bodies, table, vote, self._estimate(written), fixed)
        rule_set = replace(counted, class_weights=tuple(factors.tolist()), subject=subject, decision=decision)
        if not self.is_decided_later:
            self._warn_of_surprises(written, rule_set)
        return rule_set

    def _fixed(self, written: Written, header: Header, is_list: bool) -> tuple[int | None, ...]:
        fixed = [None if label is None else header.class_attribute.codes[label] for label in written.fixed]
        if len(fixed) == len(written.bodies):
            fixed.append(None)
        if fixed[-1] is not None and not is_list:
            raise file_error(
                self.source, written.lines[-1], "only in a decision list can 'else' have 'always'"
            )
        return tuple(fixed)

    def _warn_of_idle_rules(self, written: Written, table: Table) -> None:
        """A characteristic needs its lines for blanks, codes and other values, whether or not a row has them; and a
        slope or a lookup all of its own."""
        lines = zip(written.bodies, written.shapes, written.lines, strict=False)
        if idle := {
            line
            for body, shape, line in lines
            if not (shape or fires(table, body).any() or _is_catch_all(body, table.header))
        }:
            more = f", nor do {len(idle) - 1} more" * (len(idle) > 1)
            warn(f"{self.source}: the rule of line {min(idle)} covers no row{more}")

    def _warn_of_unseen(self, written: Written, table: Table) -> None:
        """Other data lacks some labels as a matter of course, but one may be misspelled."""
        fate = (
            "without rows, such labels get no points"
            if self.points
            else "the lookup keeps such labels for new rows"
        )
        for name, lines in written.unseen.items():
            if lines:
                warn(
                    f"{self.source}, line {min(lines.values())}: {name!r} of {table.source} lacks "
                    f"{listed(list(map(repr, lines)), 3)}; {fate}"
                )

    def _warn_of_surprises(self, written: Written, rule_set: RatedRules) -> None:
        if surprises := _surprises(written, rule_set):
            shown = surprises[:_MOST_SURPRISES_SHOWN]
            rest = surprises[_MOST_SURPRISES_SHOWN:]
            more = f"; and {len(rest)} more" if rest else ""
            warn(
                f"{self.source}: a rule predicts by the rows it covers, so {'; '.join(shown)}{more}; "
                "to fix a rule's outcome, write 'then always'"
            )

    def _card(self, written: Written, table: Table, factors: Floats, subject: int | None, kept: Kept) -> Card:
        if self.vote or self.probability or self.shrinkage:
            raise OptionError(POINTS_ALONE)
        if not self.points:
            lines, starts, doubling, scale = written_points(written, table.header, self.source)
            return replace(
                points.counted_card(lines, starts, doubling, table, factors, kept.policy), scale=scale
            )
        codes = table.header.class_attribute.codes
        likeliest = rule_counts.count_rules(written.bodies, table, "best").heads[:-1].tolist()
        heads = [
            code if label is None else codes[label]
            for code, label in zip(likeliest, written.classes, strict=False)
        ]
        is_about_one_class = written.is_scorecard and len(set(heads)) == 1 and None not in written.classes
        target = heads[0] if is_about_one_class else subject
        return points.fit_points(
            written.bodies,
            heads,
            table,
            target,
            factors,
            self._kept(written, table, target, kept),
            written.shapes,
        )

    def _kept(self, written: Written, table: Table, target: int | None, kept: Kept) -> Kept:
        """The scale stays, and a start of 0."""
        is_from_zero = 0 in written.starts.values()
        if written.scale is None and not written.even_total:
            return kept
        subject = points.subject_of(table, target)
        if subject is None or np.count_nonzero(table.class_weights()) != 2:
            raise file_error(
                self.source, None, "a scale or a total of even odds needs rows of just two classes"
            )
        if written.scale is None:
            return kept._replace(origin="zero") if is_from_zero else kept
        return kept._replace(
            scale=Scale(*written.scale, subject), origin="spread" if is_from_zero else "commonest"
        )

    def _vote(self, written: Written) -> Vote:
        assert written.vote != POINTS_VOTE
        vote = self.vote or written.vote or LIST_VOTE
        return "best" if self.unordered and vote == LIST_VOTE else vote

    def _estimate(self, written: Written) -> Estimate:
        stated = written.estimate or NAIVE
        estimate = stated if self.probability is None else parse_estimate(self.probability)
        return replace(estimate, shrinkage=bool(self.shrinkage) or stated.shrinkage)


def _with_unseen(table: Table, written: Written) -> Table:
    """So that a lookup keeps the entries that these rows do not need."""
    attributes = (
        replace(own, labels=(*own.labels, *written.unseen[own.name])) if own.name in written.unseen else own
        for own in table.attributes
    )
    return replace(table, header=replace(table.header, attributes=tuple(attributes)))


def _is_catch_all(body: Body, header: Header) -> bool:
    is_code = len(body) == 1 and body[0].value in header[body[0].attribute].usage.special
    return is_code or all(test.operator in ("is missing", "!=") for test in body)


def _decision(written: Written, header: Header) -> Decision:
    if not written.costs:
        return written.cutoff
    return LeastCost.of(cost_matrix(written.costs, header.class_attribute).matrix)


def _surprises(written: Written, rule_set: RatedRules) -> list[str]:
    """Where the counts do not bear out the text. An `else` that no row reaches is no surprise."""
    surprises = []
    first = len(rule_set.bodies) - len(written.bodies)  # after any policy
    stated = zip(
        rule_set.rules[first:],
        rule_set.outcomes[first:],
        written.classes,
        written.fixed,
        written.lines,
        strict=False,
    )
    for rule, code, meant, fixed, line in stated:
        predicted = rule_set.header.classes[code]
        if fixed is not None:
            continue
        if not any(rule.counts) and rule is not rule_set.rules[-1]:
            surprises.append(f"line {line}, which covers no row, predicts the most frequent class")
        elif meant not in (None, predicted):
            surprises.append(f"line {line} predicts {predicted!r}, not {meant!r}")
    return surprises
