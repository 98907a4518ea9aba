"""A model of our own plugin, from the fields that RuleModel.java keeps."""

import math
from dataclasses import replace

import numpy as np

from wekaseco.data import Header
from wekaseco.formats.models.imports.given import uncounted
from wekaseco.formats.models.imports.java_objects import JavaObject
from wekaseco.formats.models.plugin_conditions import decode_condition
from wekaseco.rules import POINTS_VOTE, Points, RuleSet
from wekaseco.rules.decision import Cutoff, Decision, LeastCost
from wekaseco.support.errors import DataError

_FORMAT = 2
_DIGITS = 10  # of a scorecard's decision, which is stored with the margin that settles its ties


def of_plugin(classifier: JavaObject, header: Header) -> RuleSet:
    model = classifier["model"]
    if model["format"] > _FORMAT:
        raise DataError("a later wekaseco saved this model; upgrade wekaseco")
    vote = model["vote"]
    bodies = [
        tuple(
            decode_condition(header.attributes[test["attribute"]], test["operator"], test["operands"])
            for test in body
        )
        for body in model["bodies"]
    ]
    if vote == POINTS_VOTE:
        rules = uncounted(header, bodies, [], "best").with_points(_points(model["points"]))
    else:
        # Without counts, only their order can settle a tie between equally confident rules.
        order = model["precedence"] or range(len(bodies))
        distributions = [model["distributions"][index] for index in (*order, -1)]
        weights = model["voteWeights"] * (vote == "sum")
        rules = uncounted(header, [bodies[index] for index in order], distributions, vote, weights)
    return replace(rules, decision=_decision(model.fields.get("decision"), vote == POINTS_VOTE))


def _points(stored: JavaObject) -> Points:
    starts = tuple(None if math.isinf(start) else int(start) for start in stored["starts"])
    return Points(stored["doubling"], starts, tuple(stored["classes"]), tuple(stored["amounts"]))


def _decision(stored: JavaObject | None, has_margin: bool) -> Decision:
    if stored is None:
        return None
    if stored["costs"] is None:
        return Cutoff(
            stored["flagged"], float(f"{stored['cutoff']:.{_DIGITS}g}") if has_margin else stored["cutoff"]
        )
    costs = np.array(stored["costs"])
    if has_margin and costs.any():
        costs = costs.round(_DIGITS - math.ceil(math.log10(np.abs(costs).max())))
    return LeastCost.of(costs)
