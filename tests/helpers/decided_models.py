"""Random models of every form, with a decision and policy rules, and what they should predict."""

import random
from dataclasses import replace

import numpy as np

from helpers import random_table
from helpers.small_models import random_bodies
from wekaseco.model import Model
from wekaseco.points import fit_points
from wekaseco.rules import Estimate
from wekaseco.rules.decision import Cutoff, LeastCost
from wekaseco.rules.kept import Kept
from wekaseco.search.rule_counts import count_rules

FORMS = ["first", "best", "mean", "sum", "points", "points for one class"]
SEEDS = range(6)


def decided_model(form, seed):
    """By seed, it has a cut-off, costs or neither; and policy rules or none."""
    table = random_table(seed, rows=60, missing=True)
    draw = random.Random(seed)
    classes = range(len(table.header.classes))
    bodies = random_bodies(table, draw, 6)
    fixed = [None] * 7
    if seed not in (0, 1):
        for index in draw.sample(range(7 if form == "first" else 6), 2):
            fixed[index] = draw.choice(classes)
    if form.startswith("points"):
        heads = [draw.choice(classes) for _ in bodies]
        target = None if form == "points" else int(table.class_weights().argmax())
        policy = {index: code for index, code in enumerate(fixed) if code is not None}
        rule_set = fit_points(bodies, heads, table, target, np.ones(len(classes)), Kept(policy=policy))
    else:
        rule_set = count_rules(bodies, table, form, Estimate("m", 3.3), fixed)
    costs = [
        [draw.uniform(-0.3, 0) if one == other else draw.uniform(1, 2) for one in classes]
        for other in classes
    ]
    decisions = [Cutoff(draw.choice(classes), draw.uniform(0.15, 0.4)), LeastCost.of(np.array(costs)), None]
    return Model(replace(rule_set, decision=decisions[seed % 3])), table


def expected_labels(model, table):
    """Row by row, from the probabilities and from which rules fire."""
    rule_set = model.rule_set
    labels = []
    for shares, fires in zip(model.predict_proba(table).tolist(), model.covers(table).tolist(), strict=True):
        firing = [index for index, does in enumerate(fires) if does]
        policy = [
            rule_set.policy[at]
            for at in (firing[:1] if rule_set.vote == "first" else firing)
            if at in rule_set.policy
        ]
        scores = list(shares)
        if isinstance(rule_set.decision, Cutoff):
            code = rule_set.decision.code
            scores[code] = 2 if shares[code] >= rule_set.decision.probability else -1
        if isinstance(rule_set.decision, LeastCost):
            scores = (-np.array(shares) @ rule_set.decision.matrix).tolist()
        labels.append(model.classes[policy[0] if policy else scores.index(max(scores))])
    return labels
