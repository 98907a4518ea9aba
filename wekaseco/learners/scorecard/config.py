"""The scorecard's own constants."""

from typing import NamedTuple


class Constants(NamedTuple):
    """Chosen on the field, tuning and generated tables. benchmarks/scorecard_parts.py turns parts off with them."""

    # Candidates.
    quantiles: int = 100
    most_bins: int = 60_000  # of all numeric columns, which bounds a histogram on a very wide table
    longest_rule: int = 4  # in tests
    largest_set: int = 1_000  # in labels
    least_rows: float = 0  # under a line, unless the table is tiny
    most_share: float = 0.9  # of the rows, that a condition of an adjustment may pass
    extensions: int = 36  # new rules that are proposed in a round
    replacements: int = 1  # proposed for each condition of each rule
    runners_up: int = 6  # rules that were not taken, and are extended all the same
    random_parents: int = 1  # likewise, for conditions that matter only together
    slope_parents: int = 4  # columns with slopes that give one too
    sampling_noise: float = 0.015  # in prices, the residual from which a row is sure to be sampled
    least_sample: int = 500  # about so many rows are drawn at least
    new_slopes: int = 8  # columns without terms on which a slope is tried
    slope_candidates: int = 10

    # Slopes and lookups.
    slope_height: float = 3.2  # of a ramp over a whole column, where a step has 1; so the ridge holds it less
    knot_surcharges: tuple[float, ...] = (-0.25, 0.05, 0.15)  # in conditions: at an end, round, and less so
    outer_bins: float = 0.05  # the share of a column's bins that lies beyond each outer knot
    most_steps: int = 50  # of a slope
    most_awkwardness: float = 1  # of its unit, in prices; odd units let whole points fit
    lookup_labels: int = 21  # the fewest, since a page can hold the others
    lookup_evidence: float = 6  # in deviance
    label_surcharge: float = 1.5  # in conditions, for naming a label that a lookup could take

    # Choosing.
    moves: int = 16  # in a round, before the quadratic model is set up anew
    fit_tolerance: float = 0.02  # in prices, the deviance that a round's fit may leave
    waking_factor: float = 1.3  # an output rests until the price is below so many times its best rule's merit
    overshoot: int = 4  # conditions by which a round may pass the size limit, before it drops the weakest
    opposed_correlation: float = 0.8  # the most between two rules that work against each other
    most_correlation: float = 0.87  # and between any two
    slope_correlation: float = 0.95  # but between two slopes, which then weigh a difference
    contrary_worth: float = 0.5  # of a combination whose points go against the rate of its own rows
    last_rounds: int = 12  # at the last price
    least_saving: float = 0.01  # in prices, of a move
    idle_gain: float = 1  # in prices; a round that saves less is the last
    idle_rounds: int = 2  # of an output without rules, whose first may take luck to find; any other has one

    # The price of a condition, in deviance.
    first_price_share: float = 0.01  # of an output's deviance
    first_price_factor: float = 8  # times the last price
    cooling: float = 0.4
    slow_cooling: float = 0.85  # once the room is getting short
    least_price: float = 0.5
    noise_price: float = 6.3  # what a large table adds to that
    noise_price_midpoint: float = 650  # the deviance of an output at which half of it is added
    width_price: float = 2.5  # what a noisy one adds too, for each e-fold of its columns
    narrow_columns: int = 10  # beyond these
    explained_share: float = 0.0005  # of the deviance that the rules explain, which is added too
    rule_discount: float = 0.3  # in conditions, since two rules read more easily than one of double length
    adjustment_surcharge: float = 0.9  # in conditions, for a rule on several columns
    robust_share: float = 0.5  # of the price of chance, that a rule must pay by its own rows' variance
    shared_cost: float = 0.8  # in conditions, of an adjustment that another output has already
    doubting_rounds: int = 3  # at the price of chance, before the search asks whether there is more to find
    signal_score: float = 1.8  # in standard deviations, from which there is
    narrow_margin: float = 3  # in prices; a rule that saves less only just pays
    paying_rules: int = 6  # among so many that pay, one such shows more signal too
    doubted_slope: float = 1.5  # in prices, the least that a slope must save where there is none
    sure_rule: float = 3  # in prices, what some rule must save for that to be asked

    # The ridge.
    least_ridge: float = 0.2
    noise_ridge: float = 7  # what a large table adds to that, if the rules explain nothing
    noise_ridge_midpoint: float = 400
    optimism: float = 4  # the deviance that a condition seems to explain by chance
    prior_precision: float = 0  # if any, the ridge is rather this over the coefficients' mean square
    most_penalty: float = 3  # in prices, of any one rule

    # Finishing, in prices.
    threshold_temperature: float = 0.25
    least_worth: float = 0.8  # of a condition, once thresholds are round
    turn_evidence: float = 4  # in deviance beyond the price, of each leg of a column that turns once


# Chosen on the numeric and generated tables, and on samples of them.
FOR_NUMBERS = Constants(
    least_rows=6,
    extensions=60,
    replacements=2,
    outer_bins=0.02,
    most_steps=150,
    most_awkwardness=0,
    moves=20,
    fit_tolerance=0.005,
    last_rounds=5,
    cooling=0.35,
    robust_share=0.35,
    least_price=4,
    noise_price=5,
    explained_share=0.00016,
    signal_score=2.4,
    sure_rule=0,
    prior_precision=2,
)
