"""The compact learner's settings: the user's, and its own constants."""

from dataclasses import dataclass
from typing import NamedTuple


class Constants(NamedTuple):
    """Chosen on the tuning sets and on generated data. benchmarks/compact_parts.py turns parts off with them."""

    # Bagging.
    max_bags: int = 24  # more gained nothing beyond noise
    min_bags: int = 4  # so that most rows are out of some bag
    bagged_rows: int = 36_000  # in all bags together: a large table needs fewer bags to be steady
    min_passes: float = 2  # over the table, so that few of a huge one's rows go unseen
    bag_share: float = 0.7  # of the rows; the rest judge the bag
    max_bag_rows: int = 200_000  # bounds the time for a bag
    attribute_share: float = 0.65  # tried at each step, which makes the bags differ
    max_conditions: int = 10  # in a rule; nobody would read a longer one
    search_m: float = 12  # of the m-estimate that the bags search with, on a small table
    # Unless m and the support grow with the table, noise is learned rule by tiny rule. So there is one more of
    # each for this many rows of an average class in a bag:
    rows_per_m: float = 50
    rows_per_support: float = 500
    vote_m: float = 1  # of the m-estimate that a rule votes with

    # Distillation.
    min_target_rows: int = 2_500  # synthetic rows fill a table up to this, to show the vote between real ones
    max_target_rows: int = 100_000  # a sample of this size tells candidates apart
    max_target_cells: int = 20_000_000  # bounds the memory, with many attributes or classes
    mixing: float = 0.45  # the share of a synthetic row's values that come from a second row
    sharpening: float = 1.3  # the power that a list takes the vote to, since averaging blurs it
    label_share: float = 0.5  # the real labels' part of the soft targets
    unordered_label_share: float = 0.05  # a ranking gains more from the smooth vote

    # The price of a condition, in rows.
    min_price: float = 0.03  # even where the bags never err, a condition must gain something
    price_per_root_error: float = 0.38  # gains by chance grow with the root of the errors
    price_per_log_error: float = 1.3  # which on a large table would forbid every rule, so this caps it
    class_discount: float = (
        0.25  # the power of the other classes' number: each has a smaller share of the errors
    )
    unordered_price: float = 0.037  # as a share of a list's, since one rule moves an average less

    # The surcharge where the bags do no better than luck might.
    required_z: float = 0.4  # for each unit of the log of the rows, since more rows offer more accidents
    required_z_rows: float = 4  # up to this many rows, none is required
    min_z: float = 0.01  # keeps the surcharge finite
    surcharge_power: float = 8  # steep, so that it is next to nothing once the requirement is met
    unordered_surcharge: float = 0.15  # as a share of a list's

    # Choosing.
    purity: float = 2  # the weight of the loss's term that favours pure rules
    refits: int = 2  # rounds of refitting and choosing again


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int
    unordered: bool
    negations: bool
    sets: bool
    penalty: float
    max_rules: float  # besides the default
    max_conditions: int | None
    min_support: float
    target: int | None
    constants: Constants
