"""How much each rule's rows say about its class, and how surely."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Indexes, Mask, Table
from wekaseco.data.weights import weighed, weighing_of
from wekaseco.data.witnesses import Design
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet, fires
from wekaseco.rules.pools import of_own_pool, rule_pools
from wekaseco.rules.prediction import fixing_rules, of_classes_only

Z_95 = 1.959963984540054


class Evidence(NamedTuple):
    """By rule: the weight of its `rows`, their share of all rows, and the `rate` of its class in `classes` among
    those that have a class. `base_rate` is that class's share of the whole table, and `sample` the number of rows
    that the rate is worth. `total` and `total_sample` are the same for the whole table, with and without the rows
    that have no class, and `labelled_share` is the rule's share of the latter. What is undefined is NaN."""

    classes: Indexes
    rows: Floats
    coverage: Floats
    rate: Floats
    base_rate: Floats
    sample: Floats
    total: float
    total_sample: float
    labelled_share: Floats

    @property
    def lift(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.rate / self.base_rate

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return wilson_interval(self.rate, self.sample)


def evidence(
    rule_set: RuleSet, table: Table | None = None, of_own_class: bool = False, is_pooled: bool = False
) -> Evidence:
    """On a table, or else on the training rows. Rates are of the subject if there is one, unless they are to be of
    each rule's own class, which makes them its precision. Pooled, each band of a slope or a lookup has the figures
    of its pool."""
    rule_set = of_classes_only(rule_set, "rates of a class")
    subject = None if of_own_class else rule_set.subject
    classes = rule_set.outcomes if subject is None else np.full(len(rule_set.rules), subject)
    pools = rule_pools(rule_set) if is_pooled else None
    counts = _pooled(counts_by_class(rule_set, table), pools)
    rows = counts.sum(axis=1)
    labelled = counts[:, :-1].sum(axis=1)
    class_counts = np.array(rule_set.class_counts) if table is None else table.class_weights()
    totals = np.append(class_counts, 0 if table is None else table.weights[table.class_codes < 0].sum())
    all_rows = class_counts.sum() if table is None else table.weights.sum()
    sample = labelled
    total = all_rows
    total_sample = class_counts.sum()
    with np.errstate(invalid="ignore"):
        rate = counts[np.arange(len(counts)), classes] / labelled
        if found := _variances(rule_set, table, counts, totals, pools):
            variances, total_variances = found
            sample = _sample(counts[:, :-1], variances[:, :-1], classes, total_variances[:-1] / class_counts)
            total = np.nan_to_num(total**2 / total_variances.sum())
            total_sample = np.nan_to_num(total_sample**2 / total_variances[:-1].sum())
        base_rate = class_counts[classes] / class_counts.sum()
        shares = labelled / class_counts.sum()
        return Evidence(
            classes, rows, rows / all_rows, rate, base_rate, sample, float(total), float(total_sample), shares
        )


def _pooled(counts: Floats, pools: list[range] | None) -> Floats:
    return counts if pools is None else of_own_pool(counts, pools)


def _variances(
    rule_set: RuleSet, table: Table | None, counts: Floats, totals: Floats, pools: list[range] | None
) -> tuple[Floats, Floats] | None:
    """Of the `counts` by rule and class, and of their `totals`; or None if they are counts of independent rows, whose
    variance is the count itself."""
    if table is None:
        units = np.array([*rule_set.witness_weights, 1.0])
        return (counts * units, totals * units) if rule_set.witness_weights else None
    are_counts = not rule_set.relative_weights and weighing_of(table) != "sampling"
    design = (
        Design.of(table if are_counts else weighed(table, "relative")) if table.is_counted.any() else None
    )
    if are_counts and design is None:
        return None
    effects = 1.0 if design is None else design.effects_for(rule_set.tested_attributes)
    by_row = table.weights ** (1 if are_counts else 2) * effects
    by_class = np.bincount(table.class_codes % len(totals), by_row, len(totals)).astype(np.float64)
    return _pooled(counts_by_class(rule_set, replace(table, weights=by_row)), pools), by_class


def _sample(counts: Floats, variances: Floats, classes: Indexes, usual_units: Floats) -> Floats:
    """By rule, the independent rows whose rate would be as sure, by the delta method. A class's *unit* is the weight of
    one such row. Where a rule has no row on one side of its rate, the whole table's units stand in."""
    is_own = np.arange(counts.shape[1]) == classes[:, np.newaxis]
    sides = []
    for side in (is_own, ~is_own):
        count = (counts * side).sum(axis=1)
        usual = np.nan_to_num(usual_units * side).max(axis=1)
        unit = np.where(count > 0, (variances * side).sum(axis=1) / count, usual)
        sides.append((count, unit))
    (own, own_unit), (rest, rest_unit) = sides
    rest_unit = np.where(rest_unit > 0, rest_unit, own_unit)
    own_unit = np.where(own_unit > 0, own_unit, rest_unit)
    return np.nan_to_num((own + rest) ** 2 / (own_unit * rest + rest_unit * own))


def counts_by_class(rule_set: RuleSet, table: Table | None = None) -> Floats:
    """Rules × classes, and a last column for rows without a class: the weight that each rule applies to."""
    if table is None:
        return np.array([(*rule.counts, 0.0) for rule in rule_set.rules]) * (
            1 if rule_set.is_counted else np.nan
        )
    columns = len(table.header.classes) + 1
    codes = table.class_codes % columns
    counts = [np.bincount(codes[rows], table.weights[rows], columns) for rows in applying(rule_set, table)]
    return np.array(counts, dtype=np.float64)


def applying(rule_set: RuleSet, table: Table) -> Iterator[Mask]:
    """Rules apply to rows as they do in training: in a list, to those that earlier rules leave; if unordered, to
    those that policy rules leave; and in a card, to all."""
    fixing = fixing_rules(rule_set, table)
    left = np.ones(len(table), dtype=bool)
    for index, rule in enumerate(rule_set.rules):
        rows = fires(table, rule.conditions)
        match rule_set:
            case DecisionList():
                rows &= left
            case BestRule() | Average():
                rows &= left if index == len(rule_set.rules) - 1 else (fixing < 0) | (fixing == index)
            case Card() | NumberCard():
                pass
            case _:
                assert_never(rule_set)
        left &= ~rows
        yield rows


def weights_of_evidence(counts: Floats, code: int, class_counts: Floats) -> tuple[Floats, Floats]:
    """By row of `counts`: the log of its share of one class over its share of the others, and its part of the
    information value. Where one side has no rows, each gets half a row more; where neither has, they are undefined."""
    sides = np.array([counts[:, code], counts.sum(axis=1) - counts[:, code]])
    wholes = np.array([[class_counts[code]], [class_counts.sum() - class_counts[code]]])
    with np.errstate(invalid="ignore", divide="ignore"):
        own, others = (sides + 0.5 * (sides <= 0).any(axis=0)) / wholes
        weights = np.where((sides.sum(axis=0) > 0) & wholes.all(), np.log(own / others), np.nan)
        return weights, (own - others) * weights


def wilson_interval(rate: Floats, sample: Floats, z: Floats | float = Z_95) -> tuple[Floats, Floats]:
    """Wilson's score interval, which unlike the usual one holds for few rows and for rates near 0 and 1."""
    with np.errstate(invalid="ignore", divide="ignore"):
        centre = (sample * rate + z**2 / 2) / (sample + z**2)
        half = z * np.sqrt(sample * rate * (1 - rate) + z**2 / 4) / (sample + z**2)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)
