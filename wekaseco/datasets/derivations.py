"""How the sets that are not plain copies are made. Each function takes the texts of its entry's sources.

The order of labels is part of a set: it settles ties between rules, and the folds depend on that of the classes.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from wekaseco.data import Attribute, Header, Table
from wekaseco.datasets.column_edits import binned, column, nominal, relabelled, renamed, reordered, selected
from wekaseco.formats.tables.arff.reader import parse_arff
from wekaseco.formats.tables.arff.writer import arff_text

_THYROID_FLAGS = (
    "on_thyroxine",
    "query_on_thyroxine",
    "on_antithyroid_medication",
    "thyroid_surgery",
    "query_hypothyroid",
    "query_hyperthyroid",
    "pregnant",
    "sick",
    "tumor",
    "lithium",
    "goitre",
)
_THYROID_ASSAYS = ("TSH", "T3", "TT4", "T4U", "FTI", "TBG")
# Counted from 0: the row that hypothyroid's source lacks, and the same patient's row in sick-euthyroid.
_LOST_ROW = 95
_SAME_PATIENT = 1640

_LABOR_BINS = 10
_CUT_DECIMALS = 6  # or a cut that should be 3.8 could fall just below a value of 3.8
_PERFORMANCE_CUTS = (20, 100, 200, 300, 400, 500, 600)


def _read(text: str) -> Table:
    return parse_arff(text, "the source")


def _read_bare_rows(text: str, attributes: Sequence[Attribute]) -> Table:
    header = arff_text(Table.build(Header(tuple(attributes), len(attributes) - 1), []))
    return _read(header + text)


def _names(table: Table) -> list[str]:
    return list(table.header.positions)


def _class_moved_last(text: str) -> Table:
    table = _read(text)
    target, *others = _names(table)
    return selected(table, [*others, target])


def _monk(text: str) -> Table:
    return renamed(_class_moved_last(text), {"is_smilling": "is_smiling"})


def _glass2(text: str) -> Table:
    processes = {
        "build wind float": "float",
        "vehic wind float": "float",
        "build wind non-float": "non-float",
        "vehic wind non-float": "non-float",
    }
    table = relabelled(_read(text), "Type", processes)
    is_window = table.class_codes >= 0
    return table.take(np.flatnonzero(is_window))


def _thyroid(text: str, illness: str) -> Table:
    attributes = [Attribute("age"), nominal("sex", "M", "F")]
    attributes += [nominal(flag, "f", "t") for flag in _THYROID_FLAGS]
    for assay in _THYROID_ASSAYS:
        attributes += [nominal(f"{assay}_measured", "y", "n"), Attribute(assay)]
    attributes.append(nominal("class", illness, "negative"))
    return _read_bare_rows(text, attributes)


def _sick_euthyroid(text: str) -> Table:
    return _thyroid(text, "sick-euthyroid")


def _hypothyroid(text: str, sick_euthyroid_text: str, imputed_text: str) -> Table:
    """The third source has every row, but its missing values are filled in, so only its class is of use."""
    table = _thyroid(text, "hypothyroid")
    patient = _sick_euthyroid(sick_euthyroid_text).values[_SAME_PATIENT, :-1]
    imputed = relabelled(_read(imputed_text), "Class", {"1": "hypothyroid", "2": "negative"})
    lost_row = np.append(patient, imputed.class_codes[_LOST_ROW])
    return Table.build(table.header, np.insert(table.values, _LOST_ROW, lost_row, axis=0))


def _vote_1(text: str) -> Table:
    table = _read(text)
    return table.without([table.position_of("physician-fee-freeze")])


def _balloons(*texts: str) -> Table:
    parts = [_read(text) for text in texts]
    table = Table.build(parts[0].header, np.vstack([part.values for part in parts]))
    table = renamed(table, {"V1": "color", "V2": "size", "V3": "act", "V4": "age", "Class": "inflated"})
    table = reordered(table, "color", ["YELLOW", "PURPLE"])
    table = reordered(table, "size", ["SMALL", "LARGE"])
    table = reordered(table, "act", ["STRETCH", "DIP"])
    return relabelled(table, "inflated", {"2": "T", "1": "F"})


def _breast_w_d(text: str) -> Table:
    table = _read(text)
    scores = range(1, 11)
    for name in _names(table)[:-1]:
        table = binned(table, name, scores[:-1], [str(score) for score in scores])
    return table


def _echocardiogram(text: str) -> Table:
    attributes = [
        Attribute("survival"),
        nominal("still-alive", "0", "1"),
        Attribute("age-at-heart-attack"),
        nominal("pericardial-effusion", "0", "1"),
        Attribute("fractional-shortening"),
        Attribute("epss"),
        Attribute("lvdd"),
        Attribute("wall-motion-score"),
        Attribute("wall-motion-index"),
        Attribute("mult"),
        nominal("group", "1", "2"),
        nominal("alive-at-1", "0", "1", "2"),
    ]
    table = _read_bare_rows(text, attributes)
    table = reordered(table, "alive-at-1", ["0", "1"])  # 2 stands for unknown
    survival, still_alive, *others, alive_at_1 = _names(table)
    return selected(table, [survival, alive_at_1, *others, still_alive])


def _labor_d(text: str) -> Table:
    table = _read(text)
    numeric = [attribute.name for attribute in table.attributes if attribute.kind == "numeric"]
    for name in numeric:
        numbers = column(table, name)
        edges = np.linspace(np.nanmin(numbers), np.nanmax(numbers), _LABOR_BINS + 1)
        cuts = edges[1:-1].round(_CUT_DECIMALS).tolist()
        between = [f"{low:g}-to-{high:g}" for low, high in pairwise(cuts)]
        table = binned(table, name, cuts, [f"up-to-{cuts[0]:g}", *between, f"over-{cuts[-1]:g}"])
    return table


def _machine(text: str) -> Table:
    table = renamed(_read(text), {"class": "PRP"})
    cuts = _PERFORMANCE_CUTS
    between = [f"{low + 1}-{high}" for low, high in pairwise(cuts)]
    return binned(table, "PRP", cuts, [f"0-{cuts[0]}", *between, f"above-{cuts[-1]}"])


def _promoters(text: str) -> Table:
    table = _read(text)
    places = [*range(-50, 0), *range(1, 8)]  # a sequence has no place 0
    new_names = {str(number): f"p{place}" for number, place in enumerate(places, 1)}
    for name in new_names:
        table = reordered(table, name, ["a", "c", "g", "t"])
    return renamed(table, new_names)


def _solar_flare(text: str) -> Table:
    table = renamed(_read(text), {"class": "Zurich_class"})
    return selected(table, _names(table)[:-2])


DERIVATIONS: Mapping[str, Callable[..., Table]] = {
    "glass2": _glass2,
    "hypothyroid": _hypothyroid,
    "monk1": _monk,
    "monk2": _monk,
    "monk3": _monk,
    "sick-euthyroid": _sick_euthyroid,
    "vote-1": _vote_1,
    "wine": _class_moved_last,
    "balloons": _balloons,
    "breast-w-d": _breast_w_d,
    "echocardiogram": _echocardiogram,
    "labor-d": _labor_d,
    "machine": _machine,
    "promoters": _promoters,
    "solar-flare": _solar_flare,
}
