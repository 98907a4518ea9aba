"""Random rules over names, labels and thresholds that are hard to write down."""

import math
import random
from dataclasses import replace

from wekaseco.data import Attribute, Header, Table
from wekaseco.rules import Condition, Estimate
from wekaseco.search.rule_counts import count_rules

TEXTS = [
    *(
        "",
        " ",
        "it's",
        'a "b"',
        "two\nlines",
        "\r\t",
        "<",
        "--",
        "AND",
        "true",
        "else",
        "in",
        "is",
        "missing",
        "(or",
        "?",
        "#",
        "a, b",
    ),
    *(
        "[1]",
        "{}",
        "東京",
        "\\",
        "\\u{41}",
        "\ud800",
        "\u2028",
        "\x00",
        "1.",
        "inf",
        "😀",
        "\U000e0001",
        "plain",
    ),
]
NUMBERS = [-math.inf, -1.7976931348623157e308, -0.0, 5e-324, 0.1 + 0.2, 0.3, 7.0, 1e22, math.inf]
DATES = [-math.inf, -1e15, -62135596800000.0, -1.0, 0.5, 1680307200000.0, 1680307200123.0, 1e18]
ESTIMATES = [("naive", 0.0), ("laplace", 0.0), ("m", 22.466), ("m", 1e-7)]


def awkward_model(seed):
    """A rule set, and the table that it was counted on."""
    draw = random.Random(seed)
    number, date, nominal, target = draw.sample(TEXTS, 4)
    labels = tuple(draw.sample(TEXTS, 4))
    attributes = (
        Attribute(number, weight=draw.random()),
        Attribute(target, "nominal", tuple(draw.sample(TEXTS, 3))),
        Attribute(date, "date", date_pattern="dd 'of' MM yyyy"),
        Attribute(nominal, "nominal", labels),
    )
    pools = (NUMBERS, range(3), DATES, range(4))
    rows = [[draw.choice([*pool, math.nan]) for pool in pools] for _ in range(60)]
    table = Table.build(Header(attributes, 1, draw.choice(TEXTS)), rows, [draw.random() for _ in rows])

    def condition():
        bound = draw.choice(["<", "<=", ">="])
        choices = [
            Condition(number, bound, draw.choice(NUMBERS)),
            Condition(date, bound, draw.choice(DATES)),
            Condition(nominal, draw.choice(["=", "!="]), draw.choice(labels)),
            Condition(nominal, "in", tuple(draw.sample(labels, draw.randrange(4)))),
        ]
        presence = Condition(
            draw.choice([number, date, nominal]), draw.choice(["is missing", "is not missing"])
        )
        return draw.choice([*choices, presence, replace(draw.choice(choices), or_missing=True)])

    bodies = [tuple(condition() for _ in range(draw.randrange(4))) for _ in range(draw.randrange(6))]
    estimate = Estimate(*draw.choice(ESTIMATES), draw.random() < 0.5)
    return count_rules(bodies, table, draw.choice(["first", "best", "mean", "sum"]), estimate), table
