"""Line icons on a 20 by 20 grid."""

from __future__ import annotations

from functools import cache

import htpy as h
from markupsafe import Markup

from causal_canvas.views.html import Attributes, button

_RING = "M10 2.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 1 0 0-15"
_PATHS = {
    "undo": "M7.5 4 3.5 8l4 4M3.5 8h8.5a4.2 4.2 0 0 1 0 8.4H9",
    "redo": "m12.5 4 4 4-4 4M16.5 8H8a4.2 4.2 0 0 0 0 8.4h3",
    "theme": "M16.5 11.8A7 7 0 0 1 8.2 3.5a7 7 0 1 0 8.3 8.3z",
    "panel": "M3 4h14v12H3zM8 4v12",
    "back": "M12.5 4.5 7 10l5.5 5.5",
    "on": "M7.5 4.5 13 10l-5.5 5.5",
    "table": "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
    "close": "m5 5 10 10M15 5 5 15",
    "edit": "m3.5 16.5 1-4 9-9 3 3-9 9z",
    "yes": f"{_RING}M6.6 10.2l2.4 2.4 4.4-4.9",
    "no": f"{_RING}M7.2 7.2l5.6 5.6M12.8 7.2l-5.6 5.6",
    "unknown": f"{_RING}M7.9 8a2.1 2.1 0 1 1 2.1 2.2v1M10 13.9v.1",
    "info": f"{_RING}M10 9.2v4.6M10 6.3v.1",
    "warning": "M10 3 2.5 16.5h15zM10 8.5v3.5M10 14.3v.1",
}


@cache
def icon(name: str) -> Markup:
    return Markup('<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="{}"/></svg>').format(_PATHS[name])


def icon_button(name: str, label: str, *attributes: Attributes) -> h.Element:
    return button(icon(name), {"aria-label": label, "data-tip": label}, *attributes, kind="quiet")
