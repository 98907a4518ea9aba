"""The scorecard's rules, whose tests are sorted so that equal rules are equal."""

from wekaseco.search.cell_tests import AT_LEAST, IN, Tests

SLOPE = IN + 1  # a kind of test, which stands alone in its rule, and has two knots of a ramp for its cells


def is_step(rule: Tests) -> bool:
    """A rule of one cut, or of two on one column. A column's steps become its bands."""
    return bool(rule) and rule[0].column == rule[-1].column and rule[-1].kind <= AT_LEAST


def is_slope(rule: Tests) -> bool:
    return bool(rule) and rule[0].kind == SLOPE


def is_joint(rule: Tests) -> bool:
    """It tests several columns, and becomes an adjustment."""
    return bool(rule) and rule[0].column != rule[-1].column


def only_column(rule: Tests) -> int | None:
    return rule[0].column if rule and not is_joint(rule) else None
