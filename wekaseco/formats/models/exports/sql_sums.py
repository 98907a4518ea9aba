"""SQL for the forms that add something up over the rules that fire."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from wekaseco.data.labels import number_text
from wekaseco.formats.models.exports.shared import times
from wekaseco.formats.models.exports.sql_conditions import ConditionWriter
from wekaseco.formats.models.exports.sql_scope import selected
from wekaseco.rules import Average, Card, RuleSet
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.decision import Cutoff, LeastCost
from wekaseco.rules.shapes import Lookup, Slope
from wekaseco.rules.terms import Line
from wekaseco.support.errors import OptionError

_MOST_TERMS = 900  # SQLite and DuckDB nest an expression 1,000 deep at most
_MOST_MYSQL_TERMS = 400  # MariaDB runs out of its usual stack
_MOST_VOTED_CLASSES = 400  # SQLite joins 500 SELECTs at most, and DuckDB nests them
_MOST_DECIDED_CLASSES = 30  # the text grows with their cube
_FEWER_VOTES = "use the vote 'best'"
_FEWER_POINTS = "learn with --max-size or --target"
_MOST_DOUBLINGS = 1000  # a double ends at 2 ** 1024, where PostgreSQL raises an error


def averaging_branches(
    rule_set: Average, writer: ConditionWriter, wanted: int | None
) -> list[tuple[str, str]]:
    """An average, with the model's own order of arithmetic, so that ties fall the same way."""
    weights = rule_set.weights
    tests = [writer.body(body) for body in rule_set.bodies]
    if not any(weights):
        return []
    check_size(len(tests), _most_terms(writer), "rules", _FEWER_VOTES)

    def added(amounts: Sequence[float]) -> str:
        terms = [
            f"CASE WHEN {test} THEN {writer.double(amount)} ELSE 0 END"
            for test, amount in zip(tests, amounts, strict=True)
            if amount
        ]
        return "(" + ("\n      + ".join(terms) or "0") + ")"

    def average(code: int) -> str:
        amounts = (rule_set.distributions[:-1, code] * weights).tolist()
        return f"{added(amounts)}\n      / NULLIF({added(weights)}, 0)"

    # Not a sum, whose depth SQLite would add to that of the sums in the subquery.
    voters = "".join(
        f"\n      WHEN {test} THEN 1" for test, weight in zip(tests, weights, strict=True) if weight
    )
    any_votes = f"CASE{voters}\n    END = 1"
    if wanted is not None:
        return [(any_votes, average(wanted))]
    check_size(len(rule_set.header.classes), _MOST_VOTED_CLASSES, "classes", _FEWER_VOTES)
    shares = {code: average(code) for code in rule_set.classes_by_precedence}
    return [(any_votes, _decided(rule_set, shares, writer))]


def point_cases(parts: Sequence[Sequence[Line]], writer: ConditionWriter) -> list[str]:
    """Each part is one rule, or a characteristic's bands."""
    cases = [_case(lines, writer) for lines in parts if any(line.points for line in lines)]
    check_size(len(cases), _most_terms(writer), "rules", _FEWER_POINTS)
    return cases


def _case(lines: Sequence[Line], writer: ConditionWriter) -> str:
    match shape := lines[0].shape:
        case None:
            return _bands(lines, writer)
        case Slope():
            return writer.slope(shape, lines)
        case Lookup():
            return writer.lookup(lines)
        case _:
            assert_never(shape)


def _bands(lines: Sequence[Line], writer: ConditionWriter) -> str:
    """The band of all other values needs no test."""
    rest = next((line.points for line in lines if len(lines) > 1 and is_other(line.body)), 0)
    tested = [line for line in lines if line.points != rest]
    whens = "".join(f"WHEN {writer.body(line.body)} THEN {writer.worth(line.points)} " for line in tested)
    return f"CASE {whens}ELSE {writer.worth(rest)} END" if tested else f"({writer.worth(rest)})"


