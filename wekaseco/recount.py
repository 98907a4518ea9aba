"""A model's rules, counted on other rows. All else that it knows stays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, assert_never

import numpy as np

from wekaseco import amounts, points
from wekaseco.data import Floats, Table
from wekaseco.data.labels import label_for
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.data.weights import weighed, weighing_of
from wekaseco.exchange.new_data import matched
from wekaseco.rules import Average, BestRule, Body, Card, DecisionList, NumberCard, RatedRules, RuleSet
from wekaseco.rules.arithmetic import default_loss
from wekaseco.rules.constraints import unbroken
from wekaseco.rules.decision import of_classes, without_top
from wekaseco.rules.kept import Kept
from wekaseco.rules.number_card import needs_classes
from wekaseco.rules.shapes import Shape
from wekaseco.rules.terms import Line
from wekaseco.search.rule_counts import count_rules
from wekaseco.support.errors import DataError, OptionError


def labelled(old: RuleSet, data: Any, tested: set[str]) -> Table:
    """The data as a table to count on."""
    table = matched(data, old.header, tested, with_class=True)
    needed = f"the class {old.header.class_attribute.name!r}"
    if old.header.has_numbers:
        has_rows = bool(table.is_counted.any())
    else:
        has_rows = bool(table.class_weights() @ _class_factors(old, table))
    if exposure := old.header.exposure:
        needed += f" and the exposure {exposure.name!r}"
        has_rows = has_rows and table.column_in("exposure") is not None
    if not has_rows:
        raise DataError(f"{table.source}: counting needs rows with {needed}")
    warn_of_unlabelled(table, "the counts")
    return weighed_as(old, table)


def weighed_as(old: RuleSet, table: Table) -> Table:
    """Relative weights stay relative. Those of sampling show themselves."""
    if old.relative_weights:
        return weighed(table, "relative")
    return weighed(table, "sampling" if weighing_of(table) == "sampling" else "counts")


def recounted(old: RuleSet, chosen: Sequence[int], table: Table, keeps_given: bool = False) -> RuleSet:
    """The rules with these indexes, and a new default."""
    fixed = tuple(old.policy.get(index) for index in (*chosen, len(old.rules) - 1))
    match old:
        case DecisionList() | BestRule() | Average():
            rated = count_rules(
                [old.rules[at].conditions for at in chosen], table, old.vote, old.estimate, fixed
            )
            if keeps_given:
                rated = replace(rated, source=old.source.once_counted)
            return _as_successor(old, replace(rated, subject=old.subject), table)
        case Card():
            starts = old.starts + (None,) * (len(table.header.classes) - len(old.starts))
            policy = {place: code for place, code in enumerate(fixed) if code is not None}
            card = points.counted_card(
                [old.lines[at] for at in chosen], starts, old.doubling, table, (), policy
            )
            return _as_successor(
                old, points.constrained(replace(card, scale=old.scale), old.directions, table), table
            )
        case NumberCard():
            lines = [old.lines[at] for at in chosen]
            counted = replace(
                amounts.counted_card(lines, old.start, old.arithmetic, table),
                directions=unbroken(lines, table, old.directions),
                is_chosen=old.is_chosen,
                ranges=old.ranges if sorted(chosen) == list(range(len(old.terms))) else None,
            )
            return _as_successor(old, counted, table)
        case _:
            assert_never(old)


def with_counts(imported: RuleSet, table: Table) -> RuleSet:
    """Another program's rules and probabilities, with the counts of its training rows."""
    return recounted(imported, range(len(imported.bodies)), table, keeps_given=True)


def with_points(old: RuleSet, target: Any, table: Table) -> RuleSet:
    """The points speak for the class with the label `target`, if that is not None."""
    match old:
        case DecisionList() | BestRule() | Average() | Card():
            subject = old.subject
            if target is not None:
                subject = table.header.class_code(label_for(target, table.header.class_attribute), "target")
            heads = old.heads[:-1].tolist()
            card = points.fit_points(
                old.bodies,
                heads,
                table,
                subject,
                _class_factors(old, table),
                _kept(old, subject),
                _shapes(old),
            )
            return _as_successor(old, card, table)
        case NumberCard():
            if target is not None:
                raise needs_classes("a target to speak for; leave it out")
            are_counts = not old.relative_weights and weighing_of(table) == "counts"
            refitted = amounts.fit_amounts(old.lines, table, old.arithmetic.loss, old.directions, are_counts)
            return _as_successor(old, replace(refitted, is_chosen=old.is_chosen, ranges=old.ranges), table)
        case _:
            assert_never(old)


def number_card_of(bodies: Sequence[Body], table: Table) -> NumberCard:
    """It adds amounts, or with an exposure multiplies factors."""
    if not table.is_counted.any():
        raise DataError(f"{table.source}: there are no rows with a number to fit the rules to")
    warn_of_unlabelled(table, "the counts")
    weighing = weighing_of(table)
    loss = default_loss(table.header.exposure is not None)
    lines = [Line(body, 0, 0) for body in bodies]
    card = amounts.fit_amounts(lines, weighed(table, weighing), loss, {}, weighing == "counts")
    return replace(card, relative_weights=weighing == "relative")


def _shapes(old: RatedRules | Card) -> list[Shape]:
    match old:
        case DecisionList() | BestRule() | Average():
            return []
        case Card(lines=lines):
            return [line.shape for line in lines]
        case _:
            assert_never(old)


def _kept(old: RatedRules | Card, subject: int | None) -> Kept:
    match old:
        case DecisionList() | BestRule() | Average():
            return Kept(policy=old.policy)
        case Card(directions=directions):
            kept = Kept.of(old)
            if subject == old.subject:
                return kept
            if directions and len(old.possible) > 2:
                raise OptionError(
                    "this card's constraints are about another class; learn one with that target"
                )
            scale = old.scale._replace(code=subject) if old.scale and subject is not None else None
            return kept._replace(directions={name: -sign for name, sign in directions.items()}, scale=scale)
        case _:
            assert_never(old)


def _class_factors(old: RuleSet, table: Table) -> Floats:
    """A class that is new in the table has the weight 1."""
    return np.append(old.class_weights, np.ones(len(table.header.classes) - len(old.class_weights)))


def _as_successor(old: RuleSet, counted: RuleSet, table: Table) -> RuleSet:
    """With the old model's columns, and any labels that are new in the table."""
    class_count = len(counted.class_counts)
    widened = (table.header[a.name] if a.name in table.header.positions else a for a in old.header.attributes)
    return replace(
        counted.profiled(table),
        header=replace(old.header, attributes=tuple(widened)),
        tie_order=(*old.classes_by_precedence, *range(len(old.class_counts), class_count)),
        class_weights=tuple(_class_factors(old, table).tolist()),
        relative_weights=old.relative_weights,
        sketch=old.sketch,
        wording=old.wording,
        decision=of_classes(without_top(old.decision), range(class_count)),
    )
