"""A line chart as inline SVG, in colours that the page's style sheet chooses."""

from __future__ import annotations

import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from markupsafe import Markup

# Each kind of line has its own dashes, so that the chart can be read without colour.
_DASHES = {"first": (), "second": (5, 1.5, 1, 1.5), "third": (1, 1.4), "bound": (4, 2.2), "faint": ()}
_PAINTS = {name: f"#0000{k:02x}" for k, name in enumerate([*_DASHES, "muted", "rule", "bad"], 1)}
_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "font.size": 9.5,
    "axes.edgecolor": _PAINTS["muted"],
    "axes.formatter.limits": (-3, 5),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.xmargin": 0,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": _PAINTS["rule"],
    "text.parse_math": False,
    **dict.fromkeys(("xtick.color", "ytick.color", "axes.labelcolor"), _PAINTS["muted"]),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size", "ytick.minor.size"), 0),
}


@dataclass(frozen=True)
class Series:
    label: str  # empty to leave it out of the legend
    y: Any  # numbers, one for each x
    kind: str = "first"
    band: tuple[Any, Any] | None = None  # its lower and upper edge

    @property
    def dashes(self) -> str:
        return " ".join(str(2 * length) for length in _DASHES[self.kind]) or "none"


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    x_label: str
    y_label: str
    x: Any
    series: tuple[Series, ...]
    logarithmic: bool = False
    shaded: Sequence[bool] = ()
    marked: Sequence[int] = ()  # positions at which every series gets a dot

    @cached_property
    def svg(self) -> Markup:
        import matplotlib.style

        buffer = io.StringIO()
        with matplotlib.style.context(["default", _SETTINGS | {"svg.hashsalt": "regretless"}]):
            self._figure().savefig(buffer, format="svg", transparent=True)
        drawing = buffer.getvalue().partition("</metadata>")[2].replace("</svg>", "")
        drawing = re.sub(r"<style.*?</style>|font(-family)?: [^;\"]*;?|(?<=\.\d\d)\d+(?= )", "", drawing)
        drawing = re.sub(r'<g id="[^"]*"', "<g", re.sub(r"\s+", " ", drawing))
        own = hashlib.sha256(drawing.encode()).hexdigest()[:6]
        drawing = re.sub(r'(id="|url\(#|href="#)', rf"\g<1>{own}", drawing)
        for name, paint in _PAINTS.items():
            drawing = drawing.replace(paint, f"var(--{name})")
        return Markup('<svg viewBox="0 0 360 216" role="img" aria-label="{}">{}</svg>').format(
            self.title, Markup(drawing)
        )

    def _figure(self) -> Any:
        import numpy as np
        from matplotlib.figure import Figure

        figure = Figure(figsize=(5, 3))
        axes = figure.add_axes((0.15, 0.15, 0.81, 0.79), xlabel=self.x_label, ylabel=self.y_label)
        for series in self.series:
            y, paint = np.array(series.y, dtype=float), _PAINTS[series.kind]
            axes.plot(self.x, y, color=paint, dashes=_DASHES[series.kind], lw=0.6 if series.kind == "faint" else 1.6)
            if series.band is not None:
                axes.fill_between(self.x, *series.band, color=paint, alpha=0.25, lw=0)
            for k in self.marked:
                axes.plot(self.x[k], y[k], "o", color=_PAINTS["bad"], ms=4.5, clip_on=False)
        for fails, run in groupby(range(len(self.shaded)), key=self.shaded.__getitem__):
            if fails:
                positions = list(run)
                ends = np.interp([positions[0] - 0.5, positions[-1] + 0.5], range(len(self.x)), self.x)
                axes.axvspan(ends[0], ends[1], color=_PAINTS["bad"], alpha=0.12, lw=0)
        if self.logarithmic:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        return figure
