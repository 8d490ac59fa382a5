"""What every plot shares: its colors, a figure that needs no pyplot, and saving it."""

import textwrap
from functools import cache
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from wordkin.errors import UsageError, WordkinError, import_extra
from wordkin.results import printable

Target = str | PathLike[str] | None
FORMATS = ("png", "svg", "pdf")
PALE, ORANGE, BLUE, INK = "#b9cbe0", "#c4490c", "#1f5f99", "#222222"


@cache
def _figure_class() -> Any:
    """A Figure that a notebook can show without pyplot and its global state."""

    def as_png(figure: Any) -> bytes:
        figure.savefig(image := BytesIO(), format="png")
        return image.getvalue()

    return type("Figure", (import_extra("matplotlib.figure", "plot").Figure,), {"_repr_png_": as_png})


def shortened(text: str, width: int) -> str:
    text = printable(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def new_figure(title: str, size: tuple[float, float], path: Target) -> Any:
    """The path is checked now, before anything is drawn."""
    if path is not None and Path(path).suffix[1:].lower() not in FORMATS:
        raise UsageError(f"A plot's file name must end in .png, .svg or .pdf, not {str(path)!r}.")
    figure = _figure_class()(figsize=size, dpi=110, layout="constrained")
    figure.suptitle(textwrap.fill(title, 64), parse_math=False, fontweight="bold")
    return figure


def saved(figure: Any, path: Target) -> Any:
    if path is not None:
        try:
            figure.savefig(path, format=Path(path).suffix[1:].lower(), dpi=200)
        except OSError as error:
            raise WordkinError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
    return figure
