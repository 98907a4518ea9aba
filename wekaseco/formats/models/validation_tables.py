"""A validator's figures as tables, and as plain fields for JSON."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, assert_never

from wekaseco.formats.models.figure_tables import filled_table, format_share
from wekaseco.formats.models.number_tables import moved_text, number_details, number_fields, number_figures
from wekaseco.formats.models.words import format_class, format_weight
from wekaseco.formats.text_tables import TextTable, figure
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.number_validation import NumberValidation
from wekaseco.rules.validation import Flagging, Review, Validation, score_sign

_SOME_DRIFT = 0.1
_MUCH_DRIFT = 0.25
_LEAST_ROWS = 200  # with fewer, chance alone gives ten bins some shift too often


class _Writers(NamedTuple):
    """Of a model's validations."""

    fields: Callable[..., dict[str, Any]]
    figures: Callable[..., TextTable]
    details: Callable[..., Iterator[TextTable]]
    title: str
    moved: str
    move_text: Callable[[float], str]


def _writers(rule_set: RuleSet) -> _Writers:
    match rule_set:
        case DecisionList() | BestRule() | Average() | Card():
            return _Writers(
                _fields, _figures, _details, "Ranking and probabilities", "mean points moved", _points_moved
            )
        case NumberCard():
            move_text = partial(moved_text, rule_set)
            return _Writers(
                number_fields,
                number_figures,
                number_details,
                "Totals and errors",
                "prediction moved",
                move_text,
            )
        case _:
            assert_never(rule_set)


def review_fields(rule_set: RuleSet, found: Review) -> dict[str, Any]:
    def fields(validations: Sequence[Validation]) -> dict[str, Any]:
        own = [_writers(rule_set).fields(rule_set, validation) for validation in validations]
        return own[0] if len(own) == 1 else {"classes": own}

    groups = [{"group": name, **fields(own)} for name, own in found.groups.items()]
    return _defined(fields(found.whole) | ({} if found.by is None else {"by": found.by, "groups": groups}))


def _fields(rule_set: RuleSet, own: Validation) -> dict[str, Any]:
    return {
        "class": rule_set.header.classes[own.code],
        "rows": own.rows,
        "predicted_rate": own.predicted_rate,
        "actual_rate": own.actual_rate,
        **own.discrimination._asdict(),
        "brier": own.brier,
        "decision": own.decision._asdict(),
        "bands": [band._asdict() for band in own.bands],
        "cutoffs": [
            {"score": score, "probability": p, **flagging._asdict()} for score, p, flagging in own.cutoffs
        ],
        "score_stability": own.score_stability,
        "characteristics": [drift._asdict() for drift in own.drifts],
    }


