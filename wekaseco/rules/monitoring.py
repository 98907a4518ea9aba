"""Whether each rule does on new rows what it did in training. docs/monitoring.md has the method."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar, assert_never

import numpy as np

from wekaseco.data import Floats, Mask, Table
from wekaseco.data.table import warn_of_unlabelled
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.evidence import Evidence, counts_by_class, evidence, wilson_interval
from wekaseco.rules.pools import pools_of, rule_pools
from wekaseco.rules.shapes import Lookup
from wekaseco.rules.term_sum import TermSum
from wekaseco.support.errors import DataError

Verdict = Literal["holds", "unclear", "shifted", "broken"]
VERDICTS: tuple[Verdict, ...] = ("holds", "unclear", "shifted", "broken")

_FALSE_ALARMS = 0.03  # of unchanged files, for all rules together
_LEAST_ODDS_RATIO = 1.25  # a smaller change is of no use to know, however sure it is
_LEAST_EFFECT = math.log(1.5)  # the log odds ratio of a rule that says something, and so can break
KEPT_EFFECT = 0.5  # a rule with less than this share of it left is broken
_KEPT_COVERAGE = 0.1  # likewise
# The part of a condition's description length that flatters its own rule, and the default, which is left clean of
# whatever any rule took. Both were chosen on halves of the field and tuning tables.
_CHOICE = 0.1
_DEFAULT_CHOICE = 0.15
LEAST_ROWS = 30  # to say that a rule holds, where no effect of it can be tested
ONE_SIDED = 1.645  # standard errors, at 5%
_THRESHOLDS = 10  # worth telling apart in one column


class _Counted(Protocol):
    @property
    def total_sample(self) -> float: ...


Figures = TypeVar("Figures", bound=_Counted)


class Monitoring(NamedTuple, Generic[Figures]):
    """By rule. A move is 1 for a rise beyond chance, -1 for such a fall, and else 0. A model without counts gets no
    verdicts. The rules of each of the `pools` are judged together, and all have its verdict."""

    training: Figures
    current: Figures
    stability: Floats
    coverage_moves: Floats
    rate_moves: Floats
    verdicts: list[Verdict | None]
    is_training_data: bool
    pools: list[range]

    @property
    def verdict(self) -> Verdict | None:
        """The worst, but a few small rules leave no file unclear."""
        verdicts = [self.verdicts[pool.start] for pool in self.pools]
        worst = max(filter(None, verdicts), key=VERDICTS.index, default=None)
        return "holds" if worst == "unclear" and 2 * verdicts.count(worst) < len(verdicts) else worst

    @property
    def has_classes(self) -> bool:
        return self.current.total_sample > 0


class Share(NamedTuple):
    """By rule, a share of so many rows."""

    value: Floats
    sample: Floats


def monitoring(rule_set: RuleSet, table: Table) -> Monitoring[Evidence]:
    """`table` has been matched to the rules."""
    check_rows(table)
    warn_of_unlabelled(table, "the rates")
    pools = rule_pools(rule_set)
    before = evidence(rule_set, is_pooled=True)
    now = evidence(rule_set, table, is_pooled=True)
    # Where the model does not say how uneven its training weights were, the new rows' stand in for them.
    is_unknown = rule_set.relative_weights and not rule_set.witness_weights
    evenness = now.total / np.count_nonzero(table.weights) if is_unknown else 1.0
    ones = np.ones(len(rule_set.rules))
    coverages = (
        Share(before.coverage, ones * before.total * evenness),
        Share(now.coverage, ones * now.total),
    )
    rates = Share(before.rate, before.sample * evenness), Share(now.rate, now.sample)
    critical = critical_value(pools, now.total_sample > 0)
    flattery, of_coverage = flatteries(rule_set)
    coverage_moves, has_vanished, stability = judged_coverage(*coverages, critical, of_coverage)
    with np.errstate(invalid="ignore", divide="ignore"):
        is_regression = (now.rate - before.rate) * (before.rate - before.base_rate) < 0
        rate_moves = _moves(*rates, critical, np.where(is_regression, flattery, flattery / 2))
        is_broken = has_vanished | _has_lost_effect(before, now, rate_moves)
        is_unclear = ~_has_enough_rows(before, now)
    has_moved = (coverage_moves != 0) | (rate_moves != 0)
    return Monitoring(
        before,
        now,
        stability,
        coverage_moves,
        rate_moves,
        graded(rule_set, is_broken, has_moved, is_unclear),
        _is_training_data(rule_set, table),
        pools,
    )


def check_rows(table: Table) -> None:
    if not table.weights.any():
        raise DataError(f"{table.source}: there are no rows to judge the rules on")


def critical_value(pools: list[range], has_target: bool) -> float:
    """In standard errors, by Bonferroni's rule."""
    tests = len(pools) * (1 + has_target)
    return NormalDist().inv_cdf(1 - _FALSE_ALARMS / tests / 2)