class PointsWriter:
    """Totals are whole numbers, so labels come out exactly as in the model. Only a probability needs POWER."""

    def __init__(self, card: Card, writer: ConditionWriter) -> None:
        self._card = card
        self._writer = writer
        self._possible = [code for code in card.classes_by_precedence if card.starts[code] is not None]

    def total(self, code: int, sign: int = 1) -> str:
        card = self._card
        parts = [own.places for own in card.characteristics if own.output == code]
        parts += [(place,) for place in card.adjustments if card.lines[place].output == code]
        signed = times(card.lines, sign)
        return self.added(
            number_text(sign * (card.starts[code] or 0)), [[signed[at] for at in own] for own in parts]
        )

    def added(self, start: str, parts: Sequence[Sequence[Line]]) -> str:
        return "(" + "\n      + ".join([start, *point_cases(parts, self._writer)]) + ")"

    def label(self) -> str:
        classes = self._card.header.classes
        policy = self._card.policy.items()
        whens = "".join(
            f"WHEN {self._body(index)} THEN {self._writer.text(classes[code])}\n  " for index, code in policy
        )
        return f"CASE {whens}ELSE {self._label_by_points()} END" if whens else self._label_by_points()

    def _body(self, index: int) -> str:
        return self._writer.body(self._card.rules[index].conditions)

    def _label_by_points(self) -> str:
        card = self._card
        if (subject := self._card.subject) is not None:
            first, *later = card.total_ranges(subject)
            labels = list(map(self._writer.text, card.header.classes))
            whens = "".join(
                f"WHEN {self.total(subject)} >= {least}\n  THEN {labels[code]} "
                for least, code in reversed(later)
            )
            return f"CASE {whens}ELSE {labels[first.code]} END" if later else labels[first.code]
        check_size(len(self._possible), _MOST_VOTED_CLASSES, "classes", _FEWER_POINTS)
        if card.decision is None:
            return _highest(card, {code: self.total(code) for code in self._possible}, self._writer)
        names, totals = self._named_totals()
        # Over one denominator, so that equal totals give equal probabilities.
        odds = {code: self._odds(name, names[self._possible[0]]) for code, name in names.items()}
        all_odds = "\n    + ".join(odds.values())
        shares = {
            code: f"{odds[code]} / ({all_odds})" if code in odds else "0"
            for code in card.classes_by_precedence
        }
        return _decided(card, shares, self._writer, totals)

    def probability(self, wanted: int) -> str:
        if wanted not in self._possible or len(self._possible) == 1:
            return self._writer.double(int(wanted in self._possible))
        self._check_span()
        rivals = [code for code in self._possible if code != wanted]
        if len(rivals) == 1:
            return f"1 / (1 + {self._odds(self.total(rivals[0]), self.total(wanted))})"
        check_size(len(self._possible), _MOST_VOTED_CLASSES, "classes", _FEWER_POINTS)
        names, totals = self._named_totals()
        odds = "\n    + ".join(self._odds(names[code], names[wanted]) for code in rivals)
        return selected(f"1 / (1 + {odds})", totals)

    def _named_totals(self) -> tuple[dict[int, str], str]:
        """A name for each class's total, and the FROM clause that gives them."""
        self._check_span()
        totals = {f"total_{code + 1}": self.total(code) for code in self._possible}
        names, source = self._writer.scope.named(totals, "totals")
        return dict(zip(self._possible, names, strict=True)), source

    def _odds(self, total: str, other: str) -> str:
        return f"POWER({self._writer.double(2)}, ({total} - {other}) / {self._writer.double(self._card.doubling)})"

    def _check_span(self) -> None:
        ends = [end for code in self._possible for end in self._card.reach(code)]
        if max(ends) - min(ends) > _MOST_DOUBLINGS * self._card.doubling:
            raise OptionError(
                f"these points can double the odds over {_MOST_DOUBLINGS} times, which overflows in SQL; "
                "export the label, or export to python"
            )


def _decided(rule_set: RuleSet, shares: Mapping[int, str], writer: ConditionWriter, source: str = "") -> str:
    """The label that the decision takes from these probabilities, which may draw on the FROM clause `source`."""
    decision = rule_set.applied_decision
    if decision is None:
        return _highest(rule_set, shares, writer)
    check_size(len(shares), _MOST_DECIDED_CLASSES, "classes with a decision", "export the probabilities")
    aliases, source = writer.scope.named({f"p_{code + 1}": shares[code] for code in shares}, "shares", source)
    names = dict(zip(shares, aliases, strict=True))
    labels = list(map(writer.text, rule_set.header.classes))
    whens = []
    match decision:
        case Cutoff(flagged, probability):
            whens.append(f"WHEN {names[flagged]} >= {writer.double(probability)} THEN {labels[flagged]}")
            scores = {code: name for code, name in names.items() if code != flagged} or names
        case LeastCost(matrix):
            scores = {code: _gain(names, [row[code] for row in matrix], writer) for code in names}
        case _:
            assert_never(decision)
    cases = "\n    ".join([*whens, *_first_highest(scores, labels)])
    return selected(f"CASE\n    {cases}\n  END", source)


def _first_highest(scores: Mapping[int, str], labels: Sequence[str]) -> list[str]:
    ranked = list(scores)
    tests = (
        " AND ".join(f"{scores[code]} >= {scores[other]}" for other in ranked[place + 1 :]) or "1 = 1"
        for place, code in enumerate(ranked)
    )
    return [f"WHEN {test} THEN {labels[code]}" for test, code in zip(tests, ranked, strict=True)]


def _gain(names: Mapping[int, str], costs: Sequence[float], writer: ConditionWriter) -> str:
    """Minus the expected cost of one prediction."""
    terms = (f"{name} * {writer.double(-costs[code])}" for code, name in names.items() if costs[code])
    return f"({' + '.join(terms) or 0})"


def _highest(rule_set: RuleSet, scores: Mapping[int, str], writer: ConditionWriter) -> str:
    """The label with the highest score; of equals, the first."""
    if writer.scope.dialect == "mysql":
        whens = (
            f"\n    WHEN {scores[code]} THEN {writer.text(rule_set.header.classes[code])}" for code in scores
        )
        return f"CASE GREATEST({', '.join([*scores.values(), '-1e308'])}){''.join(whens)}\n  END"
    place, label, share, votes = map(writer.scope.alias, ("place", "label", "share", "votes"))
    candidates = "\n    UNION ALL ".join(
        f"SELECT {rank} AS {place}, {writer.text(rule_set.header.classes[code])} AS {label}, {score} AS {share}"
        for rank, (code, score) in enumerate(scores.items())
    )
    return f"(SELECT {label} FROM (\n    {candidates}\n  ) AS {votes} ORDER BY {share} DESC, {place} LIMIT 1)"


def _most_terms(writer: ConditionWriter) -> int:
    return _MOST_MYSQL_TERMS if writer.scope.dialect == "mysql" else _MOST_TERMS


def check_size(count: int, most: int, things: str, remedy: str) -> None:
    if count > most:
        raise OptionError(
            f"a vote of {count} {things} is too long a sum for SQL, which takes {most}; {remedy}, or export to python"
        )
