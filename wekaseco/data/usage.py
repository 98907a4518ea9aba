"""What a column is for, and what its owner says of its values. It travels in the header, as far as a saved model."""

from dataclasses import dataclass
from typing import Literal

# A suspect looks like an identifier, but is one of the attributes that Weka would learn from.
Role = Literal["input", "weight", "group", "time", "exposure", "identifier", "suspect"]


@dataclass(frozen=True)
class Usage:
    """Only inputs are learned from. `special` are numbers that are codes and no amounts. If the labels are `ordered`,
    they rise in the order in which they are declared."""

    role: Role = "input"
    special: tuple[float, ...] = ()
    ordered: bool = False


INPUT = Usage()
