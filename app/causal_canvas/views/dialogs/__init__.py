"""The dialog that is open, if any."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context, View
from causal_canvas.views.dialogs import examples, export, formula, library, protocol, share, variables
from causal_canvas.views.gate import Covering, gated
from causal_canvas.views.html import act, offline
from causal_canvas.views.icons import icon_button
from causal_canvas.views.lazily import lazily
from causal_canvas.views.state import Dialog, OpenDialog
from causal_core.data import EXTENSIONS

_DIALOGS: dict[Dialog, tuple[str, View]] = {
    "variables": ("Times, symbols and labels", Covering(variables.render, EXTENSIONS)),
    "examples": ("Examples", Covering(examples.render, EXTENSIONS)),
    "export": ("Export", Covering(export.render, EXTENSIONS)),
    "share": ("Share", share.render),
    "library": ("Open a study", Covering(library.render, EXTENSIONS)),
    "columns": ("Columns and kinds", lazily("estimate.columns")),
    "formula": ("The formula", formula.render),
    "protocol": ("Methods and report", protocol.render),
}


def render(context: Context) -> h.Node:
    dialog = context.state(OpenDialog).dialog
    if dialog is None:
        return None
    title, view = _DIALOGS[dialog]
    return [
        h.div(".dialog-head.row.spread")[
            h.h2("#dialog-title")[title], icon_button("close", "Close", act(OpenDialog()), offline("close"))
        ],
        h.div(".dialog-body.stack", id=f"dialog-{dialog}")[gated(view, context)],
    ]
