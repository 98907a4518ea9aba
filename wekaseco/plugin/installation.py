"""Put the plugin among the user's Weka packages, or take it out. Neither needs Weka to run."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wekaseco.plugin.package import PACKAGE_NAME, as_properties, package_files
from wekaseco.support.errors import WekaError
from wekaseco.weka import jvm
from wekaseco.weka.jvm import weka_home

_SETTINGS_NAME = f"{PACKAGE_NAME}.props"
# Weka trusts this list of packages over the folders beside it, and writes it anew when it is gone.
_WEKAS_LIST = "installedPackageCache.ser"


def package_folder() -> Path:
    return weka_home() / "packages" / PACKAGE_NAME


def install() -> Path:
    """Install the package, to learn with this Python. On failure an earlier install stays as it was."""
    # Not resolved: a virtual environment's python is a link to one that lacks wekaseco.
    settings = as_properties({"python": sys.executable})
    target = package_folder()
    files = {**package_files(target.as_uri()), _SETTINGS_NAME: settings}
    with _changing(target.parent) as scratch:
        draft = scratch / "draft"
        earlier = scratch / "earlier"
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)
        try:
            if os.path.lexists(target):
                target.rename(earlier)
            draft.rename(target)
        except BaseException:
            if os.path.lexists(earlier) and not os.path.lexists(target):
                earlier.rename(target)
            raise
    return target


def uninstall() -> bool:
    """Remove the package, and say whether it was there."""
    target = package_folder()
    if not os.path.lexists(target):
        return False
    with _changing(target.parent) as scratch:
        target.rename(scratch / "earlier")
    return True


def weka_run_command(*words: str) -> list[str]:
    """`weka.Run` with the installed packages, in the Java and the Weka that wekaseco itself uses."""
    return [
        str(jvm.java_home() / "bin" / "java"),
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        f"-DWEKA_HOME={weka_home()}",
        "-Dweka.packageManager.offline=true",
        *("-cp", str(jvm.weka_jar()), "weka.Run", *words),
    ]


@contextmanager
def _changing(packages: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as the packages, so that one rename moves a whole package."""
    try:
        packages.mkdir(parents=True, exist_ok=True)
        (packages / _WEKAS_LIST).unlink(missing_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=".wekaseco-", dir=packages, ignore_cleanup_errors=True
        ) as scratch:
            yield Path(scratch)
    except OSError as error:
        raise WekaError(
            f"{packages} cannot be changed: {(error.strerror or str(error)).lower()}; "
            "close Weka, and check that WEKA_HOME names a folder that you may write to"
        ) from error
