"""An estimator's constructor and docstring, made from its learner's options."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from inspect import Parameter, Signature
from typing import Any

from wekaseco.learners.settings import Setting

_POSITIONAL = "heuristic"
_NOMINAL = Setting("--nominal", "nominal", "Columns whose numbers are labels.", kind="list of names")
OF_COLUMNS = (
    Setting("--group", "group", "The column that marks rows which belong together.", kind="name"),
    Setting("--time", "time", "The column that puts the rows in order of time.", kind="name"),
    Setting("--weight", "weight", "The column of the rows' weights.", kind="name"),
    Setting(
        "--use", "use", "Columns to learn from even if they look like identifiers.", kind="list of names"
    ),
    Setting("--missing", "missing", "Codes for no value.", kind="list, or mapping from names to lists"),
    Setting(
        "--special",
        "special",
        "Codes to keep apart from the numbers and each other.",
        kind="list, or mapping from names to lists",
    ),
    Setting("--order", "order", "Columns' labels, from the lowest.", kind="mapping from names to lists"),
    Setting(
        "--exact-labels",
        "exact_labels",
        "Columns whose labels stay as they are written.",
        kind="list of names, or True for all",
    ),
)
EXPOSURE = Setting(
    "--exposure",
    "exposure",
    "The column that says for how much time, or of how many units, y is.",
    kind="name",
)
_ATTRIBUTES = """Attributes
----------
model_, rules_, classes_
    Once fitted: the Model, its rules, and a classifier's sorted labels."""


def give_parameters(estimator: Any, settings: Sequence[Setting], of_columns: Sequence[Setting]) -> None:
    """As in a dataclass, each default is an attribute of the class too."""
    ordered = sorted(
        [*map(_as_parameter, settings), _NOMINAL, *of_columns], key=lambda setting: setting.key != _POSITIONAL
    )
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
    for setting in ordered:
        kind = Parameter.POSITIONAL_OR_KEYWORD if setting.key == _POSITIONAL else Parameter.KEYWORD_ONLY
        parameters.append(Parameter(setting.key, kind, default=setting.default))
        setattr(estimator, setting.key, setting.default)
    signature = Signature(parameters)

    def __init__(self: Any, *positional: Any, **named: Any) -> None:
        given = signature.bind(self, *positional, **named).arguments
        vars(self).update({setting.key: given.get(setting.key, setting.default) for setting in ordered})

    vars(__init__)["__signature__"] = signature
    estimator.__init__ = __init__
    described = "\n".join(map(_described, ordered))
    estimator.__doc__ = f"{estimator.__doc__}\n\nParameters\n----------\n{described}\n\n{_ATTRIBUTES}"


def _as_parameter(setting: Setting) -> Setting:
    """scikit-learn has its own name for a seed, and takes more for one."""
    return (
        replace(setting, key="random_state", kind="int, RandomState or None")
        if setting.key == "seed"
        else setting
    )


def _described(setting: Setting) -> str:
    meaning = textwrap.fill(
        f"{setting.help} It is {setting.flag} on the command line.",
        100,
        initial_indent="    ",
        subsequent_indent="    ",
    )
    return f"{setting.key} : {setting.kind}, default={setting.default!r}\n{meaning}"
