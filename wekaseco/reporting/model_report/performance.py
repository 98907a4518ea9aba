"""How well a model does on a file, as the report's sentences, tables and pictures."""

from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Floats, Table
from wekaseco.data.witnesses import as_evidence
from wekaseco.evaluation.curves import ThresholdCurve, reliability
from wekaseco.evaluation.metrics import Metrics
from wekaseco.evaluation.run import predict_fold
from wekaseco.model import Model
from wekaseco.recount import weighed_as
from wekaseco.reporting.model_report.sentences import amount, label, percent, shown
from wekaseco.reporting.pages import inline
from wekaseco.reporting.plots.one_model import CURVE_NAMES, calibration_chart, gains_chart
from wekaseco.rules import Average, BestRule, Card, DecisionList, NumberCard, RuleSet
from wekaseco.rules.decision import costs_of
from wekaseco.rules.validation import focus_of

MOST_CLASSES = 12  # in a table; of more, the rarer are pooled


class Measure(NamedTuple):
    name: str
    model: str
    guess: str


class Picture(NamedTuple):
    source: str
    caption: str


class Confusion(NamedTuple):
    """`found` has the share of each actual class that is predicted rightly."""

    labels: list[str]
    cells: list[list[str]]
    found: list[str]
    is_cut: bool


