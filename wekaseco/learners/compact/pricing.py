"""What a condition must gain to be worth reading, and what else a rule is judged by."""

import math

import numpy as np

from wekaseco.learners.compact.criterion import Criterion
from wekaseco.learners.compact.distillation import vote_share
from wekaseco.learners.compact.settings import Constants, Settings
from wekaseco.learners.compact.task import OTHERS, Task
from wekaseco.learners.compact.voting import EnsembleVote
from wekaseco.learners.controls import SUPPORT_ROUNDING
from wekaseco.search.columns import Columns

_FEW_ROWS = 4  # up to this many, no evidence is required
_STEEPNESS = 8  # of the doubt, so that it is next to nothing once the evidence is there
_LEAST_EXCEPTION_PRICE = 0.05  # in conditions: only to settle ties


def condition_price(vote: EnsembleVote, task: Task, columns: Columns, settings: Settings) -> float:
    """In a list, in deviance."""
    constants = settings.constants
    price = _noise_price(task, constants.least_price, constants.noise_price, constants)
    price += _page_price(vote, task, constants)
    label_share = 1 - vote_share(task, constants.vote_share, constants.vote_rows)
    price *= math.sqrt(label_share)  # the vote has fewer accidents than the labels
    deviance_by_chance = _risk_inflation(columns)
    # The luckiest test is √(that deviance) standard errors off, each of √(errors / 2) errors.
    avoided_by_chance = math.sqrt(deviance_by_chance * vote.out_of_bag_errors / 2)
    by_chance = deviance_by_chance + constants.error_cost * avoided_by_chance
    return settings.penalty * (price + _doubt(vote, task, constants) * by_chance)


def unordered_price(vote: EnsembleVote, task: Task, columns: Columns, settings: Settings) -> float:
    """In squared error."""
    constants = settings.constants
    impurity = 1 - float(task.priors @ task.priors)
    price = _noise_price(task, constants.unordered_least_price, constants.unordered_noise_price, constants)
    return settings.penalty * (price + _doubt(vote, task, constants) * impurity * _risk_inflation(columns))


def _noise_price(task: Task, least: float, added: float, constants: Constants) -> float:
    """A small table needs weak conditions too. A large one offers more accidents, and can do without.

    The least price is one for each bit of the class, since more classes offer more accidents too.
    """
    entropy = -float(task.priors @ np.log(task.priors))
    bits = max(entropy / math.log(2), 1)
    deviance = 2 * task.weights.sum() * entropy / (task.class_count - 1)
    largeness = deviance / (deviance + constants.noise_price_midpoint)
    return least * bits + added * largeness


def _page_price(vote: EnsembleVote, task: Task, constants: Constants) -> float:
    """It is high where much can be explained and much never will be. Where next to no error is left, or where each
    class has a small share of them, conditions stay cheap, and a table gets as many as it needs."""
    others = task.class_count - 1
    correlation = min(max(vote.out_of_bag_z, 0) / math.sqrt(task.weights.sum() * others), 1)
    return constants.price_per_root_error * math.sqrt(correlation * vote.out_of_bag_errors / others)


def _risk_inflation(columns: Columns) -> float:
    """Foster and George's criterion: about the deviance that the best of all tests saves on noise."""
    return 2 * math.log(len(columns.cells.values))


def _doubt(vote: EnsembleVote, task: Task, constants: Constants) -> float:
    """A soft test of significance. It is 1 where the out-of-bag vote does no better than luck might."""
    required_z = constants.required_z * math.log(max(task.weights.sum() / _FEW_ROWS, 1))
    return 1.0 if vote.out_of_bag_z <= required_z else (required_z / vote.out_of_bag_z) ** _STEEPNESS


def criterion_for(task: Task, price: float, constants: Constants) -> Criterion:
    skew = max(2 * task.priors.max() - 1, 0)
    base = int((task.priors if task.class_count == 2 else task.priors * task.costs).argmax())
    return Criterion(
        class_count=task.class_count,
        priors=task.priors,
        costs=constants.error_cost * task.costs,
        base=OTHERS if task.has_target else base,
        m=constants.list_m + constants.skewed_m * skew * price,
        has_limits=task.has_target or bool(task.supports.any()),
        supports=task.supports * (1 - SUPPORT_ROUNDING),
        exception_price=price * (_LEAST_EXCEPTION_PRICE + constants.exception_price * skew),
        needs_lift=task.has_target,
    )
