"""Hatchling, made to put the Weka plugin into wheels: its sources always, its jar where javac works."""

import tempfile
import tomllib
from pathlib import Path
from typing import Any

from hatchling import build as hatchling_backend
from hatchling.build import *  # noqa: F403
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

from wekaseco.plugin import package
from wekaseco.support.errors import WekaError

_BUNDLED = "wekaseco/plugin/bundled"


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    """Compiling needs weka.jar. A hook's own dependencies would be fetched for editable installs too."""
    needed = hatchling_backend.get_requires_for_build_wheel(config_settings)
    if package.find_javac() is None:
        return needed
    project = tomllib.loads(Path(__file__).with_name("pyproject.toml").read_text("utf-8"))["project"]
    return [*needed, *(line for line in project["dependencies"] if line.startswith("python-weka-wrapper3"))]


class PluginHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="wekaseco-")
        if version == "editable":
            return
        included = build_data["force_include"]
        included[str(package.SOURCES)] = f"{_BUNDLED}/java/src"
        included[str(package.LICENCE)] = f"{_BUNDLED}/{package.LICENCE.name}"
        try:
            jar = package.build_jar(Path(self._scratch.name))
        except WekaError as error:
            self.app.display_warning(f"This wheel will carry the plugin's sources but no jar: {error}")
        else:
            included[str(jar)] = f"{_BUNDLED}/{jar.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