@dataclass(frozen=True)
class Performance:
    """`table` has only rows with a class and some weight. `focus` is a class that some of them have, but not all."""

    rule_set: RuleSet
    table: Table
    metrics: Metrics
    focus: int | None

    @classmethod
    def of(cls, model: Model, table: Table) -> "Performance":
        table = table.take(np.flatnonzero(table.is_counted))
        header = model.rule_set.header
        no_training_rows = Table.build(header, [])
        weights = table.class_weights()
        focus = focus_of(model.rule_set, table)
        if focus is not None and not 0 < weights[focus] < weights.sum():
            focus = None
        return cls(model.rule_set, table, Metrics(predict_fold(model, no_training_rows, table)), focus)

    @property
    def guess(self) -> str:
        return self._label(self._guessed)

    @property
    def _guessed(self) -> int:
        """The best that can be done without a model: the cheapest class, or else the commonest."""
        weights = self.table.class_weights()
        return int(weights.argmax() if self._costs is None else (weights @ self._costs).argmin())

    @property
    def _guessing(self) -> Metrics:
        run = self.metrics.predictions
        return Metrics(replace(run, decided=np.full(len(run), self._guessed)))

    @property
    def _costs(self) -> Floats | None:
        return costs_of(self.rule_set.decision, len(self.table.header.classes))

    def _label(self, code: int) -> str:
        return label(self.table.header, code)

    def summary(self) -> list[str]:
        """What the model is for comes first: its cost, or else what it finds."""
        sentences = []
        if (costs := self._costs) is not None:
            own, guessing = (amount(metrics.cost(costs)) for metrics in (self.metrics, self._guessing))
            sentences.append(
                f"It is made to keep costs low. Its predictions cost {own} in all. The cheapest way without a model, "
                f"which is always to say {self.guess}, costs {guessing}."
            )
        if (focus := self.focus) is not None:
            sentences.append(self._finding(focus))
            sentences.append(
                f"It ranks a row that is {self._label(focus)} above one that is not "
                f"{percent(self.metrics.roc_area[focus])} of the time (the AUC), where chance has 50%."
            )
        right, guessed = (percent(metrics.accuracy / 100) for metrics in (self.metrics, self._guessing))
        sentences.append(
            f"It is right for {right} of the rows. Always guessing {self.guess} is right for {guessed}."
        )
        if self.rule_set.decision is not None:
            sentences[-1] += " Its decision does not aim at the fewest mistakes."
        return sentences

    def training_accuracy(self) -> str | None:
        """Only a list's counts tell it."""
        match self.rule_set:
            case DecisionList(rules=rules, outcomes=outcomes, class_counts=class_counts):
                right = sum(rule.counts[code] for rule, code in zip(rules, outcomes, strict=True))
                return percent(right / sum(class_counts))
            case BestRule() | Average() | Card() | NumberCard():
                return None
            case unhandled:
                assert_never(unhandled)

    def _finding(self, focus: int) -> str:
        flagged = self.metrics.confusion[:, focus].sum() / self.metrics.rows
        base_rate = percent(self.table.class_weights()[focus] / self.metrics.rows)
        if not flagged:
            return (
                f"It never predicts {self._label(focus)}, which {base_rate} of the rows are. It can still rank them, "
                "as the first chart shows; to flag some, it needs a lower cut-off."
            )
        return (
            f"It flags {percent(flagged)} of the rows as {self._label(focus)}, and so finds "
            f"{percent(self.metrics.recall[focus])} of those that are. Of the flagged rows "
            f"{percent(self.metrics.precision[focus])} really are, against {base_rate} of all rows."
        )

    def measures(self) -> list[Measure]:
        both = (self.metrics, self._guessing)
        measures = []
        if (costs := self._costs) is not None:
            measures.append(Measure("Total cost", *(amount(metrics.cost(costs)) for metrics in both)))
        if (focus := self.focus) is not None:
            which = self._label(focus)
            recalls = (percent(metrics.recall[focus]) for metrics in both)
            precisions = (percent(metrics.precision[focus]) for metrics in both)
            measures.append(Measure(f"Rows that are {which} and are found (recall)", *recalls))
            measures.append(Measure(f"Rows flagged as {which} that really are (precision)", *precisions))
        auc = self.metrics.weighted_auc if focus is None else self.metrics.roc_area[focus]
        if not np.isnan(auc):
            one = "a row of a class" if focus is None else f"a row that is {self._label(focus)}"
            measures.append(
                Measure(f"How often {one} is ranked above one that is not (AUC)", percent(auc), percent(0.5))
            )
        return [
            *measures,
            Measure("Rows predicted rightly", *(percent(metrics.accuracy / 100) for metrics in both)),
        ]

    def confusion(self) -> Confusion:
        matrix = self.metrics.confusion
        sizes = matrix.sum(axis=1)
        used = np.flatnonzero(sizes + matrix.sum(axis=0))
        is_cut = len(used) > MOST_CLASSES
        if is_cut:
            used = np.sort(np.argsort(-sizes, kind="stable")[: MOST_CLASSES - 1])
        labels = [shown(self.table.header.classes[code]) for code in used]
        found = [percent(share) for share in self.metrics.recall[used]]
        cells = matrix[np.ix_(used, used)]
        if is_cut:
            rest = np.delete(np.arange(len(sizes)), used)
            parts = [[matrix[np.ix_(rows, columns)] for columns in (used, rest)] for rows in (used, rest)]
            cells = np.block(
                [
                    [cells, parts[0][1].sum(axis=1, keepdims=True)],
                    [parts[1][0].sum(axis=0), parts[1][1].sum()],
                ]
            )
            labels.append(f"{len(rest)} others")
            found.append(
                percent(matrix[rest, rest].sum() / sizes[rest].sum() if sizes[rest].any() else np.nan)
            )
        return Confusion(labels, [list(map(amount, row)) for row in cells], found, is_cut)

    def gains(self) -> Picture:
        run = self.metrics.predictions
        if (focus := self.focus) is None:
            weights = self.table.class_weights()
            codes = [
                code
                for code in np.argsort(-weights, kind="stable")[: len(CURVE_NAMES)].tolist()
                if weights[code]
            ]
            names = ", ".join(
                f"{letter} {self._label(code)}" for letter, code in zip(CURVE_NAMES, codes, strict=False)
            )
            caption = (
                "Check the rows in order of a class's probability: the curve shows how much of that class you have "
                f"found. The dashed line is checking at random. The commonest classes are shown: {names}."
            )
            return Picture(
                inline(gains_chart([ThresholdCurve.of(run, code) for code in codes], None)), caption
            )
        curve = ThresholdCurve.of(run, focus)
        few, many = (percent(share) for share in np.interp([0.1, 0.3], *curve.gains))
        decision = (self.metrics.confusion[:, focus].sum() / self.metrics.rows, self.metrics.recall[focus])
        caption = (
            f"Check the rows in order of their probability. The first 10% hold {few} of those that "
            f"are {self._label(focus)}, and the first 30% hold {many}. The dashed line is checking "
            "at random, and the dot is what the model flags."
        )
        return Picture(inline(gains_chart([curve], decision)), caption)

    def calibration(self) -> Picture:
        run = self.metrics.predictions
        codes = run.distributions.argmax(axis=1) if self.focus is None else np.full(len(run), self.focus)
        scores = run.distributions[np.arange(len(run)), codes]
        witnesses = as_evidence(weighed_as(self.rule_set, self.table)).weights.sum()
        weights = run.weights * (witnesses / self.table.weights.sum())
        predicted, observed, sizes = reliability(scores, run.actual == codes, weights, weights.sum())
        gap = np.abs(predicted - observed) @ sizes / sizes.sum()
        which = "their likeliest class" if self.focus is None else self._label(self.focus)
        caption = (
            f"Each dot is a group of rows with a like probability of {which}, and its bar the margin of chance. On the "
            f"dashed line, probabilities come true. On average they are {100 * gap:.1f} percentage points off."
        )
        return Picture(inline(calibration_chart(predicted, observed, sizes)), caption)