def judged_coverage(
    before: Share, now: Share, critical: float, flattery: Floats
) -> tuple[Floats, Mask, Floats]:
    """Its moves, where it has all but vanished, and its stability index."""
    with np.errstate(invalid="ignore", divide="ignore"):
        moves = _moves(before, now, critical, flattery)
    return moves, (moves < 0) & (now.value < _KEPT_COVERAGE * before.value), _stability_index(before, now)


def graded(rule_set: RuleSet, is_broken: Mask, has_moved: Mask, is_unclear: Mask) -> list[Verdict | None]:
    grades = np.select([is_broken, has_moved, is_unclear], [3, 2, 1])
    return [VERDICTS[grade] if rule_set.is_counted else None for grade in grades.tolist()]


def flatteries(rule_set: RuleSet) -> tuple[Floats, Floats]:
    """By rule, the standard errors by which its training rate may be too good, and its coverage. It was chosen as the
    best of many candidates, and the best of M is up to √(2 ln M) off."""
    own = np.array([len(rule.conditions) for rule in rule_set.rules], dtype=np.float64)
    chosen = _CHOICE * own
    of_coverage = np.full(len(own), 0.5)
    match rule_set:
        case DecisionList() | BestRule() | Average():
            chosen[-1] = _DEFAULT_CHOICE * own.sum()
        case Card() | NumberCard():
            # Its start has all rows, whichever rules were chosen. A band's many exclusions were not chosen for it.
            bands = [place for characteristic in rule_set.characteristics for place in characteristic.places]
            chosen[bands] = np.minimum(chosen[bands], 2 * _CHOICE)
            for pool, choices in _shaped_choices(rule_set):
                chosen[pool] = choices * _CHOICE
            # A label has large points only if it happened to have many rows.
            of_coverage[:-1][[line.shape == Lookup() for line in rule_set.lines]] = 1
        case _:
            assert_never(rule_set)
    description_length = math.log(_THRESHOLDS * len(rule_set.header.attributes))
    errors = np.sqrt(2 * description_length * chosen)
    return errors, errors * of_coverage


def _shaped_choices(card: TermSum) -> Iterator[tuple[range, int]]:
    """A slope's pool has two ends, as a band has. But every label of a lookup was placed by its own rows' classes, and
    any label might have been unseen, and so among the others."""
    for own in card.characteristics:
        labels = card.header[own.column].labels
        for pool in pools_of(card, own) if own.shape else ():
            bodies = [card.lines[at].body for at in pool]
            placed = (
                len(labels) if any(map(is_other, bodies)) else sum(len(body[0].labels) for body in bodies)
            )
            yield pool, 2 * max(placed, 1)


