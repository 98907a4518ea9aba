"""The compact learner's constants."""

from typing import NamedTuple


class Constants(NamedTuple):
    """Chosen on the tuning sets and on generated data. benchmarks/compact_parts.py turns parts off with them."""

    # Bagging. Large tables get fewer bags, so that all together have about `bagged_rows`.
    bags: int = 24
    fewest_bags: int = 4
    least_passes: float = 2  # over the table, so that few of a huge one's rows go unseen
    bagged_rows: int = 36_000
    bag_share: float = 0.7
    largest_bag: int = 200_000
    attribute_share: float = 0.65
    search_m: float = 12
    longest_rule: int = 10
    vote_m: float = 1

    # The lesson: real rows, filled up with invented ones.
    lesson_rows: int = 2_500
    most_lesson_rows: int = 100_000
    most_lesson_cells: int = 20_000_000
    mixing: float = 0.45
    sharpness: float = 1.3  # the power that a list takes the vote to
    truth: float = 0.5  # the real labels' share of the lesson
    unordered_truth: float = 0.05

    # The price of a condition.
    least_price: float = 0.03
    price: float = 0.38
    price_cap: float = 1.3
    unordered_price: float = 0.037  # as a share of that
    doubt: float = 0.4
    unordered_doubt: float = 0.15  # as a share of that

    purity: float = 2
    refits: int = 2
