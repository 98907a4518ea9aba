"""What a condition must gain to be worth reading, and what else a rule is judged by."""

import math

import numpy as np

from wekaseco.learners.compact.config import Constants, Settings
from wekaseco.learners.compact.decision_list.criterion import Criterion
from wekaseco.learners.compact.ensemble.distillation import vote_share
from wekaseco.learners.compact.ensemble.ensemble_vote import EnsembleVote
from wekaseco.learners.compact.sample import OTHERS, Sample
from wekaseco.search.columns import Columns
from wekaseco.search.room import SUPPORT_ROUNDING

_FEW_ROWS = 4  # up to this many, no evidence is required
_STEEPNESS = 8  # of the doubt, so that it is next to nothing once the evidence is there
_LEAST_EXCEPTION_PRICE = 0.05  # in conditions: only to settle ties


def condition_price(vote: EnsembleVote, sample: Sample, columns: Columns, settings: Settings) -> float:
    """In a list, in deviance."""
    constants = settings.constants
    price = _noise_price(sample, constants.least_price, constants.noise_price, constants)
    price += _page_price(vote, sample, constants)
    label_share = 1 - vote_share(sample, constants.vote_share, constants.vote_rows)
    price *= math.sqrt(label_share)  # the vote has fewer accidents than the labels
    deviance_by_chance = _risk_inflation(columns)
    # The luckiest test is √(that deviance) standard errors off, each of √(errors / 2) errors.
    avoided_by_chance = math.sqrt(deviance_by_chance * vote.out_of_bag_errors / 2)
    by_chance = deviance_by_chance + constants.error_cost * avoided_by_chance
    return settings.penalty * (price + _doubt(vote, sample, constants) * by_chance)


def unordered_price(vote: EnsembleVote, sample: Sample, columns: Columns, settings: Settings) -> float:
    """In squared error."""
    constants = settings.constants
    impurity = 1 - float(sample.priors @ sample.priors)
    price = _noise_price(sample, constants.unordered_least_price, constants.unordered_noise_price, constants)
    price += _doubt(vote, sample, constants) * impurity * _risk_inflation(columns)
    # Where a class is rarer in the population than among the rows, so are its squared errors smaller.
    return settings.penalty * price * ((1 - float(sample.population @ sample.population)) / impurity)


def _noise_price(sample: Sample, least: float, added: float, constants: Constants) -> float:
    """A small table needs weak conditions too. A large one offers more accidents, and can do without.

    The least price is one for each bit of the class, since more classes offer more accidents too.
    """
    entropy = -float(sample.priors @ np.log(sample.priors))
    bits = max(entropy / math.log(2), 1)
    deviance = 2 * sample.weights.sum() * entropy / (sample.class_count - 1)
    largeness = deviance / (deviance + constants.noise_price_midpoint)
    return least * bits + added * largeness


def _page_price(vote: EnsembleVote, sample: Sample, constants: Constants) -> float:
    """It is high where much can be explained and much never will be. Where next to no error is left, or where each
    class has a small share of them, conditions stay cheap, and a table gets as many as it needs."""
    others = sample.class_count - 1
    correlation = min(max(vote.out_of_bag_z, 0) / math.sqrt(sample.weights.sum() * others), 1)
    return constants.price_per_root_error * math.sqrt(correlation * vote.out_of_bag_errors / others)


def _risk_inflation(columns: Columns) -> float:
    """Foster and George's criterion: about the deviance that the best of all tests saves on noise."""
    return 2 * math.log(len(columns.cells.values))


def _doubt(vote: EnsembleVote, sample: Sample, constants: Constants) -> float:
    """A soft test of significance. It is 1 where the out-of-bag vote does no better than luck might."""
    required_z = constants.required_z * math.log(max(sample.weights.sum() / _FEW_ROWS, 1))
    return 1.0 if vote.out_of_bag_z <= required_z else (required_z / vote.out_of_bag_z) ** _STEEPNESS


def criterion_for(sample: Sample, price: float, constants: Constants) -> Criterion:
    skew = max(2 * sample.priors.max() - 1, 0)
    base = int((sample.population if sample.class_count == 2 else sample.priors * sample.costs).argmax())
    return Criterion(
        class_count=sample.class_count,
        priors=sample.priors,
        costs=constants.error_cost * sample.costs,
        base=OTHERS if sample.has_target else base,
        m=constants.list_m + constants.skewed_m * skew * price,
        has_limits=sample.has_target or bool(sample.supports.any()),
        supports=sample.supports * (1 - SUPPORT_ROUNDING),
        exception_price=price * (_LEAST_EXCEPTION_PRICE + constants.exception_price * skew),
        needs_lift=sample.has_target,
    )
