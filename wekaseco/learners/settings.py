"""A learner's options, each declared once: as a field of its class, with its flag, its help and its limits.

The command line, the checks, and the estimators' parameters and docstrings follow from that.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, NamedTuple

from wekaseco.heuristics.families import FAMILIES
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, check_range, integer, number, range_text


class Span(NamedTuple):
    """The numbers that an option takes. Messages give it this `name`, or else its flag."""

    least: float
    most: float = math.inf
    whole: bool = False
    name: str = ""


@dataclass(frozen=True)
class Setting(Option):
    """`kind` says what Python may give for it, and `check` refuses a bad value."""

    default: Any = None
    kind: str = "str"
    check: Callable[[Any], object] | None = None

    @property
    def description(self) -> str:
        return self.help + f" Default: {str(self.default).removesuffix('.0')}." * bool(self.default)


def option(
    default: Any,
    usage: str,
    meaning: str,
    span: Span | None = None,
    check: Callable[[Any], object] | None = None,
    kind: str = "str",
) -> Any:
    """A dataclass's field that users may set. `usage` is as in "-B WIDTH", or a flag alone for a switch. A subclass
    can give the field another default."""
    flag, _, metavar = usage.partition(" ")
    setting = Setting(flag, "", meaning, metavar or None, kind=kind, check=check)
    if not metavar:
        setting = replace(setting, kind="bool", check=partial(_check_switch, flag))
    elif span is not None:
        least, most, whole, name = span
        setting = replace(
            setting,
            convert=integer if whole else number,
            kind=range_text(least, most, whole),
            check=lambda value: check_range(name or flag, value, least, most, whole=whole),
        )
    return field(default=default, metadata={"setting": setting})


def _check_switch(flag: str, value: Any) -> None:
    """The text "False" would switch it on."""
    if value not in (True, False, None):
        raise OptionError(f"{flag} must be True or False, not {value!r}")


def heuristic_option(default: str | None, remark: str = "") -> Any:
    names = ", ".join(name + "[:VALUE]" * (family.default is not None) for name, family in FAMILIES.items())
    own = "FILE.py:FUNCTION is your own function of (p, n, P, N), and FILE.json one that meta learned."
    meaning = f"Search heuristic: {names}, meta-linear, meta-delayed, meta-log. {own}{remark}"
    return option(default, "-H NAME[:VALUE]", meaning, kind="str or function")


@cache
def settings_of(learner: type) -> tuple[Setting, ...]:
    """The class's own come first, and then those that it inherits."""
    declared: dict[str, Setting] = {}
    for base in learner.__mro__:
        for key, own in vars(base).get("__dataclass_fields__", {}).items():
            if key in base.__annotations__ and "setting" in own.metadata:
                declared.setdefault(key, own.metadata["setting"])
    return tuple(
        replace(setting, key=key, default=getattr(learner, key)) for key, setting in declared.items()
    )


class Configured:
    """A dataclass whose options are checked when it is made."""

    def __post_init__(self) -> None:
        own_class: type = type(self)
        for setting in settings_of(own_class):
            if setting.check and (value := getattr(self, setting.key)) is not setting.default:
                setting.check(value)
