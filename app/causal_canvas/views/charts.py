"""Bokeh charts inside views. `static/charts.js` draws them, and resolves `var(--token)` for the current theme.

Bokeh reads TeX in titles and axis labels, so users' names go only into data columns, which it shows as text.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

import htpy as h
from bokeh.core.properties import value
from bokeh.core.property.validation import validate
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, Glyph, GlyphRenderer, LinearAxis, Plot, Range1d

INK, SOFT, LINE, PANEL = "var(--ink)", "var(--ink-soft)", "var(--line-strong)", "var(--panel)"


def chart(name: str, item: str | None, height: int, description: str) -> h.Element:
    """The place for a chart. While `item` is None, the last one stays, faded."""
    attributes = {"data-chart": item or "", "data-keep": True, "aria-label": description}
    return h.div(".chart", attributes, id=f"chart-{name}", role="img", style=f"height: {height}px")


def chart_item(build: Callable[..., Plot], *arguments: object) -> str:
    with validate(False):  # Bokeh would refuse the tokens as colours.
        return json.dumps(json_item(build(*arguments)), separators=(",", ":"))


def blank_plot(x: tuple[float, float], y: tuple[float, float], height: int) -> Plot:
    return Plot(
        x_range=Range1d(start=x[0], end=x[1]),
        y_range=Range1d(start=y[0], end=y[1]),
        height=height,
        sizing_mode="stretch_width",
        toolbar_location=None,
        background_fill_color=PANEL,
        border_fill_color=PANEL,
        outline_line_color=None,
        min_border=2,
    )


def add_axis(plot: Plot, side: Any, ticks: list[float], **settings: Any) -> None:
    axis = LinearAxis(
        ticker=ticks,
        axis_line_color=LINE,
        major_tick_line_color=LINE,
        major_tick_in=0,
        major_tick_out=4,
        major_label_text_color=SOFT,
        major_label_text_font="var(--font)",
        major_label_text_font_size="11px",
        major_label_overrides={tick: f"{tick:g}".replace("-", "−") for tick in ticks},
        **settings,
    )
    plot.add_layout(axis, side)


def add(plot: Plot, glyph: type[Glyph], columns: dict[str, Any], **fixed: object) -> GlyphRenderer[Any]:
    """Draws a glyph. Each column that is named after one of its properties feeds that property."""
    fields = {name: name for name in columns if name in glyph.properties()}
    specs = glyph.dataspecs()
    constants = {name: value(setting) if name in specs else setting for name, setting in fixed.items()}
    return plot.add_glyph(ColumnDataSource(columns), glyph(**fields, **constants))


def lettering(colour: str, size: int = 12) -> dict[str, object]:
    return {"text_color": colour, "text_font": "var(--font)", "text_font_size": f"{size}px", "text_baseline": "middle"}


def number(quantity: float, digits: int = 3) -> str:
    return f"{round(quantity, digits) + 0.0:.{digits}f}".replace("-", "−")


def assignments(levels: Any) -> str:
    """Such as "X = 1, Z = 0"."""
    return ", ".join(f"{name} = {level}" for name, level in levels)
