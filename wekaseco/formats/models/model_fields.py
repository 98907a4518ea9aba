"""The fields of a model file of the latest version, read into a rule set."""

import math
from base64 import b64decode
from dataclasses import replace
from itertools import pairwise
from typing import assert_never, cast, get_args

import numpy as np

from wekaseco.data import Header
from wekaseco.formats.models.condition_fields import read_body
from wekaseco.formats.models.decision_fields import read_class, read_decision, read_fixed
from wekaseco.formats.models.header_fields import (
    read_directions,
    read_header,
    read_profile,
    read_wording,
    with_notations,
    with_usages,
)
from wekaseco.formats.models.json_nodes import Node
from wekaseco.formats.models.number_fields import read_number_card
from wekaseco.formats.models.shape_fields import with_shapes
from wekaseco.rules import (
    Average,
    BestRule,
    Card,
    DecisionList,
    Estimate,
    Given,
    NumberCard,
    RatedRules,
    Rule,
    RuleSet,
    Vote,
)
from wekaseco.rules.card import LEAST_DOUBLING, MOST_ODDS, MOST_POINTS, MOST_SCORE, POINTS_VOTE, Scale
from wekaseco.rules.decision import TieOrder
from wekaseco.rules.number_card import NUMBER_VOTE
from wekaseco.rules.rule import ClassCounts, read_only
from wekaseco.rules.sketch import LEAST_LEAD, MOST_BYTES, Sketch
from wekaseco.rules.terms import RuleTerm
from wekaseco.rules.votes import rated_rules

# In the order in which they are written.
FIELDS = (
    "format version written_by learner header notations profile class_counts tie_order estimate vote rules"
)
OPTIONAL = (
    "usages points number shapes scale tallies totals ranges wording constraints class_weights relative_weights "
    "witness_weights subject decision fixed given counted sketch"
)

_OF_NUMBERS = "number tallies ranges"
_OF_CLASSES = "tie_order estimate points scale class_weights subject decision fixed given counted"
# By vote, the further fields that it must have, and those that it cannot.
_OF_VOTE = {POINTS_VOTE: ("points", _OF_NUMBERS), NUMBER_VOTE: ("number tallies totals", _OF_CLASSES)}


def read_model(root: Node) -> tuple[RuleSet, str]:
    """The rules, and the note of their learner."""
    votes = (*get_args(Vote), POINTS_VOTE, NUMBER_VOTE)
    vote = root.field("vote").one_of(votes, "first, best, mean, sum, points or number")
    fields = root.fields(*_keys(root, vote))
    fields["written_by"].text()
    header = with_notations(fields["notations"], read_header(fields["header"], vote == NUMBER_VOTE))
    if "usages" in fields:
        header = with_usages(fields["usages"], header)
    class_counts = fields["class_counts"].counts(_width(header))
    if not any(class_counts):
        raise fields["class_counts"].damage("must not all be zero")
    rules = tuple(_read_rule(node, header) for node in fields["rules"].items())
    if not rules or rules[-1].conditions:
        raise fields["rules"].damage("must end with the default rule, which has no conditions")
    rule_set = replace(
        _read_form(fields, header, class_counts, rules),
        tie_order=_read_tie_order(fields["tie_order"], header) if "tie_order" in fields else (),
        profile=read_profile(fields["profile"], header),
        class_weights=fields["class_weights"].counts(len(class_counts)) if "class_weights" in fields else (),
        relative_weights="relative_weights" in fields and fields["relative_weights"].truth(),
        witness_weights=_read_witness_weights(fields["witness_weights"], header)
        if "witness_weights" in fields
        else (),
        sketch=_read_sketch(fields["sketch"]) if "sketch" in fields else None,
        decision=read_decision(fields["decision"], header) if "decision" in fields else None,
        wording=read_wording(fields["wording"], header) if "wording" in fields else {},
    )
    if "fixed" in fields:
        rule_set = replace(rule_set, fixed=read_fixed(fields["fixed"], rule_set))
    if "constraints" in fields:
        directions = read_directions(fields["constraints"], header)
        rule_set = replace(cast(Card | NumberCard, rule_set), directions=directions)
    if "shapes" in fields:  # once the policy rules are known
        rule_set = with_shapes(fields["shapes"], cast(Card | NumberCard, rule_set))
    if not (header.has_numbers or _gives_probabilities(cast(RatedRules | Card, rule_set))):
        raise fields["rules"].damage("hold counts too large or too small to give probabilities")
    return rule_set, fields["learner"].text()


def _keys(root: Node, vote: str) -> list[str]:
    """The fields that it must have, and those that it may have and does."""
    own, foreign = map(str.split, _OF_VOTE.get(vote, ("", f"points {_OF_NUMBERS}")))
    present = [key for key in OPTIONAL.split() if key in own or key in root.value]
    return [key for key in (*FIELDS.split(), *present) if key not in foreign]


def _width(header: Header) -> int:
    """How many counts some rows have."""
    return 1 if header.has_numbers else len(header.classes)


def _read_form(
    fields: dict[str, Node], header: Header, class_counts: ClassCounts, rules: tuple[Rule, ...]
) -> RuleSet:
    if (vote := fields["vote"].value) == NUMBER_VOTE:
        return read_number_card(fields, header, class_counts, rules[:-1])
    estimate = _read_estimate(fields["estimate"])
    is_counted = "counted" not in fields or fields["counted"].truth()
    if vote == POINTS_VOTE:
        return _read_card(fields, header, class_counts, rules[:-1], is_counted)
    if misplaced := [key for key in ("shapes", "scale", "totals", "constraints") if key in fields]:
        raise fields[misplaced[0]].damage("can stand only in a scorecard")
    source = _read_source(fields, estimate, len(rules), len(class_counts), is_counted)
    subject = read_class(fields["subject"], header) if "subject" in fields else None
    return rated_rules(
        vote, header=header, class_counts=class_counts, rules=rules, source=source, subject=subject
    )


