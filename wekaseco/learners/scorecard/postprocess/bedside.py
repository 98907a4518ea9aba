"""Points from 1 to a few. As in Liu and others' FasterRisk, many multipliers are tried, and each is then refitted."""

import numpy as np

from wekaseco.data import Floats, Indexes
from wekaseco.learners.scorecard.cell_rules import only_column
from wekaseco.learners.scorecard.draft import Draft
from wekaseco.learners.scorecard.postprocess.staircases import Staircases
from wekaseco.learners.scorecard.postprocess.steps import passing_cells
from wekaseco.learners.scorecard.problem import Problem
from wekaseco.linear.newton import hessian
from wekaseco.linear.rounding import WholePoints
from wekaseco.linear.ties import levelled
from wekaseco.search.cell_tests import Tests

_MULTIPLIERS = np.geomspace(0.5, 4, 40)  # times that which gives the widest column just the most points
_LEAST_SAVING = 1e-6


def bedside_points(draft: Draft, _: Staircases, most: int) -> WholePoints:
    """The draft has one output and no slopes, and each rule one column. No column's points span more than `most`.
    All goes by the quadratic model of the loss, in which the intercept follows the other coefficients."""
    ((output, rules),) = draft.rules.items()
    regression = draft.regression
    optimum = regression.identified()[output]
    by_output = {code: np.zeros(len(own), dtype=np.intp) for code, own in regression.coefficients.items()}
    if len(rules) == 1:
        return WholePoints(1, by_output)
    whole = hessian(regression.firings[output], regression.current(output))
    following = whole[0, 1:] / whole[0, 0]
    curvature = whole[1:, 1:] - np.outer(following, whole[0, 1:])
    columns = _levels(draft.problem, rules[1:])
    widest = max(np.ptp(own @ optimum[1:]) for own in columns) + _LEAST_SAVING
    signs = draft.problem.signs(rules[1:])
    trials = np.array(
        [
            _descended(optimum[1:] * most * factor / widest, curvature, columns, signs, most)
            for factor in _MULTIPLIERS
        ]
    )
    moments = trials @ curvature @ optimum[1:]
    norms = np.einsum("ij,jk,ik->i", trials, curvature, trials) + _LEAST_SAVING
    best = int(levelled(moments**2 / norms).argmax())
    unit = regression.loss(output).link.unit
    scale = float(f"{unit * norms[best] / max(moments[best], _LEAST_SAVING):.3g}")
    point = unit / scale
    intercept = optimum[0] + following @ (optimum[1:] - point * trials[best])
    return WholePoints(scale, by_output | {output: np.append(0, trials[best])}, float(intercept / point))


def _levels(problem: Problem, rules: list[Tests]) -> list[Floats]:
    """For each real column, kinds of value × rules: which rules give such a value their points."""
    blocks: dict[int, list[Floats]] = {}
    for column in sorted({rule[0].column for rule in rules}):
        cells = np.append(problem.columns.known_cells(column), problem.missing_cell(column))
        block = np.zeros((len(cells), len(rules)))
        places = [place for place, rule in enumerate(rules) if only_column(rule) == column]
        block[:, places] = passing_cells(problem, cells, [rules[place] for place in places]).T
        blocks.setdefault(problem.marked.get(column, column), []).append(np.unique(block, axis=0))
    # A special code adds its points to those of the number's blanks.
    return [
        np.vstack([own[0], *(one + blank for one in own[1:] for blank in own[0])]) for own in blocks.values()
    ]


def _descended(
    optimum: Floats, curvature: Floats, columns: list[Floats], signs: Indexes, most: int
) -> Indexes:
    """From no points, the best change of one or two rules' points by one, while that helps."""
    units = np.eye(len(optimum), dtype=np.intp)
    singles = np.vstack([units, -units, 0 * units[:1]])
    moves = np.unique((singles[:, np.newaxis] + singles).reshape(-1, len(optimum)), axis=0)
    costs = np.einsum("ij,jk,ik->i", moves, curvature, moves)
    points = np.zeros(len(optimum), dtype=np.intp)
    while True:
        savings = levelled(2 * moves @ curvature @ (optimum - points) - costs)
        trials = points + moves
        savings[(trials * signs < 0).any(axis=1)] = 0
        for own in columns:
            savings[np.ptp(trials @ own.T, axis=1) > most] = 0
        if savings.max() <= _LEAST_SAVING:
            return points
        points = trials[savings.argmax()]
