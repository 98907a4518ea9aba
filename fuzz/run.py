"""Fuzz one of wekaseco's parsers with atheris.

    pip install -e '.[fuzz]'
    python fuzz/run.py TARGET [SECONDS]     fuzz, for 60 seconds unless told
    python fuzz/run.py TARGET FILE          run one saved input again

The targets are arff, csv, model, heuristic, rules, costs and options. Each input must give a result or a
WekasecoError, within 10 seconds and 2 GB. A run goes on after an exception, and keeps one input for each
place that raised one; a hang or a lack of memory ends it. The exit status is 1 if there was a fault.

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
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent
NAMES = ("arff", "csv", "model", "heuristic", "rules", "costs", "options")
LIMITS = ("-timeout=10", "-rss_limit_mb=2048", "-max_len=4096")


def run_once(name: str, data: bytes) -> None:
    from targets import TARGETS

    from wekaseco.support.errors import WekasecoError, collected_warnings

    with warnings.catch_warnings(), collected_warnings(), suppress(WekasecoError):
        warnings.simplefilter("error", RuntimeWarning)  # an overflow in NumPy may be a wrong answer
        TARGETS[name].check(data)


def fuzz(name: str, seconds: int, corpus: Path, faults: Path) -> None:
    with atheris.instrument_imports(
        include=["wekaseco"],
        exclude=[
            "wekaseco.search",
            "wekaseco.heuristics.formulas",
            "wekaseco.learners.compact",
            "wekaseco.learners.ripper",
        ],
    ):
        from targets import TARGETS

    for number, seed in enumerate(TARGETS[name].seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def keep_faults(data: bytes) -> None:
        try:
            run_once(name, data)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = next(frame for frame in reversed(frames) if "site-packages" not in frame.filename)
            kept = faults / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not kept.exists():
                kept.write_bytes(data)
                traceback.print_exc()

    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={faults}/", "-verbosity=0", *LIMITS]
    mutation = {"custom_mutator": TARGETS[name].mutate} if TARGETS[name].mutate else {}
    atheris.Setup(
        [sys.argv[0], str(corpus), "-print_final_stats=1", "-len_control=0", *flags], keep_faults, **mutation
    )
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=NAMES)
    parser.add_argument("extent", metavar="SECONDS|FILE", nargs="?", default="60")
    given = parser.parse_args()
    is_timed = given.extent.isdecimal() and int(given.extent) > 0
    if not is_timed and not os.path.isfile(given.extent):
        parser.error(f"{given.extent!r} is neither a number of seconds above zero nor a file")
    saved = None if is_timed else Path(given.extent).read_bytes()
    os.environ["WEKASECO_MAX_MEMORY"] = "64M"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if saved is not None:
            run_once(given.target, saved)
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
