"""The dialog that is open, if any."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.html import act
from causal_canvas.views.icons import icon_button
from causal_canvas.views.state import Dialog, OpenDialog, TextPane

_TITLES: dict[Dialog, str] = {"examples": "Examples", "export": "Export", "share": "Share", "library": "Open a study"}


def render(context: Context) -> h.Node:
    dialog = context.state(OpenDialog).dialog
    if dialog is None:
        return None
    module = f"causal_canvas.views.{dialog}"
    return [
        h.div(".dialog-head.row.spread")[
            h.h2("#dialog-title")[_TITLES[dialog]], icon_button("close", "Close", act(OpenDialog()))
        ],
        h.div(".dialog-body.stack", id=f"dialog-{dialog}")[find_spec(module) and import_module(module).render(context)],
    ]


def text_pane(context: Context) -> h.Node:
    return context.state(TextPane).shown and import_module("causal_canvas.views.text").render(context)
