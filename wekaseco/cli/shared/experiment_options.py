"""The options of every command that cross-validates many times. Keys are arguments of `compare`."""

from dataclasses import asdict
from typing import Any

from wekaseco.cli.shared.reading_options import READING, read_options
from wekaseco.data.folds import fold_count
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, Parsed, integer

LEARNERS = Option(
    "-W",
    "learners",
    "A learner. Give any number (default: seco, jrip, jrip -P).",
    '"LEARNER OPTIONS"',
    repeats=True,
)
FOLDS = Option(
    "-x", "folds", "Folds of the cross-validation (default 10), or loo to leave one out.", "FOLDS", fold_count
)
SEED = Option("-s", "seed", "Seed of the folds (default 1).", "SEED", integer)
RUNS = Option("--runs", "runs", "Repeat with that seed and the next ones (default 1).", "N", integer)
WORKERS = (
    Option("--jobs", "jobs", "Worker processes, or -1 for one a core (default 1).", "N", integer),
    Option("--scheduler", "scheduler", "Run on the Dask cluster at this address.", "ADDRESS"),
)
NO_RESUME = Option("--no-resume", "no_resume", "Neither use nor keep the results of an unfinished run.")
EXPERIMENT = (FOLDS, SEED, RUNS, *WORKERS, NO_RESUME, *READING)


def experiment_settings(parsed: Parsed) -> dict[str, Any]:
    """The options above that were given."""
    keys = [option.key for option in (LEARNERS, FOLDS, SEED, RUNS, *WORKERS)]
    settings = {key: parsed.values[key] for key in keys if key in parsed.values}
    settings["read_options"] = asdict(read_options(parsed))
    return settings | ({"resume": False} if NO_RESUME.key in parsed.values else {})


def data_paths(parsed: Parsed, command: str) -> list[str]:
    if not (paths := parsed.positional + parsed.rest):
        raise OptionError(f"{command} needs a file or a folder; see 'wekaseco {command} --help'")
    return paths
