"""A model's decision as lines of its printed text, which read back."""

from collections import Counter
from typing import assert_never

from wekaseco.data import Header
from wekaseco.data.labels import number_text
from wekaseco.formats.models.line_reader import LineReader, Mistake
from wekaseco.formats.models.words import format_class, format_percent
from wekaseco.rules.decision import MOST_COST, Cutoff, Decision, LeastCost
from wekaseco.rules.syntax import quote

# By actual and predicted label. With None for the second, it is the cost of any error on that class.
LabelledCosts = dict[tuple[str, str | None], float]

_FEW_CLASSES = 6  # of more, those whose errors cost 1 go without saying
_CUTOFF_FORM = "write: predict CLASS = LABEL from probability 0.2"
_COST_FORM = "write: cost 5 if CLASS = LABEL is missed, or: cost 5 if CLASS = LABEL is taken for LABEL"


def decision_lines(decision: Decision, header: Header) -> list[str]:
    match decision:
        case None:
            return []
        case Cutoff(code, probability, top):
            lines = [f"predict {format_class(header, code)} from probability {number_text(probability)}"]
            if top is not None:
                wanted, flagged = map(format_percent, top)
                lines.append(f"# Chosen for the top {wanted} of the rows, it flagged {flagged} of them.")
            return lines
        case LeastCost(matrix):
            note = f"# {decision_sentence(decision, header)} An error that is not listed costs 1."
            return [
                note,
                *(line for code, row in enumerate(matrix) for line in _cost_lines(code, row, header)),
            ]
        case _:
            assert_never(decision)


def decision_sentence(decision: Cutoff | LeastCost, header: Header) -> str:
    if isinstance(decision, LeastCost):
        return "The prediction is the class with the least expected cost."
    which = format_class(header, decision.code)
    return f"The model predicts {which} from a probability of {number_text(decision.probability)}."


def _cost_lines(actual: int, costs: tuple[float, ...], header: Header) -> list[str]:
    errors = Counter(cost for predicted, cost in enumerate(costs) if predicted != actual)
    usual = max(errors, key=errors.__getitem__, default=1.0)
    which = format_class(header, actual)
    is_listed = usual != 1 or len(costs) <= _FEW_CLASSES or actual == 0
    lines = [f"cost {number_text(usual)} if {which} is missed"] * is_listed
    for predicted, cost in enumerate(costs):
        if cost != (0 if predicted == actual else usual):
            lines.append(
                f"cost {number_text(cost)} if {which} is taken for {quote(header.classes[predicted])}"
            )
    return lines


def read_cutoff(reader: LineReader) -> Cutoff:
    """What follows the word `predict`."""
    code = reader.header.class_attribute.codes[reader.head()]
    if not (reader.skip("from") and reader.skip("probability")):
        raise reader.expected("'from probability'", _CUTOFF_FORM)
    return Cutoff(code, reader.number("a probability", 0, 1))


def read_cost(reader: LineReader, costs: LabelledCosts) -> None:
    """Add what follows the word `cost`."""
    cost = reader.number("a cost", -MOST_COST, MOST_COST)
    if not reader.skip("if"):
        raise reader.expected("'if'", _COST_FORM)
    actual = reader.head()
    if not reader.skip("is"):
        raise reader.expected("'is'", _COST_FORM)
    if reader.skip("missed"):
        predicted = None
    elif reader.skip("taken") and reader.skip("for"):
        predicted = reader.label(reader.header.class_attribute)
    else:
        raise reader.expected("'missed' or 'taken for'", _COST_FORM)
    if costs.setdefault((actual, predicted), cost) != cost:
        raise Mistake("an earlier line gives this another cost; delete one of the two")
