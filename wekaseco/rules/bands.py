"""A column's rules as a characteristic: bands that are disjoint and cover every value."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from wekaseco.data import Attribute, Header
from wekaseco.rules.band_bodies import bands_of
from wekaseco.rules.conditions import Body
from wekaseco.rules.pieces import passes, pieces_of
from wekaseco.rules.shape_lines import lookup_lines, lookup_points, slope_lines, slope_points
from wekaseco.rules.shapes import Lookup, Shape, Slope
from wekaseco.rules.terms import Line


class Characteristic(NamedTuple):
    """The places of a column's bands among a card's lines. Every row fits just one of them. A column has one
    characteristic for each of its slopes, and one for its other lines."""

    column: str
    output: int
    places: tuple[int, ...]
    shape: Shape = None


def by_column(lines: Sequence[Line], exempt: Collection[int] = ()) -> list[Characteristic]:
    """The lines that test one column alone, whether or not they are bands yet."""
    found: dict[tuple[str, int, Shape], list[int]] = {}
    for place, line in enumerate(lines):
        names = {test.attribute for test in line.body}
        if len(names) == 1 and place not in exempt:
            found.setdefault((names.pop(), line.output, line.shape), []).append(place)
    return [Characteristic(name, output, tuple(own), shape) for (name, output, shape), own in found.items()]


def characteristics(
    lines: Sequence[Line], header: Header, exempt: Collection[int] = ()
) -> list[Characteristic]:
    def are_bands(own: Characteristic) -> bool:
        written = [lines[place] for place in own.places]
        return own.shape is not None or _banded_column(written, header[own.column]) == written

    return list(filter(are_bands, by_column(lines, exempt)))


def banded(lines: Sequence[Line], header: Header, exempt: Collection[int] = ()) -> list[Line]:
    """The same points for every row. The `exempt` lines come first, as they are. Then each output has its
    characteristics, and its adjustments. Those that several outputs share come last. A column's characteristics stand
    together. Lines lose a shape that they do not have."""
    lines = with_true_shapes(lines, header, exempt)
    columns = [own for each in of_each_column(by_column(lines, exempt)) for own in sorted(each, key=_rank)]
    taken = {*exempt, *(place for own in columns for place in own.places)}
    rest = [
        line
        for own in columns
        for line in _banded_column([lines[at] for at in own.places], header[own.column])
    ]
    adjustments = [line for place, line in enumerate(lines) if place not in taken]
    shared = _of_several_outputs(adjustments)
    rest += [line for line in adjustments if line.body not in shared]
    outputs = list(dict.fromkeys(line.output for place, line in enumerate(lines) if place not in exempt))
    return [
        *(lines[place] for place in sorted(exempt)),
        *sorted(rest, key=lambda line: outputs.index(line.output)),
        *(line for own in shared.values() for line in own),
    ]


def _of_several_outputs(lines: Sequence[Line]) -> dict[Body, list[Line]]:
    by_body: dict[Body, list[Line]] = {}
    for line in lines:
        by_body.setdefault(line.body, []).append(line)
    return {body: own for body, own in by_body.items() if len({line.output for line in own}) > 1}


def adjustment_runs(
    lines: Sequence[Line], found: Sequence[Characteristic], exempt: Collection[int] = ()
) -> list[range]:
    """The places of each adjustment. Neighbours with one body and distinct outputs are one that those outputs share,
    unless they are `exempt`."""

    def continues(run: range, place: int) -> bool:
        if run.stop != place or run.start in exempt or place in exempt:
            return False
        line = lines[place]
        return line.body == lines[run.start].body and all(lines[at].output != line.output for at in run)

    bands = {place for own in found for place in own.places}
    runs: list[range] = []
    for place in (at for at in range(len(lines)) if at not in bands):
        if runs and continues(runs[-1], place):
            runs[-1] = range(runs[-1].start, place + 1)
        else:
            runs.append(range(place, place + 1))
    return runs


def of_each_column(found: Sequence[Characteristic]) -> list[list[Characteristic]]:
    """Those of one column and output together, in the order of the first of each."""
    columns: dict[tuple[str, int], list[Characteristic]] = {}
    for own in found:
        columns.setdefault((own.column, own.output), []).append(own)
    return list(columns.values())


def _rank(own: Characteristic) -> tuple[float, ...]:
    """Bands come first, and slopes from the lowest."""
    match own.shape:
        case None:
            return (0,)
        case Lookup():
            return (1,)
        case Slope(low, high, unit):
            return (2, low, high, unit)
        case _:
            assert_never(own.shape)


def _banded_column(lines: Sequence[Line], attribute: Attribute) -> list[Line]:
    """Values share a band if they fit the same lines, so that no cut is lost to a later refit. Labels keep the order of
    their first lines."""
    if lines[0].shape is not None:
        return list(lines)
    bodies = [line.body for line in lines]
    pieces = pieces_of(attribute, bodies)
    fits = passes(bodies, attribute, pieces)
    levels = np.array([line.points for line in lines]) @ fits
    misfits = [own.tobytes() for own in ~fits.T]
    ranks = {own: rank for rank, own in enumerate(sorted(misfits))}
    return bands_of(attribute, pieces, levels.tolist(), [ranks[own] for own in misfits], lines[0].output)


def with_true_shapes(lines: Sequence[Line], header: Header, exempt: Collection[int] = ()) -> list[Line]:
    true = {
        place
        for own in by_column(lines, exempt)
        if _has_its_shape([lines[at] for at in own.places], header[own.column])
        for place in own.places
    }
    return [line if place in true else line._replace(shape=None) for place, line in enumerate(lines)]


def _has_its_shape(lines: list[Line], attribute: Attribute) -> bool:
    match shape := lines[0].shape:
        case None:
            return True
        case Slope():
            is_possible = attribute.kind == "numeric" and len(lines) > shape.steps > 0
            return is_possible and lines == slope_lines(
                attribute, lines[0].output, shape, slope_points(lines)
            )
        case Lookup():
            is_possible = not (attribute.is_ordered or attribute.usage.ordered)
            return is_possible and lines == lookup_lines(attribute, lines[0].output, lookup_points(lines))
        case _:
            assert_never(shape)
