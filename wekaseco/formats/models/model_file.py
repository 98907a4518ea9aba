"""Saved models, as JSON. docs/model-format.md describes the format."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, assert_never

from wekaseco.data.notation import PLAIN
from wekaseco.data.usage import INPUT
from wekaseco.formats.models import migrations
from wekaseco.formats.models.condition_fields import condition_items
from wekaseco.formats.models.decision_fields import decision_fields
from wekaseco.formats.models.header_fields import (
    LATER_NOTATION,
    attribute_fields,
    notation_fields,
    profile_fields,
)
from wekaseco.formats.models.json_nodes import Damage, Node, decode
from wekaseco.formats.models.model_fields import FIELDS, OPTIONAL, read_model
from wekaseco.formats.models.number_fields import number_fields
from wekaseco.formats.models.shape_fields import shape_fields
from wekaseco.rules import (
    NAIVE,
    Average,
    BestRule,
    Card,
    DecisionList,
    Estimate,
    Given,
    NumberCard,
    Rule,
    RuleSet,
)
from wekaseco.rules.term_sum import TermSum
from wekaseco.support.errors import DataError, file_error
from wekaseco.version import __version__

FORMAT = "wekaseco-model"
VERSION = 4

_REMEDY = "get a fresh copy, or save the model again with -d"


def model_to_json(rule_set: RuleSet, learner: str) -> str:
    """The text of a model file. `learner` is kept as a note of what made the rules."""
    header = rule_set.header
    usages = [{"attribute": a.name, **asdict(a.usage)} for a in header.attributes if a.usage != INPUT]
    notations = [notation_fields(a) for a in header.attributes if a.notation != PLAIN]
    attributes = _one_a_line(map(attribute_fields, header.attributes))
    fields = {
        "format": _json(FORMAT),
        "written_by": _json(f"wekaseco {__version__}"),
        "learner": _json(learner),
        "header": f'{{"relation": {_json(header.relation)}, "class_index": {header.class_index}, '
        f'"attributes": {attributes}}}',
        "notations": _one_a_line(notations),
        "profile": _one_a_line(profile_fields(*entry) for entry in rule_set.profile.items()),
        "class_counts": _json(_short_counts(rule_set.class_counts)),
        "vote": _json(rule_set.vote),
        "rules": _one_a_line(map(_rule_fields, rule_set.rules)),
    }
    if not header.has_numbers:
        fields["tie_order"] = _json([header.classes[code] for code in rule_set.classes_by_precedence])
        fields["estimate"] = _estimate_text(NAIVE)
    fields |= _form_fields(rule_set)
    if usages:
        fields["usages"] = _one_a_line(usages)
    if rule_set.class_weights:
        fields["class_weights"] = _json(rule_set.class_weights)
    if rule_set.relative_weights:
        fields["relative_weights"] = _json(True)
    if rule_set.witness_weights:
        fields["witness_weights"] = _json(rule_set.witness_weights)
    if sketch := rule_set.sketch:
        fields["sketch"] = _json(sketch._asdict() | {"bits": b64encode(sketch.bits).decode()})
    if rule_set.decision is not None:
        fields["decision"] = _json(decision_fields(rule_set.decision, header.classes))
    if rule_set.fixed:
        fields["fixed"] = _json([None if code is None else header.classes[code] for code in rule_set.fixed])
    if not rule_set.is_counted:
        fields["counted"] = _json(False)
    if rule_set.wording:
        fields["wording"] = _one_a_line(
            {"attribute": name, "text": text} for name, text in rule_set.wording.items()
        )
    excludes_number = any(
        test.operator == "!=" and not test.labels for body in rule_set.bodies for test in body
    )
    has_later_notation = any(LATER_NOTATION.keys() & own for own in notations)
    # The lowest that holds the model, so that more releases open it.
    version = max(migrations.least_version(fields), 3 if excludes_number or has_later_notation else 2)
    fields["version"] = _json(version)
    lines = (f'  "{key}": {fields[key]}' for key in (*FIELDS.split(), *OPTIONAL.split()) if key in fields)
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    try:
        read_model(Node(decode(text)))  # better refused now than on the day it is needed
    except Damage as damage:
        raise DataError(f"the model cannot be saved: {damage}") from None
    return text


def _form_fields(rule_set: RuleSet) -> dict[str, str]:
    match rule_set:
        case DecisionList() | BestRule() | Average():
            fields = _source_fields(rule_set.source)
            if rule_set.subject is not None:
                fields["subject"] = _json(rule_set.header.classes[rule_set.subject])
            return fields
        case Card(doubling=doubling, starts=starts, terms=terms):
            by_term = {"classes": [term.code for term in terms], "amounts": [term.points for term in terms]}
            fields = {
                "points": _json(
                    {"doubling": _short(doubling), "starts": [s and _short(s) for s in starts], **by_term}
                )
            }
            if scale := rule_set.scale:
                fields["scale"] = _json(
                    {"score": scale.score, "odds": scale.odds, "class": rule_set.header.classes[scale.code]}
                )
            if rule_set.by_total:
                fields["totals"] = _json(
                    [[total, _short_counts(counts)] for total, counts in rule_set.by_total]
                )
            return fields | _term_fields(rule_set)
        case NumberCard():
            own = number_fields(rule_set)
            fields = {key: _json(value) for key, value in own.items()}
            return (
                fields
                | {key: _one_a_line(own[key]) for key in ("tallies", "totals")}
                | _term_fields(rule_set)
            )
        case _:
            assert_never(rule_set)


def _term_fields(card: TermSum) -> dict[str, str]:
    constraints = [{"attribute": name, "direction": sign} for name, sign in card.directions.items()]
    lists = {"shapes": shape_fields(card), "constraints": constraints}
    return {key: _one_a_line(items) for key, items in lists.items() if items}


def _source_fields(source: Estimate | Given) -> dict[str, str]:
    match source:
        case Estimate():
            return {"estimate": _estimate_text(source)}
        case Given(distributions):
            return {"given": _one_a_line(distributions)}
        case _:
            assert_never(source)


def _estimate_text(estimate: Estimate) -> str:
    return _json({"name": estimate.name, "m": float(estimate.m), "shrinkage": estimate.shrinkage})


def model_from_json(text: str, source: object) -> tuple[RuleSet, str]:
    """The rules in a model file's text, and its note of the learner. `source` names the file in messages."""
    foreign = "this is not a wekaseco model; name a file that was saved with -d or Model.save"
    if not text.lstrip().startswith("{"):
        raise file_error(source, None, foreign if text.strip() else f"the file is empty; {_REMEDY}")
    try:
        fields = decode(text)
        if fields.get("format") != FORMAT:
            raise file_error(source, None, foreign)
        if (version := Node(fields.get("version"), "version").whole(1, 10**9)) > VERSION:
            cause = (
                f"the model has format version {version}, but wekaseco {__version__} reads up to {VERSION}"
            )
            raise file_error(source, None, f"{cause}; upgrade with: pip install --upgrade wekaseco")
        return read_model(migrations.model_fields(Node(fields), version))
    except json.JSONDecodeError as error:
        cause = f"the model is damaged or cut short ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise file_error(source, error.lineno, f"{cause}; {_REMEDY}") from None
    except Damage as damage:
        raise file_error(source, None, f"the model is damaged: {damage}; {_REMEDY}") from None


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if pair := re.search(r"[\ud800-\udbff][\udc00-\udfff]", text):
        raise DataError(f"the model cannot be saved: JSON would join {pair[0]!a} into one letter; rename it")
    return (
        text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    )


def _one_a_line(items: Iterable[Any]) -> str:
    lines = [f"    {_json(item)}" for item in items]
    return "[\n" + ",\n".join(lines) + "\n  ]" if lines else "[]"


def _short_counts(counts: Iterable[float]) -> list[float]:
    return list(map(_short, counts))


def _short(number: float) -> float:
    return int(number) if number < 2**53 and number % 1 == 0 else float(number)


def _rule_fields(rule: Rule) -> dict[str, Any]:
    return {
        "conditions": list(map(condition_items, rule.conditions)),
        "prefix_counts": [_short_counts(counts) for counts in rule.prefix_counts.tolist()],
    }
