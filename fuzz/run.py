"""Fuzz one of wekaseco's parsers with atheris.

    pip install -e '.[fuzz]'
    python fuzz/run.py TARGET [SECONDS]     fuzz, for 60 seconds unless told
    python fuzz/run.py TARGET FILE          run one saved input again

Each input must give a result, or a WekasecoError that names its file, within 10 seconds and 2 GB. A run goes on
after an exception, and keeps one input for each place that raised one; a hang or a lack of memory ends it.
The exit status is 1 if there was a fault.

The corpus grows in build/fuzz/TARGET/corpus. The last run's faults are in build/fuzz/TARGET/faults.
"""

import argparse
import multiprocessing
import os
import shutil
import sys
import tempfile
import traceback
import warnings
from contextlib import chdir, suppress
from importlib import import_module
from pathlib import Path

import atheris
from target import ROOT, STEM, Target

MODULES = {
    **dict.fromkeys(
        ("arff", "csv", "short-cuts", "xrff", "c45", "keel", "orange", "workbook", "parquet"), "table_targets"
    ),
    **dict.fromkeys(("model", "weka", "heuristic", "rules"), "model_targets"),
    **dict.fromkeys(("costs", "options"), "option_targets"),
    "comparison": "comparison_targets",
}
LIMITS = ("-timeout=10", "-rss_limit_mb=2048")
# Numba cannot compile instrumented code.
KERNELS = ("search", "heuristics.formulas", "learners.compact", "learners.ripper")


def target_named(name: str) -> Target:
    return import_module(MODULES[name]).TARGETS[name]


def run_once(target: Target, data: bytes) -> None:
    from wekaseco.support.errors import WekasecoError, collected_warnings

    with warnings.catch_warnings(), collected_warnings():
        warnings.simplefilter("error", RuntimeWarning)  # an overflow in NumPy may be a wrong answer
        try:
            target.check(data)
        except WekasecoError as error:
            if target.has_file and f"{STEM}." not in str(error):
                error.add_note("This error does not name the file.")
                raise


def fuzz(name: str, seconds: int, corpus: Path, faults: Path) -> None:
    with atheris.instrument_imports(include=["wekaseco"], exclude=[f"wekaseco.{each}" for each in KERNELS]):
        target = target_named(name)
        for number, seed in enumerate(target.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
            with suppress(Exception):  # to import what loads on first use; the run itself reports a fault
                run_once(target, seed)

    def keep_faults(data: bytes) -> None:
        try:
            run_once(target, data)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = next(frame for frame in reversed(frames) if "site-packages" not in frame.filename)
            kept = faults / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not kept.exists():
                kept.write_bytes(data)
                traceback.print_exc()

    flags = [
        f"-max_total_time={seconds}",
        f"-artifact_prefix={faults}/",
        f"-max_len={target.most_bytes}",
        "-verbosity=0",
        *LIMITS,
    ]
    mutation = {"custom_mutator": target.mutate} if target.mutate else {}
    atheris.Setup(
        [sys.argv[0], str(corpus), "-print_final_stats=1", "-len_control=0", *flags], keep_faults, **mutation
    )
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=MODULES)
    parser.add_argument("extent", metavar="SECONDS|FILE", nargs="?", default="60")
    given = parser.parse_args()
    is_timed = given.extent.isdecimal() and int(given.extent) > 0
    if not is_timed and not os.path.isfile(given.extent):
        parser.error(f"{given.extent!r} is neither a number of seconds above zero nor a file")
    saved = None if is_timed else Path(given.extent).read_bytes()
    os.environ["WEKASECO_MAX_MEMORY"] = "64M"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if saved is not None:
            run_once(target_named(given.target), saved)
            return 0
        corpus, faults = (ROOT / "build" / "fuzz" / given.target / part for part in ("corpus", "faults"))
        shutil.rmtree(faults, ignore_errors=True)
        for folder in (corpus, faults):
            folder.mkdir(parents=True, exist_ok=True)
        # libFuzzer ends the process that it runs in.
        worker = multiprocessing.Process(target=fuzz, args=(given.target, int(given.extent), corpus, faults))
        worker.start()
        worker.join()
    found = sorted(faults.iterdir())
    for path in found:
        print(f"fault: {path}")
    return int(bool(found or worker.exitcode))


if __name__ == "__main__":
    sys.exit(main())
