"""The three kinds of plot on the report page, as inline SVG.

Text stays text in the SVG and the browser's fonts draw it, so a build needs no Japanese font.
Margins are fixed, as fitting them would draw each plot twice.
"""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib import rcsetup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

Series = Mapping[str, Sequence[float]]
Points = Mapping[str, tuple[Sequence[float], Sequence[float]]]

_WIDTH = 5.6  # inches, like the other lengths
_COLOURS = ("#2a6f97", "#e07a3f", "#5aa469", "#9467bd", "#c9a227", "#8c8c8c", "#c4506b", "#63b7c9")
_LABEL_CHARACTERS = 22
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "kanaforge",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.prop_cycle": rcsetup.cycler(color=_COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "legend.frameon": False,
    "legend.markerscale": 2,
}


def bars(labels: Sequence[str], series: Series, unit: str, number: str) -> str:
    """A bar for each label. Several series are stacked; a single one has its values written out.

    `number` is a format, such as `.0%`.
    """
    with _axes(0.75 + 0.24 * len(labels) + _legend_height(series), 1.6, series) as axes:
        places, reached = np.arange(len(labels)), np.zeros(len(labels))
        for name, values in series.items():
            axes.barh(places, values, left=reached, height=0.7, label=name)
            reached += values
        if len(series) == 1:
            for place, value in enumerate(reached):
                axes.text(value, place, f"\u00a0{value:{number}}", verticalalignment="center")
        axes.set_yticks(places, [_shortened(label) for label in labels])
        axes.tick_params(axis="y", length=0)
        axes.set(xlabel=unit, ylim=(len(labels) - 0.5, -0.5))
        axes.set_xlim(0, (1.18 if len(series) == 1 else 1) * reached.max(initial=0) or 1)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=number == ",.0f"))
        axes.xaxis.set_major_formatter(f"{{x:{number}}}")
        return _svg(axes, series)


def lines(series: Points, x_unit: str, y_unit: str, logarithmic: bool = False) -> str:
    with _axes(2.6, 1.15, series) as axes:
        for name, (x, y) in series.items():
            axes.plot(x, y, marker=".", markersize=4, label=name)
        if logarithmic:
            axes.loglog()
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_minor_locator(NullLocator())
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        axes.set(xlabel=x_unit, ylabel=y_unit)
        return _svg(axes, series)


def dots(series: Points, x_unit: str, y_unit: str) -> str:
    with _axes(2.6, 1.15, series) as axes:
        for name, (x, y) in series.items():
            axes.plot(x, y, ".", markersize=4, alpha=0.6, markeredgewidth=0, label=name)
        axes.set(xlabel=x_unit, ylabel=y_unit)
        return _svg(axes, series)


@contextmanager
def _axes(height: float, left: float, series: Mapping[str, Any]) -> Iterator[Axes]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        bottom, top, right = 0.5, 0.1 + _legend_height(series), 0.35
        box = (
            left / _WIDTH,
            bottom / height,
            1 - (left + right) / _WIDTH,
            1 - (bottom + top) / height,
        )
        yield Figure(figsize=(_WIDTH, height)).add_axes(box)


def _legend_height(series: Mapping[str, Any]) -> float:
    return 0.22 * -(-len(series) // 4) if len(series) > 1 else 0


def _shortened(label: str) -> str:
    return label if len(label) <= _LABEL_CHARACTERS else f"{label[: _LABEL_CHARACTERS - 1]}…"


def _svg(axes: Axes, series: Mapping[str, Any]) -> str:
    figure = axes.get_figure(root=True)
    assert figure is not None
    if len(series) > 1:
        figure.legend(loc="upper right", ncols=4, borderaxespad=0, handlelength=1, columnspacing=1)
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return "<svg" + text.getvalue().partition("<svg")[2]
