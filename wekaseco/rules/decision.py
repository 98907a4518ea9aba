"""From probabilities to the predicted class."""

import numpy as np

from wekaseco.data import Floats, Indexes

# Class codes, the winner of a tie first. Empty, it stands for the order in which they are declared.
TieOrder = tuple[int, ...]


def likeliest(distributions: Floats, tie_order: TieOrder = ()) -> Indexes:
    """The code of each row's most probable class. Classes that the order leaves out have no probability."""
    if not tie_order:
        return distributions.argmax(axis=1)
    return np.array(tie_order)[distributions.take(tie_order, axis=1).argmax(axis=1)]
