"""The thin bands of a slope or a lookup, pooled into a few groups that have the rows to be judged."""

from collections.abc import Sequence
from itertools import pairwise
from typing import assert_never

import numpy as np

from wekaseco.data import Floats
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.bands import Characteristic
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.term_sum import TermSum

MOST_POOLS = 5  # of one slope or lookup, apart from those of blanks and special codes


def ranked(card: TermSum, own: Characteristic) -> range:
    """The places of a slope's steps, or of a lookup's bands of labels. Their points only rise, or only fall."""
    first = own.places[0]
    match own.shape:
        case Slope(steps=steps):
            return range(first, first + steps + 1)
        case Lookup():
            return range(first, own.places[-1] + (card.bodies[own.places[-1]][0].operator != "is missing"))
        case None:
            return range(0)
        case _:
            assert_never(own.shape)


def pools_of(card: TermSum, own: Characteristic) -> list[range]:
    """Neighbours are pooled to about equal numbers of training rows. Any other band stands alone."""
    run = ranked(card, own)
    rows = np.array([sum(card.rules[at].counts) for at in run])
    filled = np.flatnonzero(rows)
    parts = np.floor((rows.cumsum() - rows / 2)[filled] * MOST_POOLS / rows.sum())
    cuts = (run.start + filled[1:][np.diff(parts) > 0]).tolist()
    pooled = [range(*ends) for ends in pairwise([run.start, *cuts, run.stop])] if run else []
    return pooled + [range(at, at + 1) for at in own.places if at not in run]


def rule_pools(rule_set: RuleSet) -> list[range]:
    """Each rule is in just one."""
    match rule_set:
        case DecisionList() | BestRule() | Average():
            return [range(at, at + 1) for at in range(len(rule_set.rules))]
        case Card() | NumberCard():
            return _card_pools(rule_set)
        case _:
            assert_never(rule_set)


def _card_pools(card: TermSum) -> list[range]:
    alone = [range(at, at + 1) for at in (*card.adjustments, len(card.terms))]
    pooled = [pool for own in card.characteristics for pool in pools_of(card, own)]
    return sorted(alone + pooled, key=lambda pool: pool.start)


def summed(by_rule: Floats, pools: Sequence[range]) -> Floats:
    """By pool."""
    return np.array([by_rule[pool].sum(axis=0) for pool in pools])


def of_own_pool(by_rule: Floats, pools: Sequence[range]) -> Floats:
    """By rule, the sum of its pool. The pools are those of all rules."""
    return summed(by_rule, pools).repeat(list(map(len, pools)), axis=0)