def _read_witness_weights(node: Node, header: Header) -> ClassCounts:
    weights = node.counts(_width(header))
    if not all(weights):
        raise node.damage("must all be above zero")
    return weights


def _read_sketch(node: Node) -> Sketch:
    fields = node.fields("bits", "lead", "twins")
    text = fields["bits"].text()
    try:
        bits = b64decode(text, validate=True)
    except ValueError:
        raise fields["bits"].damage("must be Base64") from None
    sketch = Sketch(bits, fields["lead"].number(), fields["twins"].number())
    if not (0 < len(bits) <= MOST_BYTES and LEAST_LEAD <= sketch.lead <= 0.5 and 0 <= sketch.twins < 1):
        raise node.damage(
            f"needs 1 to {MOST_BYTES} bytes, a lead from {LEAST_LEAD} to 0.5, and twins below 1"
        )
    return sketch


def _read_source(
    fields: dict[str, Node], estimate: Estimate, rule_count: int, class_count: int, is_counted: bool
) -> Estimate | Given:
    if "given" in fields:
        return Given(
            tuple(item.counts(class_count) for item in fields["given"].items(rule_count)), is_counted
        )
    if not is_counted:
        raise fields["counted"].damage("must be true, since the probabilities are estimated from the counts")
    return estimate


def _gives_probabilities(rule_set: RatedRules | Card) -> bool:
    try:
        with np.errstate(all="raise", under="ignore"):
            both = (rule_set.distributions, rule_set.unweighted_distributions)
            if not np.allclose(np.sum(both, axis=2), 1):
                return False
    except FloatingPointError:
        return False
    match rule_set:
        case DecisionList() | BestRule() | Card():
            return True
        case Average(weights=weights):
            return math.isfinite(2 * sum(weights))  # with room for rounding, in whatever order they are added
        case _:
            assert_never(rule_set)


def _read_tie_order(node: Node, header: Header) -> TieOrder:
    order = tuple(read_class(item, header) for item in node.items(len(header.classes)))
    if len(set(order)) != len(order):
        raise node.damage("holds a class twice")
    return order


def _read_estimate(node: Node) -> Estimate:
    fields = node.fields("name", "m", "shrinkage")
    name = fields["name"].one_of(("naive", "laplace", "m"), "naive, laplace or m")
    m = fields["m"].number()
    if not 0 <= m <= (1e100 if name == "m" else 0):
        raise fields["m"].damage("must be from 0 to 1e100" if name == "m" else f"must be 0 for {name}")
    return Estimate(name, m, fields["shrinkage"].truth())


def _read_card(
    fields: dict[str, Node],
    header: Header,
    class_counts: ClassCounts,
    rules: tuple[Rule, ...],
    is_counted: bool,
) -> Card:
    def amount(item: Node) -> int:
        return item.whole(-MOST_POINTS, MOST_POINTS)

    def start(item: Node) -> float:
        return amount(item) if item.number().is_integer() else item.within(-MOST_POINTS, MOST_POINTS)

    for key in ("subject", "given"):
        if key in fields:
            raise fields[key].damage("has no place in a scorecard")
    points = fields["points"].fields("doubling", "starts", "classes", "amounts")
    codes = [item.whole(0, len(class_counts) - 1) for item in points["classes"].items(len(rules))]
    card = Card(
        header=header,
        class_counts=class_counts,
        terms=tuple(map(RuleTerm, rules, codes, map(amount, points["amounts"].items(len(rules))))),
        starts=tuple(item.optional(start) for item in points["starts"].items(len(class_counts))),
        doubling=points["doubling"].within(LEAST_DOUBLING, MOST_POINTS),
        scale=_read_scale(fields["scale"], header) if "scale" in fields else None,
        by_total=_read_totals(fields["totals"], header) if "totals" in fields else (),
        is_counted=is_counted,
    )
    if not card.possible or not set(codes) <= set(card.possible):
        raise points["starts"].damage("must have a number for some class, and for each that gets points")
    if any((card.starts[code] or 0) % 1 for code in codes):
        raise points["starts"].damage("must be whole for each class that gets points")
    if (scale := card.scale) and not (
        set(codes) <= {scale.code} <= set(card.possible)
        and len(card.possible) == 2
        and math.isclose(card.even_total(scale.code), scale.even_total(card.doubling), abs_tol=1e-6)
    ):
        raise fields["scale"].damage("must agree with the points")
    return card


def _read_scale(node: Node, header: Header) -> Scale:
    fields = node.fields("score", "odds", "class")
    score = fields["score"].whole(-MOST_SCORE, MOST_SCORE)
    return Scale(score, fields["odds"].within(1 / MOST_ODDS, MOST_ODDS), read_class(fields["class"], header))


def _read_totals(node: Node, header: Header) -> tuple[tuple[int, ClassCounts], ...]:
    pairs = (item.items(2) for item in node.items())
    by_total = tuple(
        (total.whole(-(2**40), 2**40), counts.counts(len(header.classes))) for total, counts in pairs
    )
    if any(not any(counts) for _, counts in by_total) or any(a[0] >= b[0] for a, b in pairwise(by_total)):
        raise node.damage("must ascend, and each have some rows")
    return by_total


def _read_rule(node: Node, header: Header) -> Rule:
    fields = node.fields("conditions", "prefix_counts")
    body = read_body(fields["conditions"], header)
    counts = [row.counts(_width(header)) for row in fields["prefix_counts"].items(len(body) + 1)]
    return Rule(body, read_only(counts))
