"""Figures 3, 4 and 5."""

from typing import Any

import numpy as np
from benchmark.plotting import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, panels, save
from matplotlib import colormaps
from matplotlib.figure import Figure

from . import experiments as models
from .experiments import SHOWN_TOPICS, Fits, Study, scores

CURVES = {
    models.CTRF_MARGIN: (BLUE, "o-"),
    models.CTRF_MLE: (BLUE, "o--"),
    models.CDTM_MARGIN: (GREEN, "s-"),
    models.CDTM_MLE: (GREEN, "s--"),
    models.MEDLDA: (ORANGE, "^-"),
    models.SLDA: (ORANGE, "^--"),
    models.HTMM: (PURPLE, "v-"),
    models.TOMOTOPY: (GREY, "D-"),
    models.SVR_COUNTS: ("black", ":"),
    models.SVR_TFIDF: ("black", "-."),
}
WEIGHTS = {
    "Default": (GREY, "o-"),
    "Pos-JJ": (BLUE, "^-"),
    "Re-Pos-JJ": (SKY, "^--"),
    "Neg-JJ": (RED, "v-"),
    "Re-Neg-JJ": (ORANGE, "v--"),
}


def _accuracy(study: Study, fits: Fits) -> Figure:
    figure, [[axes]] = panels(7.5, 4.4)
    for number, (name, (colour, style)) in enumerate(CURVES.items()):
        r2 = scores(fits, name)
        mean = r2.mean(axis=1)
        places = np.array(study.topic_counts) + 0.1 * (number - 4)  # keeps the bars apart
        axes.plot(places, mean, style, color=colour, label=name, markersize=4, linewidth=1.2)
        axes.vlines(places, r2.min(axis=1), r2.max(axis=1), color=colour, linewidth=0.8)
    axes.set(xlabel="Topics", ylabel="Predictive R²", xticks=study.topic_counts)
    figure.legend(loc="outside right center", frameon=False, handlelength=3)
    return figure


def _draw(axes: Any, values: list[float], style: str, colour: Any, label: str) -> None:
    numbers = range(1, len(values) + 1)
    axes.plot(numbers, values, style, color=colour, label=label, markersize=3, linewidth=1.2)
    axes.set_xticks(numbers[:: 1 + len(values) // 12])


def _finish(figure: Figure, grid: Any, quantity: str) -> Figure:
    for axes in grid[-1]:
        axes.set_xlabel("Topic")
    for axes in grid[:, 0]:
        axes.set_ylabel(quantity)
    lines, labels = grid[0, 0].get_legend_handles_labels()
    figure.legend(lines, labels, loc="outside upper center", ncols=5, frameon=False)
    return figure


def _shares(study: Study, fits: Fits) -> Figure:
    figure, grid = panels(9, 4.8, 2, len(SHOWN_TOPICS))
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(study.levels)))
    for row, name in zip(grid, (models.CTRF_MARGIN, models.MEDLDA), strict=True):
        for axes, topics in zip(row, SHOWN_TOPICS, strict=True):
            curves = zip(study.levels, fits[name][topics][0]["shares"], colours, strict=True)
            for level, shares, colour in curves:
                _draw(axes, shares, "o-", colour, f"Rating {level}")
            axes.set_title(f"{name}, K = {topics}", fontsize=9)
            axes.set_ylim(bottom=0)
    return _finish(figure, grid, "Mean share")


def _weights(fits: Fits) -> Figure:
    figure, grid = panels(9, 2.9, 1, len(SHOWN_TOPICS))
    for axes, topics in zip(grid[0], SHOWN_TOPICS, strict=True):
        for feature, weights in fits[models.CTRF_MARGIN][topics][0]["weights"].items():
            colour, style = WEIGHTS[feature]
            _draw(axes, weights, style, colour, feature)
        axes.set_title(f"K = {topics}", fontsize=9)
    return _finish(figure, grid, "Weight")


def draw(study: Study, fits: Fits) -> None:
    figures = {3: _accuracy(study, fits), 4: _shares(study, fits), 5: _weights(fits)}
    for number, figure in figures.items():
        save(figure, study.output / f"figure-{number}.png")
