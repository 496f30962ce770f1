"""One plain style for every plot."""

from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    f"#{rgb}" for rgb in ("0072B2", "E69F00", "009E73", "D55E00", "CC79A7", "56B4E9", "666666")
)


def panels(width: float, height: float, rows: int = 1, columns: int = 1) -> tuple[Figure, Any]:
    """A figure, and rows by columns of axes."""
    rcParams["font.size"] = 9
    figure = Figure((width, height), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e8e8e8")
        axes.set_axisbelow(True)
    return figure, grid


def save(figure: Figure, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    figure.savefig(path, dpi=110)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
    small.save(path, optimize=True)
