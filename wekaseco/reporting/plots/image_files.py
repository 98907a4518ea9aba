"""Figures as PNG, SVG or PDF."""

import io
import os
import warnings
from typing import TYPE_CHECKING

from wekaseco.support.errors import OptionError, warn
from wekaseco.support.files import FilePath, check_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_figure_path(path: FilePath) -> None:
    """Raise now the error that `save_figure` would raise after a long run."""
    _format_of(path)
    check_writable(path)


def save_figure(figure: "Figure", path: FilePath) -> None:
    """Write the format that the extension names."""
    write_whole(path, figure_bytes(figure, _format_of(path)))


def figure_bytes(figure: "Figure", kind: str) -> bytes:
    """The canvas grows to hold all text, so that no long name is cut off."""
    from matplotlib import rc_context

    file = io.BytesIO()
    # Many publishers refuse the Type 3 fonts that matplotlib would put in a PDF.
    with (
        rc_context({"pdf.fonttype": 42, "svg.hashsalt": "wekaseco"}),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always", UserWarning)
        figure.savefig(file, format=kind, dpi=200, bbox_inches="tight", metadata=_METADATA[kind])
    for warning in caught:
        if not _is_about_glyphs(warning):
            warnings.warn(warning.message, stacklevel=2)
    if any(map(_is_about_glyphs, caught)):
        warn("the picture's font lacks some letters, which show as boxes; set font.family in matplotlibrc")
    return file.getvalue()


def _is_about_glyphs(warning: warnings.WarningMessage) -> bool:
    return str(warning.message).startswith(("Glyph ", "Matplotlib currently does not support"))


def _format_of(path: FilePath) -> str:
    kind = os.path.splitext(path)[1][1:].lower()
    if kind not in _METADATA:
        raise OptionError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind
