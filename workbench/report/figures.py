"""Figures, made without pyplot and so without a display. Matplotlib is loaded only when one is made."""

from __future__ import annotations

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ..faults import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..runtime.outputs import Outputs

# Without a date, the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}


def figure_format(path: Path) -> str:
    """The format that the file's name asks for."""
    if (kind := path.suffix[1:].lower()) not in _METADATA:
        raise InputError(f"cannot draw into {path}: the name must end in .svg, .png or .pdf")
    return kind


def new_figure(width: float = 7.5, height: float = 4.8) -> Figure:
    """The sizes are in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def figure_bytes(figure: Figure, kind: str, outlines: bool = True) -> bytes:
    """Without `outlines`, the letters of an SVG stay text."""
    from matplotlib import rc_context

    content, letters = io.BytesIO(), "path" if outlines else "none"
    with rc_context({"svg.hashsalt": "workbench", "svg.fonttype": letters}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=kind, dpi=150, metadata=_METADATA[kind])
    return content.getvalue()


def save_figure(figure: Figure, path: Path, outputs: Outputs) -> None:
    outputs.write({path: figure_bytes(figure, figure_format(path))})
