"""A scorecard's reasons as SQL."""

from collections.abc import Callable
from functools import partial

from wekaseco.formats.models.exports.shared import gain_parts, times
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter
from wekaseco.formats.models.exports.sql_scope import Scope
from wekaseco.formats.models.exports.sql_sums import PointsWriter, check_size
from wekaseco.rules import Card
from wekaseco.rules.baselines import side_of
from wekaseco.rules.reasons import Ground, candidate_rules, card_grounds, rule_ground
from wekaseco.rules.shapes import Lookup

_MOST_GROUNDS = 400  # SQLite joins 500 SELECTs at most


def ranked_reason(
    grounds: tuple[list[Ground], list[Ground]],
    gain: Callable[[Ground], str],
    rank: int,
    result: Callable[[Ground], str],
    nothing: str,
    scope: Scope,
) -> str:
    """MariaDB can sort only a subquery of one column. So each key has its gain in the high bits, and a slot for its
    ground in the low ones. Slot 0 is no reason and slot 1 the last resort; both count as a gain of 1."""
    singles, joint = grounds
    if rank > len(singles):
        return nothing
    check_size(len(singles) + rank, _MOST_GROUNDS, "reasons", "learn with --max-size")
    slots = 1 << (len(singles) + 1).bit_length()
    by_slot = {len(singles) + 1 - place: ground for place, ground in enumerate(singles)}
    keys = [f"{gain(ground)} * {slots} + {slot}" for slot, ground in by_slot.items()]
    for ground in joint * (rank == 1):
        by_slot[1] = ground
        keys.append(f"CASE WHEN {gain(ground)} > 0 THEN {slots + 1} ELSE 0 END")
    first, *others = [*[str(slots)] * rank, *keys]
    name = scope.alias("reason_key")
    union = "".join(f"\n    UNION ALL SELECT {key}" for key in others)
    key = f"(SELECT {first} AS {name}{union}\n    ORDER BY {name} DESC LIMIT 1 OFFSET {rank - 1})"
    whens = "".join(f"\n    WHEN {slot} THEN {result(ground)}" for slot, ground in by_slot.items())
    return f"CASE {key} & {slots - 1}{whens}\n    ELSE {nothing} END"


class ReasonWriter:
    """Each method gives the branches of a CASE."""

    def __init__(self, card: Card, subject: int, writer: ConditionWriter) -> None:
        self._card = card
        self._subject = subject
        self._writer = writer
        self._sums = PointsWriter(card, writer)

    def code(self, rank: int) -> list[tuple[str, str]]:
        return self._branches(rank, lambda ground: self._writer.text(ground.code), "NULL")

    def main_rule(self) -> list[tuple[str, str]]:
        return self._branches(1, self._rule_number, str(len(self._card.rules)))

    def _rule_number(self, ground: Ground) -> str:
        """One band of a lookup always fits, so it ends the candidates."""
        card = self._card
        candidates = candidate_rules(card, ground)
        lookups = {own.places[0]: own.places for own in card.characteristics if own.shape == Lookup()}
        otherwise = str(candidates[0] + 1)
        whens = ""
        for at in candidates:
            if at in lookups:
                otherwise = self._writer.lookup(
                    [card.lines[own]._replace(points=own + 1) for own in lookups[at]]
                )
                break
            whens += f" WHEN {self._writer.body(card.lines[at].body)} THEN {at + 1}"
        return f"CASE{whens} ELSE {otherwise} END" if whens else otherwise

    def _branches(self, rank: int, result: Callable[[Ground], str], nothing: str) -> list[tuple[str, str]]:
        card = self._card
        branches = [
            (self._writer.body(card.bodies[at]), result(rule_ground(card, at)) if rank == 1 else nothing)
            for at in card.policy
        ]
        for least, code in reversed(card.total_ranges(self._subject)):
            test = "1 = 1" if least is None else f"{self._sums.total(self._subject)} >= {least}"
            gain = partial(self._gain, code)
            chosen = ranked_reason(card_grounds(card, code), gain, rank, result, nothing, self._writer.scope)
            branches.append((test, chosen))
        return branches

    def _gain(self, code: int, ground: Ground) -> str:
        _, sign = side_of(self._card, code)
        return self._sums.added("0", [times(lines, sign) for lines in gain_parts(self._card, ground)])
