"""One module for each kind of exercise."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.html import Attributes, spot
from causal_canvas.views.icons import icon


def mark(right: bool | None, *explanation: h.Node, lit: Spotlight | None = None) -> h.Element:
    """`right` is None where the product can't tell."""
    tone, sign, word = {
        True: ("good", "yes", "Right"),
        False: ("bad", "no", "Not quite"),
        None: ("warn", "unknown", "This can’t be marked"),
    }[right]
    attributes: Attributes = {
        "class": f"card verdict stack {tone}",
        "data-mark": tone,
        "role": "status",
        "data-focus": True,
    }
    return h.div(attributes, spot(lit, pinned=True) if lit else {}, tabindex=-1)[h.h2[icon(sign), word], explanation]