def _defined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _defined(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_defined, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def review_tables(rule_set: RuleSet, found: Review, is_new: bool) -> Iterator[TextTable]:
    """On the training rows nothing has moved, but a group may still differ from the whole."""
    yield figures_table(rule_set, {"all rows": found.whole}, _writers(rule_set).title, is_new)
    yield from detail_tables(rule_set, found.whole, "", is_new)
    if found.groups:
        yield figures_table(rule_set, found.groups, f"By {found.by}", True)
    for name, own in found.groups.items():
        yield from detail_tables(rule_set, own, f", where {found.by} is {name}", True)


def detail_tables(
    rule_set: RuleSet, own: Sequence[Validation | NumberValidation], where: str, is_new: bool
) -> Iterator[TextTable]:
    if len(own) == 1:
        yield from _writers(rule_set).details(rule_set, own[0], where)
    if len(own) == 1 and is_new and (own[0].drifts or not math.isnan(own[0].score_stability)):
        yield drift_table(rule_set, own[0], where)


def _details(rule_set: RuleSet, own: Validation, where: str) -> Iterator[TextTable]:
    if own.bands:
        yield bands_table(rule_set, own, where)
        yield cutoffs_table(rule_set, own, where)


def figures_table(rule_set: RuleSet, groups: Mapping[str, Sequence], title: str, is_new: bool) -> TextTable:
    return _writers(rule_set).figures(rule_set, groups, title, is_new)


def _figures(
    rule_set: RuleSet, groups: Mapping[str, Sequence[Validation]], title: str, is_new: bool
) -> TextTable:
    rows = [one for own in groups.values() for one in own]
    has_one_class = len(rows) == len(groups)
    columns = {"": [name for name, own in groups.items() for _ in own]}
    if not has_one_class:
        columns["class"] = [rule_set.header.classes[one.code] for one in rows]
    left = len(columns)
    ranks = [one.discrimination for one in rows]
    columns |= {
        "rows": [format_weight(one.rows) for one in rows],
        "predicted": [format_share(one.predicted_rate) for one in rows],
        "actual": [format_share(one.actual_rate) for one in rows],
        "AUC": [figure(own.auc, 3) for own in ranks],
        "95% interval": [
            "-" if math.isnan(own.auc) else f"{own.auc_low:.3f} to {own.auc_high:.3f}" for own in ranks
        ],
        "Gini": [figure(own.gini, 3) for own in ranks],
        "KS": [figure(own.ks, 3) for own in ranks],
        "Brier": [figure(one.brier, 4) for one in rows],
        "flagged": [format_share(one.decision.flagged) for one in rows],
        "found": [format_share(one.decision.found) for one in rows],
        "false alarms": [format_share(one.decision.false_alarms) for one in rows],
        "stability": [figure(one.score_stability, 3) if is_new else "-" for one in rows],
    }
    which = format_class(rule_set.header, rows[0].code) if has_one_class else "the class"
    notes = [
        f"predicted, actual: the mean probability of {which}, and its rate; flagged: the rows for which it is "
        "predicted."
    ]
    if any(one.bands for one in rows):
        notes += [
            "AUC: how often a row of it ranks above another row; Gini: 2 AUC - 1; KS: the most that a cut-off "
            "parts them.",
            "Brier: the mean squared error of its probability; found, false alarms: the flagged share of it, and of "
            "the rest.",
        ]
    return filled_table(title, columns, left, notes)


def _score(rule_set: RuleSet, code: int, score: float) -> str:
    return f"{score:.0f}" if score_sign(rule_set, code) else figure(score, 3)


def _score_name(rule_set: RuleSet, code: int) -> str:
    return "points" if score_sign(rule_set, code) else "probability"


def bands_table(rule_set: RuleSet, own: Validation, where: str) -> TextTable:
    ends = ([_score(rule_set, own.code, end) for end in (band.low, band.high)] for band in own.bands)
    columns = {
        _score_name(rule_set, own.code): [" to ".join(dict.fromkeys(pair)) for pair in ends],
        "rows": [format_weight(band.rows) for band in own.bands],
        "predicted": [format_share(band.predicted_rate) for band in own.bands],
        "actual": [format_share(band.actual_rate) for band in own.bands],
        "cumulative of the class": [format_share(band.cumulative_class) for band in own.bands],
        "of the others": [format_share(band.cumulative_others) for band in own.bands],
    }
    note = f"The class is {format_class(rule_set.header, own.code)}. Its likeliest rows come first."
    return filled_table(f"Score bands{where}", columns, 1, [note] * (not where))


def cutoffs_table(rule_set: RuleSet, own: Validation, where: str) -> TextTable:
    side = "less" if score_sign(rule_set, own.code) < 0 else "more"
    names = [f"{_score(rule_set, own.code, cutoff.score)} or {side}" for cutoff in own.cutoffs]
    rows: list[Flagging] = [*(cutoff.flagging for cutoff in own.cutoffs), own.decision]
    columns = {f"flag at {_score_name(rule_set, own.code)}": [*names, "the model's decision"]}
    if score_sign(rule_set, own.code):
        columns["from probability"] = [*(figure(cutoff.probability, 3) for cutoff in own.cutoffs), ""]
    columns |= {
        "flagged": [format_share(row.flagged) for row in rows],
        "found": [format_share(row.found) for row in rows],
        "false alarms": [format_share(row.false_alarms) for row in rows],
        "rate if flagged": [format_share(row.precision) for row in rows],
        "rate if not": [format_share(row.rate_of_rest) for row in rows],
        "cost": [format_weight(row.cost) for row in rows],
    }
    note = "The cut-offs go by the score alone, while the decision includes the policy rules."
    return filled_table(f"Cut-offs{where}", columns, 1, [note] * bool(rule_set.policy))


def drift_table(rule_set: RuleSet, own: Validation | NumberValidation, where: str) -> TextTable:
    writers = _writers(rule_set)
    names = [drift.characteristic or f"adjustment {drift.line}" for drift in own.drifts]
    indexes = [own.score_stability, *(drift.stability for drift in own.drifts)]
    moves = [drift.points_moved for drift in own.drifts]
    columns = {
        "": ["the score", *names],
        "shift": [_shift(index) if own.rows >= _LEAST_ROWS else "too few rows" for index in indexes],
        "stability index": [figure(index, 3) for index in indexes],
        writers.moved: list(map(writers.move_text, [sum(moves), *moves])) if moves else ["-"],
    }
    note = (
        "The index is 0 for the same shares as in training. "
        f"By custom, {_SOME_DRIFT} is some shift and {_MUCH_DRIFT} a large one."
    )
    return filled_table(f"Stability against training{where}", columns, 2, [note] * (not where))


def _points_moved(move: float) -> str:
    return f"{round(move, 2) + 0:+.2f}"


def _shift(index: float) -> str:
    return "large" if index >= _MUCH_DRIFT else "some" if index >= _SOME_DRIFT else ""
