"""The switch that fades all that doesn't bear on the question."""

from __future__ import annotations

import htpy as h
import msgspec

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import act, remembered
from causal_core.separation.focus import bearing

FEW_NODES = 9
_MEANING = "Fade all that doesn’t bear on the question (Z)"


class Focus(ViewState, frozen=True):
    on: bool = False


def switch(context: Context) -> h.Node:
    """A diagram that can be taken in at a glance has none. `editor.js` hands `data-bearing` to the canvas."""
    document, on = context.document, context.state(Focus).on
    if not context.study.has_question or len(document.diagram.nodes) <= FEW_NODES:
        return None
    found = context.analyses.value(bearing, context.study, document.conditioned).value if on else None
    whole = found and len(found.links) == len(document.diagram.links) and found.nodes == document.diagram.nodes
    return _switch(on, found and msgspec.json.encode(Spotlight(*found)).decode(), bool(whole))


@remembered
def _switch(on: bool, kept: str | None, whole: bool) -> h.Node:
    state = {"type": "button", "role": "switch", "aria-checked": str(on).lower(), "title": _MEANING, "data-keys": "z"}
    return h.span(".focus")[
        whole and h.span["All of it bears on the question"],
        h.button("#focus.switch", state, {"data-bearing": kept}, act(Focus(not on)))["Focus"],
    ]
