"""Rule sets in forms that other programs run. What a format cannot say exactly is refused."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from wekaseco.formats.models.exports import pmml, python, sql
from wekaseco.rules import RuleSet
from wekaseco.support.errors import OptionError, no_such


def _workbook(rule_set: RuleSet) -> bytes:
    from wekaseco.formats.models.exports import workbook  # openpyxl is slow to import

    return workbook.render(rule_set)


# Each takes the rule set, and then its own options by keyword.
FORMATS: dict[str, Callable[..., str | bytes]] = {
    "pmml": pmml.render,
    "sql": sql.render,
    "python": python.render,
    "xlsx": _workbook,
}


def export(rule_set: RuleSet, to: str, **options: Any) -> str | bytes:
    """The rules as the text of a PMML document, a SQL expression or a Python module; or as a workbook's bytes."""
    if to not in FORMATS:
        raise no_such("export format", to, FORMATS, read_as=str(to))
    render = FORMATS[to]
    known = list(signature(render).parameters)[1:]
    for name in options:
        if name not in known:
            raise OptionError(
                f"the {to} export has no option {name!r}; it takes {', '.join(known) or 'none'}"
            )
    return render(rule_set, **options)
