"""Columns in which the probability may only rise, or only fall."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from wekaseco.data import Attribute, Floats, Table
from wekaseco.data.column_names import columns_named
from wekaseco.rules.constraints import order_of
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.options import for_shell

_CLEAR_TREND = 4  # standard deviations
_NEARLY_HALF = 0.45  # a share of the rows from which the rarer class may be another in the next sample


def directions(table: Table, increasing: Any, decreasing: Any) -> dict[str, int]:
    """1 or −1 for each constrained column."""
    rising = _attributes(table, increasing, "--increasing")
    falling = _attributes(table, decreasing, "--decreasing")
    if both := [attribute.name for attribute in rising if attribute in falling]:
        raise OptionError(f"{both[0]!r} is under both --increasing and --decreasing; leave it out of one")
    return {_ordered_name(a, "--increasing"): 1 for a in rising} | {
        _ordered_name(a, "--decreasing"): -1 for a in falling
    }


def checked_subject(table: Table, subject: int | None, is_chosen: bool) -> int:
    """A constraint is about one class's probability, so it must be clear which."""
    if subject is None:
        raise OptionError(
            "with more than two classes, --increasing and --decreasing need the class that they are about; "
            f"add --target with one of {table.header.class_attribute.listed_labels()}"
        )
    weights = table.class_weights()
    if not is_chosen and _NEARLY_HALF < weights[subject] / weights.sum() < 1:
        warn(
            f"{table.source}: --increasing and --decreasing are about the rarer class, but the two are about equally "
            "common, so that may differ from sample to sample; name the class with --target"
        )
    return subject


def warn_of_contrary(table: Table, subject: int | None, directions: Mapping[str, int]) -> None:
    """A constraint against a clear trend is most often one that was meant for the other class. A number has no
    `subject`."""
    for name, direction in directions.items():
        observed = table.target.observed(subject or 0)
        values = table.values[:, table.header.positions[name]]
        known = ~np.isnan(values)
        if _trend(values[known], observed[known]) * direction >= -_CLEAR_TREND:
            continue
        what, remedy = repr(table.header.class_attribute.name), "check its direction"
        if subject is not None:
            what = f"the rate of the class {table.header.classes[subject]!r}"
            remedy = "if you meant another class, name it with --target"
        warn(
            f"{table.source}: {what} runs against the constraint on {name!r}, so the rules may ignore that column; "
            f"{remedy}"
        )


def _trend(values: Floats, observed: Floats) -> float:
    """In standard deviations. For a class it is Mann and Whitney's statistic."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) < 2 or not np.ptp(observed):
        return 0.0
    ranks = (counts.cumsum() - counts / 2)[places]
    return float(np.corrcoef(ranks, observed)[0, 1] * np.sqrt(len(values)))


def _attributes(table: Table, given: Any, option: str) -> list[Attribute]:
    """Text is read as on the command line. In a list, a number is a predictor's position from 0."""
    if isinstance(given, Mapping):
        raise OptionError(f"{option} takes a list of columns, not a mapping; list falling ones as decreasing")
    predictors = [
        attribute for attribute in table.attributes if attribute is not table.header.class_attribute
    ]
    chosen = []
    for item in _items(given):
        if isinstance(item, str):
            chosen += _named(table, item, option)
        elif hasattr(item, "__index__") and not isinstance(item, bool) and 0 <= item < len(predictors):
            chosen.append(predictors[item])
        elif item is not None:
            raise OptionError(
                f"{option} takes columns' names, or their positions from 0 to {len(predictors) - 1}, not {item!r}"
            )
    if table.header.class_attribute in chosen:
        raise OptionError(
            f"{option} names the class, {table.header.class_attribute.name!r}; name other columns"
        )
    return chosen


def _items(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _named(table: Table, text: str, option: str) -> list[Attribute]:
    """The table does not tell which of its file's columns were left out, so a position may be off."""
    place = f"{table.source}, {option}"
    names = [attribute.name for attribute in table.attributes]
    found = [table.attributes[index] for index in columns_named(text, names, place)]
    words = {text, *map(str.strip, text.split(","))}
    if by_position := [repr(attribute.name) for attribute in found if attribute.name not in words]:
        warn(
            f"{place}: took {text} as {', '.join(by_position)}, not counting any string or ignored columns; "
            "to be sure, give names"
        )
    return found


def check_positions(table: Table, increasing: Any, decreasing: Any) -> None:
    """Call it while the table still has its string attributes, since leaving them out moves the others."""
    has_positions = any(hasattr(item, "__index__") for item in (*_items(increasing), *_items(decreasing)))
    if has_positions and any(attribute.kind == "string" for attribute in table.attributes):
        raise OptionError(
            f"{table.source} has string attributes, which are left out, so give the constrained columns by name"
        )


def _ordered_name(attribute: Attribute, option: str) -> str:
    if not order_of(attribute):
        order = for_shell(f"{attribute.name}=LOWEST,...,HIGHEST")
        raise OptionError(
            f"{option} cannot hold, since {attribute.name!r} has labels, which have no order; give --order {order}"
        )
    return attribute.name
