"""Noticing rows that belong together: by a column that marks them, or as copies of each other."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from wekaseco.data import Attribute, Column, Floats, Indexes, Table
from wekaseco.data.arrays import distinct_of
from wekaseco.data.groups import agreement, group_numbers
from wekaseco.data.row_hashes import Hashes, cell_hashes, hashed_inputs, mixed, row_hashes
from wekaseco.screening.codes import are_whole
from wekaseco.screening.identifiers import is_named_as_key, is_named_as_person

_SAMPLED_ROWS = 20_000  # in whole groups
_GLANCED_ROWS = 1_000  # which show most columns to have too few values
_LEAST_GROUPS = 10
_LEAST_NAMED_GROUPS = 5
_LARGEST_SHARE = 0.15  # of the rows, in one group, unless the column's name speaks for it
_LEAST_MATED_SHARE = 0.05  # of the rows; fewer cannot flatter much
_LEAST_CORRELATION = 0.1
_LEAST_Z = 4
_ALIKE = 0.5  # the distance between mates in a column, as a share of that between strangers
_CONSTANT = 0.15  # likewise
_ALIKE_SHARE = 1 / 3  # of the other columns
_MOST_COMPARED = 24  # of the other columns
_MOST_PAIRS = 4  # from one group, so that a few large ones do not decide
_MOST_COPIES = 0.1  # of the rows; a row that is commoner is a type, such as the empty form
_LEAST_COPIED_ROWS = 10

_MEMBER_NAME = re.compile(
    r"^(?:patient|subject|person|participant|individual|customer|client|user|member|borrower|student"
    r"|cust|acct|applicant|employee|policyholder|subscriber|cardholder|respondent|donor|driver"
    r"|speaker|writer|household|account|molecule|hospital|clinic|cent(?:re|er)|site|school|batch)"
    r"[\W_]?(?:name|id|no|nr|nbr|num|number|key|code|#)?$",
    re.IGNORECASE,
)


class _Mates(NamedTuple):
    """Rows, each with another of its group, and with a stranger."""

    rows: Indexes
    mates: Indexes
    strangers: Indexes

    def distance(self, column: Column) -> float:
        """Between mates, as a share of that between strangers; or 1 if the strangers are alike too."""
        own, mates, strangers = (column.values[rows] for rows in self)
        anyone = own[_lots(len(own)).argsort()]
        is_ordered = column.attribute.is_ordered
        near, far, usual = (_mean_distance(own, other, is_ordered) for other in (mates, strangers, anyone))
        return near / far if far > _ALIKE * usual else 1.0


def group_column(table: Table, names: Collection[str] | None = None) -> Column | None:
    """The column, if any, whose equal values mark rows of one person or thing, which agree in their class. With
    `names`, other inputs are looked at only if their own name suggests that."""
    columns = [*map(table.column, table.header.in_role("input", "identifier", "suspect")), *table.aside]
    if names is not None:
        passed_over = {
            a.name for a in table.header.inputs if a.name not in names and not is_named_as_group(a)
        }
        columns = [column for column in columns if column.attribute.name not in passed_over]
    classes = table.target.strata
    counted = np.flatnonzero(table.is_counted)
    merits = [_merit(table, column, classes, counted) for column in columns]
    return columns[int(np.argmax(merits))] if any(merits) else None


def is_named_as_group(attribute: Attribute) -> bool:
    return is_named_as_key(attribute.name) or is_named_as_member(attribute.name)


def is_named_as_member(name: str) -> bool:
    return bool(_MEMBER_NAME.search(name)) or is_named_as_person(name)


def _merit(table: Table, column: Column, classes: Indexes, counted: Indexes) -> float:
    """0 for a column that marks no groups. Of several that do, the likeliest to name them has most."""
    attribute, values = column
    is_named = is_named_as_group(attribute)
    least_groups = _LEAST_NAMED_GROUPS if is_named else _LEAST_GROUPS
    glanced = values[:: 1 + len(values) // _GLANCED_ROWS]
    if attribute.kind == "date" or len(distinct_of(glanced)) < least_groups:
        return 0.0
    rows = _sampled(values, counted)
    groups = group_numbers(values[rows])
    sizes = np.bincount(groups)
    is_coarse = sizes.max(initial=0) > _LARGEST_SHARE * len(rows) and not is_named
    if np.count_nonzero(sizes > 1) < least_groups or is_coarse:
        return 0.0
    correlation, standard_error, mated = agreement(groups, classes[rows])
    mated_share = mated / len(rows) * np.mean(~np.isnan(values))
    if mated_share < _LEAST_MATED_SHARE or correlation < max(_LEAST_CORRELATION, _LEAST_Z * standard_error):
        return 0.0
    if not (is_named or _marks_members(table, attribute, _mates(rows, groups, attribute.is_ordered))):
        return 0.0
    return correlation + is_named + 0.2 * (not attribute.is_ordered) + 0.1 * are_whole(values[rows])


def _sampled(values: Floats, rows: Indexes) -> Indexes:
    """Those of about so many of the values."""
    rows = rows[~np.isnan(values[rows])]
    if len(rows) <= 2 * _SAMPLED_ROWS:
        return rows
    lots = mixed((values[rows] + 0.0).view(np.uint64))
    drawn = rows[lots < np.uint64(2**64 // len(rows) * _SAMPLED_ROWS)]
    are_few_groups = len(distinct_of(values[drawn[:_GLANCED_ROWS]])) < 10 * _LEAST_GROUPS
    return rows[:: len(rows) // _SAMPLED_ROWS] if are_few_groups else drawn


def _lots(count: int) -> Indexes:
    """Numbers as if drawn at random, and the same every time."""
    return (mixed(np.arange(1, count + 1, dtype=np.uint64)) >> np.uint64(33)).astype(np.intp)


def _mates(rows: Indexes, groups: Indexes, is_ordered: bool) -> _Mates:
    """Among numbers the strangers have the next value, so that a mere trend makes no groups."""
    groups = groups if is_ordered else _lots(groups.max() + 1).argsort()[groups]
    order = np.lexsort((_lots(len(rows)), groups))
    sizes = np.bincount(groups)
    starts = sizes.cumsum() - sizes
    places = np.flatnonzero(np.diff(groups[order]) == 0)
    places = places[places - starts[groups[order[places]]] < _MOST_PAIRS]
    own = groups[order[places]]
    others = np.where(own + 1 < len(sizes), own + 1, own - 1)
    strangers = starts[others] + _lots(len(others)) % sizes[others]
    return _Mates(rows[order[places]], rows[order[places + 1]], rows[order[strangers]])


def _marks_members(table: Table, attribute: Attribute, mates: _Mates) -> bool:
    """A kind of row, such as an occupation, tells something of the class too. But its rows differ in much else."""
    others = [at for at in table.header.in_role("input") if table.attributes[at].name != attribute.name]
    others = others[:: 1 + len(others) // _MOST_COMPARED]
    alike = sum(mates.distance(table.column(at)) <= _ALIKE for at in others)
    # An ignored column cannot flatter a model unless some input tells its groups apart.
    can_be_told = alike or attribute.name in table.header.positions
    if can_be_told and mates.distance(table.column(table.header.class_index)) <= _CONSTANT:
        return True
    return alike >= max(2, _ALIKE_SHARE * len(others))


def _mean_distance(one: Floats, other: Floats, is_ordered: bool) -> float:
    known = np.isfinite(one) & np.isfinite(other)
    if not known.any():
        return 0.0
    # The root keeps a few wild values from deciding.
    distances = np.abs(one[known] / 2 - other[known] / 2) ** 0.5 if is_ordered else one[known] != other[known]
    return float(np.mean(distances)) ** (1 + is_ordered)


def copied_rows(table: Table) -> Floats | None:
    """A number for each row, which its copies share; or None if few rows are copies.

    In a table of a few coarse columns, rows are equal by chance, and new rows will be too. Such a row has neighbours
    that differ from it in one column. A row that was entered twice has none.
    """
    names = hashed_inputs(table)
    hashes = row_hashes(table, names)
    distinct, firsts, numbers, counts = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    is_copied = (counts > 1) & (counts <= _MOST_COPIES * len(table))
    if len(names) < 2 or not _are_many(is_copied[numbers], table):
        return None
    is_alone = np.ones(len(distinct), dtype=bool)
    for name in names:
        attribute, values = table.column(table.header.positions[name])
        is_alone &= _occur_once(distinct - cell_hashes(Column(attribute, values[firsts])))
    if np.mean(is_alone[is_copied]) < 0.5 or not _are_many((is_copied & is_alone)[numbers], table):
        return None
    return np.where(is_copied[numbers], numbers, np.nan)


def _occur_once(hashes: Hashes) -> np.ndarray:
    _, places, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return counts[places] == 1


def _are_many(rows: np.ndarray, table: Table) -> bool:
    """Of all rows, or of one class, as after oversampling."""
    classes = table.target.strata + 1
    by_class = np.bincount(classes, rows)
    is_notable = by_class >= np.maximum(4 * _LEAST_MATED_SHARE * np.bincount(classes), _LEAST_COPIED_ROWS)
    return bool(rows.sum() >= max(_LEAST_MATED_SHARE * len(rows), _LEAST_COPIED_ROWS) or is_notable.any())
