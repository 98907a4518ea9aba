"""What a condition must gain to be worth reading."""

import math

from wekaseco.learners.compact.settings import Constants, Settings
from wekaseco.learners.compact.voting import EnsembleVote


def condition_price(vote: EnsembleVote, weight: float, class_count: int, settings: Settings) -> float:
    """In the units of the loss, for real rows of this weight."""
    constants = settings.constants
    price = settings.penalty * _base_price(vote.out_of_bag_errors, class_count, constants)
    surcharge = _noise_surcharge(vote.out_of_bag_z, weight, constants)
    if settings.unordered:
        return price * (constants.unordered_price + constants.unordered_surcharge * surcharge)
    return price * (1 + surcharge)


def _base_price(errors: float, class_count: int, constants: Constants) -> float:
    """It rises with the out-of-bag errors, as gains by chance do."""
    by_root = constants.price_per_root_error * math.sqrt(errors)
    by_log = constants.price_per_log_error * math.log1p(errors)
    return constants.min_price + min(by_root, by_log) / (class_count - 1) ** constants.class_discount


def _noise_surcharge(z: float, weight: float, constants: Constants) -> float:
    """A soft test of significance. Where the out-of-bag vote does no better than luck might, any rule is an
    accident, so the price soars."""
    required_z = constants.required_z * math.log(max(weight / constants.required_z_rows, 1))
    return (required_z / max(z, constants.min_z)) ** constants.surcharge_power
