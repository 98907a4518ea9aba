"""What our HTML pages share. Each is one file that needs no other."""

import base64
import platform
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from wekaseco.reporting.plots.image_files import figure_bytes
from wekaseco.support.files import FilePath, write_whole
from wekaseco.version import __version__


def write_page(template: str, path: FilePath, **fields: Any) -> None:
    templates = Environment(
        loader=PackageLoader("wekaseco.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    page = templates.get_template(template).render(**fields)
    # A file's name may not be valid text.
    write_whole(path, page.encode("utf-8", "backslashreplace").decode())


def inline(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(figure_bytes(figure, "svg")).decode("ascii")


def own_versions() -> dict[str, str]:
    return {"wekaseco": __version__, "Python": platform.python_version(), "NumPy": version("numpy")}
