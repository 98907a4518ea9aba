"""How much there is to read in a card."""

from collections.abc import Collection, Sequence

from wekaseco.data import Header
from wekaseco.rules.band_bodies import is_other
from wekaseco.rules.bands import Characteristic, adjustment_runs
from wekaseco.rules.conditions import body_size
from wekaseco.rules.shape_lines import lookup_points
from wekaseco.rules.shapes import Lookup
from wekaseco.rules.terms import Line


def card_size(
    lines: Sequence[Line], found: Sequence[Characteristic], header: Header, exempt: Collection[int] = ()
) -> int:
    """What a reader must take in: each cut once, each special code and blank that has a line, the labels of a set, each
    slope and lookup, and each adjustment in full, once for all classes that share it."""
    size = sum(body_size(lines[run.start].body, header) for run in adjustment_runs(lines, found, exempt))
    for own in found:
        attribute = header[own.column]
        bodies = [lines[place].body for place in own.places]
        if own.shape is not None:
            size += 1
        elif attribute.is_ordered or attribute.usage.ordered:
            size += len(bodies) - 1
        else:
            size += sum(body_size(body, header) for body in bodies if not is_other(body))
    return size


def entry_count(lines: Sequence[Line], found: Sequence[Characteristic]) -> int:
    """Of all lookups."""
    return sum(len(lookup_points([lines[at] for at in own.places])) for own in found if own.shape == Lookup())
