"""What a text of rules says, before any row is counted."""

from dataclasses import dataclass, field
from typing import Literal

from wekaseco.formats.models.decision_text import LabelledCosts
from wekaseco.rules import Body, Estimate, Vote
from wekaseco.rules.arithmetic import Arithmetic, LossName
from wekaseco.rules.card import POINTS_VOTE
from wekaseco.rules.decision import Cutoff
from wekaseco.rules.rule import ClassWeights
from wekaseco.rules.shapes import Shape
from wekaseco.rules.terms import Line


@dataclass
class Written:
    """What a text of rules says. `classes`, `amounts`, `fixed` and `lines` have an entry for each body, then one
    for any `else`. None stands for whatever the text leaves out; among `starts`, for a class that never occurs.
    `shapes` has an entry for each body. `unseen` has, by column, the labels of lookups that the header lacks, with
    their lines.

    A card for a number has a `start`, perhaps for a unit of an `exposure`. Its `amounts` are points in its
    `arithmetic`, which is None if it has neither a start nor any effect. `loss` is what its text tells.
    """

    bodies: list[Body] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    classes: list[str | None] = field(default_factory=list)
    amounts: list[int | None] = field(default_factory=list)
    fixed: list[str | None] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    vote: Vote | Literal["points"] | None = None
    estimate: Estimate | None = None
    class_weights: ClassWeights | None = None
    relative_weights: bool | None = None
    subject: str | None = None
    doubling: float | None = None
    even_total: float | None = None
    scale: tuple[int, float] | None = None
    wording: dict[str, str] = field(default_factory=dict)
    starts: dict[str, int | None] = field(default_factory=dict)
    unseen: dict[str, dict[str, int]] = field(default_factory=dict)
    cutoff: Cutoff | None = None
    costs: LabelledCosts = field(default_factory=dict)
    start: int | None = None
    exposure: str | None = None
    arithmetic: Arithmetic | None = None
    loss: LossName | None = None

    @property
    def number_lines(self) -> list[Line]:
        parts = zip(self.bodies, self.amounts, self.shapes, strict=True)
        return [Line(body, 0, amount or 0, shape) for body, amount, shape in parts]

    @property
    def last_started(self) -> str | None:
        return next(reversed(self.starts), None)

    @property
    def is_scorecard(self) -> bool:
        has_amounts = any(amount is not None for amount in self.amounts)
        return (
            has_amounts or bool(self.starts or self.doubling or any(self.shapes)) or self.vote == POINTS_VOTE
        )
