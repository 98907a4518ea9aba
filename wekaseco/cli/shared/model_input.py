"""The operands and options of commands that apply a saved model to a file."""

from wekaseco.cli.shared.data_options import READING
from wekaseco.data import Table
from wekaseco.learners.entries import DECISION
from wekaseco.model import Model, load_model
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, Parsed

# The model says which column is the class or the exposure, and what kind each has.
_OF_TRAINING = (
    "-c",
    "--ignore",
    "--nominal",
    "--numeric",
    "--use",
    "--time",
    "--exposure",
    "--special",
    "--order",
    "--exact-labels",
)
JUDGED_DATA = tuple(option for option in READING if option.flag not in _OF_TRAINING)
NEW_DATA = tuple(option for option in JUDGED_DATA if option.flag not in ("--group", "--weight"))
BY = Option("--by", "by", "Give the figures for each value of this column too, such as a region.", "COLUMN")
WORDING = Option(
    "--wording",
    "wording",
    "Your own words or code for a column's reasons. Give any number.",
    "COLUMN=TEXT",
    repeats=True,
)


def model_and_path(parsed: Parsed, command: str) -> tuple[Model, str]:
    paths = parsed.operands
    if len(paths) != 2:
        raise OptionError(f"{command} takes a saved model and a data file: wekaseco {command} MODEL FILE")
    return load_model(paths[0]), paths[1]


def redecided(model: Model, parsed: Parsed, rows: Table | None) -> Model:
    """The model under the decision and the wording of the options, if they give any. `--top` is a share of `rows`."""
    for given_text in parsed.values.get(WORDING.key, ()):
        model = model.with_reasons(_wording(given_text, model))
    given = {option.key: parsed.values[option.key] for option in DECISION if option.key in parsed.values}
    if not given:
        return model
    from wekaseco.decisions.choice import choice_of, warn_of_class_order

    warn_of_class_order(choice_of(**given), model.rule_set.header)
    return model.with_decision(**given, data=rows)


def _wording(given: str, model: Model) -> dict[str, str]:
    """A name may hold an equals sign too."""
    names = [name for name in model.rule_set.header.positions if given.startswith(f"{name}=")]
    name = max(names, key=len, default=given.partition("=")[0])
    if "=" not in given:
        raise OptionError(f"--wording takes COLUMN=TEXT, such as 'income=R12', not {given!r}")
    return {name: given[len(name) + 1 :]}
