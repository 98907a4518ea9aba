"""What a user can say about how a data file is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any, cast

from wekaseco.data.column_names import column_named, columns_named
from wekaseco.data.java_dates import check_pattern
from wekaseco.data.usage import Role
from wekaseco.formats.tables import meanings
from wekaseco.formats.tables.meanings import Declarations, Entry
from wekaseco.support.errors import OptionError, file_error, suggestion
from wekaseco.support.options import check_range

NAMED_ROLES: tuple[Role, ...] = ("group", "time", "weight", "exposure")
DECLARING = ("missing", "special", "order", "exact_labels")

_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " ", "point": "."}


@dataclass(frozen=True)
class ReadOptions:
    """A column is a name, `first`, `last` or a position from 1 in the file. None means "detect it"."""

    class_attribute: int | str | None = None
    ignore: Sequence[int | str] = ()
    nominal: Sequence[int | str] = ()
    numeric: Sequence[int | str] = ()
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    missing: Sequence[Entry] = ()
    date_format: str | None = None
    no_header: bool = False
    sheet: int | str | None = None
    group: int | str | None = None
    time: int | str | None = None
    weight: int | str | None = None
    use: Sequence[int | str] = ()
    special: Sequence[Entry] = ()
    order: Sequence[Entry] = ()
    exact_labels: Sequence[int | str] | bool = ()
    exposure: int | str | None = None
    numeric_class: bool = False  # even if it has only a few whole numbers

    def __post_init__(self) -> None:
        for name in ("missing", "special", "order"):
            object.__setattr__(self, name, meanings.entries(getattr(self, name)))
        if isinstance(self.exact_labels, bool):
            object.__setattr__(self, "exact_labels", ("first-last",) * self.exact_labels)
        for name in ("ignore", "nominal", "numeric", "use", "exact_labels"):
            given = getattr(self, name)
            if given is None:
                given = ()
            several = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, several)))
        for role in NAMED_ROLES:
            if not isinstance(column := getattr(self, role), str | Integral | None):
                raise OptionError(
                    f"{role} takes the name of a column, not {type(column).__name__}; "
                    "give each row's group as groups, and its weight as weights"
                )
        for name in ("separator", "decimal"):
            object.__setattr__(self, name, _MARKS.get(getattr(self, name), getattr(self, name)))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise OptionError(f"--separator takes one character or the word tab, not {self.separator!r}")
        if self.decimal not in (None, ".", ","):
            raise OptionError(f"--decimal takes point or comma, not {self.decimal!r}")
        if self.header_line is not None:
            check_range("--header-line", self.header_line, 1, whole=True)
        if self.date_format is not None:
            if "%" in self.date_format:
                raise OptionError("--date-format takes a pattern such as dd/MM/yyyy, with no % signs")
            check_pattern(self.date_format)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "ReadOptions":
        known = [field.name for field in fields(cls)]
        for key in keywords:
            if key not in known:
                raise OptionError(f"there is no reading option {key!r}{suggestion(key, known)}")
        return cls(**keywords)

    def declarations(self, names: Sequence[str], source: str) -> Declarations:
        assert not isinstance(self.exact_labels, bool)
        exact = (at for which in self.exact_labels for at in columns_named(str(which), names, source))
        return Declarations(
            list(meanings.missing_codes(self.missing, names, source)),
            list(meanings.special_codes(self.special, names, source)),
            list(meanings.orders(self.order, names, source)),
            frozenset(names[at] for at in exact),
        )

    @property
    def may_have_class_numbers(self) -> bool:
        """Whether a few whole numbers in the class's column stand for classes."""
        return not self.numeric_class and self.exposure is None

    def for_new_data(self) -> "ReadOptions":
        """Without what a header that was read under these options knows by itself."""
        known = (*NAMED_ROLES, "use", *DECLARING)
        return replace(self, **dict.fromkeys(known, cast(Any, None)))

    def roles(self, names: Sequence[str], source: str) -> dict[str, Role]:
        """By the name of each column that is given one. Those of `use` are inputs."""
        roles: dict[str, Role] = {
            names[index]: "input" for which in self.use for index in columns_named(str(which), names, source)
        }
        for role in NAMED_ROLES:
            if (which := getattr(self, role)) is not None:
                name = names[column_named(which, names, source)]
                if name in roles:
                    raise file_error(
                        source, None, f"{name!r} is given to both {_flag(roles[name])} and --{role}"
                    )
                roles[name] = role
        return roles


@dataclass(frozen=True)
class ColumnChoice:
    """The columns that the options name, by 0-based index in one file."""

    target: int
    ignored: set[int]
    nominal: set[int]
    numeric: set[int]
    roles: dict[str, Role]

    @classmethod
    def of(
        cls, options: ReadOptions, names: Sequence[str], source: str, declared_class: int | None = None
    ) -> "ColumnChoice":
        ignored, nominal, numeric = (
            {index for which in given for index in columns_named(str(which), names, source)}
            for given in (options.ignore, options.nominal, options.numeric)
        )
        if both := nominal & numeric:
            raise file_error(source, None, f"{names[min(both)]!r} is given to both --nominal and --numeric")
        roles = options.roles(names, source)
        if both := {index for index in ignored if roles.get(names[index]) == "input"}:
            raise file_error(source, None, f"{names[min(both)]!r} is given to both --use and --ignore")
        ignored = {index for index in ignored if names[index] not in roles}  # a role leaves it out as well
        kept = [
            at for at, name in enumerate(names) if at not in ignored and roles.get(name, "input") == "input"
        ]
        if not kept:
            raise file_error(
                source, None, f"{'--ignore leaves' if ignored else 'the options leave'} no column"
            )
        if options.class_attribute is None and declared_class is not None:
            target = declared_class
        elif options.class_attribute in (None, "last"):
            target = kept[-1]
        else:
            target = column_named(str(options.class_attribute), names, source)
        if target in ignored:
            raise file_error(source, None, f"the class {names[target]!r} cannot be left out with --ignore")
        if (role := roles.get(names[target], "input")) != "input":
            raise file_error(source, None, f"the class {names[target]!r} cannot be given to --{role}")
        return cls(target, ignored, nominal, numeric, roles)


def _flag(role: Role) -> str:
    return "--use" if role == "input" else f"--{role}"
