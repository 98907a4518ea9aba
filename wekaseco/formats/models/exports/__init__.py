"""Rule sets in forms that other programs run. What a format cannot say exactly is refused."""

from importlib import import_module
from inspect import signature
from typing import Any

from wekaseco.rules import RuleSet
from wekaseco.support.errors import OptionError, suggestion

# Each module has `render(rule_set, *, its options) -> str`, and is imported only when used.
FORMATS = {
    "pmml": "wekaseco.formats.models.exports.pmml",
    "sql": "wekaseco.formats.models.exports.sql",
    "python": "wekaseco.formats.models.exports.python",
}


def export(rule_set: RuleSet, to: str, **options: Any) -> str:
    """The rules as the text of a PMML document, a SQL expression or a Python module."""
    if to not in FORMATS:
        raise OptionError(
            f"there is no export format {to!r}{suggestion(str(to), FORMATS)}; choose from {', '.join(FORMATS)}"
        )
    render = import_module(FORMATS[to]).render
    known = list(signature(render).parameters)[1:]
    for name in options:
        if name not in known:
            raise OptionError(
                f"the {to} export has no option {name!r}; it takes {', '.join(known) or 'none'}"
            )
    return render(rule_set, **options)