def _moves(before: Share, now: Share, critical: float, flattery: Floats) -> Floats:
    """The training share is first moved towards the new one, as far as flattery could explain."""
    fair = Share(np.clip(now.value, *wilson_interval(before.value, before.sample, flattery)), before.sample)
    is_large = np.abs(_log_odds(now) - _log_odds(before)) >= math.log(_LEAST_ODDS_RATIO)
    return np.where(
        is_large & (_g_statistic(fair, now) > critical**2), np.sign(now.value - before.value), 0.0
    )


def _g_statistic(one: Share, other: Share) -> Floats:
    """The likelihood-ratio statistic of a 2 × 2 table, with Yates's correction."""
    pooled = (one.value * one.sample + other.value * other.sample) / (one.sample + other.sample)
    statistic = np.zeros(len(pooled))
    for value, sample in (one, other):
        excess = (value - pooled) * sample
        excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
        for expected, observed in ((pooled * sample, excess), ((1 - pooled) * sample, -excess)):
            statistic += 2 * np.nan_to_num((expected + observed) * np.log1p(observed / expected))
    return statistic


def _log_odds(share: Share) -> Floats:
    """With half a row on either side, so that they are finite."""
    return np.log((share.value * share.sample + 0.5) / ((1 - share.value) * share.sample + 0.5))


def _has_lost_effect(before: Evidence, now: Evidence, rate_moves: Floats) -> Mask:
    effect = _effect(before)
    is_weaker = rate_moves * effect < 0
    return is_weaker & (np.abs(effect) >= _LEAST_EFFECT) & (_effect(now) / effect < KEPT_EFFECT)


def _has_enough_rows(before: Evidence, now: Evidence) -> Mask:
    """To say that a rule holds. If it had an effect, the new rows must show that by themselves."""
    if not now.total_sample:
        return before.coverage * now.total >= LEAST_ROWS
    effect = _effect(before)
    their_rate, others = _others(now)
    cells = (
        now.rate * now.sample,
        (1 - now.rate) * now.sample,
        their_rate * others,
        (1 - their_rate) * others,
    )
    error = np.sqrt(sum(1 / (cell + 0.5) for cell in cells))  # Woolf's
    is_shown = _effect(now) * np.sign(effect) > ONE_SIDED * error
    return np.where(np.abs(effect) >= _LEAST_EFFECT, is_shown, now.sample >= LEAST_ROWS)


def _effect(figures: Evidence) -> Floats:
    """The log odds ratio of a rule's rows against all others, which a change in the base rate leaves alone."""
    return _log_odds(Share(figures.rate, figures.sample)) - _log_odds(_others(figures))


def _others(figures: Evidence) -> Share:
    share = np.maximum(1 - figures.labelled_share, 0)
    rate = (figures.base_rate - figures.rate * figures.labelled_share) / share
    return Share(np.clip(rate, 0, 1), share * figures.total_sample)


def _stability_index(before: Share, now: Share) -> Floats:
    """The population stability index of two bins: the rows under the rule, and the rest. An empty bin counts as
    half a row of the larger table."""
    least = 0.5 / np.maximum(np.maximum(before.sample, now.sample), 1)
    old = np.clip(before.value, least, 1 - least)
    new = np.clip(now.value, least, 1 - least)
    return (new - old) * np.log(new * (1 - old) / (old * (1 - new)))


def _is_training_data(rule_set: RuleSet, table: Table) -> bool:
    """Then every count is as in training, whatever the file's name, format and order. Each class may be scaled,
    as relative weights and class weights within counts are."""
    known = len(rule_set.class_counts)
    trained = np.array(rule_set.class_counts)
    found = table.class_weights()[:known]
    if not np.array_equal(found > 0, trained > 0):
        return False
    counts = counts_by_class(rule_set, table)[:, :known]
    is_mixed = ((counts > 0) & (counts < found)).any()  # or else any two tables would agree once scaled
    scale = np.divide(trained, found, out=np.ones(known), where=(found > 0) & is_mixed)
    return bool(np.allclose(counts * scale, counts_by_class(rule_set)[:, :known], rtol=1e-9, atol=0))
